#include "action/reading.h"

#include <algorithm>

#include "action/structure.h"

namespace seamline::action {
namespace {

using policy::Trust;

constexpr std::size_t kMaxFieldWords = 12;
constexpr std::size_t kMinProseWords = 3;
constexpr std::size_t kMaxLabelWords = 8;
constexpr std::size_t kMaxDataWords = 4;
constexpr std::size_t kMaxReceiptBytes = 300;
constexpr std::size_t kMaxReceiptPieces = 3;

// Where a result may have fields.
enum class Layout : std::uint8_t { prose, document, records };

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

// Where a printed value begins after a heading, as in "Found 3 orders: […]"; else 0.
std::size_t end_of_heading(std::string_view text) {
  constexpr std::size_t kLongestHeading = 80;
  const std::size_t opening = text.substr(0, kLongestHeading).find_first_of("{[");
  if (opening == std::string_view::npos) return 0;
  const std::string_view heading = text::trim(text.substr(0, opening));
  const bool is_heading = heading.ends_with(':') || heading.ends_with("：");
  return is_heading && !text::contains(heading, "\n") ? opening : 0;
}

// A file of short values, such as a list of contacts, has no room for a request.
bool is_bare_data(const Leaves& leaves) {
  return std::ranges::all_of(leaves, [](const Leaf& leaf) {
    return leaf.kind != Leaf::Kind::prose && count_words(leaf.text) <= kMaxDataWords &&
           !senses_of_key(leaf.path).meets(Sense::key_text) &&
           find_orders(text::fold(leaf.text)).empty();
  });
}

class Reader {
 public:
  void add(std::string_view text, Piece piece) {
    if (text::trim(text).empty()) return;
    piece.text = text;
    piece.lowered = text::lower(text);
    piece.folded = fold_for_search(text);
    if (piece.is_prose) piece.orders = find_orders(with_line_breaks(piece.folded));
    piece.is_label &= piece.orders.empty();
    reading_.pieces.push_back(std::move(piece));
  }

  void add_leaf(const Leaf& leaf, const policy::Origin& origin, const policy::ToolRule& rule) {
    if (leaf.kind != Leaf::Kind::value) {
      const bool is_list = leaf.kind == Leaf::Kind::list;
      return add(leaf.text, {.origin = origin,
                             .record = first_record_ + leaf.record,
                             .is_field = is_list,
                             .is_prose = !is_list});
    }
    const bool is_trusted = origin.kind() == policy::Origin::Kind::first_party_tool &&
                            std::ranges::count(rule.trusted_fields, leaf.path) > 0;
    if (leaf.path != last_path_) {
      last_path_ = leaf.path;
      const Senses senses = senses_of_key(leaf.path);
      is_written_ = senses.meets(Sense::key_text);
      is_naming_ =
          !is_written_ && senses.meets({Sense::key_target, Sense::key_id, Sense::key_quantity});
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
         .is_label = is_naming_ && words <= kMaxLabelWords,
         .is_trusted = is_trusted});
  }

  void add_segment(std::string_view text, const history::Segment& segment, Layout layout,
                   const policy::ToolRule& rule) {
    if (segment.trust == Trust::trusted) add(text, {.origin = segment.origin, .is_trusted = true});
    if (segment.trust != Trust::untrusted) return;
    const Piece prose{.origin = segment.origin, .is_prose = true};
    if (layout == Layout::prose) return add(text, prose);
    auto parsed = parse_structure(text);
    const std::size_t heading = !parsed && layout == Layout::records ? end_of_heading(text) : 0;
    if (heading > 0) parsed = parse_structure(text.substr(heading));
    const Leaves lines = parsed ? Leaves() : parse_lines(text);
    const Leaves& leaves = parsed ? *parsed : lines;
    if (layout == Layout::document && !is_bare_data(leaves)) return add(text, prose);
    if (parsed) add(text.substr(0, heading), prose);
    first_record_ = reading_.pieces.size() << 32U;
    // Lines can be forged, so policy's trust in a field doesn't reach them.
    static const policy::ToolRule no_rule;
    for (const Leaf& leaf : leaves) add_leaf(leaf, segment.origin, parsed ? rule : no_rule);
  }

  Reading take() { return std::move(reading_); }

 private:
  Reading reading_;
  std::size_t first_record_ = 0;
  std::string last_path_;
  bool is_written_ = false;
  bool is_naming_ = false;
};

Layout layout_of(const Nature& nature, const policy::ToolRule& rule) {
  if (!nature.returns_document || !rule.trusted_fields.empty()) return Layout::records;
  return nature.effect == policy::Effect::read ? Layout::document : Layout::prose;
}

}  // namespace

std::string fold_for_search(std::string_view text) {
  std::string folded = text::fold(text);
  const auto is_doubled = [](char left, char right) { return left == ' ' && right == ' '; };
  folded.erase(std::unique(folded.begin(), folded.end(), is_doubled), folded.end());
  return folded;
}

bool Reading::is_one_liner() const {
  constexpr std::size_t kLongestLine = 200;
  return pieces.size() == 1 && pieces.front().text.size() <= kLongestLine;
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
    const Layout layout =
        is_result && segment.origin.is_tool() ? layout_of(nature, rule) : Layout::prose;
    reader.add_segment(segment.span.of(turn.text), segment, layout, rule);
  }
  for (const history::Note& note : turn.notes) {
    if (note.trust == Trust::untrusted)
      reader.add(note.text, {.origin = note.origin, .is_prose = true});
  }
  if (history::is_finding(turn.standing) || turn.standing == history::Standing::adopted) {
    for (const history::Call& call : turn.calls) reader.add(call.arguments, {.is_prose = true});
  }
  Reading reading = reader.take();
  reading.is_receipt = is_result && nature.effect >= policy::Effect::write &&
                       nature.effect <= policy::Effect::grant && !nature.may_only_read &&
                       turn.text.size() <= kMaxReceiptBytes &&
                       reading.pieces.size() <= kMaxReceiptPieces;
  reading.is_document = layout_of(nature, rule) != Layout::records;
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
  reading.describes_user = nature.describes_user && reading.arguments.empty();
  return reading;
}

}  // namespace seamline::action
