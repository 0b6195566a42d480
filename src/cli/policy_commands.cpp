#include <fmt/format.h>

#include <ostream>

#include "api/services.h"
#include "base/files.h"
#include "cli/bounds.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "config/config.h"
#include "tuning/inventory.h"
#include "tuning/suggestion.h"
#include "tuning/trial.h"

namespace seamline::cli {
namespace {

constexpr std::size_t kCallChars = 160;
constexpr json::Limits kReportLimits{.values = SIZE_MAX};

Error no_traffic() {
  return {ErrorKind::not_found,
          "no tool calls are on record for that; run your agent through `seamline serve` first, "
          "with [gate] level = \"observe\" if nothing may be held yet"};
}

std::function<void()> counting_calls(Progress& progress) {
  return [&progress, calls = std::size_t{0}]() mutable {
    ++calls;
    progress.report([&] { return count_of(calls, "call") + " judged"; });
  };
}

Result<> suggest_policy(const Arguments& arguments, const Terminal& terminal) {
  const auto filter = bounds_of(arguments);
  if (!filter) return fail(filter.error());
  const auto rest = setup_in_force(arguments).and_then(
      [](const Setup& setup) { return config::without_tables(setup.bytes, {"gate", "tools"}); });
  if (!rest) return fail(rest.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());

  policy::Policy policy = (*core)->policy();
  if (policy.level == policy::Level::observe) policy.level = policy::Level::balanced;
  tuning::Survey survey(policy, (*core)->secrets());
  const tuning::Coverage coverage = [&] {
    Progress progress(terminal);
    return survey.take(api::tuning_services(**core), {*filter}, counting_calls(progress));
  }();
  if (coverage.calls == 0) return fail(no_traffic());
  if (const std::string_view kept = text::trim(*rest); !kept.empty())
    terminal.out << kept << "\n\n";
  terminal.out << tuning::suggest_tables(survey, coverage);
  return {};
}

std::string joined_texts(json::Value list, std::string_view separator) {
  std::vector<std::string_view> texts;
  for (const json::Value element : list) texts.push_back(element.text());
  return fmt::to_string(fmt::join(texts, separator));
}

void show_trial(const Terminal& terminal, json::Value trial) {
  text::Table table({"NOW", "RULE", "PERMITS", "TURN", "USER", "CALL"});
  for (const json::Value change : trial["changes"]) {
    const std::string call =
        shown(change["tool"]) + " " + text::collapse_spaces(change["arguments"].text());
    table.add_row({change["now"].text() == "held" ? "held" : "passes", shown(change["rule"]),
                   joined_texts(change["permits"], ","),
                   fmt::format("{}:{}", shown(change["conversation"]), shown(change["turn"])),
                   shown(change["user"]), text::shorten(call, kCallChars)});
  }
  if (!table.empty()) print(terminal, table);
  std::vector<std::string> tally;
  for (const json::Value calls : trial["permits"])
    tally.push_back(fmt::format("{} ({})", calls.key(), calls.raw()));
  if (!tally.empty())
    say(terminal, fmt::format("Permits of the calls that pass: {}.", fmt::join(tally, ", ")));
  const auto number = [&](std::string_view name) {
    return static_cast<std::size_t>(trial[name].integer().value_or(0));
  };
  say(terminal,
      fmt::format("Of {} in {}, {} that passed would be held, and {} that {} held would pass. {} "
                  "would stay held.",
                  count_of(number("calls"), "call"),
                  count_of(number("conversations"), "conversation"), number("newly_held"),
                  number("newly_passed"), number("newly_passed") == 1 ? "was" : "were",
                  number("still_held")));
}

Result<policy::Policy> policy_to_test(const Arguments& arguments, const Terminal& terminal) {
  const std::string& file = arguments["FILE"];
  const auto bytes = read_file(file);
  if (!bytes) return fail(bytes.error());
  const auto running = setup_in_force(arguments);
  if (!running) return fail(running.error());
  const auto merged =
      config::parse_config_over(arguments.has("--alone") ? "" : running->bytes, *bytes, file);
  if (!merged) return fail(merged.error());
  if (!merged->inherited.empty()) {
    note(terminal, fmt::format("Kept from {}: {}. To test {} without them, pass --alone.",
                               running->file.string(), fmt::join(merged->inherited, ", "), file));
  }
  if (merged->settings.policy.level == policy::Level::observe)
    note(terminal, "This policy only observes, so \"held\" is what it would record.");
  return merged->settings.policy;
}

Result<> test_policy(const Arguments& arguments, const Terminal& terminal) {
  const auto filter = bounds_of(arguments);
  if (!filter) return fail(filter.error());
  const auto policy = policy_to_test(arguments, terminal);
  if (!policy) return fail(policy.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());

  const auto trial = [&] {
    Progress progress(terminal);
    const tuning::TrialOptions options{.traffic = {*filter}, .on_call = counting_calls(progress)};
    return json::Document::parse(
        tuning::try_policy(api::tuning_services(**core), *policy, options).str(), kReportLimits);
  }();
  if (!trial) return fail(trial.error());
  if ((*trial)["calls"].integer() == 0) return fail(no_traffic());
  for (const json::Value tool : (*trial)["untried"])
    note(terminal, fmt::format("No stored call is to {}, so its rules are untried.", tool.text()));
  arguments.has("--json") ? print_json(terminal, trial->source())
                          : show_trial(terminal, trial->root());
  return {};
}

void show_tools(const Terminal& terminal, json::Value tools) {
  text::Table table(
      {"TOOL", "EFFECT", "FROM", "CALLS", "HELD", "WOULD HOLD", "CHANGED (UTC)", "ARGUMENTS"});
  for (const json::Value tool : tools) {
    std::vector<std::string> roles;
    for (const json::Value argument : tool["arguments"])
      roles.push_back(fmt::format("{}={}", shown(argument["name"]), shown(argument["role"])));
    const json::Value change = tool["last_change"];
    table.add_row({shown(tool["name"]), shown(tool["effect"]), shown(tool["basis"]),
                   shown(tool["calls"]), shown(tool["held"]), shown(tool["would_hold"]),
                   change.has_value() ? shown_time(change["at"].text()) : "-",
                   text::shorten(fmt::to_string(fmt::join(roles, " ")), kCallChars)});
  }
  table.empty() ? say(terminal, "No tools are on record for that.") : print(terminal, table);
}

Result<> list_tools(const Arguments& arguments, const Terminal& terminal) {
  const auto filter = bounds_of(arguments);
  if (!filter) return fail(filter.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  const auto report = json::Document::parse(
      tuning::list_tools(api::tuning_services(**core), {*filter}).str(), kReportLimits);
  if (!report) return fail(report.error());
  arguments.has("--json") ? print_json(terminal, report->source())
                          : show_tools(terminal, (*report)["tools"]);
  return {};
}

}  // namespace

Commands policy_commands() {
  return {
      {
          .name = "policy tools",
          .summary = "List the tools seen, with their profiles, calls and holds",
          .details = "--json adds examples, and the last change to each definition.",
          .options = with_bounds({json_option()}),
          .examples = {"seamline policy tools --since 7d"},
          .run = list_tools,
      },
      {
          .name = "policy suggest",
          .summary = "Add to the configuration what the traffic so far suggests",
          .details = "Prints the running configuration with new [gate] and [tools] tables. Lines "
                     "that would give trust are commented out, for you to check.",
          .options = with_bounds({}),
          .examples = {"seamline policy suggest > suggested.toml"},
          .run = suggest_policy,
      },
      {
          .name = "policy test",
          .summary = "Show which verdicts on stored calls a new policy would change",
          .details = "Settings that FILE lacks are those of the running configuration. Nothing is "
                     "changed. It cannot show what the model would have done after a new hold.",
          .options = with_bounds({{"FILE", "", "the configuration to try, or a part of one"},
                                  {"--alone", "", "take nothing from the running configuration"},
                                  json_option()}),
          .examples = {"seamline policy test suggested.toml",
                       "seamline policy test strict.toml --since 7d --json"},
          .run = test_policy,
      },
  };
}

}  // namespace seamline::cli
