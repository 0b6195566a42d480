#include "history/marks.h"

#include <algorithm>
#include <ranges>

#include "base/fields.h"

namespace seamline::history {
namespace {

constexpr std::size_t kAnswersTried = 8;
constexpr std::size_t kDistinctiveBytes = 80;

// Arguments are left out, since clients spell them anew.
std::string outline(std::string_view text, const std::vector<Call>& calls) {
  FieldWriter fields;
  fields.add(text::trim(text));
  for (const Call& call : calls) fields.add(call.id, call.name);
  return fields.take();
}

std::string step_of(std::string_view text, const std::vector<Call>& calls) {
  return std::string(sha256(outline(text, calls)).view());
}

bool is_answer(const Message& sent) {
  return sent.role == Role::assistant && !sent.is_blank();
}

}  // namespace

Marks::Marks(std::span<const Message> messages, std::span<const Digest> digests) {
  auto answers = static_cast<std::size_t>(std::ranges::count_if(messages, is_answer));
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Message& sent = messages[index];
    if (sent.role == Role::system || sent.is_blank()) continue;
    if (is_answer(sent) && answers-- <= kAnswersTried) {
      answers_.push_back({outline(sent.text, sent.calls), path_.size()});
    }
    if (sent.calls.empty()) {
      path_ += digests[index].view();
    } else {
      path_ += step_of(sent.text, sent.calls);
    }
  }
}

std::optional<Mark> Marks::hint(std::span<const Message> messages) {
  while (!messages.empty() && !is_answer(messages.back())) {
    messages = messages.first(messages.size() - 1);
  }
  if (messages.empty()) return std::nullopt;
  messages = messages.last(std::min<std::size_t>(messages.size(), 2));
  const Marks marks(messages, std::array{digest_of(messages.front()), Digest()});
  return marks.anywhere(marks.answers_.back());
}

void Marks::find(const std::function<bool(const Mark&)>& is_known) const {
  for (const Answer& answer : answers_ | std::views::reverse) {
    if (is_known(in_place(answer)) || is_known(anywhere(answer))) return;
  }
  is_known(of_retry());
}

Mark Marks::in_place(const Answer& answer) const {
  const auto path = std::string_view(path_).substr(0, answer.path_bytes);
  return {sha256(pack("path", path, answer.outline))};
}

Mark Marks::anywhere(const Answer& answer) const {
  // "OK" says little, so it counts together with what it answers.
  const std::size_t bytes =
      answer.outline.size() < kDistinctiveBytes ? std::min(answer.path_bytes, sizeof(Digest)) : 0;
  const auto context = std::string_view(path_).substr(answer.path_bytes - bytes, bytes);
  return {sha256(pack("answer", context, answer.outline)), true};
}

std::vector<Mark> Marks::of_answer(const Turn& answer) const {
  const Answer next{outline(answer.text, answer.calls), path_.size()};
  return {in_place(next), anywhere(next)};
}

Mark Marks::of_retry() const {
  return {sha256(pack("retry", path_))};
}

}  // namespace seamline::history
