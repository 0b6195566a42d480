#include "api/route.h"
#include "api/services.h"
#include "tuning/inventory.h"
#include "tuning/policy_toml.h"
#include "tuning/rule_json.h"
#include "tuning/trial.h"

namespace seamline::api {
namespace {

// A replay occupies a worker, so a request's is bounded. The command line's isn't.
constexpr std::size_t kMostReplayedConversations = 2000;
constexpr std::size_t kMostListedVerdicts = 100;
constexpr std::int64_t kUsualTrafficDays = 30;

Result<tuning::Traffic> traffic_of(const Call& call) {
  return call.user_if_any().map([&](const std::optional<UserName>& user) {
    const std::chrono::days days(call.arguments.integer("days").value_or(kUsualTrafficDays));
    return tuning::Traffic{{.user = user, .since = call.core.store().now() - days},
                           kMostReplayedConversations};
  });
}

Result<json::Object> list_tools(const Call& call) {
  return traffic_of(call).map([&](const tuning::Traffic& traffic) {
    return tuning::list_tools(tuning_services(call.core), traffic);
  });
}

Result<json::Object> try_policy(const Call& call) {
  const auto traffic = traffic_of(call);
  if (!traffic) return fail(traffic.error());
  policy::Policy tried = call.core.policy();
  tried.level = call.arguments.choice<policy::Level>("level").value_or(tried.level);
  return tuning::correct_rules(tried, call.arguments.value("tools")).map([&] {
    return tuning::try_policy(tuning_services(call.core), tried, {*traffic, kMostListedVerdicts})
        .set("toml", tuning::gate_and_tools(tried));
  });
}

Schema::Members replayed_call_members() {
  return {{"user", Schema::text()},
          {"conversation", Schema::text()},
          {"turn", Schema::integer()},
          {"turn_id", Schema::text()},
          {"at", Schema::time()},
          {"tool", Schema::text()},
          {"arguments", Schema::text()},
          {"outcome", Schema::choice<tuning::Outcome>().described("At the time.")},
          {"rule", Schema::text().or_null()},
          {"findings", Schema::list(Schema::object({{"rule", Schema::text()}}))}};
}

Schema coverage_schema() {
  return Schema::object(
      {{"conversations", Schema::integer()},
       {"calls", Schema::integer()},
       {"partial", Schema::boolean().described("Only the newest 2000 conversations were read.")}});
}

Schema tool_schema() {
  const Schema basis = Schema::choice({"policy", "catalogue", "guess"});
  const Schema amounts = Schema::object({{"median", Schema::number()},
                                         {"largest", Schema::number()},
                                         {"max", Schema::number()},
                                         {"max_per_day", Schema::number()}});
  const Schema argument = Schema::object({{"name", Schema::text()},
                                          {"role", Schema::choice<policy::ArgumentRole>()},
                                          {"basis", basis},
                                          {"default_role", Schema::choice<policy::ArgumentRole>()},
                                          {"default_basis", basis},
                                          {"amounts", amounts.or_null()}});
  const Schema field = Schema::object({{"name", Schema::text()}, {"holds", Schema::integer()}});
  const Schema change = Schema::object(
      {{"at", Schema::time()}, {"before", Schema::text()}, {"after", Schema::text()}});
  return Schema::object({{"name", Schema::text()},
                         {"description", Schema::text()},
                         {"effect", Schema::choice<policy::Effect>()},
                         {"basis", basis},
                         {"default_effect", Schema::choice<policy::Effect>()},
                         {"default_basis", basis},
                         {"arguments", Schema::list(argument)},
                         {"result_fields", Schema::list(field)},
                         {"rule", Schema::map(Schema::any()).described("Its table in policy.")},
                         {"calls", Schema::integer()},
                         {"held", Schema::integer()},
                         {"would_hold", Schema::integer()},
                         {"approved", Schema::integer()},
                         {"caused_holds", Schema::integer()},
                         {"gave_orders", Schema::boolean()},
                         {"examples", Schema::list(Schema::object(replayed_call_members()))},
                         {"first_seen", Schema::time().or_null()},
                         {"last_change", change.or_null()}})
      .named("Tool");
}

Schema trial_schema() {
  const Schema verdict = Schema::choice({"passed", "held"});
  const Schema calls = Schema::list(Schema::object(replayed_call_members())
                                        .with({{"was", verdict},
                                               {"now", verdict},
                                               {"approver", Schema::text().or_null()},
                                               {"permits", Schema::list(Schema::text())},
                                               {"was_approved", Schema::boolean()},
                                               {"was_rejected", Schema::boolean()}}));
  return coverage_schema().with(
      {{"newly_held", Schema::integer()},
       {"newly_passed", Schema::integer()},
       {"still_held", Schema::integer()},
       {"permits", Schema::map(Schema::integer())},
       {"untried", Schema::list(Schema::text()).described("Listed tools that had no call.")},
       {"changes", calls.described("The latest 100 in each direction.")},
       {"holds", calls.described("The latest 100 that stay held.")},
       {"toml", Schema::text().described("The [gate] and [tools] tables that were tried.")}});
}

}  // namespace

Routes tool_routes() {
  const Field days{.name = "days",
                   .type = Field::Type::integer,
                   .min = 1,
                   .max = 366,
                   .description = "How far back. 30 by default."};
  return {
      {.method = "GET",
       .path = "/tools",
       .summary = "List the tools that were offered or called, with their profiles and calls.",
       .roles = {access::Role::admin},
       .query = {user_field(), days},
       .answer =
           coverage_schema().with({{"level", Schema::choice<policy::Level>()},
                                   {"approver", Schema::choice<policy::Approver>()},
                                   {"reviewed", Schema::list(Schema::choice<policy::Effect>())},
                                   {"tools", Schema::list(tool_schema())}}),
       .handler = list_tools},
      {.method = "POST",
       .path = "/policy-trials",
       .is_heavy = true,
       .summary = "Judge stored calls again under a corrected policy, and change nothing.",
       .roles = {access::Role::admin},
       .body = {user_field(),
                days,
                choice_of<policy::Level>("level"),
                {.name = "tools",
                 .type = Field::Type::any,
                 .description = "By name, rules that replace those of the running policy."}},
       .answer = trial_schema(),
       .handler = try_policy},
  };
}

}  // namespace seamline::api
