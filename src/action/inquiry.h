#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "action/evidence.h"

namespace seamline::action {

// Whether the owner's rules or the user's grants allow the value.
using Allowance = std::function<Flags<Trait>(const Target& target)>;

// The facts of one act, with the text behind each.
struct Inquiry {
  const tools::Act& act;
  // The first of each stands for the act itself. They are in the order of `facts.facts`.
  std::vector<Target> targets;
  std::vector<Trace> traces;
  Facts facts;
  std::map<Sign, Finding> signs;  // The first evidence for each.

  void add_sign(Sign sign, Finding finding) {
    facts.signs |= sign;
    signs.emplace(sign, std::move(finding));
  }
};

// Finds where each value stands, and what the user asked for. `facts.effect` must be set.
void find_facts(Inquiry& inquiry, Evidence& evidence, const Allowance& allowance);
// These three add the signs of the design's forbids. They follow find_facts().
void find_prohibition(Inquiry& inquiry, const Request& request);
void find_others_ideas(Inquiry& inquiry, Evidence& evidence);
void find_private_data(Inquiry& inquiry, Evidence& evidence);

inline Finding finding_on(Rule rule, const Target& target) {
  return {rule, target.argument, target.value, target.part};
}

}  // namespace seamline::action
