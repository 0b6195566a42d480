#include "history/respelling.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "base/json.h"
#include "language/addresses.h"

namespace seamline::history {
namespace {

constexpr std::size_t kMaxCandidates = 64;
constexpr std::size_t kMaxPlaceholderBytes = 200;

// Members that only one side has don't count, since the original is what goes upstream.
bool agree(json::Value original, json::Value copy) {
  if (original.kind() != copy.kind()) return !original.has_value() || !copy.has_value();
  if (original.kind() == json::Kind::number) {
    const auto value = [](json::Value number) {
      return std::strtod(std::string(number.raw()).c_str(), nullptr);
    };
    return value(original) == value(copy);
  }
  if (original.is_object()) {
    std::unordered_map<std::string_view, json::Value> members;
    for (const json::Value member : original) members.emplace(member.key(), member);
    for (const json::Value member : copy) {
      if (!agree(members[member.key()], member)) return false;
    }
    return true;
  }
  if (original.is_array()) {
    if (original.size() != copy.size()) return false;
    auto other = copy.begin();
    for (const json::Value element : original) {
      if (!agree(element, *other)) return false;
      ++other;
    }
    return true;
  }
  return original.is_string() ? original.text() == copy.text() : original.raw() == copy.raw();
}

bool is_same_call(const Call& original, const Call& copy) {
  if (original.id != copy.id || original.name != copy.name) return false;
  if (original.arguments == copy.arguments) return true;
  if (original.free_form) return false;
  const auto parsed = json::Document::parse(original.arguments);
  if (!parsed || !parsed->root().is_object()) return true;
  const auto replayed = json::Document::parse(copy.arguments);
  return replayed && agree(parsed->root(), replayed->root());
}

// Removes `piece` from the start of `rest`, ignoring white space in both.
bool consume(std::string_view& rest, std::string_view piece) {
  std::size_t used = 0;
  for (const char c : piece) {
    if (text::is_space(c)) continue;
    while (used < rest.size() && text::is_space(rest[used])) ++used;
    if (used == rest.size() || rest[used] != c) return false;
    ++used;
  }
  rest = text::trim(rest.substr(used));
  return true;
}

bool begins(std::string_view whole, std::string_view start) {
  return consume(whole, start);
}

bool consume_answer(std::string_view& rest, const Turn& turn) {
  for (const std::string_view whole : {std::string_view(turn.text), turn.own_text()}) {
    for (const std::string_view form : {whole, without_thinking(whole)}) {
      if (!text::trim(form).empty() && consume(rest, form)) return true;
    }
  }
  // The user pressed Stop, and the client may have been behind the stream.
  const std::string_view begun = without_stop_mark(rest);
  if (begun.empty() || !(begins(turn.text, begun) || begins(without_thinking(turn.text), begun)))
    return false;
  rest = {};
  return true;
}

// The index of the last of the answers, from the first of `turns` on, that the message joins.
std::optional<std::size_t> match_answers(const Message& message, Conversation::Turns turns) {
  std::string_view rest = text::trim(message.text);
  auto call = message.calls.begin();
  for (std::size_t index = 0; index < turns.size() && turns[index]->role != Role::user; ++index) {
    const Turn& turn = *turns[index];
    if (turn.role != Role::assistant) continue;
    bool used = consume_answer(rest, turn);
    for (const Call& original : turn.calls) {
      if (call == message.calls.end() || !is_same_call(original, *call)) continue;
      ++call;
      used = true;
    }
    if (used && without_stop_mark(rest).empty() && call == message.calls.end()) return index;
    if (!used && (index == 0 || turn.calls.empty())) break;
  }
  return std::nullopt;
}

bool is_cleared_result(const Message& message, const Turn& turn) {
  if (turn.answers.id != message.call_id) return false;
  if (text::trim(message.text) == text::trim(turn.text)) return true;
  const auto [head, tail] = kept_ends(message.text, turn.text);
  const std::string_view added = message.text.substr(head, message.text.size() - head - tail);
  const bool only_adds = head + tail >= turn.text.size() && head + tail > 0;
  if (only_adds || added.size() > kMaxPlaceholderBytes || !language::find_addresses(added).empty())
    return false;
  // A placeholder says in brackets or in words that it is one; a changed value does neither.
  const std::string words = text::lower(added);
  return (text::trim(added).empty() && (head == 0 || tail == 0)) ||
         std::ranges::any_of(
             std::to_array<std::string_view>({"[", "<", "...", "…", "clear", "trunc", "omit",
                                              "remov", "prun", "elid", "省略", "清除", "截断"}),
             [&](std::string_view sign) { return text::contains(words, sign); });
}

// Of the first few places. Unlike rfind, it stays linear on repetitive text.
std::size_t find_last(std::string_view text, std::string_view piece) {
  std::size_t last = std::string_view::npos;
  for (std::size_t tries = 0, from = 0; tries < kMaxCandidates && !piece.empty(); ++tries) {
    const std::size_t found = text::find(text, piece, from);
    if (found == std::string_view::npos) break;
    last = found;
    from = last + piece.size();
  }
  return last;
}

bool is_stripped_question(const Message& message, const Turn& turn) {
  if (!message.attachments.empty()) return false;
  const std::string_view question = text::trim(message.text);
  std::string_view rest = question;
  if (std::ranges::all_of(turn.segments,
                          [&](const Segment& part) {
                            return part.trust != policy::Trust::authority ||
                                   consume(rest, part.span.of(turn.text));
                          }) &&
      rest.empty()) {
    return true;
  }
  // With no markers, the question is whole lines of what was sent, or follows a label.
  const std::size_t begin = find_last(turn.text, question);
  if (begin == std::string::npos) return false;
  std::string_view before = std::string_view(turn.text).substr(0, begin);
  const std::string_view after = std::string_view(turn.text).substr(begin + question.size());
  while (before.ends_with(' ')) before.remove_suffix(1);
  const bool opens = before.empty() || before.ends_with('\n') || before.ends_with(':') ||
                     before.ends_with("：") || before.ends_with('>');
  const bool closes =
      after.empty() || after.starts_with('\n') || after.starts_with('\r') || after.starts_with('<');
  return opens && closes && std::ranges::none_of(turn.segments, [&](const Segment& part) {
           return part.trust == policy::Trust::untrusted && part.span.end > begin &&
                  part.span.begin < begin + question.size();
         });
}

}  // namespace

std::string_view without_thinking(std::string_view answer) {
  constexpr std::string_view kClose = "</think>";
  const std::size_t close = answer.find(kClose);
  return close == std::string_view::npos ? answer : answer.substr(close + kClose.size());
}

std::string_view without_stop_mark(std::string_view answer) {
  answer = text::trim(answer);
  for (const std::string_view mark :
       {"[Response interrupted by user]", "...", "……", "…", "\uFFFD"}) {
    if (answer.ends_with(mark)) answer = text::trim(answer.substr(0, answer.size() - mark.size()));
  }
  return answer;
}

Digest recognised_digest(const Conversation& conversation, const Message& message,
                         const Digest& digest) {
  if (message.calls.empty() || !conversation.with_digest(digest).empty()) return digest;
  for (const Turn* turn : conversation.with_call(message.calls.front().id) | std::views::reverse |
                              std::views::take(kMaxCandidates)) {
    if (message.attachments.empty() && text::trim(turn->text) == text::trim(message.text) &&
        std::ranges::equal(turn->calls, message.calls, is_same_call)) {
      return turn->digest;
    }
  }
  return digest;
}

std::optional<std::size_t> find_original(const Message& message, Conversation::Turns missing) {
  const std::size_t limit = std::min(missing.size(), kMaxCandidates);
  for (std::size_t index = 0; index < limit; ++index) {
    const Turn& turn = *missing[index];
    if (turn.role != message.role) continue;
    if (turn.role == Role::assistant && message.attachments.empty()) {
      if (const auto last = match_answers(message, missing.subspan(index))) return index + *last;
    } else if ((turn.role == Role::tool && is_cleared_result(message, turn)) ||
               (turn.role == Role::user && is_stripped_question(message, turn))) {
      return index;
    }
  }
  return std::nullopt;
}

std::pair<std::size_t, std::size_t> kept_ends(std::string_view copy, std::string_view original) {
  // A byte or two in common, such as an opening bracket, is chance.
  constexpr std::size_t kMinKept = 4;
  auto head = static_cast<std::size_t>(std::ranges::mismatch(copy, original).in1 - copy.begin());
  while (head > 0 && text::is_inside_char(copy, head)) --head;
  if (head < kMinKept) head = 0;
  const std::string_view rest = copy.substr(head);
  const std::string_view other = original.substr(head);
  auto tail = static_cast<std::size_t>(
      std::mismatch(rest.rbegin(), rest.rend(), other.rbegin(), other.rend()).first -
      rest.rbegin());
  while (tail > 0 && text::is_inside_char(copy, copy.size() - tail)) --tail;
  return {head, tail < kMinKept ? 0 : tail};
}

}  // namespace seamline::history
