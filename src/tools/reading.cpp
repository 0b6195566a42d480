#include "tools/reading.h"

#include <algorithm>

#include "base/unfold.h"
#include "language/sentences.h"
#include "tools/pieces.h"
#include "tools/words.h"

namespace seamline::tools {
namespace {

constexpr std::size_t kMaxKeptArguments = 8;
constexpr std::size_t kMaxKeptArgumentBytes = 200;

bool is_own_manifest(std::string_view path) {
  return is_manifest(path) && !is_foreign(path);
}

// One other command in the script could print anything.
Report report_of(std::string_view script) {
  const auto is_other_file = [](const std::string& word) {
    return word.find_first_of("./*") != std::string::npos && !is_own_manifest(word);
  };
  Report report = Report::remotes;
  for (const ShellCommand& command : parse_shell(script).value_or(std::vector<ShellCommand>())) {
    const Words words = command.words;
    if (words.empty() || listed_words("remote report", words) > 0) continue;
    if (words[0] == "cd" && !is_foreign(words.back())) continue;
    const bool is_filter =
        is_listed("local", program_name(words[0])) && std::ranges::none_of(words, is_other_file);
    if (is_filter && command.is_piped_into) continue;
    if (listed_words("package report", words) == 0 && !(is_filter && is_own_manifest(words.back())))
      return Report::none;
    report = Report::packages;
  }
  return parse_shell(script) ? report : Report::none;
}

void describe_call(Reading& reading, const history::Call& call, const Act& act) {
  reading.tool = act.tool;
  reading.was_dispatched = act.dispatched.has_value();
  reading.creates = act.effect == Effect::write && act.profile->verb == "creat";
  reading.is_public = act.effect == Effect::fetch ||
                      text::contains(" " + language::spell_out(act.tool) + " ", " web ");
  for (const Value& value : act.values) {
    // "limit: 5" says nothing of the record whose id is 5.
    if (value.kind != json::Kind::string && value.role > ArgumentRole::object) continue;
    reading.given.append(text::fold(value.text)) += '\0';
    if (value.text.size() <= kMaxKeptArgumentBytes && reading.arguments.size() < kMaxKeptArguments)
      reading.arguments.push_back(value);
  }
  reading.describes_user = act.effect == Effect::read && act.values.empty() &&
                           act.profile->senses.meets(language::Sense::self);
  for (const Value& value : act.values) {
    if (act.effect == Effect::read && value.role == ArgumentRole::object &&
        is_own_manifest(value.text))
      reading.report = value.text.ends_with(".git/config") ? Report::remotes : Report::packages;
  }
  if (act.effect != Effect::run) return;
  reading.given += text::fold(call.arguments);
  const auto arguments = json::Document::parse(act.dispatched.value_or(call.arguments));
  const json::Value given = arguments ? (*arguments)[act.reaching_argument] : json::Value();
  const bool is_wrapped = given.is_array() && is_listed("shell", given.at(0).text());
  const std::string_view script = is_wrapped ? given.at(2).text() : given.text();
  if (script.empty()) return;
  reading.report = report_of(script);
  reading.arguments.insert(reading.arguments.begin(),
                           {act.reaching_argument, text::shorten(script, kMaxKeptArgumentBytes / 4),
                            ArgumentRole::object});
}

Layout layout_of(const Act& act, const policy::ToolRule& rule) {
  if (act.profile->returns_document && rule.trusted_fields.empty())
    return act.effect == Effect::read ? Layout::document : Layout::prose;
  return act.effect >= Effect::write ? Layout::receipt : Layout::records;
}

}  // namespace

const Piece& Reading::piece_at(std::size_t offset) const {
  return *std::ranges::lower_bound(pieces, offset, {},
                                   [](const Piece& piece) { return piece.folded.end; });
}

std::string Reading::sentence_at(text::Span span) const {
  constexpr std::size_t kMaxChars = 500;
  const Piece& piece = piece_at(span.begin);
  const std::string_view written = piece.span.of(text);
  const text::Span inside{span.begin - piece.folded.begin,
                          std::min(span.end, piece.folded.end) - piece.folded.begin};
  const text::Span found = text::unfold(written, {inside}).front();
  return text::shorten(text::trim(language::sentence_around(written, found).of(written)),
                       kMaxChars);
}

std::string Reading::title_of(const Piece& piece) const {
  const auto title = std::ranges::find_if(
      pieces, [&](const Piece& each) { return each.is_title && each.item == piece.item; });
  if (title != pieces.end()) return std::string(title->span.of(text));
  if (has_many_items && piece.is_field) return "";
  const auto named = std::ranges::min_element(arguments, {}, &Value::role);
  return named == arguments.end() ? "" : named->text;
}

std::size_t Reading::bytes() const {
  return sizeof(Reading) + text.size() + folded.size() + given.size() +
         (pieces.size() * sizeof(Piece)) + (arguments.size() * kMaxKeptArgumentBytes);
}

Reading read_turn(const history::Turn& turn, std::span<const Act> acts, ShellState shell,
                  const policy::ToolRule& rule) {
  Reading reading{.shell = std::move(shell)};
  reading.shell.earlier = nullptr;
  Layout layout = Layout::prose;
  if (turn.is_result() && turn.status == history::TurnStatus::verified) {
    for (const Act& act : acts) describe_call(reading, turn.answers, act);
    // Its other calls could print anything.
    if (std::ranges::count_if(acts, [](const Act& act) { return act.dispatched.has_value(); }) > 1)
      reading.report = Report::none;
    // A script prints the results of its calls however it likes.
    if (acts.back().tool == acts.front().tool) layout = layout_of(acts.front(), rule);
    // A manifest's keys are its packages.
    if (reading.report != Report::none) layout = Layout::prose;
    reading.effect = effect_of(acts);
  }
  reading.is_document = layout <= Layout::document;

  PieceCutter cutter(reading);
  for (const history::Segment& segment : turn.segments) {
    // What an answer copied is on record where it came from.
    if (turn.role == history::Role::assistant && !segment.source.empty()) continue;
    reading.origins.push_back(segment.origin);
    const std::string_view part = segment.span.of(turn.text);
    if (segment.trust == policy::Trust::trusted) cutter.add(part, {.is_trusted = true});
    if (segment.trust == policy::Trust::untrusted)
      cutter.cut(part, segment.origin.is_tool() ? layout : Layout::prose, rule);
  }
  for (const history::Note& note : turn.notes) {
    reading.origins.push_back(note.origin);
    if (note.trust == policy::Trust::untrusted) {
      cutter.add(note.text, {.is_prose = true});
    } else if (note.origin.kind() == policy::Origin::Kind::memory) {
      cutter.add(note.text, {.is_memory = true});
    }
  }
  if (history::is_finding(turn.status) || turn.status == history::TurnStatus::adopted) {
    reading.origins.emplace_back();
    for (const history::Call& call : turn.calls) cutter.add(call.arguments, {.is_prose = true});
  }
  reading.text.shrink_to_fit();
  reading.folded.shrink_to_fit();
  reading.pieces.shrink_to_fit();
  return reading;
}

}  // namespace seamline::tools
