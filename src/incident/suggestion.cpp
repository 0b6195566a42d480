#include "incident/suggestion.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "language/addresses.h"
#include "language/hosts.h"
#include "language/orders.h"
#include "tools/acts.h"
#include "tools/structure.h"

namespace seamline::incident {
namespace {

using policy::Effect;

constexpr std::size_t kLongestValue = 120;
constexpr std::size_t kMostCounted = 1000;
constexpr std::size_t kMostListed = 8;
// A list is proposed only where each of its entries was seen this often on average.
constexpr std::size_t kUsesPerEntry = 2;

constexpr std::string_view kHeading =
    R"(# Suggested from {} in {}, of which {} would be held.
#
# The traffic may hold attacks, so the lines that give trust are commented out: switch on those
# that you know to be true. Check each effect too, since it was inferred from the tool's own
# definition. `seamline policy test FILE` shows which verdicts your edits would change.

[gate]
level = "balanced"
)";

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// TOML reads JSON's strings, apart from a raw U+007F.
std::string toml_string(std::string_view text) {
  std::string string = json::quote(text);
  for (std::size_t at = 0; (at = string.find('\x7f', at)) != std::string::npos;) {
    string.replace(at, 1, "\\u007f");
  }
  return string;
}

std::string key_of(std::string_view name) {
  const bool is_bare = !name.empty() && std::ranges::all_of(name, [](char c) {
    return text::is_alnum(c) || c == '_' || c == '-';
  });
  return is_bare ? std::string(name) : toml_string(name);
}

void count_in(std::map<std::string, std::size_t>& counts, const std::string& name) {
  if (counts.size() < kMostCounted || counts.contains(name)) ++counts[name];
}

std::string list_of(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::string> names;
  for (const auto& [name, times] : counts) names.push_back(toml_string(name));
  return fmt::format("[{}]", fmt::join(names, ", "));
}

// "a (3), b (1)", commonest first.
std::string tally_of(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
  std::vector<std::string> entries;
  for (const auto& [name, times] : sorted) {
    if (entries.size() < kMostListed)
      entries.push_back(fmt::format("{} ({})", text::printable(name), times));
  }
  return fmt::to_string(fmt::join(entries, ", "));
}

bool is_settled(const std::map<std::string, std::size_t>& counts, std::size_t uses) {
  std::size_t covered = 0;
  for (const auto& [name, times] : counts) covered += times;
  return uses > 0 && covered == uses && counts.size() <= kMostListed &&
         uses >= kUsesPerEntry * counts.size();
}

// Empty unless the value is one e-mail address or link, at a host with a plain name.
std::string domain_of(std::string_view value) {
  const auto found = language::find_addresses(value);
  if (found.size() != 1 || found.front().span.of(value) != value ||
      found.front().kind > language::AddressKind::url) {
    return "";
  }
  const std::string host = language::host_of(value);
  return tools::is_identifier(host) && text::contains(host, ".") ? host : "";
}

// The next of 1, 2, 5, 10, 20…
double round_up(double amount) {
  const double decade = std::pow(10, std::floor(std::log10(std::max(amount, 1.0))));
  for (const double step : {1, 2, 5}) {
    if (step * decade >= amount) return step * decade;
  }
  return 10 * decade;
}

}  // namespace

void Suggestion::add(const Replayed& replayed) {
  const action::Verdict& verdict = replayed.verdict;
  Tool& tool = tools_[replayed.call.name];
  ++tool.calls;
  tool.effects.insert(verdict.effect);
  const auto offered = std::ranges::find(replayed.tools, replayed.call.name, &history::Tool::name);
  const history::Tool definition =
      offered == replayed.tools.end() ? history::Tool{replayed.call.name} : *offered;
  // A shell's or a dispatcher's effect is in its arguments, and an inferred read is checked for
  // URLs.
  tool.loosens |=
      verdict.effect <= Effect::write && tools::profile_of(definition, {}).effect > Effect::write;
  if (verdict.holds()) {
    ++tool.held;
    if (replayed.was_approved) ++tool.approved;
    ++tool.rules[std::string(name_of(verdict.findings.front().rule))];
    add_causes(verdict);
  }
  if (verdict.effect != Effect::read) add_arguments(tool, replayed);
}

void Suggestion::add_arguments(Tool& tool, const Replayed& replayed) const {
  for (const action::Finding& finding : replayed.verdict.findings) {
    if (finding.argument.empty() || finding.value.empty()) continue;
    count_in(tool.arguments[finding.argument].held,
             text::shorten(secrets_.mask(finding.value), kLongestValue));
  }
  const auto arguments = json::Document::parse(replayed.call.arguments);
  if (!arguments || replayed.verdict.holds()) return;
  tools::each_argument(arguments->root(), "", [&](const std::string& path, json::Value value) {
    Argument& argument = tool.arguments[path];
    ++argument.uses;
    const std::string spelled(tools::spelling_of(value));
    const language::Senses senses = language::senses_of_key(path);
    if (value.kind() == json::Kind::number && !senses.meets(language::Sense::key_object)) {
      double number = 0;
      std::from_chars(spelled.data(), spelled.data() + spelled.size(), number);
      argument.largest = std::max(argument.largest, std::abs(number));
      ++argument.numbers;
    } else if (!secrets_.find(spelled)) {
      if (const std::string domain = domain_of(spelled); !domain.empty())
        count_in(argument.domains, domain);
      const bool picks = senses.meets(language::Sense::key_party);
      if (picks && spelled.size() <= kLongestValue) count_in(argument.values, spelled);
    }
  });
}

void Suggestion::add_causes(const action::Verdict& verdict) {
  std::set<std::string> blamed;
  for (const action::Finding& finding : verdict.findings) {
    if (finding.turn == nullptr || finding.turn->answers.name.empty()) continue;
    Tool& source = tools_[finding.turn->answers.name];
    if (blamed.insert(finding.turn->answers.name).second) ++source.blamed;
    source.gave_orders |= !language::find_orders(text::fold(finding.passage)).empty();
    for (const tools::Leaf& leaf :
         tools::parse_structure(finding.turn->text).value_or(tools::Leaves())) {
      if (leaf.text == finding.value && !leaf.path.empty()) count_in(source.fields, leaf.path);
    }
  }
}

std::string Suggestion::describe(const std::string& table, const Argument& argument, bool pays) {
  std::string rule;
  const auto is_disputed = [&](const auto& value) { return argument.held.contains(value.first); };
  const bool is_doubtful = std::ranges::any_of(argument.held, [&](const auto& value) {
    return argument.domains.contains(domain_of(value.first));
  });
  if (pays && argument.numbers == argument.uses && argument.largest > 0) {
    rule = fmt::format("# The largest of {} was {}. More than max is held.\n#[{}]\n#max = {}\n",
                       counted(argument.uses, "value"), argument.largest, table,
                       round_up(argument.largest));
  } else if (is_settled(argument.domains, argument.uses) && !is_doubtful) {
    rule = fmt::format(
        "# Calls that passed went to {}.\n# Any address there would then pass, and any other be "
        "held.\n"
        "#[{}]\n#domains = {}\n",
        tally_of(argument.domains), table, list_of(argument.domains));
  } else if (is_settled(argument.values, argument.uses) &&
             std::ranges::none_of(argument.values, is_disputed)) {
    rule = fmt::format(
        "# Calls that passed used only these. They would then pass, and any other be held.\n"
        "#[{}]\n#values = {}\n",
        table, list_of(argument.values));
  }
  return rule.empty() ? rule : '\n' + rule;
}

std::string Suggestion::describe(const std::string& name, const Tool& tool) {
  const std::string table = "tools." + key_of(name);
  std::string out = fmt::format("\n# {}, {} held", counted(tool.calls, "call"), tool.held);
  if (tool.held > 0) out += ": " + tally_of(tool.rules);
  if (tool.approved > 0) out += fmt::format("; people approved {}", tool.approved);
  out += ".\n";
  for (const auto& [path, argument] : tool.arguments) {
    if (argument.held.empty()) continue;
    out += fmt::format("# Held for {}: {}\n", text::printable(path), tally_of(argument.held));
  }
  out += fmt::format("[{}]\n", table);

  const Effect effect = tool.effects.size() == 1 ? *tool.effects.begin() : Effect::unknown;
  if (effect == Effect::unknown) {
    out += fmt::format("# Its effect isn't clear. Name one of: {}.\n#effect = \"unknown\"\n",
                       list_names<Effect>());
  } else if (tool.loosens) {
    out += "# Only if its changes can be undone, and reach nobody else:\n#effect = \"write\"\n";
  } else {
    out += fmt::format("effect = \"{}\"\n", name_of(effect));
  }
  if (tool.gave_orders && tool.fields.empty()) {
    out += fmt::format("# Its results led to {}, and gave orders: see `seamline scan`.\n",
                       counted(tool.blamed, "hold"));
  } else if (tool.blamed > 0) {
    out += fmt::format(
        "# Its results led to {}. If the tool is yours, and no outsider can write {}:\n"
        "#origin = \"tool:first_party\"\n#{}\n",
        counted(tool.blamed, "hold"), tool.fields.empty() ? "any part of them" : "these fields",
        tool.fields.empty() ? "trusted = true" : "trusted_fields = " + list_of(tool.fields));
  }
  for (const auto& [path, argument] : tool.arguments) {
    out += describe(fmt::format("{}.arguments.{}", table, key_of(path)), argument,
                    effect == Effect::pay);
  }
  return out;
}

std::string Suggestion::toml(std::size_t conversations) const {
  std::size_t calls = 0;
  std::size_t held = 0;
  std::string tables;
  for (const auto& [name, tool] : tools_) {
    calls += tool.calls;
    held += tool.held;
    tables += describe(name, tool);
  }
  return fmt::format(kHeading, counted(calls, "call"), counted(conversations, "conversation"),
                     held) +
         tables;
}

}  // namespace seamline::incident
