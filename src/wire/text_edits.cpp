#include "wire/text_edits.h"

#include <algorithm>
#include <charconv>

namespace seamline::wire {
namespace {

constexpr std::size_t kUnitBytes = 6;  // \uXXXX

// Finds where offsets into a string's text, in ascending order, lie in its JSON.
class Cursor {
 public:
  explicit Cursor(json::Value string)
      : rest_(string.raw().substr(1, string.raw().size() - 2)), size_(string.text().size()) {}

  const char* seek(std::size_t offset) {
    if (offset >= size_) return rest_.data() + rest_.size();
    while (passed_ < offset) {
      const std::size_t plain =
          std::min(rest_.substr(0, offset - passed_).find('\\'), offset - passed_);
      plain > 0 ? advance(plain, plain) : pass_escape();
    }
    return rest_.data();
  }

 private:
  void advance(std::size_t json_bytes, std::size_t text_bytes) {
    rest_.remove_prefix(json_bytes);
    passed_ += text_bytes;
  }

  unsigned unit_at(std::size_t at) const {
    unsigned unit = 0;
    if (rest_.substr(at).starts_with("\\u")) {
      std::from_chars(rest_.data() + at + 2, rest_.data() + at + kUnitBytes, unit, 16);
    }
    return unit;
  }

  void pass_escape() {
    if (rest_[1] != 'u') return advance(2, 1);
    const unsigned unit = unit_at(0);
    if ((unit & 0xfc00U) == 0xd800 && (unit_at(kUnitBytes) & 0xfc00U) == 0xdc00) {
      return advance(2 * kUnitBytes, 4);
    }
    advance(kUnitBytes, unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3);
  }

  std::string_view rest_;
  std::size_t size_;
  std::size_t passed_ = 0;
};

}  // namespace

void splice_edits(Splice& splice, std::span<const json::Value> strings,
                  std::span<const history::Edit> edits) {
  Cursor cursor(strings.front());
  std::size_t begin = 0;
  std::size_t end = strings.front().text().size();
  const auto next_string = [&] {
    strings = strings.subspan(1);
    cursor = Cursor(strings.front());
    begin = std::exchange(end, end + strings.front().text().size());
  };
  const auto change = [&](std::size_t from, std::size_t to, std::string_view text) {
    const char* const first = cursor.seek(from - begin);
    splice.replace_text({first, cursor.seek(to - begin)}, text);
  };

  for (const history::Edit& edit : edits) {
    const bool closes = edit.erase == 0 && edit.insert.starts_with('\n');
    while (strings.size() > 1 && (edit.offset > end || (edit.offset == end && !closes))) {
      next_string();
    }
    const std::size_t erased_to = edit.offset + edit.erase;
    change(edit.offset, erased_to, edit.insert);
    while (strings.size() > 1 && erased_to > end) {
      next_string();
      change(begin, erased_to, {});
    }
  }
}

}  // namespace seamline::wire
