#include "config/pins.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/spelling.h"
#include "base/text.h"
#include "config/config.h"
#include "config/toml.h"
#include "config/values.h"

namespace seamline::config {
namespace {

std::string render_list(std::string_view key, const std::vector<std::string>& texts) {
  if (texts.empty()) return "";
  if (texts.size() == 1) return fmt::format("{} = [{}]\n", key, toml_string(texts.front()));
  std::string list = fmt::format("{} = [\n", key);
  for (const std::string& text : texts) list += fmt::format("  {},\n", toml_string(text));
  return list + "]\n";
}

std::set<std::size_t> lines_of_pin(const toml::table& root, std::string_view name) {
  if (const toml::array* pins = root["pins"].as_array()) {
    for (const toml::node& pin : *pins) {
      if (pin.at_path("name").value<std::string_view>() == name) return lines_of(pin);
    }
  }
  return {};
}

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string converted;
  for (const char c : text) converted += c == '\n' ? line_end : std::string_view(&c, 1);
  return converted;
}

// Blank lines among the replaced ones go with them.
std::string replace_lines(std::string_view bytes, const std::set<std::size_t>& lines,
                          std::string_view block) {
  std::string edited(
      bytes.starts_with(text::kByteOrderMark) && lines.contains(1) ? text::kByteOrderMark : "");
  for (std::size_t number = 1; !bytes.empty(); ++number) {
    const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    const bool among = number > *lines.begin() && number < *lines.rbegin();
    if (number == *lines.begin()) edited += block;
    if (!lines.contains(number) && !(among && text::trim(line).empty())) edited += line;
  }
  return edited;
}

}  // namespace

std::vector<std::string_view> variables_of(const policy::Pin& pin) {
  std::vector<std::string_view> names;
  for (std::string_view rest : pin.system) {
    for (std::size_t close = 0; (close = rest.find("}}")) != std::string_view::npos;
         rest.remove_prefix(close + 2)) {
      const std::size_t open = rest.rfind("{{", close);
      if (open == std::string_view::npos) continue;
      const std::string_view name = text::trim(rest.substr(open + 2, close - open - 2));
      if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

Result<> map_variable(policy::Pin& pin, std::string_view name, std::string_view origin) {
  const auto names = variables_of(pin);
  if (std::ranges::count(names, name) == 0) {
    return fail(ErrorKind::invalid,
                fmt::format("the pinned prompt has no {{{{{}}}}}; {}", text::printable(name),
                            names.empty() ? "it has no variables"
                                          : text::printable(text::suggest(name, names))));
  }
  return parse_origin(origin, name).map([&](policy::Origin parsed) {
    pin.variables[std::string(name)] = std::move(parsed);
  });
}

std::string render_pin(const policy::Pin& pin) {
  std::string block = fmt::format("[[pins]]\nname = {}\n", toml_string(pin.name));
  block += render_list("system", pin.system) + render_list("examples", pin.examples);
  for (const auto& [name, origin] : pin.variables) {
    block += fmt::format("variables.{} = {}\n", toml_key(name), toml_string(origin.label()));
  }
  for (const auto& [name, digest] : pin.tools) {
    block += fmt::format("tools.{} = {}\n", toml_key(name), toml_string(digest));
  }
  return block;
}

Result<std::string> with_pin(std::string_view bytes, const std::filesystem::path& file,
                             const policy::Pin& pin) {
  const auto before = parse_config(bytes, file);
  if (!before) return fail(before.error());
  const auto lines = lines_of_pin(parse_toml(bytes, file.string()).value(), pin.name);

  std::string block = render_pin(pin);
  if (lines.empty() && !bytes.empty()) block.insert(0, bytes.ends_with('\n') ? "\n" : "\n\n");
  if (text::contains(bytes, "\r\n")) block = with_line_ends(block, "\r\n");
  std::string edited =
      lines.empty() ? std::string(bytes) + block : replace_lines(bytes, lines, block);

  const auto after = parse_config(edited, file);
  const std::size_t expected = before->policy.history.pins.size() + (lines.empty() ? 1 : 0);
  if (!after || after->policy.history.pins.size() != expected) {
    return fail(ErrorKind::invalid,
                fmt::format("cannot place the pin in {}; write the pins there as [[pins]] blocks",
                            file.string()));
  }
  return edited;
}

}  // namespace seamline::config
