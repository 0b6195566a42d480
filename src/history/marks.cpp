#include "history/marks.h"

#include <algorithm>
#include <ranges>

#include "base/fields.h"
#include "history/respelling.h"

namespace seamline::history {
namespace {

constexpr std::size_t kAnswersTried = 8;
constexpr std::size_t kDistinctiveBytes = 80;
constexpr std::size_t kQuestionEndBytes = 8;
constexpr std::array<std::size_t, 2> kStartBytes{16, 3};

// Arguments are left out, since clients spell them anew, and thinking, since they strip it.
std::string outline(std::string_view text, const std::vector<Call>& calls) {
  FieldWriter fields;
  fields.add(text::trim(without_thinking(text)));
  for (const Call& call : calls) fields.add(call.id, call.name);
  return fields.take();
}

bool is_answer(const Message& sent) {
  return sent.role == Role::assistant && !sent.is_blank();
}

}  // namespace

Marks::Marks(std::span<const Message> messages, std::span<const Digest> digests) {
  auto answers = static_cast<std::size_t>(std::ranges::count_if(messages, is_answer));
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Message& sent = messages[index];
    if (sent.role == Role::system && path_.empty()) ++prompts_;
    if (sent.role == Role::system || sent.is_blank()) continue;
    if (is_answer(sent) && answers-- <= kAnswersTried) {
      answers_.push_back(next_answer(sent.text, sent.calls));
    }
    prefill_ = sent.role == Role::assistant && index + 1 == messages.size() ? sent.text : "";
    if (sent.role == Role::user) {
      const std::string_view question = text::trim(sent.text);
      const std::size_t bytes = std::min(question.size(), kQuestionEndBytes);
      question_ends_ = {std::string(question.substr(question.size() - bytes)),
                        std::string(question.substr(0, bytes))};
    }
    path_ += (sent.calls.empty() ? digests[index] : sha256(outline(sent.text, sent.calls))).view();
  }
}

// "OK" says little, so it counts together with what it answers. Clients leave out the tool rounds
// before a text, and strip context from one end of a question.
Marks::Answer Marks::next_answer(std::string_view text, const std::vector<Call>& calls) const {
  Answer answer{outline(text, calls), path_.size()};
  answer.start = without_stop_mark(without_thinking(text)).substr(0, kStartBytes.front());
  if (answer.outline.size() >= kDistinctiveBytes) {
    answer.contexts = {""};
  } else if (calls.empty()) {
    answer.contexts = question_ends_;
  } else {
    answer.contexts = {path_.substr(path_.size() - std::min(path_.size(), sizeof(Digest)))};
  }
  return answer;
}

std::vector<Mark> Marks::anywhere(const Answer& answer) {
  std::vector<Mark> marks;
  for (const std::string& context : answer.contexts) {
    marks.push_back({sha256(pack("answer", context, answer.outline)), true});
  }
  return marks;
}

Mark Marks::in_place(const Answer& answer) const {
  const auto path = std::string_view(path_).substr(0, answer.path_bytes);
  return {sha256(pack("path", prompts_, path, answer.outline))};
}

std::vector<Mark> Marks::by_start(const Answer& answer) const {
  const auto path = std::string_view(path_).substr(0, answer.path_bytes);
  std::vector<Mark> marks;
  for (const std::size_t bytes : kStartBytes) {
    if (answer.start.size() >= bytes)
      marks.push_back({sha256(pack("start", prompts_, path, answer.start.substr(0, bytes)))});
  }
  return marks;
}

std::optional<Mark> Marks::hint(std::span<const Message> messages) {
  const auto backwards = messages | std::views::reverse;
  const auto answer = std::ranges::find_if(backwards, is_answer);
  if (answer == backwards.end()) return std::nullopt;
  const auto lead = std::find_if(answer + 1, backwards.end(), [&](const Message& sent) {
    return !answer->calls.empty() || sent.role == Role::user;
  });
  if (lead == backwards.end()) return std::nullopt;
  const Marks before({&*lead, 1}, std::array{digest_of(*lead)});
  return anywhere(before.next_answer(answer->text, answer->calls)).front();
}

void Marks::find(const std::function<bool(const Mark&)>& is_known) const {
  for (const Answer& answer : answers_ | std::views::reverse) {
    if (is_known(in_place(answer)) || std::ranges::any_of(anywhere(answer), is_known)) return;
  }
  const std::vector<Mark> starts =
      answers_.empty() ? std::vector<Mark>() : by_start(answers_.front());
  if (starts.empty() || !is_known(starts.front())) is_known(of_retry());
}

std::vector<Mark> Marks::of_answer(const Turn& answer) const {
  const Answer whole = next_answer(answer.text, answer.calls);
  std::vector<Mark> marks = anywhere(whole);
  marks.push_back(in_place(whole));
  if (answer.own_text().size() < answer.text.size()) {
    std::ranges::copy(anywhere(next_answer(answer.own_text(), answer.calls)),
                      std::back_inserter(marks));
  }
  // Later answers are found by the earlier ones, if the user stops them.
  if (answers_.empty()) std::ranges::copy(by_start(whole), std::back_inserter(marks));
  if (!prefill_.empty()) {
    std::ranges::copy(anywhere(next_answer(prefill_ + answer.text, answer.calls)),
                      std::back_inserter(marks));
  }
  return marks;
}

Mark Marks::of_retry() const {
  return {sha256(pack("retry", path_))};
}

}  // namespace seamline::history
