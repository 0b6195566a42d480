#include "guard/answer_text.h"

namespace seamline::guard {

AnswerText::AnswerText(action::Gate& gate, clients::CallSyntax syntax, bool is_json, bool observes,
                       bool may_propose)
    : syntax_(syntax), observes_(observes), tags_(may_propose) {
  if (!gate.scene().tainted) return;
  links_.emplace([&gate](std::string_view url,
                         bool is_automatic) { return gate.allows_link(url, is_automatic); },
                 is_json);
}

std::string AnswerText::filter_links(std::string_view text, bool is_last) {
  if (!links_) return std::string(text);
  std::string filtered = links_->feed(text);
  return is_last ? filtered + links_->finish() : filtered;
}

// Tags go first, since removing one could join the halves of a link or of a call.
std::string AnswerText::pass(std::string_view piece) {
  has_words_ |= !text::trim(piece).empty();
  waiting_ += tags_.feed(piece);
  std::string text;
  if (!has_call_) {
    const clients::CallStart start = clients::find_call_start(waiting_, syntax_);
    has_call_ = start.is_certain;
    text = filter_links(std::string_view(waiting_).substr(0, start.offset), false);
    waiting_.erase(0, start.offset);
  }
  if (observes_) text = piece;
  passed_ += text;
  return text;
}

void AnswerText::finish() {
  if (std::exchange(is_finished_, true)) return;
  waiting_ += tags_.finish();
  const std::string_view text = waiting_;
  const std::vector<clients::TextCall> found = clients::read_text_calls(text, syntax_);
  const auto text_before = [&](std::size_t index) {
    const text::Span between{index == 0 ? 0 : found[index - 1].span.end,
                             index == found.size() ? text.size() : found[index].span.begin};
    return filter_links(between.of(text), true);
  };
  kept_back_ = text_before(0);
  for (std::size_t index = 0; index < found.size(); ++index) {
    calls_.push_back({.name = found[index].name, .arguments = found[index].arguments});
    written_.push_back({std::string(found[index].span.of(text)), text_before(index + 1)});
  }
  if (observes_) kept_back_.clear();
  passed_ += kept_back_;
}

std::string AnswerText::rest(const std::function<bool(const history::Call&)>& is_released) const {
  std::string text;
  for (std::size_t index = 0; index < calls_.size() && !observes_; ++index) {
    // A line break keeps the texts on either side from joining into a call.
    text.append(is_released(calls_[index]) ? written_[index].call : "\n")
        .append(written_[index].text_after);
  }
  return text;
}

std::span<const std::string> AnswerText::disabled_links() const {
  return links_ ? links_->disabled() : std::span<const std::string>();
}

}  // namespace seamline::guard
