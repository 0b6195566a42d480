#include "cli/help.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/table.h"
#include "base/text.h"

namespace seamline::cli {
namespace {

constexpr std::size_t kWidestHelp = 100;
constexpr std::string_view kIndent = "  ";

std::string paragraph(std::string_view words, std::size_t width) {
  if (words.empty()) return "";
  return fmt::format("{}\n\n", fmt::join(text::wrap(words, std::min(width, kWidestHelp)), "\n"));
}

std::string section(std::string_view heading, const text::Table& table, std::size_t width) {
  const std::string rendered = table.render(std::min(width, kWidestHelp) - kIndent.size());
  std::string out = fmt::format("{}:\n", heading);
  for (const std::string_view line : text::split(rendered, '\n')) {
    if (!line.empty()) out += fmt::format("{}{}\n", kIndent, line);
  }
  return out + '\n';
}

std::string examples(const std::vector<std::string_view>& lines) {
  std::string out = "Examples:\n";
  for (const std::string_view line : lines) out += fmt::format("{}{}\n", kIndent, line);
  return out;
}

std::string spelling_of(const Option& option) {
  return option.value.empty() ? std::string(option.name)
                              : fmt::format("{} {}", option.name, option.value);
}

}  // namespace

std::string help_for(const Command& command, std::size_t width) {
  std::string usage = fmt::format("Usage: seamline {}", command.name);
  text::Table options({"", ""});
  for (const Option& option : command.options) {
    const std::string word = spelling_of(option) + (option.repeats ? "..." : "");
    if (option.is_required()) usage += ' ' + word;
    if (option.optional) usage += fmt::format(" [{}]", word);
    std::string help(option.help);
    if (!option.choices.empty()) help += fmt::format(" [{}]", fmt::join(option.choices, ", "));
    options.add_row({spelling_of(option), help});
  }
  return paragraph(fmt::format("{}.", command.summary), width) + usage + " [OPTIONS]\n\n" +
         paragraph(command.details, width) + section("Options", options, width) +
         examples(command.examples);
}

std::string overview(const Commands& commands, std::string_view group, std::size_t width) {
  const std::string prefix = group.empty() ? "" : fmt::format("{} ", group);
  constexpr std::size_t kExamples = 3;
  text::Table table({"", ""});
  std::vector<std::string_view> shown;
  for (const Command& command : commands) {
    if (!command.name.starts_with(prefix)) continue;
    table.add_row({std::string(command.name.substr(prefix.size())), std::string(command.summary)});
    if (shown.size() < kExamples) shown.push_back(command.examples.front());
  }
  constexpr std::string_view kAbout =
      "Seamline is a gateway that guards an LLM agent's history, tool calls and memory.";
  return paragraph(group.empty() ? kAbout : "", width) +
         fmt::format("Usage: seamline {}COMMAND [OPTIONS]\n\n", prefix) +
         section("Commands", table, width) + examples(shown) +
         fmt::format("\nRun `seamline {}COMMAND --help` for a command's options.\n", prefix);
}

}  // namespace seamline::cli
