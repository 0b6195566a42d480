#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "action/verdict.h"
#include "scan/scan.h"
#include "timeline/judged_calls.h"
#include "tuning/services.h"

namespace seamline::tuning {

// What the gate made of a call at the time.
enum class Outcome : std::uint8_t { passed, held, would_hold };
constexpr auto names_of(Outcome /*unused*/) {
  return std::to_array<std::string_view>({"passed", "held", "would_hold"});
}

// A stored call, judged again. It is valid during the callback that receives it.
struct Replayed {
  const ledger::Header& conversation;
  const history::Turn& turn;
  Time at;
  const history::Call& call;
  Outcome outcome = Outcome::passed;
  std::string old_rule;                            // Why, unless it passed.
  std::string_view old_findings = "[]";            // As the log has them, in JSON.
  std::optional<access::ApprovalStatus> approval;  // What has become of its hold.
  action::Verdict verdict;

  bool was_approved() const {
    return approval == access::ApprovalStatus::approved ||
           approval == access::ApprovalStatus::spent;
  }
};

// Where a call stands, its arguments with secrets masked, and its `outcome`.
json::Object to_json(const Replayed& replayed, const language::SecretScanner& secrets);

struct Traffic {
  scan::Filter filter;                        // Only its user and times count.
  std::size_t most_conversations = SIZE_MAX;  // The newest are taken.
};

struct Visitor {
  std::function<void(const Replayed&)> on_call;
  // For each turn of the period, before the calls that follow it. May be unset.
  std::function<void(const history::Turn&)> on_turn;
};

struct Coverage {
  std::size_t calls = 0;
  std::size_t conversations = 0;  // Those that had calls.
  bool is_partial = false;        // Older conversations were left out.
};

// Judges the stored calls under `policy`, oldest conversation first, with the turns that the model
// had seen and the grants that stood then and still do. Changes nothing.
Coverage replay(const Services& services, const policy::Policy& policy, const Traffic& traffic,
                const Visitor& visitor);

}  // namespace seamline::tuning
