#include "api/memory_schemas.h"
#include "api/page.h"
#include "api/route.h"
#include "base/time_text.h"
#include "memory/filter.h"

namespace seamline::api {
namespace {

using access::Role;
using memory::Action;
using S = Schema;

constexpr std::string_view kAnyStatus = "all";

json::Object outcome_json(const memory::Outcome& outcome) {
  json::Object answer;
  answer.set("status", outcome.status);
  if (outcome.rule) answer.set("rule", *outcome.rule);
  answer.set_nonempty("reason", outcome.reason).set_nonempty("approval_id", outcome.approval);
  if (outcome.entry) answer.set("memory", memory::to_json(*outcome.entry));
  if (const auto& replaced = outcome.replaced) {
    answer.set("replaced", json::Object()
                               .set("version", replaced->number)
                               .set("value", json::Raw{replaced->value.json()}));
  }
  return answer;
}

Result<> read_expected_versions(json::Value versions, memory::Change& change) {
  if (!versions.has_value()) return {};
  const auto refusal = fail(
      ErrorKind::invalid, R"("expected_versions" must give a version for each id, as {"mem_…": 2})",
      "invalid_field");
  if (!versions.is_object()) return refusal;
  for (const json::Value version : versions) {
    const auto number = version.integer();
    if (!number) return refusal;
    change.expected_versions.emplace(MemoryId(version.key()), *number);
  }
  return {};
}

ApprovalId pending_approval(guard::Core& core, store::Reader& reader, const MemoryId& id) {
  const auto waiting = core.approvals().list(
      reader, {.status = access::ApprovalStatus::pending, .scope = id.str(), .limit = 1});
  return waiting.empty() ? ApprovalId() : waiting.front().id;
}

// Whose memory a change concerns.
Result<UserName> user_of(const Call& call, const memory::Change& change) {
  if (change.action == Action::write) return change.user;
  return call.core.memories()
      .reader()
      .find(call.principal, change.id)
      .map([](const memory::Entry& entry) { return entry.user; });
}

Result<json::Object> submit(const Call& call, memory::Change change) {
  const Arguments& arguments = call.arguments;
  const json::Value value = arguments.value("value");
  const bool has_value = change.action == Action::merge ? value.has_value() : value.exists();
  if (has_value) change.value = memory::Value::of(value);
  for (const std::string& id : arguments.texts("memory_ids")) change.others.emplace_back(id);
  change.expires_at = arguments.time("expires_at");
  change.keep_both = arguments.boolean("keep_both").value_or(false);
  change.expected_version = arguments.integer("expected_version");
  if (auto read = read_expected_versions(arguments.value("expected_versions"), change); !read) {
    return fail(read.error());
  }
  change.session = arguments.text("source_session_id");
  change.reason = arguments.text("reason");

  auto writer = memory::Writer::of(call.principal);
  if (!writer) return fail(writer.error());
  if (writer->is_conversation() && has_value) {
    // Before the ledger is searched for a text that is too large anyway.
    if (auto form = memory::check_form(change, call.core.policy().memory); !form) {
      return fail(form.error());
    }
    const auto user = user_of(call, change);
    if (!user) return fail(user.error());
    writer->provenance = call.core.provenance_of(*user, change.session, change.value.words());
  }
  return call.core.memories().submit(*writer, change).map(outcome_json);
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
  memory::EntryQuery query{
      .user = *user,
      .name_space = call.arguments.text("namespace"),
      .before = page.before(),
      .limit = page.items_to_fetch(),
      .wanted = memory::wanted_by(
          {call.arguments.text("q"), call.arguments.choice<memory::Trust>("trust"),
           call.arguments.boolean("always_recalled"), call.arguments.text("source_session_id")})};
  if (call.arguments.text("status") != kAnyStatus) {
    query.status = call.arguments.choice<memory::Status>("status").value_or(memory::Status::active);
  }
  const auto entries = call.core.memories().reader().list(call.principal, query);
  if (!entries) return fail(entries.error());
  return call.core.store().database().read([&](store::Reader& reader) {
    return page.answer("memories", *entries, &memory::Entry::position,
                       [&](const memory::Entry& entry) {
                         return memory::to_json(entry).set_or_null(
                             "pending_approval_id", pending_approval(call.core, reader, entry.id));
                       });
  });
}

Result<json::Object> show_memory(const Call& call) {
  const auto full =
      call.core.memories().reader().find_with_history(call.principal, MemoryId(call.id));
  if (!full) return fail(full.error());
  const ApprovalId pending = call.core.store().database().read(
      [&](store::Reader& reader) { return pending_approval(call.core, reader, full->entry.id); });
  return memory::to_json(*full).set_or_null("pending_approval_id", pending);
}

Result<json::Object> adjust_memory(const Call& call) {
  memory::EntrySettings settings{.always_recalled = call.arguments.boolean("always_recalled"),
                                 .reason = call.arguments.text("reason")};
  if (auto checked = access::check_reason(settings.reason); !checked) return fail(checked.error());
  if (const std::string expiry = call.arguments.text("expires_at"); expiry == "never") {
    settings.expires_at = Time::max();
  } else if (!expiry.empty()) {
    const auto time = parse_time(expiry);
    if (!time) {
      return fail(ErrorKind::invalid,
                  R"("expires_at" must be "never", a date, or a time such as 2030-01-31T09:30:00Z)",
                  "invalid_field");
    }
    settings.expires_at = *time;
  }
  return call.core.memories()
      .adjust(call.principal, MemoryId(call.id), settings)
      .map([](const memory::Entry& entry) { return memory::to_json(entry); });
}

}  // namespace

Routes memory_routes() {
  using Type = Field::Type;
  const std::vector people{Role::user, Role::admin};
  const std::vector writers{Role::user, Role::admin, Role::agent, Role::guest};
  const Field value{"value", Type::any};
  const Field version{.name = "version", .type = Type::integer, .min = 1};
  const Field expected{.name = "expected_version",
                       .type = Type::integer,
                       .description = "Fail with 409 unless the memory is at this version."};
  const Field keep_both{.name = "keep_both",
                        .type = Type::boolean,
                        .description =
                            "A person's value without a key replaces one that it "
                            "contradicts, unless this is true."};
  const Field search{.name = "q",
                     .description = "Each word must be part of the key, the value or the id."};
  const Field others{.name = "memory_ids",
                     .type = Type::texts,
                     .is_required = true,
                     .description = "The memories to merge into this one."};
  const Field others_expected{
      .name = "expected_versions",
      .type = Type::any,
      .description = "The same for the others: an object of versions, by id."};
  const Field always{"always_recalled", Type::boolean};
  const Field expiry{"expires_at", Type::time};
  const Field name_space{"namespace"};
  const Field session{"source_session_id"};
  const Field reason{"reason"};
  Field status = choice_of<memory::Status>("status");
  status.choices.push_back(kAnyStatus);
  const Schema listed = memory_schema().with({{"pending_approval_id", S::text().or_null()}});
  return {
      {.method = "GET",
       .path = "/memories",
       .summary = "List or search memories, newest first.",
       .roles = writers,
       .query = Page::fields({user_field(), name_space, status, search,
                              choice_of<memory::Trust>("trust"), always, session}),
       .answer = S::page("memories", listed),
       .handler = list_memories},
      {.method = "POST",
       .path = "/memories",
       .summary = "Write a memory, or propose one, through the write gate.",
       .roles = writers,
       .body = {user_field(),
                name_space,
                {"key"},
                value.required(),
                expected,
                session,
                reason,
                expiry,
                keep_both},
       .answer = outcome_schema(),
       .handler = write_memory},
      {.method = "GET",
       .path = "/memories/{id}",
       .summary = "Show a memory and its versions.",
       .roles = writers,
       .answer = listed.with(history_members()),
       .handler = show_memory},
      {.method = "PATCH",
       .path = "/memories/{id}",
       .summary = "Give a memory a new value.",
       .roles = writers,
       .body = {value.required(), reason, expected, session, expiry},
       .answer = outcome_schema(),
       .handler = change_memory<Action::edit>},
      {.method = "DELETE",
       .path = "/memories/{id}",
       .summary = "Delete a memory, keeping its versions.",
       .roles = writers,
       .query = {reason, expected, session},
       .answer = outcome_schema(),
       .handler = change_memory<Action::remove>},
      {.method = "POST",
       .path = "/memories/{id}/rollback",
       .summary = "Bring back an earlier value, as a new version.",
       .roles = writers,
       .body = {version.required(), reason, expected, session},
       .answer = outcome_schema(),
       .handler = change_memory<Action::rollback>},
      {.method = "POST",
       .path = "/memories/{id}/restore",
       .summary = "Bring back a memory that is deleted, expired or in quarantine.",
       .roles = writers,
       .body = {reason, expected, session, expiry},
       .answer = outcome_schema(),
       .handler = change_memory<Action::rollback>},
      {.method = "POST",
       .path = "/memories/{id}/merge",
       .summary = "Merge other memories into this one, which gets the lowest trust among them.",
       .roles = writers,
       .body = {others, value, reason, expected, others_expected, session},
       .answer = outcome_schema(),
       .handler = change_memory<Action::merge>},
      {.method = "POST",
       .path = "/memories/{id}/confirm",
       .summary = "Vouch for a memory that a conversation wrote.",
       .roles = people,
       .body = {reason, expected},
       .answer = outcome_schema(),
       .handler = change_memory<Action::confirm>},
      {.method = "POST",
       .path = "/memories/{id}/settings",
       .summary = "Have a memory always recalled, or set when it expires.",
       .roles = people,
       .body = {always,
                {.name = "expires_at", .description = R"(A time, a date, or "never".)"},
                reason},
       .answer = memory_schema(),
       .handler = adjust_memory},
  };
}

}  // namespace seamline::api
