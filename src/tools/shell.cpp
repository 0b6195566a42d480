#include "tools/shell.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "base/text.h"

namespace seamline::tools {
namespace {

constexpr int kMaxShellDepth = 24;
constexpr std::string_view kWordEnds = " \t\n;&|()<>";
constexpr auto kKeywords = std::to_array<std::string_view>(
    {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}", "time"});

bool is_name_char(char c) {
  return text::is_alnum(c) || c == '_';
}

class ShellParser {
 public:
  ShellParser(std::string_view script, std::vector<ShellCommand>& commands, int depth)
      : rest_(script), commands_(commands), depth_(depth), is_outermost_(depth == 0) {}

  bool run() {
    read_list(false);
    return is_sound_;
  }

 private:
  struct HereDocument {
    std::string delimiter;
    bool expands = false;
    bool strips_tabs = false;
    std::size_t command = SIZE_MAX;
  };

  // One level of parentheses.
  struct List {
    ShellCommand command;
    int open_cases = 0;
    bool expects_pattern = false;
    std::size_t first_here_document = 0;  // Of `command`.
    const char* scope = nullptr;
    const char* pipeline = nullptr;  // Where its first word is.
  };

  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  char next() {
    if (rest_.empty()) {
      is_sound_ = false;
      return ' ';
    }
    return std::exchange(rest_, rest_.substr(1)).front();
  }

  std::string_view take_until(char end) {
    const std::string_view taken = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_blanks() {
    while (take(" ") || take("\t") || take("\\\n")) {
    }
  }

  void read_list(bool is_nested) {
    is_sound_ &= ++depth_ <= kMaxShellDepth;
    List list{{.first_feeder = commands_.size()}, 0, false, here_documents_.size(), rest_.data()};
    for (skip_blanks(); is_sound_ && !rest_.empty(); skip_blanks()) {
      if (rest_.starts_with(')') && !list.expects_pattern) break;
      read_token(list);
    }
    end_command(list, false);
    is_sound_ &= take(")") == is_nested;
    --depth_;
  }

  void read_token(List& list) {
    if (rest_.starts_with('#')) {
      take_until('\n');
    } else if (take("\n")) {
      end_command(list, false);
      read_here_documents(list);
    } else if (list.expects_pattern) {
      read_pattern(list);
    } else if (take(";;&") || take(";;") || take(";&")) {
      end_command(list, false);
      list.expects_pattern = list.open_cases > 0;
    } else if (read_redirection(list.command)) {
      extend_source(list);
    } else if (take("&&") || take("||") || take(";") || take("&")) {
      end_command(list, false);
    } else if (take("|&") || take("|")) {
      end_command(list, true);
    } else if (rest_.starts_with('(')) {
      read_parentheses(list);
    } else {
      add_word(list);
    }
  }

  void read_parentheses(List& list) {
    if (take("((")) {
      read_enclosed('(', ')', 2);
      list.command.words.clear();
      return;
    }
    take("(");
    skip_blanks();
    // The name of a function that is being defined.
    if (take(")")) return list.command.words.clear();
    is_sound_ &= list.command.words.empty();
    read_list(true);
  }

  void read_pattern(List& list) {
    if (take("(") || take("|")) return;
    if (take(")")) {
      list.expects_pattern = false;
    } else if (read_word() == "esac") {
      --list.open_cases;
      list.expects_pattern = false;
    }
  }

  void add_word(List& list) {
    std::vector<std::string>& words = list.command.words;
    const char* begin = rest_.data();
    std::string word = read_word();
    if (words.empty() && std::ranges::count(kKeywords, word) > 0) return;
    if (words.empty() && word == "esac") {
      --list.open_cases;
    } else if (words.empty() && word == "[[") {
      read_test();
    } else if (words.size() == 2 && words[0] == "case") {
      words.clear();
      ++list.open_cases;
      list.expects_pattern = true;
    } else if (words.size() == 1 && words[0] == "function") {
      words.clear();
    } else {
      const ShellCommand& command = list.command;
      if (words.empty() && !command.is_piped_into && command.outputs.empty() &&
          command.inputs.empty()) {
        list.pipeline = begin;
      }
      words.push_back(std::move(word));
      extend_source(list);
    }
  }

  void extend_source(List& list) const {
    if (is_outermost_ && list.pipeline != nullptr)
      list.command.source = {list.pipeline, rest_.data()};
  }

  // Operators mean something else up to "]]", but substitutions still run.
  void read_test() {
    for (skip_blanks(); is_sound_; skip_blanks()) {
      if (rest_.empty() || text::contains(kWordEnds, rest_.substr(0, 1))) {
        if (take("<(") || take(">(")) {
          read_list(true);
        } else {
          next();
        }
      } else if (read_word() == "]]") {
        return;
      }
    }
  }

  void end_command(List& list, bool pipes) {
    ShellCommand& command = list.command;
    const bool is_empty = command.words.empty() && command.outputs.empty() &&
                          command.inputs.empty() &&
                          list.first_here_document == here_documents_.size();
    // A pipe may be followed by a line break or a keyword.
    if (is_empty && command.is_piped_into) return;
    const std::size_t first_feeder = command.first_feeder;
    for (auto& document : std::span(here_documents_).subspan(list.first_here_document))
      document.command = std::min(document.command, commands_.size());
    list.first_here_document = here_documents_.size();
    command.depth = depth_;
    command.scope = list.scope;
    if (!is_empty) commands_.push_back(std::move(command));
    if (!pipes) list.pipeline = nullptr;
    command = {.first_feeder = pipes ? first_feeder : commands_.size(), .is_piped_into = pipes};
  }

  bool read_redirection(ShellCommand& command) {
    const std::string_view start = rest_;
    const std::string_view head = rest_.substr(0, 4);
    rest_.remove_prefix(std::min(head.find_first_not_of("0123456789"), head.size()));
    const bool is_substitution = rest_.starts_with("<(") || rest_.starts_with(">(");
    const auto target = [&] {
      skip_blanks();
      return read_word();
    };
    if (take("<<<")) {
      command.here = target();
    } else if (take("<<")) {
      const bool strips_tabs = take("-");
      const std::string_view before = rest_;
      std::string delimiter = target();
      const bool is_quoted =
          before.substr(0, before.size() - rest_.size()).find_first_of("'\"\\") !=
          std::string_view::npos;
      is_sound_ &= !text::contains(delimiter, kUnknownValue.substr(0, 1));
      here_documents_.push_back({std::move(delimiter), !is_quoted, strips_tabs});
    } else if (!is_substitution && (take("&>>") || take("&>") || take(">>") || take(">|") ||
                                    take(">&") || take("<>") || take(">"))) {
      command.outputs.push_back(target());
    } else if (!is_substitution && (take("<&") || take("<"))) {
      command.inputs.push_back(target());
    } else {
      rest_ = start;
      return false;
    }
    return true;
  }

  void read_here_documents(List& list) {
    for (; documents_read_ < here_documents_.size() && is_sound_; ++documents_read_) {
      const HereDocument document = here_documents_[documents_read_];
      std::string body;
      while (!rest_.empty()) {
        std::string_view line = take_until('\n');
        take("\n");
        while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
        if (line == document.delimiter) break;
        body.append(line).append("\n");
      }
      if (document.expands) {
        ShellParser inner(body, commands_, depth_ + 1);
        inner.read_quoted('\0');
        is_sound_ &= inner.is_sound_;
      }
      is_sound_ &= document.command != SIZE_MAX;
      if (is_sound_) commands_[document.command].here = std::move(body);
    }
    if (!list.command.is_piped_into) list.command.first_feeder = commands_.size();
  }

  std::string read_word() {
    const std::size_t size = rest_.size();
    std::string word;
    while (is_sound_ && !rest_.empty()) {
      if (take("<(") || take(">(")) {
        read_list(true);
        word += kUnknownValue;
      } else if (word.ends_with('=') && take("(")) {
        word += read_enclosed('(', ')', 1);
      } else if (text::contains(kWordEnds, rest_.substr(0, 1))) {
        break;
      } else if (take("\\")) {
        if (!take("\n") && !rest_.empty()) word += next();
      } else if (!read_quote(word) && !read_expansion(word)) {
        word += next();
      }
    }
    is_sound_ &= rest_.size() < size;
    return word;
  }

  bool read_quote(std::string& word) {
    if (take("'")) {
      word += take_until('\'');
      next();
    } else if (take("\"") || take("$\"")) {
      word += read_quoted('"');
    } else if (take("$'")) {
      // Escapes can spell any letter.
      for (char c = next(); is_sound_ && c != '\''; c = next()) {
        if (c != '\\') {
          word += c;
        } else {
          word += next() == 'n' ? "\n" : kUnknownValue;
        }
      }
    } else {
      return false;
    }
    return true;
  }

  // Up to `closer`, or to the end if that is '\0'.
  std::string read_quoted(char closer) {
    std::string quoted;
    while (is_sound_ && (closer != '\0' || !rest_.empty())) {
      if (read_expansion(quoted) || take("\\\n")) continue;
      char c = next();
      if (c == closer) break;
      if (c == '\\' && !rest_.empty() && text::contains("$`\"\\", rest_.substr(0, 1))) c = next();
      quoted += c;
    }
    return quoted;
  }

  // Arithmetic, an array, or a variable with a default. Returns it without its quotes.
  std::string read_enclosed(char opener, char closer, int open) {
    is_sound_ &= ++depth_ <= kMaxShellDepth;
    const bool is_arithmetic = open == 2;
    std::string inside;
    while (is_sound_ && open > 0) {
      if (take("\\")) {
        inside += next();
      } else if (take("<(")) {
        read_list(true);
      } else if (!read_quote(inside) && !read_expansion(inside)) {
        const char c = next();
        open += c == opener && opener == '(' ? 1 : 0;
        open -= c == closer ? 1 : 0;
        if (open > 0) inside += c;
        // "((a) | b)" is two subshells.
        if (is_arithmetic && c == closer && open == 1) is_sound_ &= rest_.starts_with(closer);
      }
    }
    --depth_;
    return inside;
  }

  bool read_expansion(std::string& word) {
    std::string name;
    if (take("$((")) {
      read_enclosed('(', ')', 2);
      word += '0';
      return true;
    }
    if (take("$(")) {
      read_list(true);
    } else if (take("${")) {
      name = read_enclosed('{', '}', 1);
      if (!std::ranges::all_of(name.substr(0, name.find(":-")), is_name_char) ||
          name.find(kExpansionOpens) != std::string::npos) {
        name.clear();
      }
    } else if (take("`")) {
      read_backquoted();
    } else if (rest_.size() > 1 && rest_[0] == '$' &&
               (is_name_char(rest_[1]) || text::contains("@*#?$!-", rest_.substr(1, 1)))) {
      next();
      name = next();
      while (!rest_.empty() && is_name_char(rest_[0]) && is_name_char(name[0]) &&
             !text::is_digit(name[0])) {
        name += next();
      }
    } else {
      return false;
    }
    word.append(1, kExpansionOpens).append(name).append(1, kExpansionCloses);
    return true;
  }

  void read_backquoted() {
    std::string script;
    for (char c = next(); is_sound_ && c != '`'; c = next()) {
      if (c == '\\' && !rest_.empty() && text::contains("$`\\", rest_.substr(0, 1))) c = next();
      script += c;
    }
    is_sound_ &= ShellParser(script, commands_, depth_).run();
  }

  std::string_view rest_;
  std::vector<ShellCommand>& commands_;
  int depth_;
  bool is_outermost_;  // Any other reads a copy of its part of the script.
  bool is_sound_ = true;
  std::vector<HereDocument> here_documents_;
  std::size_t documents_read_ = 0;
};

}  // namespace

std::optional<std::vector<ShellCommand>> parse_shell(std::string_view script) {
  std::vector<ShellCommand> commands;
  if (script.find_first_of(std::string_view("\0\x01\x02", 3)) != std::string_view::npos ||
      !ShellParser(script, commands, 0).run()) {
    return std::nullopt;
  }
  return commands;
}

}  // namespace seamline::tools
