#include "tuning/trial.h"

#include <deque>
#include <map>

#include "guard/rulings.h"

namespace seamline::tuning {
namespace {

// Counts calls, and keeps the latest.
class CallList {
 public:
  explicit CallList(std::size_t most) : most_(most) {}

  void add(json::Object call) {
    ++count_;
    calls_.push_front(std::move(call));
    if (calls_.size() > most_) calls_.pop_back();
  }
  std::size_t count() const { return count_; }
  json::Array& add_to(json::Array& array) const {
    for (const json::Object& call : calls_) array.add(call);
    return array;
  }

 private:
  std::size_t most_;
  std::size_t count_ = 0;
  std::deque<json::Object> calls_;
};

json::Object verdicts_json(const Replayed& each, const language::SecretScanner& secrets) {
  const action::Verdict& verdict = each.verdict;
  const std::string findings = verdict.holds()
                                   ? secrets.mask_json(guard::to_json(verdict.findings).str())
                                   : std::string(each.old_findings);
  return to_json(each, secrets)
      .set("findings", json::Raw{findings})
      .set("was", each.outcome == Outcome::passed ? "passed" : "held")
      .set("now", verdict.holds() ? "held" : "passed")
      .set("rule", verdict.holds() ? name_of(verdict.findings.front().rule)
                                   : std::string_view(each.old_rule))
      .set("approver", verdict.holds() ? std::optional(verdict.approver) : std::nullopt)
      .set("permits", guard::permits_of(verdict))
      .set("was_approved", each.was_approved())
      .set("was_rejected", each.approval == access::ApprovalStatus::rejected);
}

}  // namespace

json::Object try_policy(const Services& services, const policy::Policy& policy,
                        const TrialOptions& options) {
  CallList newly_held(options.most_listed);
  CallList newly_passed(options.most_listed);
  CallList still_held(options.most_listed);
  std::map<std::string_view, std::size_t> permit_counts;
  auto unused_rules = policy.tools;
  const auto compare = [&](const Replayed& each) {
    if (options.on_call) options.on_call();
    unused_rules.erase(each.call.name);
    const bool was_held = each.outcome != Outcome::passed;
    if (each.verdict.holds())
      return (was_held ? still_held : newly_held).add(verdicts_json(each, services.secrets));
    for (const action::Permit permit : each.verdict.permits.values())
      ++permit_counts[name_of(permit)];
    if (was_held) newly_passed.add(verdicts_json(each, services.secrets));
  };
  const Coverage coverage = replay(services, policy, options.traffic, {compare});

  json::Object permits;
  for (const auto& [permit, calls] : permit_counts) permits.set(permit, calls);
  json::Array untried;
  for (const auto& [tool, rule] : unused_rules) untried.add(tool);
  json::Array changes;
  json::Array holds;
  return json::Object()
      .set("conversations", coverage.conversations)
      .set("calls", coverage.calls)
      .set("partial", coverage.is_partial)
      .set("newly_held", newly_held.count())
      .set("newly_passed", newly_passed.count())
      .set("still_held", still_held.count())
      .set("permits", permits)
      .set("untried", untried)
      .set("changes", newly_held.add_to(newly_passed.add_to(changes)))
      .set("holds", still_held.add_to(holds));
}

}  // namespace seamline::tuning
