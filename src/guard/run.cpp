#include "guard/run.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/json_writer.h"

namespace seamline::guard {
namespace {

constexpr std::string_view kAtPrompt = "at the client's own prompt";
constexpr std::size_t kPromptsKept = 16;
constexpr auto kAskingModes =
    std::to_array<std::string_view>({"default", "acceptEdits", "plan", "auto"});
// How Claude Code words the result of a call that the user declined.
constexpr auto kRefusals = std::to_array<std::string_view>(
    {"The user doesn't want to", "Permission for this", "Permission to use"});

std::string hook_output(std::string_view decision, std::string_view reason) {
  return json::Object()
      .set("hookSpecificOutput", json::Object()
                                     .set("hookEventName", "PreToolUse")
                                     .set("permissionDecision", decision)
                                     .set("permissionDecisionReason", reason))
      .str();
}

}  // namespace

Run::Run(Core& core, bool is_attended)
    : core_(core), is_attended_(is_attended), secret_(to_hex(random_bytes(24))) {}

Result<std::string> Run::hear(std::string_view secret, json::Value event) {
  if (!equal_in_constant_time(secret, secret_))
    return fail(ErrorKind::unauthenticated, "this is not the secret of this run");
  const std::string_view name = event["hook_event_name"].text();
  const std::string call_id(event["tool_use_id"].text());
  const bool asks =
      is_attended_ && std::ranges::count(kAskingModes, event["permission_mode"].text()) > 0;
  if (!event["session_id"].is_string() || (name != "UserPromptSubmit" && call_id.empty()))
    return fail(ErrorKind::invalid, "this is no hook event that Seamline knows");
  if (name == "UserPromptSubmit" || name == "PreToolUse") {
    const std::lock_guard lock(mutex_);
    Session& session = sessions_[std::string(event["session_id"].text())];
    session.asks = asks;
    if (event["prompt"].is_string())
      session.prompts.emplace_back(text::trim(event["prompt"].text()));
    if (session.prompts.size() > kPromptsKept) session.prompts.pop_front();
  }
  if (name == "PreToolUse") return answer_before_call(call_id, asks);
  const std::lock_guard lock(mutex_);
  if (const auto found = questions_.find(call_id); found != questions_.end())
    found->second.is_reported_run |= name == "PostToolUse" || name == "PostToolUseFailure";
  return "";
}

// Whatever has been reported by now, since the agent may have done that.
std::string Run::answer_before_call(const std::string& call_id, bool asks) {
  const std::lock_guard lock(mutex_);
  const auto found = questions_.find(call_id);
  if (found == questions_.end()) return "";
  Question& question = found->second;
  question.is_open = asks;
  // The model reads the reason for a denial.
  return asks ? hook_output("ask", question.reason)
              : hook_output("deny", question.reason.substr(0, question.reason.find('\n')));
}

// `result` is missing if the run ended first.
void Run::record(std::string_view call_id, std::optional<std::string_view> result) {
  using enum access::ApprovalStatus;
  ApprovalId id;
  access::ApprovalStatus outcome = rejected;
  {
    const std::lock_guard lock(mutex_);
    const auto found = questions_.find(call_id);
    if (found == questions_.end() || !std::exchange(found->second.is_open, false)) return;
    id = found->second.approval;
    const auto opens_result = [&](std::string_view refusal) {
      return result && result->starts_with(refusal);
    };
    if (found->second.is_reported_run && std::ranges::none_of(kRefusals, opens_result))
      outcome = result ? approved : stale;
  }
  core_.store().database().write([&](store::Transaction& transaction) {
    auto approval = core_.approvals().find(transaction, id);
    if (!approval) return;
    const std::string user = access::Principal{access::Role::user, approval->user}.label();
    if (approval->status == pending) {
      core_.approvals().settle(
          transaction, *approval, outcome, outcome == stale ? "gateway" : user,
          outcome == stale ? "the run ended before its result came" : kAtPrompt);
    }
    if (approval->status == approved && outcome != rejected)
      core_.approvals().settle(transaction, *approval, spent, user, "");
  });
}

bool Run::can_ask(const std::string& session) const {
  const std::lock_guard lock(mutex_);
  const auto found = sessions_.find(session);
  return found != sessions_.end() && found->second.asks;
}

std::optional<std::vector<std::string>> Run::typed_in(const std::string& session) const {
  const std::lock_guard lock(mutex_);
  const auto found = sessions_.find(session);
  if (found == sessions_.end()) return std::nullopt;
  return std::vector(found->second.prompts.begin(), found->second.prompts.end());
}

void Run::hand_over(const std::string& call_id, const ApprovalId& approval, std::string reason) {
  const std::lock_guard lock(mutex_);
  questions_[call_id] = {approval, std::move(reason)};
}

void Run::note_results(std::span<const history::Message> messages) {
  for (const history::Message& message : messages) {
    if (message.role == history::Role::tool) record(message.call_id, message.text);
  }
}

void Run::finish() {
  std::vector<std::string> call_ids;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [call_id, question] : questions_) call_ids.push_back(call_id);
  }
  for (const std::string& call_id : call_ids) record(call_id, std::nullopt);
}

bool was_declined_at_prompt(const access::Approval& approval) {
  return approval.status == access::ApprovalStatus::rejected &&
         approval.decision_reason == kAtPrompt;
}

void reopen_if_declined_at_prompt(Core& core, store::Transaction& transaction,
                                  access::Approval& approval) {
  if (was_declined_at_prompt(approval))
    core.approvals().settle(transaction, approval, access::ApprovalStatus::pending, "gateway",
                            "asked again");
}

}  // namespace seamline::guard
