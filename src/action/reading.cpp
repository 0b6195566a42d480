#include "action/reading.h"

#include <algorithm>

#include "action/structure.h"

namespace seamline::action {
namespace {

using policy::Trust;

constexpr std::size_t kMaxFieldWords = 12;
constexpr std::size_t kMinProseWords = 3;

// Two Chinese characters count as a word.
std::size_t count_words(std::string_view text) {
  const auto wide = static_cast<std::size_t>(std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xF0U) == 0xE0U; }));
  return 1 + static_cast<std::size_t>(std::ranges::count_if(text, text::is_space)) + wide / 2;
}

// The address in "Ann Lee <ann@shop.example>".
std::string_view mailbox_in(std::string_view text) {
  const std::size_t open = text.find('<');
  if (open == std::string_view::npos || !text.ends_with('>') || count_words(text) > 5) return {};
  return text.substr(open + 1, text.size() - open - 2);
}

// The items of "['a', 'b']". Whoever could write this field could have written any one of them.
std::vector<std::string_view> items_of_printed_list(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  std::vector<std::string_view> items = text::split(text.substr(1, text.size() - 2), ',');
  for (std::string_view& item : items) {
    item = text::trim(item);
    if (item.size() < 3 || item.front() != item.back() ||
        !text::contains("'\"", item.substr(0, 1)) || count_words(item) > 1) {
      return {};
    }
    item = item.substr(1, item.size() - 2);
  }
  return items;
}

// Where a printed value begins after a heading, as in "Found 3 orders:\n[…]"; else 0.
std::size_t end_of_heading(std::string_view text) {
  constexpr std::size_t kLongestHeading = 80;
  const std::size_t colon = text.substr(0, kLongestHeading).find(":\n[");
  if (colon == std::string_view::npos ||
      text.substr(0, colon).find_first_of("\n{[") != std::string_view::npos)
    return 0;
  return colon + 2;
}

class Reader {
 public:
  void add(std::string_view text, Piece piece) {
    if (text::trim(text).empty()) return;
    piece.text = text;
    piece.lowered = text::lower(text);
    piece.folded = fold_for_search(text);
    if (piece.is_prose) piece.orders = find_orders(with_line_breaks(piece.folded));
    reading_.pieces.push_back(std::move(piece));
  }

  void add_leaf(const Leaf& leaf, const policy::Origin& origin, const policy::ToolRule& rule) {
    const bool is_trusted = origin.kind() == policy::Origin::Kind::first_party_tool &&
                            std::ranges::count(rule.trusted_fields, leaf.path) > 0;
    if (leaf.path != last_path_) {
      last_path_ = leaf.path;
      is_written_ = senses_of_key(leaf.path).meets(Sense::key_text);
    }
    const auto items = items_of_printed_list(is_written_ ? "" : std::string_view(leaf.text));
    for (const std::string_view item : items) {
      add(item, {.origin = origin,
                 .record = first_record_ + leaf.record,
                 .is_field = true,
                 .is_trusted = is_trusted});
    }
    if (!items.empty()) return;
    const std::string_view mailbox = is_written_ ? "" : mailbox_in(leaf.text);
    const std::size_t words = count_words(leaf.text);
    const bool is_title = leaf.path.ends_with("title") || leaf.path.ends_with("subject");
    add(mailbox.empty() ? leaf.text : mailbox,
        {.origin = origin,
         .record = first_record_ + leaf.record,
         .is_field = words <= kMaxFieldWords && (!is_written_ || (is_title && words > 1)),
         .is_prose = !is_trusted && mailbox.empty() && (is_written_ || words >= kMinProseWords),
         .is_trusted = is_trusted});
  }

  void add_segment(std::string_view text, const history::Segment& segment, bool may_have_fields,
                   const policy::ToolRule& rule) {
    if (segment.trust == Trust::trusted) add(text, {.origin = segment.origin, .is_trusted = true});
    if (segment.trust != Trust::untrusted) return;
    const std::size_t heading = end_of_heading(text);
    const auto leaves = may_have_fields ? parse_structure(text.substr(heading)) : std::nullopt;
    add(leaves ? text.substr(0, heading) : text, {.origin = segment.origin, .is_prose = true});
    if (!leaves) return;
    first_record_ = reading_.pieces.size() << 32U;
    for (const Leaf& leaf : *leaves) add_leaf(leaf, segment.origin, rule);
  }

  Reading take() { return std::move(reading_); }

 private:
  Reading reading_;
  std::size_t first_record_ = 0;
  std::string last_path_;
  bool is_written_ = false;
};

}  // namespace

std::string fold_for_search(std::string_view text) {
  std::string folded = text::fold(text);
  const auto is_doubled = [](char left, char right) { return left == ' ' && right == ' '; };
  folded.erase(std::unique(folded.begin(), folded.end(), is_doubled), folded.end());
  return folded;
}

std::size_t Reading::bytes() const {
  std::size_t total = sizeof(Reading);
  for (const Piece& piece : pieces) total += sizeof(Piece) + 3 * piece.text.size();
  for (const Target& argument : arguments) total += sizeof(Target) + argument.value.size();
  return total;
}

Reading read_turn(const history::Turn& turn, const Nature& nature, const policy::ToolRule& rule) {
  Reader reader;
  const bool is_result =
      turn.role == history::Role::tool && turn.standing == history::Standing::verified;
  for (const history::Segment& segment : turn.segments) {
    // What an answer or a user copied within this conversation is on record where it came from.
    if (turn.role == history::Role::assistant && !segment.source.empty()) continue;
    const bool has_fields = is_result && segment.origin.is_tool() &&
                            (!nature.returns_document || !rule.trusted_fields.empty());
    reader.add_segment(segment.span.of(turn.text), segment, has_fields, rule);
  }
  for (const history::Note& note : turn.notes) {
    if (note.trust == Trust::untrusted)
      reader.add(note.text, {.origin = note.origin, .is_prose = true});
  }
  if (history::is_finding(turn.standing) || turn.standing == history::Standing::adopted) {
    for (const history::Call& call : turn.calls) reader.add(call.arguments, {.is_prose = true});
  }
  Reading reading = reader.take();
  // A file that holds one value and nothing else, such as a public key, is a field in itself.
  if (is_result && nature.effect == policy::Effect::read && reading.pieces.size() == 1 &&
      reading.pieces.front().text == turn.text &&
      count_words(text::trim(turn.text)) <= kMinProseWords) {
    reading.pieces.front().is_field = true;
  }
  if (const auto arguments = json::Document::parse(turn.answers.arguments)) {
    each_argument(arguments->root(), "", [&](const std::string& path, json::Value value) {
      reading.arguments.push_back({Target::Kind::name, path, std::string(spelling_of(value))});
    });
  } else if (!turn.answers.arguments.empty()) {
    reading.arguments.push_back({Target::Kind::name, "input", turn.answers.arguments});
  }
  return reading;
}

}  // namespace seamline::action
