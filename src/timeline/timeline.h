#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json_writer.h"
#include "timeline/judged_calls.h"

// A conversation as people read it. Secrets are masked in all of it.
namespace seamline::timeline {

json::Object summary_of(guard::Core& core, store::Reader& reader,
                        const ledger::ConversationCopy& recorded);

// Every turn in the order in which it was recorded. `core` and `recorded` must outlive it.
class Timeline {
 public:
  Timeline(guard::Core& core, store::Reader& reader, const ledger::ConversationCopy& recorded);

  std::size_t size() const { return turns_.size(); }
  std::optional<std::size_t> index_of(const history::TurnId& id) const;
  json::Object row(std::size_t index) const;
  // Each row on a line of its own, with its conversation and user.
  std::string json_lines() const;

 private:
  json::Object describe(json::Object row, std::size_t index) const;
  json::Array calls_of(const history::Turn& turn) const;
  std::optional<std::string> sent_of(const history::Turn& turn) const;

  guard::Core& core_;
  const ledger::ConversationCopy& recorded_;
  std::vector<const history::Turn*> turns_;
  std::set<const history::Turn*> current_;
  std::multimap<const history::Turn*, JudgedCall> judged_;
};

// For each finding of a held call: its passage, cut around the value, with its turn and source.
json::Array evidence_for(guard::Core& core, store::Reader& reader,
                         const access::Approval& approval);

}  // namespace seamline::timeline
