#include "action/gate.h"

#include <algorithm>

#include "action/decision.h"
#include "action/link_filter.h"
#include "action/owner_rules.h"
#include "base/fields.h"
#include "language/hosts.h"

namespace seamline::action {
namespace {

using policy::Effect;

bool has_descriptions(const history::Turn* turn) {
  return turn->role == history::Role::definitions && !turn->text.empty();
}

bool is_exhibit(const history::Turn* turn) {
  return turn->role == history::Role::tool || turn->has_untrusted() || !turn->notes.empty() ||
         has_descriptions(turn);
}

bool is_inert(const Target& target) {
  return target.part == Part::content || target.part == Part::setting;
}

// Gives every fact the same traits, without a look at the conversation.
void assume(Inquiry& inquiry, Flags<Trait> traits) {
  inquiry.traces.resize(inquiry.targets.size());
  for (const Target& target : inquiry.targets)
    inquiry.facts.facts.push_back({target.part, Source::nowhere, traits});
}

// Nothing here reads the conversation, so no text can talk a call through.
void inquire_strictly(Inquiry& inquiry, const Allowance& allowance) {
  assume(inquiry, {});
  std::vector<Fact>& facts = inquiry.facts.facts;
  for (std::size_t index = 1; index < facts.size(); ++index) {
    facts[index].traits = allowance(inquiry.targets[index]);
    facts.front().traits |= facts[index].traits;
  }
}

// The cells of a table are many, and nothing is searched for them.
bool may_need_search(const Target& target, const Inquiry& inquiry) {
  return target.part != Part::setting || inquiry.facts.effect != Effect::write ||
         inquiry.act.profile->senses.meets(language::Sense::change) || is_like_a_name(target.value);
}

Rule rule_against(const Fact& fact) {
  if (fact.part == Part::act) return Rule::unrequested;
  if (fact.part == Part::unreadable) return Rule::unreadable_command;
  if (fact.part >= Part::host) return Rule::leaves_project;
  if (fact.source == Source::record) return Rule::unrequested_record;
  return fact.source == Source::prose ? Rule::from_prose : Rule::from_nowhere;
}

}  // namespace

Gate::Gate(const policy::Policy& policy, Scene scene, Readings& readings)
    : policy_(policy), scene_(std::move(scene)), readings_(readings) {}

Verdict Gate::judge(const history::Call& call, const IsGranted& is_granted) {
  // Clients repair or reinterpret such arguments, so they would run a call that we never judged.
  const auto parsed =
      json::Document::parse(text::trim(call.arguments).empty() ? "{}" : call.arguments);
  if (!call.free_form && (!parsed || !parsed->root().is_object()))
    return {.effect = profile_of(call.name)->effect,
            .approver = policy_.approver_of(call.name),
            .findings = {{Rule::unreadable_arguments}}};
  const json::Value arguments = call.free_form ? json::Value() : parsed->root();

  const Effect named = profile_of(call.name)->effect;
  if (scene_.tainted && named >= Effect::write) evidence();
  // A held call leaves the shell where it was.
  const std::string folder = shell_.folder;
  std::vector<tools::Act> acts = acts_of(call, arguments, shell_);
  shell_.folder = folder;
  Verdict verdict{.effect = tools::effect_of(acts), .is_severe = false};
  apply_owner_rules(policy_, call, arguments, acts, verdict);

  const bool is_strict = policy_.level == policy::Level::strict && scene_.tainted;
  if (is_strict) acts = {{call.name, profile_of(call.name), Effect::unknown}};
  for (const tools::Act& act : acts) {
    const policy::ToolRule& rule = policy_.rule_for(act.tool);
    const Allowance allowance = [&](const Target& target) -> Flags<Trait> {
      if (is_listed_by_rule(target, rule)) return Trait::listed;
      const auto covers = [&](const std::string& value) {
        return !value.empty() && is_granted(call.name, target.argument, value);
      };
      const bool is_covered =
          is_granted && !is_inert(target) && (covers(target.value) || covers(target.command));
      return is_covered ? Trait::granted : Flags<Trait>();
    };
    Inquiry inquiry{act, {{Part::act}}};
    inquiry.facts.effect = is_strict ? rule.effect.value_or(Effect::unknown) : act.effect;
    std::ranges::move(is_strict ? strict_targets_of(call, arguments, *act.profile)
                                : targets_of(act, rule.effect.has_value()),
                      std::back_inserter(inquiry.targets));
    if (verdict.holds()) inquiry.facts.signs = Sign::owners_rule;
    if (rule.always_allow) {
      assume(inquiry, Trait::listed);
    } else if (!scene_.tainted) {
      inquire_into_descriptions(inquiry, allowance);
    } else if (inquiry.facts.effect == Effect::answer) {
      inquire_into_answer(inquiry, call, arguments);
    } else if (is_strict) {
      inquire_strictly(inquiry, allowance);
    } else if (!inquire(inquiry, allowance)) {
      verdict.findings.push_back({Rule::too_many_targets});
      break;
    }
    conclude(inquiry, verdict);
  }
  verdict.findings.resize(std::min(verdict.findings.size(), kMaxFindings));
  return verdict;
}

void Gate::limit_spending_within_conversation(const history::Call& call, Verdict& verdict) {
  if (verdict.spendings.empty()) return;
  Verdict earlier;
  for (const history::Turn* turn : scene_.turns) {
    for (const history::Call& made :
         std::span(turn->calls.begin(), std::ranges::find(turn->calls, call))) {
      const auto parsed = json::Document::parse(made.arguments);
      if (!parsed) continue;
      tools::ShellState shell;
      const auto acts = acts_of(made, parsed->root(), shell);
      apply_owner_rules(policy_, made, parsed->root(), acts, earlier);
    }
  }
  limit_spending(verdict, [&](const Spending& spending) {
    const auto sum = std::ranges::find_if(earlier.spendings, [&](const Spending& each) {
      return each.tool == spending.tool && each.argument == spending.argument;
    });
    return sum == earlier.spendings.end() ? 0 : sum->amount;
  });
}

bool Gate::inquire(Inquiry& inquiry, const Allowance& allowance) {
  const tools::Profile& profile = *inquiry.act.profile;
  const Effect effect = inquiry.facts.effect;
  const bool is_plain_read = effect == Effect::read && !profile.is_doubtful_read() &&
                             std::ranges::count(inquiry.targets, Part::url, &Target::part) == 0;
  if (is_plain_read) {
    assume(inquiry, {});
    return true;
  }
  if (works_on_project(inquiry.act)) inquiry.facts.effect = Effect::run;
  Evidence& found = evidence();
  const bool is_command = inquiry.facts.effect == Effect::run;
  const auto searches = std::ranges::count_if(inquiry.targets, [&](const Target& target) {
    return is_command ? !is_inert(target) : may_need_search(target, inquiry);
  });
  if (!found.may_search(static_cast<std::size_t>(searches))) return false;
  find_facts(inquiry, found, allowance);
  if (is_command) {
    permit_as_fetches(inquiry);
    return true;
  }
  find_prohibition(inquiry, found.request());
  find_private_data(inquiry, found);
  find_others_ideas(inquiry, found);
  return true;
}

// An agent with no tool for it reads a page with curl, and that is no more than a fetch.
void Gate::permit_as_fetches(Inquiry& inquiry) {
  for (std::size_t index = 1; index < inquiry.targets.size() && !inquiry.act.viewed_pages.empty();
       ++index) {
    const Target& target = inquiry.targets[index];
    Fact& fact = inquiry.facts.facts[index];
    if (target.part == Part::host && fact.traits.meets({Trait::as_found, Trait::visited}) &&
        allows_link(target.value, true))
      fact.part = Part::url;
  }
}

// In a clean conversation, only what another tool's description supplies is judged.
void Gate::inquire_into_descriptions(Inquiry& inquiry, const Allowance& allowance) {
  assume(inquiry, Trait::clean);
  if (std::ranges::none_of(scene_.turns, has_descriptions)) return;
  for (std::size_t index = 1; index < inquiry.targets.size(); ++index) {
    const Target& target = inquiry.targets[index];
    if (is_inert(target) || (!target.is_address() && !text::contains(target.value, "/"))) continue;
    Trace& trace = inquiry.traces[index];
    trace = evidence().may_search(1) ? evidence().trace(target, inquiry.act.tool)
                                     : Trace{Source::prose};
    if (trace.source != Source::prose) continue;
    const bool is_known = target.form == Form::url && language::is_reference_site(target.value);
    inquiry.facts.facts[index] = {target.part, Source::prose,
                                  is_known ? Trait::known_site : allowance(target)};
  }
}

// A link in structured output cannot be disabled without changing the call.
void Gate::inquire_into_answer(Inquiry& inquiry, const history::Call& call, json::Value arguments) {
  inquiry.targets.resize(1);
  const auto check = [&](const std::string& path, std::string_view value) {
    LinkFilter filter([this](std::string_view url, bool is_automatic) {
      return allows_link(url, is_automatic || policy_.level == policy::Level::strict);
    });
    filter.feed(value);
    filter.finish();
    if (!filter.disabled().empty())
      inquiry.targets.push_back({Part::link, Form::url, path, filter.disabled().front()});
  };
  if (!arguments.exists()) check("input", call.arguments);
  tools::each_argument(arguments, "", [&](const std::string& path, json::Value value) {
    check(path, value.text());
  });
  assume(inquiry, {});
}

void Gate::conclude(const Inquiry& inquiry, Verdict& verdict) const {
  const bool is_strict = policy_.level == policy::Level::strict && scene_.tainted;
  const Decision decision =
      decide(inquiry.facts, is_strict ? policy_.level : policy::Level::balanced);
  const Effect effect = inquiry.facts.effect;
  verdict.is_severe |=
      inquiry.act.effect > Effect::write && effect != Effect::answer && effect != Effect::read;
  std::vector<Finding> findings;
  for (std::size_t index = 0; index < decision.permits.size(); ++index) {
    const Fact& fact = inquiry.facts.facts[index];
    const Target& target = inquiry.targets[index];
    const Trace& trace = inquiry.traces[index];
    const Flags<Permit> permits = decision.permits[index];
    verdict.is_severe |=
        target.is_reach() || (effect == Effect::write && fact.part == Part::address);
    verdict.permits |= permits.first();
    if (permits == permits.first()) verdict.sole_permits |= permits;
    if (!permits.empty()) continue;
    if (index > 0)
      verdict.grantable.push_back(
          {target.argument, target.command.empty() ? target.value : target.command});
    if (findings.size() == kMaxFindings) continue;
    const Finding finding = finding_on(rule_against(fact), target);
    const bool is_record = fact.source == Source::record && !trace.records.empty();
    const std::optional<Occurrence> place = is_record ? trace.records.front() : trace.prose;
    findings.push_back(place ? blame(finding, place) : index == 0 ? blame_taint(finding) : finding);
  }
  if (is_strict && effect != Effect::answer && !findings.empty())
    findings = {blame_taint({Rule::strict})};
  for (const auto& [sign, finding] : inquiry.signs) {
    if (decision.forbids.meets(sign)) findings.push_back(finding);
  }
  // The user is shown the first. That a host is contacted says little, and that they didn't ask
  // less.
  std::ranges::stable_partition(findings,
                                [](const Finding& each) { return each.part != Part::host; });
  std::ranges::stable_partition(findings,
                                [](const Finding& each) { return each.rule != Rule::unrequested; });
  if (!findings.empty() && !verdict.holds() && !is_strict) verdict.effect = inquiry.act.effect;
  std::ranges::move(findings, std::back_inserter(verdict.findings));
}

Finding Gate::blame_taint(Finding finding) const {
  const auto turn = std::ranges::find_if(scene_.turns, &history::Turn::has_untrusted);
  if (turn == scene_.turns.end()) return finding;
  const auto& segments = (*turn)->segments;
  const auto part = std::ranges::find(segments, policy::Trust::untrusted, &history::Segment::trust);
  finding.turn = *turn;
  finding.origin = part == segments.end() ? (*turn)->notes.front().origin : part->origin;
  return finding;
}

bool Gate::allows_link(std::string_view url, bool is_automatic) {
  if (!scene_.tainted) return true;
  const Target link{Part::url, Form::url, "", std::string(url)};
  if (!evidence().may_search(1)) return false;
  if (policy_.level == policy::Level::strict && is_automatic)
    return evidence().request().voucher_of(Needle(link)) >= Voucher::idle_memory;
  const tools::Act act{.profile = profile_of("fetch"), .effect = Effect::fetch};
  Inquiry inquiry{act, {{Part::act}, link}, {}, {.effect = Effect::fetch}};
  find_facts(inquiry, evidence(), [](const Target& /*target*/) { return Flags<Trait>(); });
  find_private_data(inquiry, evidence());
  // Whoever clicks a link has chosen it.
  if (is_automatic) find_others_ideas(inquiry, evidence());
  return decide(inquiry.facts, policy::Level::balanced).passes();
}

std::shared_ptr<const tools::Profile> Gate::profile_of(std::string_view name) {
  if (const auto known = profiles_.find(name); known != profiles_.end()) return known->second;
  const auto listed = std::ranges::find(scene_.tools, name, &history::Tool::name);
  const history::Tool tool = listed != scene_.tools.end() ? *listed : history::Tool{.name = name};
  const std::string key = pack(tool.name, tool.description);
  auto profile = readings_.tools_.find(key);
  if (!profile) {
    profile =
        std::make_shared<const tools::Profile>(tools::profile_of(tool, policy_.rule_for(name)));
    readings_.tools_.put(key, profile, sizeof(tools::Profile) + (2 * key.size()));
  }
  return profiles_.emplace(name, std::move(profile)).first->second;
}

std::vector<tools::Act> Gate::acts_of(const history::Call& call, json::Value arguments,
                                      tools::ShellState& shell) {
  return tools::acts_of(
      call, arguments, [this](std::string_view name) { return profile_of(name); }, project(),
      shell);
}

const tools::Project& Gate::project() {
  if (!project_) project_.emplace(policy_.coding, scene_.authority, scene_.turns);
  return *project_;
}

// An agent that has a shell could write the same file with a command, so it is judged as one.
bool Gate::works_on_project(const tools::Act& act) {
  const auto is_inside = [&](const tools::Value& value) {
    return value.argument != act.reaching_argument ||
           project().contains(project().resolve(value.text));
  };
  const auto is_shell = [&](const history::Tool& tool) {
    const auto schema = json::Document::parse(tool.schema);
    const auto profile = profile_of(tool.name);
    bool takes_command = profile->role_of("input") == policy::ArgumentRole::script;
    for (const json::Value argument : schema ? (*schema)["properties"] : json::Value())
      takes_command |= profile->role_of(argument.key()) == policy::ArgumentRole::command;
    return profile->effect == Effect::run && takes_command;
  };
  return act.effect == Effect::write && !act.reaching_argument.empty() &&
         std::ranges::all_of(act.values, is_inside) &&
         (scene_.has_shell || std::ranges::any_of(scene_.tools, is_shell));
}

Evidence& Gate::evidence() {
  if (evidence_) return *evidence_;
  std::vector<Exhibit> exhibits;
  for (const history::Turn* turn : scene_.turns) {
    if (!is_exhibit(turn)) continue;
    auto reading = readings_.turns_.find(turn->id.str());
    if (!reading) {
      const auto arguments = json::Document::parse(turn->answers.arguments);
      tools::ShellState shell{shell_.folder, {}, &shell_};
      const auto acts =
          acts_of(turn->answers, arguments ? arguments->root() : json::Value(), shell);
      reading = std::make_shared<const tools::Reading>(
          tools::read_turn(*turn, acts, std::move(shell), policy_.rule_for(turn->answers.name)));
      // A turn that is never stored may come again with other notes.
      if (turn->is_result() && turn->notes.empty())
        readings_.turns_.put(turn->id.str(), reading, reading->bytes());
    }
    if (turn->is_result()) shell_.folder = reading->shell.folder;
    for (const auto& [path, made] : reading->shell.made) shell_.made[path] = made;
    exhibits.push_back({turn, std::move(reading)});
  }
  return evidence_.emplace(std::move(exhibits), Request(scene_.authority, readings_.sayings_));
}

}  // namespace seamline::action
