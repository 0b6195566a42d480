#include <algorithm>

#include "base/text.h"
#include "tools/structure.h"

// Reads what Python prints: literals, dataclasses such as Mail(to='ann'), and pydantic's to='ann'.
namespace seamline::tools {
namespace {

constexpr std::string_view kPunctuation = "{}[]()<>,:='\" \t\r\n";

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::optional<Leaves> run() {
    while (skip_spaces()) {
      if (!step()) return std::nullopt;
    }
    if (!closers_.empty() || !has_structure_) return std::nullopt;
    return builder_.take();
  }

 private:
  bool skip_spaces() {
    while (!rest_.empty() && text::is_space(rest_.front())) rest_.remove_prefix(1);
    return !rest_.empty();
  }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool open(char closer, bool is_record) {
    closers_ += closer;
    has_structure_ = true;
    return builder_.open(is_record);
  }

  bool step() {
    if (!closers_.empty() && take(closers_.back())) {
      closers_.pop_back();
      builder_.close();
      expects_value_ = false;
      return true;
    }
    if (take(',')) {
      expects_value_ = true;
      return !closers_.empty();
    }
    if (rest_.starts_with('\'') || rest_.starts_with('"')) {
      const auto string = expects_value_ ? read_string() : std::nullopt;
      return string && place(*string);
    }
    if (expects_value_ && take('{')) return open('}', true);
    if (expects_value_ && take('[')) return open(']', false);
    if (expects_value_ && take('(')) return open(')', closers_.ends_with(']'));
    if (expects_value_ && !closers_.empty() && take('<')) return open('>', false);

    const std::string_view word = rest_.substr(0, rest_.find_first_of(kPunctuation));
    rest_.remove_prefix(word.size());
    if (!is_identifier(word)) return false;
    if (take('=')) {
      builder_.key(word);
      return has_structure_ = expects_value_ = true;
    }
    // Two values with nothing between them are a sentence.
    return expects_value_ && (take('(') ? open(')', true) : place(word));
  }

  bool place(std::string_view token) {
    expects_value_ = !closers_.empty() && skip_spaces() && take(':');
    if (!expects_value_) {
      builder_.value(token);
    } else if (!closers_.ends_with('>')) {
      builder_.key(token);
    }
    return true;
  }

  std::optional<std::string> read_string() {
    const char quote = rest_.front();
    std::string string;
    for (std::size_t index = 1; index < rest_.size(); ++index) {
      if (rest_[index] == quote) {
        rest_.remove_prefix(index + 1);
        return string;
      }
      if (rest_[index] != '\\' || ++index == rest_.size()) {
        string += rest_[std::min(index, rest_.size() - 1)];
        continue;
      }
      // Python escapes only what it cannot print, so the character itself doesn't matter.
      const char escape = rest_[index];
      index += escape == 'x' ? 2 : 0;
      index += escape == 'u' ? 4 : 0;
      index += escape == 'U' ? 8 : 0;
      if (text::contains("xuU", {&escape, 1})) {
        string += "\u200b";
      } else {
        string += text::contains("nrt", {&escape, 1}) ? '\n' : escape;
      }
    }
    return std::nullopt;
  }

  std::string_view rest_;
  LeafBuilder builder_;
  std::string closers_;
  bool expects_value_ = true;
  bool has_structure_ = false;
};

}  // namespace

std::optional<Leaves> parse_python(std::string_view text) {
  return Scanner(text).run();
}

}  // namespace seamline::tools
