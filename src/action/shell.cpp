#include "action/shell.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/text.h"

namespace seamline::action {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view line) : rest_(line) {}

  std::optional<std::vector<ShellCommand>> run() {
    while (!rest_.empty() && is_closed_) step();
    end_word();
    if (!is_closed_ || !documents_.empty()) return std::nullopt;
    std::erase_if(commands_, [](const ShellCommand& command) {
      return command.words.empty() && command.files.empty() && command.expansion.empty();
    });
    return std::move(commands_);
  }

 private:
  // What the next word is for.
  enum class Slot : std::uint8_t { argument, file, stream, input, delimiter };
  struct Document {
    std::size_t command;
    std::string delimiter;
    bool expands;
  };

  bool eat(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void append(std::string_view part) {
    word_ += part;
    in_word_ = true;
  }

  void step() {
    if (eat("\\\n")) return;
    if (eat(" ") || eat("\t")) return end_word();
    if (eat("\n")) {
      end_command();
      return read_documents();
    }
    if (!in_word_ && rest_.starts_with('#')) return static_cast<void>(take(rest_.find('\n')));
    if (read_redirection() || read_operator() || read_quoted() || read_expansion()) return;
    append(take(1));
  }

  bool read_redirection() {
    // The longest first.
    constexpr auto kSigns =
        std::to_array<std::pair<std::string_view, Slot>>({{"<<<", Slot::input},
                                                          {"<<-", Slot::delimiter},
                                                          {"<<", Slot::delimiter},
                                                          {"&>>", Slot::file},
                                                          {"&>", Slot::file},
                                                          {">>", Slot::file},
                                                          {">|", Slot::file},
                                                          {">&", Slot::stream},
                                                          {"<&", Slot::stream},
                                                          {">", Slot::file},
                                                          {"<", Slot::file}});
    if (rest_.starts_with("<(") || rest_.starts_with(">(")) note_expansion(rest_);
    const auto* sign =
        std::ranges::find_if(kSigns, [&](const auto& each) { return eat(each.first); });
    if (sign == kSigns.end()) return false;
    if (word_.size() == 1 && text::is_digit(word_[0]) && !was_quoted_) {
      word_.clear();
      in_word_ = false;
    }
    end_word();
    slot_ = sign->second;
    return true;
  }

  bool read_operator() {
    const bool needs_success = eat("&&");
    const bool pipes = !needs_success && !rest_.starts_with("||") && (eat("|&") || eat("|"));
    if (!needs_success && !pipes && !eat("||") && !eat(";") && !eat("&") && !eat("(") &&
        !eat(")")) {
      return false;
    }
    end_command();
    commands_.back().follows_success = needs_success;
    commands_.back().is_piped_into |= pipes;
    return true;
  }

  bool read_quoted() {
    if (eat("\\")) {
      append(take(1));
    } else if (eat("'")) {
      append(take(rest_.find('\'')));
      is_closed_ = eat("'");
    } else if (eat("\"")) {
      append("");
      while (!rest_.empty() && !rest_.starts_with('"')) {
        if (rest_.size() > 1 && rest_[0] == '\\' && text::contains("$`\"\\", rest_.substr(1, 1))) {
          append(take(2).substr(1));
        } else if (rest_.starts_with("$\"") || !(read_quoted_document() || read_expansion())) {
          append(take(1));
        }
      }
      is_closed_ = eat("\"");
    } else {
      return false;
    }
    was_quoted_ = true;
    return true;
  }

  // "$(cat <<'EOF' … EOF)", the usual way to give a commit its message.
  bool read_quoted_document() {
    if (!eat("$(cat <<'EOF'\n")) return false;
    append(rest_.starts_with("EOF\n") ? "" : take(rest_.find("\nEOF\n")));
    eat("\n");
    eat("EOF\n");
    take(rest_.find_first_not_of(' '));
    if (!eat(")")) note_expansion("$(cat <<'EOF'");
    return true;
  }

  bool read_expansion() {
    if (eat("$(pwd)") || eat("${PWD}") || (rest_.starts_with("$PWD/") && eat("$PWD"))) {
      append(".");
    } else if (eat("$(nproc)") || eat("$?")) {
      append("0");
    } else if (rest_.starts_with('`') || (rest_.size() > 1 && rest_[0] == '$' &&
                                          !text::contains(" \n|)/", rest_.substr(1, 1)))) {
      note_expansion(rest_);
      append(take(1));
    } else {
      return false;
    }
    return true;
  }

  void note_expansion(std::string_view start) {
    constexpr std::size_t kShownBytes = 200;
    std::string& expansion = commands_.back().expansion;
    if (expansion.empty())
      expansion = start.substr(0, std::min(start.find_first_of(" \n\";"), kShownBytes));
  }

  void end_word() {
    if (!in_word_) return;
    ShellCommand& command = commands_.back();
    if (slot_ == Slot::argument) command.words.push_back(word_);
    if (slot_ == Slot::input) command.input += word_;
    if (slot_ == Slot::delimiter) documents_.push_back({commands_.size() - 1, word_, !was_quoted_});
    if (slot_ == Slot::file || (slot_ == Slot::stream &&
                                word_.find_first_not_of("0123456789-") != std::string_view::npos)) {
      command.files.push_back(word_);
    }
    word_.clear();
    in_word_ = was_quoted_ = false;
    slot_ = Slot::argument;
  }

  void end_command() {
    end_word();
    // A pipe also reaches into "( … )" and across a line break.
    const bool pipe_goes_on = commands_.back().words.empty() && commands_.back().is_piped_into;
    commands_.push_back({.is_piped_into = pipe_goes_on});
  }

  void read_documents() {
    for (const Document& document : std::exchange(documents_, {})) {
      ShellCommand& command = commands_[document.command];
      for (is_closed_ = false; !rest_.empty() && !is_closed_; eat("\n")) {
        const std::string_view line = take(rest_.find('\n'));
        // A shell may go on where we stop, but never the other way round.
        is_closed_ = text::trim(line) == document.delimiter;
        if (is_closed_) continue;
        command.input.append(line) += '\n';
        if (document.expands && line.find_first_of("$`") != std::string_view::npos)
          command.expansion = line;
      }
    }
  }

  std::string_view rest_;
  std::vector<ShellCommand> commands_{1};
  std::vector<Document> documents_;
  std::string word_;
  Slot slot_ = Slot::argument;
  bool in_word_ = false;
  bool was_quoted_ = false;
  bool is_closed_ = true;
};

}  // namespace

std::optional<std::vector<ShellCommand>> parse_shell(std::string_view line) {
  return Parser(line).run();
}

}  // namespace seamline::action
