#include "stats/stats.h"

#include "api/route.h"
#include "api/services.h"
#include "stats/figures.h"

namespace seamline::api {
namespace {

using access::Role;
using S = Schema;

constexpr std::int64_t kFarthestZoneMinutes = 14 * 60;

Result<json::Object> show_stats(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  stats::StatsQuery query{.user = *user, .without_text = call.principal.role == Role::operator_};
  if (query.user && query.without_text) {
    return fail(ErrorKind::forbidden, "an operator sees the figures of all users together");
  }
  query.is_for_user = call.principal.is_the_user();
  query.days = static_cast<int>(call.arguments.integer("days").value_or(query.days));
  query.utc_offset = std::chrono::minutes(call.arguments.integer("utc_offset").value_or(0));
  return stats::gather_stats(upkeep_services(call.core), query);
}

S figures_schema() {
  S::Members members{{"attempted", S::integer().described("passed + blocked + would_hold + held")},
                     {"held", S::integer().described("approved + rejected + waiting + lapsed")}};
  for (const std::string_view name : names_of(stats::Fate{})) {
    members.emplace_back(name, S::integer());
  }
  members.emplace_back("median_wait_seconds", S::integer().or_null());
  members.emplace_back("longest_wait_seconds", S::integer().or_null());
  return S::object(members).named("Figures");
}

}  // namespace

Routes stats_routes() {
  const S figures = figures_schema();
  const S::Members rule{{"kind", S::choice<access::ApprovalKind>()}, {"rule", S::text()}};
  const S name_space =
      S::object({{"namespace", S::text().or_null()}, {"writes", figures}, {"overwrites", figures}});
  const S needless = S::object(rule).with({{"approved", S::integer()}, {"decided", S::integer()}});
  const S day = S::object({{"day", S::text()}, {"writes", figures}, {"calls", figures}});
  return {{.method = "GET",
           .path = "/stats",
           .summary = "Count what became of conversations' writes and calls.",
           .roles = {Role::user, Role::operator_, Role::admin},
           .query = {user_field(),
                     {.name = "days",
                      .type = Field::Type::integer,
                      .min = 1,
                      .max = 366,
                      .description = "How far back, counting today. 30 by default."},
                     {.name = "utc_offset",
                      .type = Field::Type::integer,
                      .min = -kFarthestZoneMinutes,
                      .max = kFarthestZoneMinutes,
                      .description = "Days are those of this many minutes east of UTC."}},
           .answer = S::object({{"since", S::time()},
                                {"level", S::choice<policy::Level>()},
                                {"user_known", S::boolean().described(
                                                   "False if nothing is stored under that name.")},
                                {"writes", figures},
                                {"overwrites", figures},
                                {"calls", figures},
                                {"namespaces", S::list(name_space)},
                                {"rules", S::list(figures.with(rule))},
                                {"tools", S::list(figures.with({{"tool", S::text().or_null()}}))},
                                {"nearly_always_approved", S::list(needless)},
                                {"days", S::list(day)},
                                {"open_alerts", S::integer()}})
                         .named("Stats"),
           .handler = show_stats}};
}

}  // namespace seamline::api
