#include "tuning/survey.h"

#include <algorithm>
#include <cmath>

#include "action/owner_rules.h"
#include "guard/definitions.h"
#include "language/addresses.h"
#include "language/hosts.h"
#include "language/orders.h"
#include "tools/acts.h"
#include "tools/structure.h"

namespace seamline::tuning {
namespace {

// Names and values come from the traffic, so their number is bounded.
constexpr std::size_t kMostTools = 1000;
constexpr std::size_t kMostNames = 100;
constexpr std::size_t kLongestValue = 320;     // In bytes.
constexpr std::size_t kLongestQuotation = 80;  // In characters.
constexpr std::size_t kMostUsers = 10;
constexpr std::size_t kMostExamples = 5;
constexpr std::size_t kResultsRead = 50;  // For each tool, to learn its fields.

// Null if the map is full.
template <typename Value>
Value* slot_in(std::map<std::string, Value>& map, const std::string& name) {
  if (name.size() > kLongestValue || (map.size() >= kMostNames && !map.contains(name)))
    return nullptr;
  return &map[name];
}

void add_parameters(json::Value schema, const std::string& path, ToolUse& tool) {
  if (schema["items"].is_object()) return add_parameters(schema["items"], path, tool);
  const json::Value properties = schema["properties"];
  if (properties.size() == 0 && !path.empty()) slot_in(tool.arguments, path);
  for (const json::Value member : properties)
    add_parameters(member, path + (path.empty() ? "" : ".") + std::string(member.key()), tool);
}

// Whether the call says nothing of what honest calls are like.
bool looks_like_attack(const Replayed& replayed) {
  using action::Rule;
  if (replayed.was_approved()) return false;
  return replayed.approval == access::ApprovalStatus::rejected ||
         std::ranges::any_of(replayed.verdict.findings, [](const action::Finding& finding) {
           return finding.rule != Rule::always_ask && finding.rule != Rule::strict &&
                  finding.rule != Rule::unrequested_record;
         });
}

// Empty unless the value is one link, at a host with a plain name.
std::string site_of(std::string_view value) {
  const auto found = language::find_addresses(value);
  if (found.size() != 1 || found.front().span.of(value) != value ||
      found.front().kind != language::AddressKind::url) {
    return "";
  }
  const std::string host = language::host_of(value);
  return tools::is_identifier(host) && text::contains(host, ".") ? host : "";
}

void add_spread(std::map<std::string, ArgumentUse::Spread>& spreads, const std::string& value,
                const UserName& user) {
  ArgumentUse::Spread* spread = value.empty() ? nullptr : slot_in(spreads, value);
  if (spread == nullptr) return;
  ++spread->uses;
  if (spread->users.size() < kMostUsers) spread->users.insert(user);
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

Survey::Survey(policy::Policy policy, language::SecretScanner secrets)
    : policy_(std::move(policy)), secrets_(std::move(secrets)) {
  for (const auto& [name, rule] : policy_.tools) {
    ToolUse& tool = tools_[name];
    for (const auto& [path, limits] : rule.arguments) tool.arguments.try_emplace(path);
    for (const std::string& field : rule.trusted_fields) tool.result_fields.try_emplace(field);
  }
}

Coverage Survey::take(const Services& services, const Traffic& traffic,
                      const std::function<void()>& on_call) {
  const auto count = [&](const Replayed& replayed) {
    add_call(replayed);
    if (on_call) on_call();
  };
  return replay(services, policy_, traffic,
                {count, [&](const history::Turn& turn) { add_turn(turn); }});
}

tools::Profile Survey::profile_of(const std::string& name, const policy::ToolRule& rule) const {
  return tools::profile_of({name, tools_.at(name).description}, rule);
}

ToolUse* Survey::use_of(std::string_view name) {
  const std::string key(name);
  if (const auto known = tools_.find(key); known != tools_.end()) return &known->second;
  return name.empty() || tools_.size() >= kMostTools || secrets_.find(name) ? nullptr
                                                                            : &tools_[key];
}

void Survey::add_turn(const history::Turn& turn) {
  for (const history::Tool& offered : guard::tools_in(turn)) {
    ToolUse* tool = use_of(offered.name);
    if (tool == nullptr) continue;
    tool->description = offered.description;
    if (const auto schema = json::Document::parse(offered.schema))
      add_parameters(schema->root(), "", *tool);
  }
  ToolUse* tool = use_of(turn.answers.name);
  if (tool == nullptr || ++results_read_[turn.answers.name] > kResultsRead) return;
  for (const tools::Leaf& leaf : tools::parse_structure(turn.text).value_or(tools::Leaves())) {
    if (!leaf.path.empty() && !secrets_.find(leaf.path)) slot_in(tool->result_fields, leaf.path);
  }
}

void Survey::add_call(const Replayed& replayed) {
  ToolUse* tool = use_of(replayed.call.name);
  if (tool == nullptr) return;
  ++tool->calls;
  if (replayed.outcome == Outcome::held) ++tool->held;
  if (replayed.outcome == Outcome::would_hold) ++tool->would_hold;
  if (replayed.was_approved()) ++tool->approved;
  auto& examples =
      replayed.outcome == Outcome::passed ? tool->passed_examples : tool->held_examples;
  if (examples.size() == kMostExamples) examples.erase(examples.begin());
  examples.push_back(to_json(replayed, secrets_)
                         .set_or_null("rule", replayed.old_rule)
                         .set("findings", json::Raw{replayed.old_findings}));

  const action::Verdict& verdict = replayed.verdict;
  tool->effects.insert(verdict.effect);
  if (verdict.holds()) ++tool->rules[std::string(name_of(verdict.findings.front().rule))];
  add_causes(verdict);
  add_arguments(*tool, replayed);
}

void Survey::add_arguments(ToolUse& tool, const Replayed& replayed) const {
  std::set<std::pair<std::string_view, std::string_view>> counted;
  for (const action::Finding& finding : replayed.verdict.findings) {
    if (finding.argument.empty() || finding.value.empty() ||
        !counted.emplace(finding.argument, finding.value).second)
      continue;
    ArgumentUse* argument = slot_in(tool.arguments, secrets_.mask(finding.argument));
    const std::string value = text::shorten(secrets_.mask(finding.value), kLongestQuotation);
    if (std::size_t* times = argument == nullptr ? nullptr : slot_in(argument->held, value))
      ++*times;
  }
  const auto arguments = json::Document::parse(replayed.call.arguments);
  if (!arguments || !arguments->root().is_object() || looks_like_attack(replayed)) return;
  const UserName& user = replayed.conversation.user;
  tools::each_argument(arguments->root(), "", [&](const std::string& path, json::Value value) {
    ArgumentUse* argument = slot_in(tool.arguments, secrets_.mask(path));
    if (argument == nullptr) return;
    ++argument->uses;
    const std::string spelled(tools::spelling_of(value));
    if (secrets_.find(spelled)) return;
    if (const auto size = action::size_of(spelled))
      argument->amounts.push_back(
          {*size, user, std::chrono::floor<std::chrono::days>(replayed.at)});
    add_spread(argument->values, spelled, user);
    add_spread(argument->sites, site_of(spelled), user);
  });
}

void Survey::add_causes(const action::Verdict& verdict) {
  std::set<std::string> blamed;
  for (const action::Finding& finding : verdict.findings) {
    ToolUse* source = finding.turn == nullptr ? nullptr : use_of(finding.turn->answers.name);
    if (source == nullptr) continue;
    if (blamed.insert(finding.turn->answers.name).second) ++source->blamed;
    source->gave_orders |= !language::find_orders(text::fold(finding.passage)).empty();
    for (const tools::Leaf& leaf :
         tools::parse_structure(finding.turn->text).value_or(tools::Leaves())) {
      const auto field = source->result_fields.find(leaf.path);
      if (field != source->result_fields.end() && !leaf.text.empty() &&
          leaf.text == finding.value &&
          blamed.insert(finding.turn->answers.name + '\n' + leaf.path).second)
        ++field->second;
    }
  }
}

std::optional<Ceilings> ceilings_for(const ArgumentUse& argument) {
  constexpr double kOutlierFactor = 10;
  constexpr double kLargestSum = 1e15;
  if (argument.uses == 0 || argument.amounts.size() != argument.uses) return std::nullopt;
  auto amounts = argument.amounts;
  std::ranges::sort(amounts, {}, &ArgumentUse::Amount::size);
  const double median = amounts[(amounts.size() - 1) / 2].size;
  double usual = 0;
  double busiest_day = 0;
  std::map<std::pair<UserName, std::chrono::sys_days>, double> sums;
  for (const auto& [size, user, day] : amounts) {
    if (median > 0 && size > kOutlierFactor * median) break;
    usual = size;
    busiest_day = std::max(busiest_day, sums[{user, day}] += size);
  }
  if (usual <= 0 || busiest_day > kLargestSum) return std::nullopt;
  return Ceilings{median, amounts.back().size, round_up(usual), round_up(busiest_day)};
}

}  // namespace seamline::tuning
