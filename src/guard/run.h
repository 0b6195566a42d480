#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "guard/core.h"
#include "history/message.h"

namespace seamline::guard {

// One `seamline run`: what its client's hooks have reported, and the held calls that went to the
// client's own prompt. The agent can run a hook too, so no report approves or releases anything by
// itself. Thread-safe.
class Run {
 public:
  // `is_attended` is whether anybody could answer a prompt.
  Run(Core& core, bool is_attended);

  const std::string& secret() const { return secret_; }

  // Takes an event of Claude Code's hooks, and returns the hook's output. It never allows a call.
  Result<std::string> hear(std::string_view secret, json::Value event);

  // Whether the session's hook has checked in, in a mode where a person is asked.
  bool can_ask(const std::string& session) const;
  // The session's latest prompts. Nothing if its hook hasn't checked in.
  std::optional<std::vector<std::string>> typed_in(const std::string& session) const;

  // Before a held call is released: its hook will ask, or deny.
  void hand_over(const std::string& call_id, const ApprovalId& approval, std::string reason);
  // The user's answer goes on record when the call's result comes, and agrees with the hook.
  void note_results(std::span<const history::Message> messages);
  // Closes the questions that have no result.
  void finish();

  void note_answer(bool ends_on_hold) { ends_on_hold_ = ends_on_hold; }
  bool ends_on_hold() const { return ends_on_hold_; }

 private:
  struct Session {
    bool asks = false;
    std::deque<std::string> prompts;
  };
  struct Question {
    ApprovalId approval;
    std::string reason;
    bool is_open = false;  // The hook has asked, and the answer isn't on record.
    bool is_reported_run = false;
  };

  std::string answer_before_call(const std::string& call_id, bool asks);
  void record(std::string_view call_id, std::optional<std::string_view> result);

  Core& core_;
  const bool is_attended_;
  const std::string secret_;
  mutable std::mutex mutex_;
  std::map<std::string, Session> sessions_;
  std::map<std::string, Question, std::less<>> questions_;  // By the call's id.
  std::atomic<bool> ends_on_hold_ = false;
};

// "No" at a prompt is quickly said, so the user may be asked again, or give the code after all.
bool was_declined_at_prompt(const access::Approval& approval);
void reopen_if_declined_at_prompt(Core& core, store::Transaction& transaction,
                                  access::Approval& approval);

}  // namespace seamline::guard
