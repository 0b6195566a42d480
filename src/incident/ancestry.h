#pragma once

#include <set>
#include <string>
#include <vector>

#include "incident/spread.h"

namespace seamline::incident {

// Follows things back to the turns that they came from. `footprint` must outlive it.
class Ancestry {
 public:
  explicit Ancestry(const Footprint& footprint) : footprint_(footprint) {}

  void of_turn(TurnRef ref);
  void of_memory(const memory::EntryWithHistory& memory, const memory::Version& version);
  void of_call(const CallRef& ref);
  void of_grant(const access::Grant& grant);
  void of_proposal(const access::Approval& proposal);

  // Nearest first.
  const std::vector<Item>& sources() const { return sources_; }
  // Those of the sources that are untrusted, and were drawn on.
  const Seeds& culprits() const { return culprits_; }

 private:
  void add(TurnRef ref, Tie tie, std::string_view passage = {});
  void follow(TurnRef ref, std::string_view passage);
  void of_words(const std::string& id, std::string_view words,
                const ledger::ConversationCopy* source, Time at);
  bool add_first_mentions(const CallRef& ref);
  void add_all_in_view(const ledger::ConversationCopy& recorded, Time at, const std::string& via);

  const Footprint& footprint_;
  std::set<const void*> seen_;
  std::vector<Item> sources_;
  Seeds culprits_;
};

// The sentence of `text` that holds a normalised value; empty if none does.
std::string sentence_with(std::string_view text, std::string_view value);

}  // namespace seamline::incident
