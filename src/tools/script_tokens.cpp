#include "tools/script_tokens.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace seamline::tools {
namespace {

using TokenKind = ScriptToken::Kind;

// JSON has the same escapes, but for a few. Those that it can't spell are rare, and aren't read.
std::optional<std::string> unescape_script(std::string_view raw) {
  std::string quoted = "\"";
  for (std::size_t at = 0; at < raw.size(); ++at) {
    const std::size_t plain = std::min(raw.find('\\', at), raw.size());
    json::append_escaped(quoted, raw.substr(at, plain - at));
    at = plain + 1;
    if (at >= raw.size()) break;
    const char c = raw[at];
    if (c == 'x') {
      quoted += "\\u00";
    } else if (text::contains("\"\\bfnrtu", {&c, 1})) {
      quoted.append({'\\', c});
    } else if (text::is_digit(c) || c == 'v' || c == '\r' || !text::is_ascii(c)) {
      return std::nullopt;
    } else if (c != '\n') {
      json::append_escaped(quoted, {&c, 1});
    }
  }
  const auto parsed = json::Document::parse(quoted + '"');
  return parsed ? std::optional(std::string(parsed->root().text())) : std::nullopt;
}

class ScriptLexer {
 public:
  explicit ScriptLexer(std::string_view script) : rest_(script) {}

  std::optional<std::vector<ScriptToken>> run() {
    // These end a line, and so a comment.
    if (text::contains(rest_, "\u2028") || text::contains(rest_, "\u2029")) return std::nullopt;
    while (!rest_.empty()) {
      if (!read_token()) return std::nullopt;
    }
    return braces_.empty() ? std::optional(std::move(tokens_)) : std::nullopt;
  }

 private:
  bool take(TokenKind kind, std::size_t size) {
    tokens_.push_back({kind, rest_.substr(0, size)});
    return skip(size);
  }

  bool skip(std::size_t size) {
    rest_.remove_prefix(std::min(size, rest_.size()));
    return true;
  }

  bool read_token() {
    const char c = rest_.front();
    if (text::is_space(c)) return skip(1);
    if (rest_.starts_with("//")) return skip(rest_.find_first_of("\r\n"));
    if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      return end != std::string_view::npos && skip(end + 2);
    }
    if (c == '"' || c == '\'') return read_string(c);
    if (c == '`') return take(TokenKind::template_start, 1) && read_template();
    if (c == '/') return read_slash();
    if (!text::is_ascii(c) || c == '\\' || c == '#' || rest_.starts_with("<!--") ||
        rest_.starts_with("-->")) {
      return false;
    }
    const auto in_name = [c](char each) {
      return text::is_alnum(each) || each == '_' || each == '$' ||
             (each == '.' && text::is_digit(c));
    };
    if (in_name(c)) {
      return take(
          text::is_digit(c) ? TokenKind::number : TokenKind::name,
          static_cast<std::size_t>(std::ranges::find_if_not(rest_, in_name) - rest_.begin()));
    }
    return read_sign();
  }

  bool read_sign() {
    if (rest_.front() == '{') braces_ += '{';
    if (rest_.front() == '}') {
      if (braces_.empty()) return false;
      const bool resumes_template = braces_.back() == '$';
      braces_.pop_back();
      return take(TokenKind::sign, 1) && (!resumes_template || read_template());
    }
    for (const std::string_view sign :
         {"...", "===", "!==", "==", "!=", "=>", "++", "+=", "--", "?."}) {
      if (rest_.starts_with(sign)) return take(TokenKind::sign, sign.size());
    }
    return take(TokenKind::sign, 1);
  }

  bool take_string(std::size_t size) {
    auto text = unescape_script(rest_.substr(0, size));
    take(TokenKind::string, size);
    // A raw template may hold anything.
    if (!text) tokens_.back().kind = TokenKind::pattern;
    tokens_.back().text = std::move(text).value_or("");
    return true;
  }

  bool read_string(char quote) {
    skip(1);
    for (std::size_t at = 0; at < rest_.size() && rest_[at] != '\n';
         at += rest_[at] == '\\' ? 2 : 1) {
      if (rest_[at] == quote) return take_string(at) && skip(1);
    }
    return false;
  }

  bool read_template() {
    for (std::size_t at = 0; at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
      // A template's carriage return is read as a line feed.
      if (rest_[at] == '\r') return false;
      if (rest_[at] == '`') return take_string(at) && take(TokenKind::template_end, 1);
      if (!rest_.substr(at).starts_with("${")) continue;
      braces_ += '$';
      return take_string(at) && take(TokenKind::sign, 2);
    }
    return false;
  }

  bool read_slash() {
    const bool follows_operator =
        tokens_.empty() ||
        (tokens_.size() > 1 && tokens_.back().is("return") &&
         (tokens_.end()[-2].is("{") || tokens_.end()[-2].is(";"))) ||
        (tokens_.back().kind == TokenKind::sign &&
         std::ranges::none_of(std::array{")", "]", "}", "++", "--", ".", ">"},
                              [&](const char* sign) { return tokens_.back().is(sign); }));
    bool is_in_class = false;
    for (std::size_t at = 1; at < rest_.size() && rest_[at] != '\n';
         at += rest_[at] == '\\' ? 2 : 1) {
      if (rest_[at] == '[' || rest_[at] == ']') is_in_class = rest_[at] == '[';
      if (rest_[at] == '/' && !is_in_class)
        return follows_operator && take(TokenKind::pattern, at + 1);
    }
    return !follows_operator && ++divisions_ <= kMaxDivisions && take(TokenKind::sign, 1);
  }

  // Each looks through the rest of its line.
  static constexpr std::size_t kMaxDivisions = 100;

  std::string_view rest_;
  std::vector<ScriptToken> tokens_;
  std::string braces_;  // Those that are open. '$' is a template's.
  std::size_t divisions_ = 0;
};

}  // namespace

std::optional<std::vector<ScriptToken>> tokens_of_script(std::string_view script) {
  return ScriptLexer(script).run();
}

}  // namespace seamline::tools
