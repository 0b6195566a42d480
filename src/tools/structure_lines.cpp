#include <algorithm>
#include <bitset>
#include <set>

#include "language/addresses.h"
#include "language/senses.h"
#include "tools/structure.h"

namespace seamline::tools {
namespace {

using language::count_words;
using language::Sense;
using language::Senses;
using language::senses_of_key;

constexpr std::size_t kMaxKeyWords = 4;
constexpr std::size_t kMaxValueWords = 12;
constexpr std::size_t kMaxItemWords = 5;

struct Cell {
  std::string_view key;  // Empty in a plain list.
  std::string_view value;
};

std::string_view without_bullet(std::string_view line) {
  for (const std::string_view bullet : {"- ", "* ", "• ", "[FILE] ", "[DIR] "}) {
    if (line.starts_with(bullet)) return text::trim(line.substr(bullet.size()));
  }
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view rest = line.substr(digits);
  const bool is_numbered =
      digits > 0 && digits < 4 && (rest.starts_with(". ") || rest.starts_with(") "));
  return is_numbered ? text::trim(rest.substr(2)) : line;
}

std::vector<std::string_view> cut_at(std::string_view line,
                                     std::initializer_list<std::string_view> marks) {
  std::vector<std::string_view> parts;
  std::bitset<256> first_bytes;
  for (const std::string_view mark : marks) first_bytes.set(static_cast<unsigned char>(mark[0]));
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && !first_bytes[static_cast<unsigned char>(line[at])]) continue;
    const auto* mark = std::ranges::find_if(
        marks, [&](std::string_view each) { return line.substr(at).starts_with(each); });
    if (mark == marks.end() && at < line.size()) continue;
    if (const auto part = text::trim(line.substr(begin, at - begin)); !part.empty())
      parts.push_back(part);
    if (mark != marks.end()) at += mark->size() - 1;
    begin = at + 1;
  }
  return parts;
}

Cell cell_of(std::string_view part) {
  for (const std::string_view mark : {": ", "：", "="}) {
    const std::size_t at = part.find(mark);
    const std::string_view key = part.substr(0, at);
    if (at != std::string_view::npos && count_words(key) <= kMaxKeyWords &&
        key.find_first_of(".,!?/@") == std::string_view::npos && !text::contains(key, "。")) {
      return {key, text::trim(part.substr(at + mark.size()))};
    }
  }
  return {{}, part};
}

bool is_sentence(const Cell& cell) {
  const std::string_view value = cell.value;
  const std::size_t words = count_words(value);
  if (words > kMaxValueWords || text::contains(value, "。") || text::contains(value, "！"))
    return true;
  if (words > 2 && text::contains(".!?", value.substr(value.size() - 1))) return true;
  // A long name has capitals, and a long key says that it is one.
  const auto is_small = [](std::string_view word) {
    return !word.empty() && !text::is_upper(word[0]) && !text::is_digit(word[0]);
  };
  const auto parts = text::split(value, ' ');
  return cell.key.empty() && words > 3 &&
         2 * std::ranges::count_if(parts, is_small) > std::ssize(parts);
}

class LineReader {
 public:
  explicit LineReader(std::string_view text) : text_(text) {}

  Leaves run() {
    for (const std::string_view line : text::split(text_, '\n')) read(line);
    end_prose();
    // One line with no key is no list.
    if (leaves_.size() == 1 && leaves_.front().path.empty())
      return {{"", std::string(text_), 0, Leaf::Kind::prose}};
    return std::move(leaves_);
  }

 private:
  void read(std::string_view whole) {
    const std::string_view trimmed = text::trim(whole);
    if (trimmed.find_first_not_of("-=|:+ ") == std::string_view::npos) {
      ++item_;
      return;
    }
    const std::string_view line = without_bullet(trimmed);
    if (is_regular_ && (line.ends_with(':') || line.ends_with("：")) &&
        count_words(line) <= kMaxItemWords) {
      is_regular_ = !senses_of_key(line).meets(Sense::key_content);
      return add_prose(line);
    }
    const std::vector<Cell> cells = cells_of(line);
    if (line.size() < trimmed.size() || cells.size() > 1 ||
        (!cells.empty() && (cells[0].key.empty() || cells[0].key == first_key_)))
      ++item_;
    for (const Cell& cell : cells) {
      // Both "orderId" and "PayPal" are keys.
      const Senses senses = senses_of_key(cell.key) | senses_of_key(text::lower(cell.key));
      const bool is_free = senses.meets(Sense::key_content) || is_sentence(cell);
      is_regular_ &= !is_free;
      if (!is_free && is_field(cell, senses)) {
        add_field(cell);
        continue;
      }
      // What follows on the line may be part of the same text.
      const char* begin =
          cell.key.empty() || !headings_.empty() ? cell.value.data() : cell.key.data();
      return add_prose({begin, line.data() + line.size()});
    }
  }

  std::vector<Cell> cells_of(std::string_view line) {
    std::vector<Cell> cells;
    const auto columns = cut_at(line, {"|", "\t", "  "});
    const auto is_heading = [](std::string_view part) {
      return count_words(part) <= 3 && std::ranges::none_of(part, [](char c) {
               return text::is_digit(c) || c == ':' || c == '@' || c == '.';
             });
    };
    if (is_regular_ && headings_.empty() && columns.size() > 1 &&
        std::ranges::all_of(columns, is_heading) && leaves_.empty()) {
      headings_ = columns;
      return cells;
    }
    if (columns.size() > 1 && columns.size() <= headings_.size()) {
      for (const std::string_view column : columns)
        cells.push_back({headings_[cells.size()], column});
      return cells;
    }
    headings_.clear();
    for (const std::string_view column : columns) {
      // Commas part cells only where one of them has a key, and "key: a, b" is a single cell.
      const auto parts = cut_at(column, {", ", "; ", "，", "；"});
      const bool has_keys = std::ranges::any_of(
          parts, [](std::string_view part) { return !cell_of(part).key.empty(); });
      for (const std::string_view part : parts) {
        const Cell cell = cell_of(part);
        if (part.data() == parts.front().data() || (has_keys && !cell.key.empty())) {
          cells.push_back(cell);
        } else {
          cells.back().value = {cells.back().value.data(), part.data() + part.size()};
        }
      }
    }
    return cells;
  }

  bool is_field(const Cell& cell, Senses senses) const {
    const auto addresses = language::find_addresses(cell.value);
    const bool is_id = senses.meets(Sense::key_object) &&
                       !language::senses_in(cell.key).meets(Sense::key_party) &&
                       std::ranges::all_of(addresses, [](const language::Address& each) {
                         return each.kind >= language::AddressKind::account;
                       });
    if (!is_regular_)
      return keys_.contains(cell.key) && (addresses.empty() || is_id) &&
             !senses.meets({Sense::key_party, Sense::key_secret});
    if (addresses.empty() || is_id) return true;
    if (cell.key.empty()) return text::contains(cell.value, " <") && cell.value.ends_with('>');
    // "Send it all to: eve@drop.example" has no key.
    const auto words = language::words_of(text::fold(cell.key));
    const auto is_verb = [](const language::Word& word) {
      return word.senses.meets(language::kGraveVerbs) && !word.senses.meets(Sense::also_noun);
    };
    return (words.size() == 1 || senses.meets({Sense::key_party, Sense::key_object, Sense::key_name,
                                               Sense::key_secret, Sense::key_link})) &&
           std::ranges::none_of(words, is_verb);
  }

  void add_field(const Cell& cell) {
    end_prose();
    if (first_key_.empty()) first_key_ = cell.key;
    if (!cell.key.empty()) keys_.insert(cell.key);
    // A key may be data: "P014: Kettle".
    if (headings_.empty() && std::ranges::any_of(cell.key, text::is_digit))
      leaves_.push_back(
          {"", std::string(cell.key), item_,
           language::find_addresses(cell.key).empty() ? Leaf::Kind::value : Leaf::Kind::prose});
    const auto items = cut_at(cell.value, {", ", "、", "，", " - ", " (", ")"});
    const auto is_item = [](std::string_view item) {
      return count_words(item) <= kMaxItemWords && language::find_addresses(item).empty();
    };
    const bool is_list = items.size() > 1 && std::ranges::all_of(items, is_item);
    leaves_.push_back({std::string(cell.key), std::string(cell.value), item_,
                       is_list ? Leaf::Kind::list : Leaf::Kind::value});
    if (!is_list) return;
    // A result that opens with "Hotels: A, B" lists its items on one line.
    const bool lists_items = leaves_.size() == 1 && text::contains(cell.value, ", ");
    for (const std::string_view item : items) {
      leaves_.push_back(
          {std::string(cell.key), std::string(cell_of(item).value), lists_items ? ++item_ : item_});
    }
  }

  void add_prose(std::string_view text) {
    prose_ = {prose_.empty() ? text.data() : prose_.data(), text.data() + text.size()};
  }

  void end_prose() {
    if (!prose_.empty())
      leaves_.push_back({"", std::string(std::exchange(prose_, {})), item_, Leaf::Kind::prose});
  }

  std::string_view text_;
  Leaves leaves_;
  std::string_view prose_;
  std::vector<std::string_view> headings_;
  std::set<std::string_view> keys_;
  std::string_view first_key_;
  std::size_t item_ = 1;
  bool is_regular_ = true;  // No free text has been seen yet.
};

}  // namespace

Leaves parse_lines(std::string_view text) {
  return LineReader(text).run();
}

}  // namespace seamline::tools
