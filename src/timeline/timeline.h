#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json_writer.h"
#include "timeline/judged_calls.h"
#include "timeline/services.h"

// A conversation as people read it. Secrets are masked in all of it.
namespace seamline::timeline {

json::Object summary_of(const Services& services, store::Reader& reader,
                        const ledger::ConversationCopy& recorded);

// Every turn in the order in which it was recorded. `recorded` must outlive it.
class Timeline {
 public:
  Timeline(const Services& services, store::Reader& reader,
           const ledger::ConversationCopy& recorded);

  std::size_t size() const { return turns_.size(); }
  std::optional<std::size_t> index_of(const history::TurnId& id) const;
  json::Object row(std::size_t index) const;
  // Each row on a line of its own, with its conversation and user.
  std::string json_lines() const;

 private:
  json::Object describe(json::Object row, std::size_t index) const;
  json::Array calls_of(const history::Turn& turn) const;
  std::optional<std::string> sent_of(const history::Turn& turn) const;

  Services services_;
  const ledger::ConversationCopy& recorded_;
  std::vector<const history::Turn*> turns_;
  std::set<const history::Turn*> current_;
  std::multimap<const history::Turn*, JudgedCall> judged_;
};

// For each finding of a held call: its passage, cut around the value, with its turn and source.
json::Array evidence_for(const Services& services, store::Reader& reader,
                         const access::Approval& approval);

}  // namespace seamline::timeline
