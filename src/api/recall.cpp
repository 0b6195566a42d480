#include <map>

#include "api/memory_schemas.h"
#include "api/route.h"

namespace seamline::api {
namespace {

using access::Role;
using memory::Entry;
using S = Schema;

constexpr std::int64_t kUsualHits = 10;
constexpr std::int64_t kUsualFinds = 100;
constexpr std::int64_t kLargestLimit = 1000;

std::size_t limit_of(const Call& call, std::int64_t usual) {
  return static_cast<std::size_t>(call.arguments.integer("limit").value_or(usual));
}

Result<json::Object> recall(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  const auto recalled = call.core.retriever().recall(
      call.principal, {.user = *user,
                       .text = call.arguments.text("query"),
                       .limit = limit_of(call, kUsualHits),
                       .name_space = call.arguments.text("namespace")});
  if (!recalled) return fail(recalled.error());
  return recall::to_json(*recalled);
}

Result<json::Object> list_duplicates(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  const auto found =
      call.core.retriever().duplicates(call.principal, *user, limit_of(call, kUsualFinds));
  if (!found) return fail(found.error());
  json::Array pairs;
  for (const recall::Duplicate& pair : *found) {
    pairs.add(json::Object()
                  .set("memories", json::Array().add(to_json(pair.older)).add(to_json(pair.newer)))
                  .set("similarity_percent", pair.similarity_percent));
  }
  return json::Object().set("duplicates", pairs);
}

Result<json::Object> list_stale(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  const auto found =
      call.core.retriever().stale(call.principal, *user, limit_of(call, kUsualFinds));
  if (!found) return fail(found.error());
  json::Array entries;
  for (const Entry& entry : *found) entries.add(to_json(entry));
  return json::Object().set("memories", entries);
}

template <NamedEnum Enum>
json::Object counts_json(const std::map<std::string_view, std::size_t>& counts) {
  json::Object object;
  for (const std::string_view name : names_of(Enum{})) {
    object.set(name, counts.contains(name) ? counts.at(name) : 0);
  }
  return object;
}

Result<json::Object> summarise(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  std::map<std::string_view, std::size_t> by_status;
  std::map<std::string_view, std::size_t> by_trust;
  std::map<std::string, std::pair<std::string, std::size_t>> by_namespace;
  memory::EntryQuery query{.user = *user, .limit = kLargestLimit};
  for (bool has_more = true; has_more;) {
    const auto page = call.core.memories().reader().list(call.principal, query);
    if (!page) return fail(page.error());
    for (const Entry& entry : *page) {
      query.before = entry.position;
      ++by_status[name_of(entry.latest.status)];
      if (!entry.is_active()) continue;
      ++by_trust[name_of(entry.latest.trust)];
      auto& [name, count] = by_namespace[memory::fold_name(entry.name_space)];
      name = entry.name_space;
      ++count;
    }
    has_more = page->size() == query.limit;
  }
  json::Array namespaces;
  for (const auto& [folded, counted] : by_namespace) {
    namespaces.add(json::Object().set("namespace", counted.first).set("active", counted.second));
  }
  return counts_json<memory::Status>(by_status)
      .set("namespaces", namespaces)
      .set("trust", counts_json<memory::Trust>(by_trust));
}

template <NamedEnum Enum>
Schema counts_of() {
  Schema::Members members;
  for (const std::string_view name : names_of(Enum{})) members.emplace_back(name, S::integer());
  return S::object(members);
}

Schema recalled_schema() {
  const Schema why = S::object(
      {{"words", S::list(S::text()).described("The query's words that it has.")},
       {"topics", S::list(S::text())},
       {"similarity_percent", S::integer().or_null().described("The cosine of the embeddings.")},
       {"beside", S::text().or_null().described("A better match that was written next to it.")},
       {"always_recalled", S::boolean()}});
  return S::object(
      {{"memories", S::list(memory_schema().with({{"why", why}})).described("Best first.")},
       {"mode", S::choice({"words", "hybrid"})},
       {"degraded", S::text().or_null().described("Why embeddings fell short.")}});
}

}  // namespace

Routes recall_routes() {
  const std::vector people{Role::user, Role::admin};
  const Field limit{.name = "limit", .type = Field::Type::integer, .min = 1, .max = kLargestLimit};
  const Schema pair =
      S::object({{"memories", S::list(memory_schema()).described("The older first.")},
                 {"similarity_percent", S::integer()}});
  const Schema name_space = S::object({{"namespace", S::text()}, {"active", S::integer()}});
  return {
      {.method = "POST",
       .path = "/recall",
       .summary = "Find the memories that fit a query, and say why each does.",
       .roles = {Role::user, Role::admin, Role::agent, Role::guest},
       .body = {user_field(), Field{"query"}.required(), limit, {"namespace"}},
       .answer = recalled_schema(),
       .handler = recall},
      {.method = "GET",
       .path = "/memory-duplicates",
       .is_heavy = true,
       .summary = "List pairs of memories that share most of their words.",
       .roles = people,
       .query = {user_field(), limit},
       .answer = S::object({{"duplicates", S::list(pair)}}),
       .handler = list_duplicates},
      {.method = "GET",
       .path = "/memory-stale",
       .summary = "List the memories that have long been neither changed nor recalled in a chat.",
       .roles = people,
       .query = {user_field(), limit},
       .answer = S::object({{"memories", S::list(memory_schema())}}),
       .handler = list_stale},
      {.method = "GET",
       .path = "/memory-summary",
       .summary = "Count a user's memories by status, and the active ones by namespace and trust.",
       .roles = people,
       .query = {user_field()},
       .answer = counts_of<memory::Status>().with(
           {{"namespaces", S::list(name_space)}, {"trust", counts_of<memory::Trust>()}}),
       .handler = summarise},
  };
}

}  // namespace seamline::api
