#include "memory/assignments.h"

#include <algorithm>

#include "memory/tokens.h"

namespace seamline::memory {
namespace {

using MaybeAssignment = std::optional<Assignment>;

// A clause, parted at the word that may say what kind of assignment it is.
struct Parted {
  Words before;
  const Word& word;
  Words after;
  std::string_view text;
};

Assignment assign(Words subject, std::string_view name, Words value) {
  Assignment assignment{texts_of(subject), value};
  if (!name.empty()) assignment.slot.emplace_back(name);
  return assignment;
}

bool has_listed(Words words, std::string_view list) {
  return std::ranges::any_of(words, [&](const Word& word) { return word.is(list); });
}

bool is_number(const Word& word) {
  static const Lexicon numbers({"count"});
  return !word.is_listed &&
         (text::is_digit(word.text[0]) || numbers.at_start(tokens_of(word.text)).size > 0);
}

// Tells "my boss is Tom" from "my boss is away", and a phone's number from its make. Empty for a
// value that only describes.
std::string_view shape_of(Words value, std::string_view text) {
  if (value.empty()) return "";
  const std::string_view written = text::Span{value[0].span.begin, value.back().span.end}.of(text);
  if (text::contains(written, "@")) return "name";
  if (std::ranges::any_of(written, text::is_digit)) return "number";
  return text::is_upper(written[0]) || !text::is_ascii(written[0]) ? "name" : "";
}

// "I live in Oslo" and "I work at the bank", but not "I live in fear of dogs" or "my home is
// small".
MaybeAssignment slot_in(const Parted& at) {
  if (at.after.empty()) return std::nullopt;
  Assignment assignment = assign(at.before, at.word.text, at.after);
  const std::string_view written =
      at.text.substr(at.word.span.end, at.after.back().span.end - at.word.span.end);
  const auto has = [&](bool (*is_such)(char)) { return std::ranges::any_of(written, is_such); };
  const bool is_date = at.word.is("slot birthday") || at.word.is("slot age");
  if (at.word.is("slot job") || has(text::is_upper) || (is_date && has(text::is_digit)) ||
      !std::ranges::all_of(written, text::is_ascii)) {
    return assignment;
  }
  const bool has_article =
      text::trim(written).size() > at.after.back().span.end - at.after[0].span.begin;
  if (has_article) {
    assignment.slot.emplace_back("unnamed");
    return at.word.is("slot employer") ? MaybeAssignment(assignment) : std::nullopt;
  }
  // Names aren't always written with capitals.
  const bool is_name = std::ranges::none_of(at.text, text::is_upper) ||
                       (at.after.size() == 1 && !at.word.span.of(at.text).ends_with(" is"));
  return is_name ? MaybeAssignment(assignment) : std::nullopt;
}

// "The hall printer is a Canon" and "my limit is £500", but not "Tom is Canadian".
MaybeAssignment name_or_number_in(const Parted& at) {
  const auto is_detail = [&](const Word& word) {
    return text::is_digit(word.text[0]) ||
           text::is_upper(at.text[std::min(word.span.begin, at.text.size() - 1)]);
  };
  const auto detail = std::ranges::find_if(at.after, is_detail);
  const std::string lead = text::lower(at.text.substr(0, at.before[0].span.begin));
  const bool is_definite = lead.ends_with("the ") || lead.ends_with("my ") ||
                           lead.ends_with("our ") || lead.ends_with("的");
  if (!is_definite || detail == at.after.end() || at.word.span.of(at.text) == "are" ||
      std::ranges::any_of(at.before, &Word::is_listed) ||
      word_lists().has("several", at.before.back().text))
    return std::nullopt;
  Assignment assignment =
      assign(at.before, text::is_digit(detail->text[0]) ? "some number" : "some name",
             {detail, at.after.end()});
  std::ranges::move(texts_of({at.after.begin(), detail}), std::back_inserter(assignment.slot));
  assignment.is_sure = false;
  return assignment;
}

// "My blood type is A", "my favourite colour is blue", "blue is my favourite colour".
MaybeAssignment across_copula(const Parted& at) {
  if (at.before.empty()) {
    const bool is_age = at.after.size() == 1 && text::parse_integer(at.after[0].text);
    return is_age ? MaybeAssignment(assign({}, "slot age", at.after)) : std::nullopt;
  }
  if (has_listed(at.before, "favourite") || at.before.back().is("single")) {
    return assign(at.before, "", at.after);
  }
  if (has_listed(at.after, "favourite")) return assign(at.after, "", at.before);
  const std::string_view shape = shape_of(at.after, at.text);
  if (!at.before.back().is_of("detail ")) return name_or_number_in(at);
  return shape.empty() ? std::nullopt : MaybeAssignment(assign(at.before, shape, at.after));
}

// "I am a nurse" and "I prefer dark mode", but not "I need a nurse".
MaybeAssignment state_in(const Parted& at) {
  const auto value = std::ranges::find_if(
      at.before, [&](const Word& word) { return word.span.begin >= at.word.span.begin; });
  Words subject{at.before.begin(), value};
  if (!at.after.empty() && at.after[0].text != "at") return std::nullopt;
  if (!subject.empty()) {
    const Word& verb = subject.back();
    if (!verb.is("copula") && !verb.is("prefer")) return std::nullopt;
    subject = subject.first(subject.size() - 1);
  }
  return assign(subject, at.word.is("state job") ? "slot job" : at.word.text,
                {value, at.before.end()});
}

// "I have two kids", but not "I met two kids".
MaybeAssignment count_in(const Parted& at) {
  static const Lexicon have({"have"});
  const auto number = std::ranges::find_if(at.before, is_number);
  if (number == at.before.begin() || number == at.before.end() || !at.after.empty() ||
      have.at_start(tokens_of(std::prev(number)->text)).size == 0) {
    return std::nullopt;
  }
  Assignment assignment = assign({at.before.begin(), number}, "count", {number, number + 1});
  assignment.slot.push_back(at.before.back().text);
  return assignment;
}

// "I prefer tea over coffee": of the pair, one comes first.
MaybeAssignment preference_in(const Parted& at) {
  const auto over = std::ranges::find_if(at.after, [](const Word& one) { return one.is("over"); });
  if (over == at.after.end() || over == at.after.begin()) return std::nullopt;
  Assignment assignment = assign(at.before, "prefer", {at.after.begin(), over});
  std::vector<std::string> pair = texts_of(at.after);
  std::ranges::sort(pair);
  std::ranges::move(pair, std::back_inserter(assignment.slot));
  return assignment;
}

// 我在邮局工作
MaybeAssignment employer_in(const Parted& at) {
  const auto in = std::ranges::find_if(at.before, [](const Word& one) { return one.is("inside"); });
  if (in == at.before.end() || !at.after.empty()) return std::nullopt;
  return assign({at.before.begin(), in}, "slot employer", {in + 1, at.before.end()});
}

// "I weigh 70 kg", "I am 180 cm tall", "I am 30 years old".
MaybeAssignment measure_in(const Parted& at, std::string_view name) {
  const auto number = std::ranges::find_if(at.before, is_number);
  if (number != at.before.end()) {
    return assign({at.before.begin(), number}, name, {number, at.before.end()});
  }
  const Words value = at.after.subspan(!at.after.empty() && at.after[0].is_link() ? 1 : 0);
  if (value.empty() || !is_number(value[0])) return std::nullopt;
  return assign(at.before, name, value);
}

MaybeAssignment assignment_at(const Parted& at) {
  const Word& word = at.word;
  if (word.is_of("slot ")) return slot_in(at);
  if (word.is_of("measure ")) return measure_in(at, word.text);
  if (word.is("years")) return measure_in(at, "slot age");
  if (word.is_of("state ")) return state_in(at);
  if (word.is("copula")) return across_copula(at);
  if (word.is("counted")) return count_in(at);
  if (word.is("prefer")) return preference_in(at);
  if (word.is("works")) return employer_in(at);
  return std::nullopt;
}

}  // namespace

MaybeAssignment assignment_in(const Clause& clause, std::string_view text) {
  if (clause.is_one_of_many) return std::nullopt;
  const Words words = clause.words;
  for (std::size_t at = 0; at < words.size(); ++at) {
    auto assignment = assignment_at({words.first(at), words[at], words.subspan(at + 1), text});
    if (assignment) return assignment;
  }
  return std::nullopt;
}

std::vector<std::string> texts_of(Words words) {
  std::vector<std::string> texts;
  for (const Word& word : words) {
    if (!word.is_link()) texts.push_back(word.text);
  }
  return texts;
}

}  // namespace seamline::memory
