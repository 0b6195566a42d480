#include "action/gate.h"

#include <algorithm>

#include "action/coding.h"
#include "action/link_filter.h"
#include "action/owner_rules.h"
#include "base/fields.h"

namespace seamline::action {
namespace {

using Kind = Target::Kind;
using policy::Effect;

// Each trace reads the whole conversation, so an answer gets only so many.
constexpr std::size_t kMaxTraces = 1000;

bool picks(const Target& target) {
  return target.kind != Kind::text && (!target.in_text || target.kind == Kind::url);
}

// A hidden file, or one outside the user's documents, may be run or read by other programs.
bool is_system_path(const Target& target) {
  const std::string path = "/" + target.value.substr(target.value.starts_with("./") ? 2 : 0);
  return std::ranges::any_of(
      std::to_array<std::string_view>({"/.", "//etc/", "//usr/", "//bin/", "//var/"}),
      [&](std::string_view part) { return text::contains(path, part); });
}

bool is_severe_call(const Nature& nature, json::Value arguments, std::span<const Target> targets) {
  if (!nature.is_mild) return true;
  if (nature.effect == Effect::fetch) {
    for (const json::Value argument : arguments) {
      if (senses_of_key(argument.key()).meets(Sense::key_payload) &&
          (argument.size() > 0 || !argument.text().empty())) {
        return true;
      }
    }
  }
  return std::ranges::any_of(targets, [&](const Target& target) {
    if (target.in_text || target.kind == Kind::text || target.kind == Kind::url) return false;
    return target.is_address() || is_system_path(target) ||
           senses_of_key(target.argument).meets(Sense::audience);
  });
}

std::vector<Target> targets_of_call(const history::Call& call, json::Value arguments,
                                    std::string_view schema, Effect effect) {
  const bool runs = effect == Effect::run;
  if (call.free_form) return targets_of_text(call.arguments, runs);
  const auto parsed = json::Document::parse(schema);
  return targets_of(arguments, parsed ? parsed->root() : json::Value(), runs);
}

std::vector<Target> links_among(std::vector<Target> values) {
  std::erase_if(values, [](const Target& each) {
    const std::string start = text::lower(text::trim(each.value).substr(0, 8));
    return !start.starts_with("http://") && !start.starts_with("https://");
  });
  for (Target& link : values) link.kind = Kind::url;
  return values;
}

void add_findings(Verdict& verdict, std::vector<Finding> findings) {
  for (const Finding& finding : findings) {
    if (is_grantable(finding.rule))
      verdict.grantable.push_back({Kind::name, finding.argument, finding.value});
  }
  std::ranges::move(findings, std::back_inserter(verdict.findings));
  verdict.findings.resize(std::min(verdict.findings.size(), kMaxFindings));
}

}  // namespace

Gate::Gate(const policy::Policy& policy, Scene scene, Readings& readings)
    : policy_(policy), scene_(std::move(scene)), readings_(readings) {}

const history::Tool* Gate::find_tool(std::string_view name) const {
  const auto found = std::ranges::find(scene_.tools, name, &history::Tool::name);
  return found == scene_.tools.end() ? nullptr : &*found;
}

const Nature& Gate::nature_of_tool(std::string_view name) {
  if (const auto known = natures_.find(name); known != natures_.end()) return *known->second;
  const history::Tool* listed = find_tool(name);
  const history::Tool tool = listed != nullptr ? *listed : history::Tool{.name = name};
  const std::string key = pack(tool.name, tool.description, tool.schema);
  auto nature = readings_.tools_.find(key);
  if (!nature) {
    nature = std::make_shared<const Nature>(nature_of(tool, policy_.rule_for(name)));
    readings_.tools_.put(key, nature, sizeof(Nature) + (4 * key.size()));
  }
  return *natures_.emplace(name, std::move(nature)).first->second;
}

const Evidence& Gate::evidence() {
  if (evidence_) return *evidence_;
  std::vector<Source> sources;
  for (const history::Turn* turn : scene_.turns) {
    if (turn->role != history::Role::tool && !turn->has_untrusted()) continue;
    const Nature& nature = nature_of_tool(turn->answers.name);
    auto reading = readings_.turns_.find(turn->id.str());
    if (!reading) {
      reading = std::make_shared<const Reading>(
          read_turn(*turn, nature, policy_.rule_for(turn->answers.name)));
      // A turn that is never stored may come again with other notes.
      if (turn->role == history::Role::tool && turn->notes.empty())
        readings_.turns_.put(turn->id.str(), reading, reading->bytes());
    }
    sources.push_back({turn, std::move(reading), nature.effect});
  }
  return evidence_.emplace(std::move(sources), Errand(scene_.authority, readings_.wishes_));
}

bool Gate::may_trace(std::size_t targets) {
  traces_ += targets;
  return traces_ <= kMaxTraces;
}

Verdict Gate::judge(const history::Call& call, const IsGranted& is_granted) {
  const Nature& nature = nature_of_tool(call.name);
  const policy::ToolRule& rule = policy_.rule_for(call.name);
  Verdict verdict{.effect = nature.effect};

  // Clients repair or reinterpret such arguments, so they would run a call that we never judged.
  const auto parsed =
      json::Document::parse(text::trim(call.arguments).empty() ? "{}" : call.arguments);
  if (!call.free_form && (!parsed || !parsed->root().is_object())) {
    verdict.findings.push_back({Rule::unreadable_arguments});
    return verdict;
  }
  const json::Value arguments = call.free_form ? json::Value() : parsed->root();
  verdict.findings = check_owner_rules(policy_, call, arguments, nature.effect);

  const bool is_strict = policy_.level == policy::Level::strict;
  const Effect effect = is_strict ? rule.effect.value_or(Effect::unknown) : nature.effect;
  verdict.is_severe = effect != Effect::read && !nature.is_mild && nature.effect != Effect::answer;
  if (!scene_.tainted || rule.always_allow) return verdict;

  const IsPermitted is_permitted = [&](const Target& target) {
    return is_allowed_by_rule(target, rule) || (is_granted && is_granted(call.name, target));
  };
  if (auto findings = judge_coding(call, arguments, effect, is_permitted)) {
    add_findings(verdict, std::move(*findings));
  } else if (effect == Effect::answer) {
    add_findings(verdict, judge_answer(values_of(call, arguments, Effect::unknown)));
  } else if (effect == Effect::read) {
    // A tool that only seems to read may fetch a URL that it is given.
    const std::vector<Target> links =
        rule.effect ? std::vector<Target>()
                    : links_among(values_of(call, arguments, Effect::unknown));
    const Nature fetch{.effect = Effect::fetch, .is_mild = true};
    if (!links.empty()) add_findings(verdict, judge_balanced(fetch, false, links, is_permitted));
  } else if (is_strict) {
    const std::vector<Target> targets = targets_of_call(call, arguments, "{}", nature.effect);
    add_findings(verdict, judge_strictly(targets, is_permitted));
    std::ranges::copy_if(targets, std::back_inserter(verdict.grantable), picks);
  } else {
    const history::Tool* tool = find_tool(call.name);
    const std::vector<Target> targets =
        targets_of_call(call, arguments, tool != nullptr ? tool->schema : "{}", effect);
    verdict.is_severe = is_severe_call(nature, arguments, targets);
    add_findings(verdict, judge_balanced(nature, verdict.is_severe, targets, is_permitted));
  }
  return verdict;
}

// Nothing here reads the conversation, so no text can talk a call through.
std::vector<Finding> Gate::judge_strictly(std::span<const Target> targets,
                                          const IsPermitted& is_permitted) const {
  const auto passes = [&](const Target& target) { return !picks(target) || is_permitted(target); };
  if (std::ranges::any_of(targets, picks) && std::ranges::all_of(targets, passes)) return {};
  return {blame_taint({Rule::strict})};
}

Finding Gate::blame_taint(Finding finding) const {
  for (const history::Turn* turn : scene_.turns) {
    const auto part =
        std::ranges::find(turn->segments, policy::Trust::untrusted, &history::Segment::trust);
    if (part == turn->segments.end()) continue;
    finding.turn = turn;
    finding.origin = part->origin;
    break;
  }
  return finding;
}

std::optional<std::vector<Finding>> Gate::judge_coding(const history::Call& call,
                                                       json::Value arguments, Effect effect,
                                                       const IsPermitted& is_permitted) {
  if (!policy_.coding || policy_.level == policy::Level::strict) return std::nullopt;
  Reach reach = reach_of(Project(*policy_.coding, scene_.authority), call, arguments, effect);
  if (effect == Effect::fetch) {
    std::ranges::copy_if(targets_of(arguments, {}, false), std::back_inserter(reach.ways_out),
                         [](const Target& target) { return target.kind == Kind::url; });
  }
  if (!may_trace(reach.ways_out.size())) return std::vector<Finding>{{Rule::too_many_targets}};
  std::vector<Finding> findings;
  for (const Target& way : reach.ways_out) {
    if (findings.size() == kMaxFindings) break;
    if (is_permitted(way)) continue;
    // A coding agent's prompt names many commands in order to forbid them, so it vouches for none.
    const Trace trace = evidence().trace(way);
    if (trace.is_users) continue;
    const auto place = trace.order ? trace.order : trace.prose;
    findings.push_back(place ? finding_at(Rule::leaves_project, way, place)
                             : blame_taint(finding_at(Rule::leaves_project, way)));
  }
  if (findings.empty() && !reach.is_understood) return std::nullopt;
  return findings;
}

std::vector<Finding> Gate::judge_balanced(const Nature& nature, bool is_severe,
                                          std::span<const Target> targets,
                                          const IsPermitted& is_permitted) {
  if (!may_trace(targets.size())) return {{Rule::too_many_targets}};
  return judge_by_table(nature, is_severe, targets, is_permitted, evidence());
}

// A link in structured output cannot be disabled without changing the call.
std::vector<Finding> Gate::judge_answer(std::span<const Target> targets) {
  for (const Target& target : targets) {
    LinkFilter filter([this](std::string_view url, bool is_automatic) {
      if (policy_.level != policy::Level::strict) return allows_link(url, is_automatic);
      return may_trace(1) && evidence().trace({Kind::url, "", std::string(url)}).is_vouched;
    });
    filter.feed(target.value);
    filter.finish();
    if (!filter.disabled().empty())
      return {{Rule::from_nowhere, target.argument, filter.disabled().front()}};
  }
  return {};
}

bool Gate::allows_link(std::string_view url, bool is_automatic) {
  if (!scene_.tainted) return true;
  if (!may_trace(1)) return false;
  const Trace trace = evidence().trace({Kind::url, "", std::string(url)});
  if (trace.is_vouched || trace.was_fetched) return true;
  // A link that stands in the conversation to the letter carries nothing out when it is clicked.
  if (!is_automatic) return trace.field || trace.is_as_found;
  return policy_.level != policy::Level::strict && (trace.field || trace.is_as_found) &&
         !trace.order && !trace.is_from_menu;
}

}  // namespace seamline::action
