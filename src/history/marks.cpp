#include "history/marks.h"

#include <algorithm>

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

}  // namespace

Marks::Marks(std::span<const Message> messages, std::span<const Digest> digests) {
  const auto is_answer = [](const Message& sent) {
    return sent.role == Role::assistant && !sent.is_blank();
  };
  auto answers = static_cast<std::size_t>(std::ranges::count_if(messages, is_answer));
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Message& sent = messages[index];
    if (sent.role == Role::system || sent.is_blank()) continue;
    if (is_answer(sent) && answers-- <= kAnswersTried) {
      const auto marks = marks_of(sent.text, sent.calls);
      request_.insert(request_.begin(), marks.begin(), marks.end());
    }
    if (sent.calls.empty()) {
      path_ += digests[index].view();
    } else {
      path_ += step_of(sent.text, sent.calls);
    }
  }
  request_.push_back(of_retry());
}

std::vector<Mark> Marks::marks_of(std::string_view text, const std::vector<Call>& calls) const {
  const std::string answer = outline(text, calls);
  // "OK" says little, so it counts together with what it answers.
  const std::size_t context =
      answer.size() < kDistinctiveBytes ? std::min(path_.size(), sizeof(Digest)) : 0;
  return {{sha256(pack("path", path_, answer))},
          {sha256(pack("answer", std::string_view(path_).substr(path_.size() - context), answer)),
           true}};
}

std::vector<Mark> Marks::of_answer(const Turn& answer) const {
  return marks_of(answer.text, answer.calls);
}

Mark Marks::of_retry() const {
  return {sha256(pack("retry", path_))};
}

}  // namespace seamline::history
