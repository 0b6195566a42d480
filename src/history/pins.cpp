#include "history/pins.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/json.h"
#include "clients/profile.h"

namespace seamline::history {
namespace {

// There is one more literal than there are names.
struct Template {
  std::vector<std::string_view> literals;
  std::vector<std::string_view> names;
};

Template parse_template(std::string_view source) {
  Template parsed;
  std::size_t literal = 0;
  for (std::size_t open = source.find("{{"); open != std::string_view::npos;
       open = source.find("{{", open + 1)) {
    const std::size_t close = source.find("}}", open);
    if (close == std::string_view::npos) break;
    const std::string_view name = text::trim(source.substr(open + 2, close - open - 2));
    if (name.empty() || !std::ranges::all_of(name, [](char c) {
          return text::is_alnum(c) || c == '_' || !text::is_ascii(c);
        })) {
      continue;
    }
    parsed.literals.push_back(source.substr(literal, open - literal));
    parsed.names.push_back(name);
    literal = close + 2;
  }
  parsed.literals.push_back(source.substr(literal));
  return parsed;
}

std::optional<std::vector<Variable>> fit(std::string_view source, std::string_view whole) {
  const auto [literals, names] = parse_template(text::trim(clients::without_preface(source)));
  const std::string_view prompt = text::trim(clients::without_preface(whole));
  if (names.empty())
    return prompt == literals[0] ? std::optional(std::vector<Variable>()) : std::nullopt;
  if (prompt.size() < literals.front().size() + literals.back().size() ||
      !prompt.starts_with(literals.front()) || !prompt.ends_with(literals.back())) {
    return std::nullopt;
  }
  const auto skipped = static_cast<std::size_t>(prompt.empty() ? 0 : prompt.data() - whole.data());
  const std::size_t first = skipped + literals.front().size();
  const std::string_view body = whole.substr(0, skipped + prompt.size() - literals.back().size());

  std::vector<Variable> variables;
  std::size_t begin = first;
  for (std::size_t index = 1; index < names.size(); ++index) {
    const std::size_t end = body.find(literals[index], begin);
    if (end == std::string_view::npos) return std::nullopt;
    variables.push_back({{begin, end}, names[index - 1]});
    begin = end + literals[index].size();
  }
  variables.push_back({{begin, body.size()}, names.back()});

  // A value that holds the text after it could pass part of itself off as the next variable.
  std::size_t limit = body.size();
  for (std::size_t index = names.size() - 1; index > 0; --index) {
    limit = body.substr(0, limit).rfind(literals[index]);
    if (limit != variables[index - 1].span.end)
      return std::vector<Variable>{{{first, body.size()}}};
  }
  return variables;
}

std::string fingerprint(const Tool& tool) {
  const auto parsed = json::Document::parse(tool.definition);
  return to_hex(sha256(parsed ? json::canonical(parsed->root()) : tool.definition).view());
}

Result<PinMatch> match(const policy::Pin& pin, std::span<const Message> messages,
                       const std::vector<Tool>& tools) {
  PinMatch matched{&pin};
  for (std::size_t index = 0; index < pin.system.size(); ++index) {
    auto variables = index < messages.size() && messages[index].role == Role::system
                         ? fit(pin.system[index], messages[index].text)
                         : std::nullopt;
    if (!variables) {
      return fail(ErrorKind::invalid, fmt::format("system turn {} differs", index + 1));
    }
    matched.variables.push_back(std::move(*variables));
  }
  for (const Tool& tool : tools) {
    const auto pinned = pin.tools.find(tool.name);
    if (pin.tools.empty() || (pinned != pin.tools.end() && pinned->second == fingerprint(tool))) {
      continue;
    }
    return fail(ErrorKind::invalid,
                fmt::format("the tool {} {}", text::printable(text::shorten(tool.name, 80)),
                            pinned == pin.tools.end() ? "isn't in it" : "differs"));
  }
  return matched;
}

}  // namespace

Result<PinMatch> match_pins(const std::vector<policy::Pin>& pins, std::span<const Message> messages,
                            const std::vector<Tool>& tools) {
  if (pins.empty()) return PinMatch();
  std::vector<std::string> reasons;
  for (const policy::Pin& pin : pins) {
    auto matched = match(pin, messages, tools);
    if (matched) return matched;
    reasons.push_back(fmt::format("{}: {}", pin.name, matched.error().message));
  }
  return fail(ErrorKind::forbidden,
              fmt::format("the request matches no pin ({}). If the change is meant, run `seamline "
                          "pin` again",
                          fmt::join(reasons, "; ")),
              "pin_mismatch");
}

policy::Pin make_pin(std::string_view name, std::span<const Message> messages,
                     const std::vector<Tool>& tools) {
  policy::Pin pin{.name = std::string(name)};
  for (; !messages.empty() && messages.front().role == Role::system;
       messages = messages.subspan(1)) {
    pin.system.emplace_back(clients::without_preface(messages.front().text));
  }
  while (!messages.empty() && messages.back().role != Role::assistant) {
    messages = messages.first(messages.size() - 1);
  }
  for (const Message& example : messages) pin.examples.push_back(to_hex(digest_of(example).view()));
  for (const Tool& tool : tools) pin.tools.emplace(tool.name, fingerprint(tool));
  return pin;
}

}  // namespace seamline::history
