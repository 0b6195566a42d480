#include "cli/parse.h"

#include <fmt/format.h>

// Slow to compile: keep CLI11 to this file.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/spelling.h"
#include "base/table.h"
#include "base/text.h"

namespace seamline::cli {
namespace {

void declare(CLI::App& app, const Option& option) {
  const std::string name(option.name);
  if (!option.is_positional() && option.value.empty()) {
    app.add_flag(name)->disable_flag_override();
    return;
  }
  CLI::Option* declared = app.add_option(name);
  declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.is_positional() && option.repeats) declared->expected(1, -1)->allow_extra_args();
}

std::string explain_extra(const Command& command, std::string_view word) {
  if (!word.starts_with('-')) {
    return fmt::format("unexpected \"{}\"; put a value that has spaces in quotes", word);
  }
  std::vector<std::string_view> names;
  for (const Option& option : command.options) {
    if (!option.is_positional()) names.push_back(option.name);
  }
  word = word.substr(0, word.find('='));
  return fmt::format("unknown option {}; {}", word, text::suggest(word, names));
}

Result<> check(const Option& option, const std::vector<std::string>& values) {
  if (values.empty() && option.is_required()) {
    return misuse(fmt::format("{} is required: {}", option.name, option.help));
  }
  if (values.size() > 1 && !option.repeats) {
    return misuse(fmt::format("{} is given more than once", option.name));
  }
  for (const std::string& value : values) {
    // An unset shell variable must not turn into a default.
    if (value.empty()) return misuse(fmt::format("{} cannot be empty", option.name));
    if (!text::is_utf8(value)) {
      return misuse(fmt::format("{} is not UTF-8; check the terminal's encoding", option.name));
    }
    if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
      return misuse(fmt::format("{} cannot be \"{}\"; {}", option.name, value,
                                text::suggest(value, option.choices)));
    }
  }
  return {};
}

constexpr std::size_t kNarrowestHelp = 60;
constexpr std::size_t kWidestHelp = 100;
constexpr std::size_t kNameColumn = 30;

// CLI11 keeps line breaks, and adds none.
std::string wrapped(std::string_view words, std::size_t width, std::size_t indent = 0) {
  return fmt::format(
      "{}",
      fmt::join(text::wrap(words, std::clamp(width, kNarrowestHelp, kWidestHelp) - indent), "\n"));
}

std::string examples(const std::vector<std::string_view>& lines) {
  return fmt::format("Examples:\n  {}", fmt::join(lines, "\n  "));
}

}  // namespace

Result<Arguments> parse_arguments(const Command& command, std::span<const std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const Option& option : command.options) declare(app, option);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return misuse(error.what());
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") return misuse(explain_extra(command, word));
  }

  Arguments arguments;
  for (const Option& option : command.options) {
    const auto& values = app.get_option(std::string(option.name))->results();
    // CLI11 takes the next word as the value even if it is an option.
    for (const std::string& value : values) {
      if (!option.is_positional() && value.starts_with("--") && app.get_option_no_throw(value)) {
        return misuse(fmt::format("{} needs a value before {}", option.name, value));
      }
    }
    if (auto checked = check(option, values); !checked) return fail(checked.error());
    for (const std::string& value : values) arguments.add(option.name, value);
  }
  return arguments;
}

std::string help_for(const Command& command, std::size_t width) {
  std::string about = wrapped(fmt::format("{}.", command.summary), width) + '\n';
  if (!command.details.empty()) about += '\n' + wrapped(command.details, width) + '\n';
  CLI::App app(about, fmt::format("seamline {}", command.name));
  app.set_help_flag();
  for (const Option& option : command.options) {
    std::string help(option.help);
    if (!option.choices.empty()) help += fmt::format(" [{}]", fmt::join(option.choices, ", "));
    app.add_option(std::string(option.name))
        ->description(wrapped(help, width, kNameColumn))
        ->type_name(std::string(option.value))
        ->required(option.is_required())
        ->expected(1, option.repeats ? -1 : 1);
  }
  app.footer(examples(command.examples));
  return app.help();
}

std::string overview(const Commands& commands, std::string_view group, std::size_t width) {
  constexpr std::size_t kExamples = 3;
  constexpr std::string_view kAbout =
      "Seamline is a gateway that guards an LLM agent's history, tool calls and memory.";
  const std::string name = group.empty() ? "seamline" : fmt::format("seamline {}", group);
  const std::string prefix = group.empty() ? "" : fmt::format("{} ", group);
  CLI::App app(group.empty() ? wrapped(kAbout, width) + '\n' : "", name);
  app.set_help_flag();
  app.require_subcommand(1)->get_formatter()->label("SUBCOMMAND", "COMMAND");
  std::vector<std::string_view> shown;
  for (const Command& command : commands) {
    if (!command.name.starts_with(prefix)) continue;
    app.add_subcommand(std::make_shared<CLI::App>(wrapped(command.summary, width, kNameColumn),
                                                  std::string(command.name.substr(prefix.size()))))
        ->group("Commands");
    if (shown.size() < kExamples) shown.push_back(command.examples.front());
  }
  app.footer(
      fmt::format("{}\n\nRun `{} COMMAND --help` for a command's options.", examples(shown), name));
  return app.help();
}

}  // namespace seamline::cli
