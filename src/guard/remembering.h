#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/inbound.h"
#include "guard/memory_recall.h"

namespace seamline::guard {

// What one answer says of the user's memory.
struct MemoryReport {
  std::string footnote;
  std::vector<std::string> notices;  // For an answer that ends its turn, and so releases no call.
  json::Array citations;
  json::Array writes;
};

// The part of one exchange that concerns long-term memory. `core`, `request` and `inbound` must
// outlive it.
class Remembering {
 public:
  Remembering(Core& core, const Request& request, Inbound& inbound);

  // Before the new turns are rendered: proposes what the user asks for, and adds the model's notes.
  // Returns whether it proposed anything.
  bool attend();

  MemoryReport report_on(std::string_view answer) const;
  // For programs. Empty if memory played no part.
  json::Object metadata(const MemoryReport& report) const;

  // With the answer: notes what was recalled, and queues the user's turn for the extraction model.
  void record(store::Transaction& transaction) const;

 private:
  void add_citations(store::Reader& reader, std::span<const history::Note* const> cited,
                     MemoryReport& report) const;
  void add_news(store::Reader& reader, const history::Note& note, MemoryReport& report) const;
  void add_notice_if_off(const history::Turn& question, MemoryReport& report) const;

  Core& core_;
  const Request& request_;
  Inbound& inbound_;
  bool is_shared_;  // Many people may stand behind the user.
  bool recalls_;
  bool extracts_;
  Briefing briefing_;
  std::vector<history::TurnId> to_extract_;
};

}  // namespace seamline::guard
