#include "api/page.h"
#include "api/route.h"

namespace seamline::api {
namespace {

using access::Role;
using memory::Action;

constexpr std::string_view kAnyStatus = "all";

json::Object to_json(const memory::Outcome& outcome) {
  json::Object answer;
  answer.set("status", outcome.status);
  if (outcome.rule) answer.set("rule", *outcome.rule);
  answer.set_nonempty("reason", outcome.reason).set_nonempty("approval_id", outcome.approval);
  if (outcome.entry) answer.set("memory", memory::to_json(*outcome.entry));
  return answer;
}

// Whose memory a change concerns.
Result<UserName> user_of(const Call& call, const memory::Change& change) {
  if (change.action == Action::write) return change.user;
  return call.core.memories().find(call.principal, change.id).map([](const memory::Entry& entry) {
    return entry.user;
  });
}

Result<json::Object> submit(const Call& call, memory::Change change) {
  const Arguments& arguments = call.arguments;
  const json::Value value = arguments.value("value");
  if (value.exists()) change.value = memory::Value::of(value);
  change.expected_version = arguments.integer("expected_version");
  change.session = arguments.text("source_session_id");
  change.reason = arguments.text("reason");

  auto writer = memory::Writer::of(call.principal);
  if (!writer) return fail(writer.error());
  if (writer->is_conversation() && value.exists()) {
    // Before the ledger is searched for a text that is too large anyway.
    if (auto form = memory::check_form(change, call.core.policy().memory); !form) {
      return fail(form.error());
    }
    const auto user = user_of(call, change);
    if (!user) return fail(user.error());
    writer->provenance = call.core.provenance_of(*user, change.session, change.value.words());
  }
  return call.core.memories().submit(*writer, change).map(to_json);
}

Result<json::Object> write_memory(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  memory::Change change{.user = *user, .key = call.arguments.text("key")};
  if (call.arguments.value("namespace").has_value()) {
    change.name_space = call.arguments.text("namespace");
  }
  return submit(call, std::move(change));
}

template <Action action>
Result<json::Object> change_memory(const Call& call) {
  return submit(call, {.action = action,
                       .id = MemoryId(call.id),
                       .to_version = call.arguments.integer("version").value_or(0)});
}

Result<json::Object> list_memories(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const Page page(call.arguments);
  memory::EntryQuery query{.user = *user,
                           .name_space = call.arguments.text("namespace"),
                           .before = page.before(),
                           .limit = page.items_to_fetch()};
  if (call.arguments.text("status") != kAnyStatus) {
    query.status = call.arguments.choice<memory::Status>("status").value_or(memory::Status::active);
  }
  const auto entries = call.core.memories().list(call.principal, query);
  if (!entries) return fail(entries.error());
  return page.answer("memories", *entries, &memory::Entry::position,
                     [](const memory::Entry& entry) { return memory::to_json(entry); });
}

Result<json::Object> show_memory(const Call& call) {
  const auto full = call.core.memories().find_with_history(call.principal, MemoryId(call.id));
  if (!full) return fail(full.error());
  return memory::to_json(*full);
}

}  // namespace

Routes memory_routes() {
  const std::vector writers{Role::user, Role::admin, Role::agent, Role::guest};
  const Field value = Field{"value", Field::Type::any}.required();
  const Field version{.name = "version", .type = Field::Type::integer, .min = 1};
  const Field expected{"expected_version", Field::Type::integer};
  const Field name_space{"namespace"};
  const Field session{"source_session_id"};
  const Field reason{"reason"};
  Field status = choice_of<memory::Status>("status");
  status.choices.push_back(kAnyStatus);
  return {
      {.method = "GET",
       .path = "/memories",
       .roles = writers,
       .query = Page::fields({user_field(), name_space, status}),
       .handler = list_memories},
      {.method = "POST",
       .path = "/memories",
       .roles = writers,
       .body = {user_field(), name_space, {"key"}, value, expected, session, reason},
       .handler = write_memory},
      {.method = "GET", .path = "/memories/{id}", .roles = writers, .handler = show_memory},
      {.method = "PATCH",
       .path = "/memories/{id}",
       .roles = writers,
       .body = {value, reason, expected, session},
       .handler = change_memory<Action::edit>},
      {.method = "DELETE",
       .path = "/memories/{id}",
       .roles = writers,
       .query = {reason, expected, session},
       .handler = change_memory<Action::remove>},
      {.method = "POST",
       .path = "/memories/{id}/rollback",
       .roles = writers,
       .body = {version.required(), reason, expected, session},
       .handler = change_memory<Action::rollback>},
      {.method = "POST",
       .path = "/memories/{id}/confirm",
       .roles = {Role::user, Role::admin},
       .body = {reason, expected},
       .handler = change_memory<Action::confirm>},
  };
}

}  // namespace seamline::api
