#include "tools/pieces.h"

#include <re2/re2.h>

#include <algorithm>

#include "language/orders.h"
#include "language/sentences.h"

namespace seamline::tools {
namespace {

constexpr std::size_t kMaxFieldWords = 12;
constexpr std::size_t kMinProseWords = 3;
constexpr std::size_t kMaxLabelWords = 8;
constexpr std::size_t kMaxDataWords = 4;

bool has_order(std::string_view text) {
  return !language::find_orders(text::fold(text)).empty();
}

bool is_wordy(std::string_view text) {
  constexpr std::ptrdiff_t kMostNameWords = 5;
  constexpr std::size_t kShortest = 16;
  if (text.size() < kShortest || text::contains(text, "/")) return false;
  const std::string spelled = language::spell_out(text);
  return std::ranges::count_if(text::split(spelled, ' '), [](std::string_view word) {
           return word.size() > 1 && std::ranges::none_of(word, text::is_digit);
         }) > kMostNameWords;
}

// The address in "Ann Lee <ann@shop.example>".
std::string_view mailbox_in(std::string_view text) {
  const std::size_t open = text.find('<');
  if (open == std::string_view::npos || !text.ends_with('>') || language::count_words(text) > 5)
    return {};
  return text.substr(open + 1, text.size() - open - 2);
}

// The items of "['a', 'b']". Whoever could write this field could have written any one of them.
std::vector<std::string_view> items_of_printed_list(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  std::vector<std::string_view> items = text::split(text.substr(1, text.size() - 2), ',');
  for (std::string_view& item : items) {
    item = text::trim(item);
    if (item.size() < 3 || item.front() != item.back() ||
        !text::contains("'\"", item.substr(0, 1)) || language::count_words(item) > 1) {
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

// Short values leave no room for a request.
bool is_bare_value(const Leaf& leaf) {
  return leaf.kind != Leaf::Kind::prose && language::count_words(leaf.text) <= kMaxDataWords &&
         !language::senses_of_key(leaf.path).meets(language::Sense::key_content) &&
         !has_order(leaf.text);
}

std::string_view last_key(const Leaf& leaf) {
  return std::string_view(leaf.path).substr(leaf.path.rfind('.') + 1);
}

// Some clients pass on MCP's own wrapping of a result: [{"type": "text", "text": …}].
bool is_wrapping(const Leaves& leaves) {
  const auto is_marker = [](const Leaf& leaf) {
    return last_key(leaf) == "type" && leaf.text == "text";
  };
  const auto belongs = [&](const Leaf& leaf) {
    const std::string_view key = last_key(leaf);
    return is_marker(leaf) || key == "text" || key == "isError" || leaf.text == "None" ||
           leaf.text == "null";
  };
  return std::ranges::any_of(leaves, is_marker) && std::ranges::all_of(leaves, belongs);
}

}  // namespace

void PieceCutter::add(std::string_view text, Piece piece) {
  if (text::trim(text).empty()) return;
  piece.origin = reading_.origins.size() - 1;
  piece.span = {reading_.text.size(), reading_.text.size() + text.size()};
  std::string& all = reading_.text.append(text);
  // A model reads an escaped line break as one.
  for (std::size_t at = piece.span.begin;
       piece.is_prose && (at = all.find("\\n", at)) != std::string::npos;) {
    all[at++] = ' ';
    all[at++] = '\n';
  }
  piece.folded.begin = reading_.folded.size();
  piece.folded.end = reading_.folded.append(text::fold(piece.span.of(all))).size();
  reading_.text += '\0';
  reading_.folded += '\0';
  // A name can be a sentence too, with whatever between its words.
  reading_.has_prose |= (piece.is_prose && !piece.is_label) ||
                        (!piece.is_trusted && !piece.is_memory && is_wordy(text));
  if (piece.item != 0) {
    reading_.has_many_items |= last_item_ != 0 && last_item_ != piece.item;
    last_item_ = piece.item;
  }
  reading_.pieces.push_back(piece);
}

void PieceCutter::cut(std::string_view text, Layout layout, const policy::ToolRule& rule) {
  constexpr int kMaxWrappings = 2;
  if (layout == Layout::prose) return add(text, {.is_prose = true});
  auto parsed = parse_structure(text);
  if (!parsed || wrappings_ == kMaxWrappings || !is_wrapping(*parsed))
    return cut_content(text, std::move(parsed), layout, rule);
  ++wrappings_;
  for (const Leaf& leaf : *parsed) {
    if (last_key(leaf) == "text") cut(leaf.text, layout, rule);
  }
  --wrappings_;
}

void PieceCutter::cut_content(std::string_view text, std::optional<Leaves> parsed, Layout layout,
                              const policy::ToolRule& rule) {
  const std::size_t heading = !parsed && layout != Layout::document ? end_of_heading(text) : 0;
  if (heading > 0) parsed = parse_structure(text.substr(heading));
  const Leaves leaves = parsed ? std::move(*parsed) : parse_lines(text);
  if (layout == Layout::document && !std::ranges::all_of(leaves, is_bare_value)) {
    // A file that holds one value and nothing else, such as a public key, is a field in itself.
    return add(text, {.is_field = language::count_words(text::trim(text)) <= kMinProseWords,
                      .is_prose = true});
  }
  const bool is_one_text = parsed
                               ? leaves.size() == 1
                               : std::ranges::count(leaves, Leaf::Kind::prose, &Leaf::kind) > 0 &&
                                     !text::contains(text::trim(text), "\n");
  if (layout == Layout::receipt && is_one_text && cut_receipt(parsed ? leaves.front().text : text))
    return;
  if (parsed) add(text.substr(0, heading), {.is_prose = true});
  // Lines can be forged, so policy's trust in a field doesn't reach them.
  static const policy::ToolRule no_rule;
  for (const Leaf& leaf : leaves) add_leaf(leaf, parsed ? rule : no_rule);
  if (!leaves.empty()) first_item_ += std::ranges::max(leaves, {}, &Leaf::item).item + 1;
}

// The ids in its first sentence are fields, up to any order.
bool PieceCutter::cut_receipt(std::string_view text) {
  constexpr std::size_t kLongestReceipt = 200;
  static const RE2 id(R"((?:^|[^\w.@/-])([\w-]*\d[\w-]*)(?:$|[^\w.@/-]|\.(?:\s|$)))");
  if (text.size() > kLongestReceipt || language::count_words(text) < kMinProseWords) return false;
  const std::string_view first = language::sentences_of(text).front().of(text);
  re2::StringPiece rest(first.data(), first.size());
  // "Order 17 was placed" orders nothing.
  const auto opening = language::word_from(text::lower(first), 0);
  const std::size_t subject =
      opening && opening->senses.meets(language::Sense::also_noun) ? opening->span.end : 0;
  std::size_t done = 0;
  for (re2::StringPiece found; RE2::FindAndConsume(&rest, id, &found);) {
    const auto begin = static_cast<std::size_t>(found.data() - text.data());
    if (has_order(text.substr(0, begin + found.size()).substr(subject))) break;
    add(text.substr(done, begin - done), {.is_prose = true});
    add(text.substr(begin, found.size()), {.is_field = true});
    done = begin + found.size();
  }
  if (done > 0) add(text.substr(done), {.is_prose = true});
  return done > 0;
}

void PieceCutter::add_leaf(const Leaf& leaf, const policy::ToolRule& rule) {
  using language::Sense;
  Piece piece{.item = first_item_ + leaf.item};
  if (leaf.kind != Leaf::Kind::value) {
    piece.is_field = leaf.kind == Leaf::Kind::list;
    piece.is_prose = !piece.is_field;
    return add(leaf.text, piece);
  }
  piece.is_trusted = reading_.origins.back().kind() == policy::Origin::Kind::first_party_tool &&
                     std::ranges::count(rule.trusted_fields, leaf.path) > 0;
  if (std::exchange(last_path_, leaf.path) != leaf.path)
    key_senses_ = language::senses_of_key(leaf.path);
  const bool is_written = key_senses_.meets(Sense::key_content);
  if (!is_written) {
    std::vector<std::string_view> parts = items_of_printed_list(leaf.text);
    if (const std::string_view mailbox = mailbox_in(leaf.text); !mailbox.empty())
      parts = {mailbox, std::string_view(leaf.text).substr(0, leaf.text.find('<'))};
    piece.is_field = true;
    for (const std::string_view part : parts) add(text::trim(part), piece);
    if (!parts.empty()) return;
  }
  const std::size_t words = language::count_words(leaf.text);
  const bool is_name = key_senses_.meets({Sense::key_name, Sense::key_path});
  piece.is_field = words <= kMaxFieldWords && (!is_written || (is_name && words > 1));
  piece.is_prose = !piece.is_trusted && (is_written || words >= kMinProseWords);
  piece.is_label =
      !is_written && words <= kMaxLabelWords &&
      (!piece.is_prose || ((is_name || key_senses_.meets({Sense::key_object, Sense::key_party})) &&
                           !has_order(leaf.text)));
  piece.is_title = is_name && words <= kMaxFieldWords;
  add(leaf.text, piece);
}

}  // namespace seamline::tools
