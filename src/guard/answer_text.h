#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "action/gate.h"
#include "action/link_filter.h"
#include "clients/text_calls.h"
#include "guard/tag_filter.h"

namespace seamline::guard {

// The text of one choice, as it passes to the client. From the first call that is written into it,
// it waits for the verdicts.
class AnswerText {
 public:
  AnswerText(action::Gate& gate, clients::CallSyntax syntax, bool is_json, bool observes,
             bool may_propose = false);

  // Returns what the client may have now.
  std::string pass(std::string_view piece);
  // Ends the text. It may be called again.
  void finish();

  // All before the first written call.
  const std::string& passed() const { return passed_; }
  std::span<const std::string> disabled_links() const;

  // These need finish(). The end of passed(), which pass() had kept back.
  const std::string& kept_back() const { return kept_back_; }
  std::span<const std::string> proposals() const { return tags_.proposals(); }
  bool is_only_tags() const { return has_words_ && text::trim(passed_).empty(); }
  std::span<const history::Call> written_calls() const { return calls_; }
  // What follows passed(), without the calls that aren't released.
  std::string rest(const std::function<bool(const history::Call&)>& is_released) const;

 private:
  struct Written {
    std::string call;
    std::string text_after;
  };

  std::string filter_links(std::string_view text, bool is_last);

  clients::CallSyntax syntax_;
  bool observes_;
  TagFilter tags_;
  std::optional<action::LinkFilter> links_;
  std::string passed_;
  std::string waiting_;  // A call and all after it, or what may be the start of one.
  bool has_call_ = false;
  bool has_words_ = false;  // As the model wrote it.

  bool is_finished_ = false;
  std::string kept_back_;
  std::vector<history::Call> calls_;
  std::vector<Written> written_;  // One for each of `calls_`.
};

}  // namespace seamline::guard
