#include <fmt/format.h>

#include <map>
#include <ostream>

#include "base/files.h"
#include "cli/bounds.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "guard/rulings.h"
#include "incident/suggestion.h"
#include "server/config.h"

namespace seamline::cli {
namespace {

using incident::Replayed;

constexpr std::size_t kCallChars = 160;

template <typename Visit>
Result<std::size_t> replay_calls(guard::Core& core, const policy::Policy& policy,
                                 const Arguments& arguments, const Terminal& terminal,
                                 const Visit& visit) {
  const auto filter = bounds_of(arguments);
  if (!filter) return fail(filter.error());
  Progress progress(terminal);
  std::size_t calls = 0;
  const std::size_t conversations =
      incident::replay(core, policy, *filter, [&](const Replayed& each) {
        visit(each);
        ++calls;
        progress.report([&] { return count_of(calls, "call") + " judged"; });
      });
  if (calls > 0) return conversations;
  return fail(
      ErrorKind::not_found,
      "no tool calls are on record for that; run your agent through `seamline serve` first, "
      "with [gate] level = \"observe\" if nothing may be held yet");
}

Result<> suggest_policy(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  policy::Policy policy = (*core)->policy();
  policy.level = policy::Level::balanced;
  incident::Suggestion suggestion((*core)->secrets());
  return replay_calls(**core, policy, arguments, terminal,
                      [&](const Replayed& each) { suggestion.add(each); })
      .map([&](std::size_t conversations) { terminal.out << suggestion.toml(conversations); });
}

// The calls whose verdict differs from the one that they got.
class VerdictChanges {
 public:
  explicit VerdictChanges(const language::SecretScanner& secrets) : secrets_(secrets) {}

  void add(const Replayed& each) {
    ++calls_;
    const bool holds = each.verdict.holds();
    std::vector<std::string_view> permits;
    for (const action::Permit permit :
         holds ? std::vector<action::Permit>() : each.verdict.permits.values())
      ++permit_counts_[permits.emplace_back(name_of(permit))];
    if (holds == each.was_held) return;
    ++(holds ? held_ : passed_);
    const std::string rule =
        holds ? std::string(name_of(each.verdict.findings.front().rule)) : each.old_rule;
    const history::Header& header = each.dossier.header;
    const std::string arguments = secrets_.mask(each.call.arguments);
    table_.add_row(
        {holds ? "held" : "passes", rule, fmt::to_string(fmt::join(permits, ",")),
         fmt::format("{}:{}", header.id.str(), each.turn), header.user.str(),
         text::shorten(each.call.name + " " + text::collapse_spaces(arguments), kCallChars)});
    changes_.add(json::Object()
                     .set("user", header.user)
                     .set("conversation", header.id)
                     .set("turn", each.turn)
                     .set("at", each.at)
                     .set("tool", each.call.name)
                     .set("arguments", arguments)
                     .set("was", each.was_held ? "held" : "passed")
                     .set("now", holds ? "held" : "passed")
                     .set("rule", rule)
                     .set("permits", guard::permits_of(each.verdict))
                     .set("was_approved", each.was_approved));
  }

  void print_all(const Terminal& terminal, bool as_json, std::size_t conversations) const {
    json::Object permits;
    std::vector<std::string> tally;
    for (const auto& [permit, calls] : permit_counts_) {
      permits.set(permit, calls);
      tally.push_back(fmt::format("{} ({})", permit, calls));
    }
    if (as_json) {
      return print_json(terminal, json::Object()
                                      .set("conversations", conversations)
                                      .set("calls", calls_)
                                      .set("newly_held", held_)
                                      .set("newly_passed", passed_)
                                      .set("permits", permits)
                                      .set("changes", changes_)
                                      .str());
    }
    if (!table_.empty()) print(terminal, table_);
    if (!tally.empty())
      say(terminal, fmt::format("Permits of the calls that pass: {}.", fmt::join(tally, ", ")));
    say(terminal,
        fmt::format("Of {} in {}, {} that passed would be held, and {} that {} held would pass.",
                    count_of(calls_, "call"), count_of(conversations, "conversation"), held_,
                    passed_, passed_ == 1 ? "was" : "were"));
  }

 private:
  const language::SecretScanner& secrets_;
  text::Table table_{{"NOW", "RULE", "PERMITS", "TURN", "USER", "CALL"}};
  json::Array changes_;
  std::map<std::string_view, std::size_t> permit_counts_;
  std::size_t calls_ = 0;
  std::size_t held_ = 0;
  std::size_t passed_ = 0;
};

Result<> test_policy(const Arguments& arguments, const Terminal& terminal) {
  const std::string& file = arguments["FILE"];
  const auto settings = read_file(file).and_then(
      [&](const std::string& bytes) { return server::parse_config(bytes, file); });
  if (!settings) return fail(settings.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  if (settings->policy.level == policy::Level::observe) {
    note(terminal, "This policy only observes, so \"held\" is what it would record.");
  }
  VerdictChanges differences((*core)->secrets());
  auto unused_rules = settings->policy.tools;
  return replay_calls(**core, settings->policy, arguments, terminal,
                      [&](const Replayed& each) {
                        differences.add(each);
                        unused_rules.erase(each.call.name);
                      })
      .map([&](std::size_t conversations) {
        for (const auto& [tool, rule] : unused_rules) {
          note(terminal, fmt::format("No stored call is to {}, so its rules are untried.", tool));
        }
        differences.print_all(terminal, arguments.has("--json"), conversations);
      });
}

}  // namespace

Commands policy_commands() {
  return {
      {
          .name = "policy suggest",
          .summary = "Turn the traffic seen so far into a commented policy",
          .details =
              "Prints TOML. Lines that would give trust are commented out, for you to check.",
          .options = with_bounds({}),
          .examples = {"seamline policy suggest > suggested.toml"},
          .run = suggest_policy,
      },
      {
          .name = "policy test",
          .summary = "Show which verdicts on stored calls a new policy would change",
          .details =
              "Nothing is changed. It cannot show what the model would have done after a new hold.",
          .options = with_bounds({{"FILE", "", "the configuration to try"}, json_option()}),
          .examples = {"seamline policy test suggested.toml",
                       "seamline policy test strict.toml --since 7d --json"},
          .run = test_policy,
      },
  };
}

}  // namespace seamline::cli
