#pragma once

#include <optional>
#include <span>
#include <string>

#include "action/link_filter.h"
#include "guard/inbound.h"
#include "guard/rulings.h"
#include "guard/tag_filter.h"
#include "history/labels.h"

namespace seamline::guard {

// The text of one choice, as it passes to the client.
class AnswerText {
 public:
  AnswerText(action::Gate& gate, bool is_json, bool observes);

  // Each returns what the client may have now.
  std::string pass(std::string_view piece);
  std::string finish();

  const std::string& passed() const { return passed_; }
  std::span<const std::string> disabled_links() const;

 private:
  std::string release(std::string_view original, std::string filtered);

  bool observes_;
  TagFilter tags_;
  std::optional<action::LinkFilter> links_;
  std::string passed_;
};

// An assistant turn before its notices and calls are known.
struct AnswerDraft {
  std::string text;
  std::string reasoning;
  bool may_be_cut = false;
  std::vector<history::Passages::Found> passages;
};

// `ours` is what we append to the model's text. Null if the answer says and does nothing.
history::TurnPtr make_answer(Core& core, const Inbound& inbound, const AnswerDraft& draft,
                             std::string_view ours, std::vector<history::Call> calls);

}  // namespace seamline::guard
