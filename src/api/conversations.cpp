#include "api/page.h"
#include "api/route.h"
#include "api/services.h"
#include "ledger/ledger.h"
#include "timeline/timeline.h"

namespace seamline::api {
namespace {

using ledger::ConversationCopy;

template <typename Answer, typename Read>
Result<Answer> with_copy(const Call& call, const Read& read) {
  return call.core.store().database().read([&](store::Reader& reader) -> Result<Answer> {
    const auto recorded =
        ledger::copy_for(call.core.ledger(), reader, call.principal, ConversationId(call.id));
    if (!recorded) return fail(recorded.error());
    return read(reader, *recorded);
  });
}

// Such as a request for a title: no user spoke, and nothing could be done.
bool is_only_chore(const std::shared_ptr<ledger::Record>& record) {
  if (!record) return false;
  const std::lock_guard lock(record->mutex);
  const history::Conversation::Turns turns = record->conversation.turns();
  return std::ranges::count(turns, history::TurnStatus::delegated, &history::Turn::status) > 0 &&
         std::ranges::none_of(turns, [](const history::Turn* turn) {
           return turn->role == history::Role::user
                      ? turn->status != history::TurnStatus::delegated
                      : !turn->calls.empty() || turn->own_text().size() < turn->text.size();
         });
}

json::Object conversation_json(const Call& call, store::Reader& reader,
                               const ConversationCopy& recorded) {
  const audit::Query observed{.user = recorded.header.user,
                              .subject = recorded.header.id.str(),
                              .limit = INT64_MAX,
                              .action = "call.judge",
                              .outcome = "would_hold"};
  return timeline::summary_of(timeline_services(call.core), reader, recorded)
      .set("would_hold", call.core.log().list(reader, observed).size());
}

Result<json::Object> list_conversations(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const Page page(call.arguments);
  return call.core.store().database().read([&](store::Reader& reader) {
    std::vector<ledger::Header> headers;
    for (auto before = page.before(); headers.size() < page.items_to_fetch();) {
      const auto more = call.core.ledger().list(reader, *user, before, page.items_to_fetch());
      std::ranges::remove_copy_if(
          more, std::back_inserter(headers), [&](const ledger::Header& header) {
            return is_only_chore(call.core.ledger().find(reader, header.id));
          });
      if (more.size() < page.items_to_fetch()) break;
      before = more.back().position;
    }
    return page.answer(
        "conversations", headers, &ledger::Header::position, [&](const ledger::Header& header) {
          const auto recorded =
              ledger::copy_for(call.core.ledger(), reader, call.principal, header.id);
          return conversation_json(call, reader, recorded.value_or(ConversationCopy{header}));
        });
  });
}

Result<json::Object> show_conversation(const Call& call) {
  return with_copy<json::Object>(
      call, [&](store::Reader& reader, const ConversationCopy& recorded) {
        return conversation_json(call, reader, recorded).set("preamble", recorded.header.preamble);
      });
}

Result<json::Object> timeline_page(const Call& call, const timeline::Timeline& timeline) {
  const Page page(call.arguments);
  const std::size_t size = page.items_to_fetch() - 1;
  std::size_t first =
      std::min(static_cast<std::size_t>(page.before().value_or(0)), timeline.size());
  if (const history::TurnId around(call.arguments.text("around")); !around.empty()) {
    const auto index = timeline.index_of(around);
    if (!index) {
      return fail(ErrorKind::not_found,
                  "this conversation has no turn with the id " + text::printable(around.str()));
    }
    first = *index - (*index % size);
  }
  const std::size_t end = std::min(first + size, timeline.size());
  json::Array turns;
  for (std::size_t index = first; index < end; ++index) turns.add(timeline.row(index));
  return json::Object()
      .set("turns", turns)
      .set("next_cursor", end < timeline.size() ? std::optional(end) : std::nullopt)
      .set("previous_cursor",
           first > 0 ? std::optional(first - std::min(first, size)) : std::nullopt);
}

Result<json::Object> list_turns(const Call& call) {
  return with_copy<json::Object>(call, [&](store::Reader& reader,
                                           const ConversationCopy& recorded) {
    return timeline_page(call, timeline::Timeline(timeline_services(call.core), reader, recorded));
  });
}

constexpr std::string_view kTimelineType = "application/x-ndjson";

Result<Download> export_conversation(const Call& call) {
  return with_copy<Download>(call, [&](store::Reader& reader, const ConversationCopy& recorded) {
    return Download{
        kTimelineType, recorded.header.id.str() + ".jsonl",
        timeline::Timeline(timeline_services(call.core), reader, recorded).json_lines()};
  });
}

Schema conversation_schema() {
  const Schema place = Schema::object({{"turn", Schema::integer()}, {"turn_id", Schema::text()}});
  return Schema::object({{"id", Schema::text()},
                         {"user", Schema::text()},
                         {"name", Schema::text().or_null().described("The client's id for it.")},
                         {"title", Schema::text()},
                         {"created_at", Schema::time()},
                         {"updated_at", Schema::time()},
                         {"turns", Schema::integer()},
                         {"entries", Schema::integer().described("Rows in its timeline.")},
                         {"tainted", Schema::boolean()},
                         {"tainted_at", place.or_null()},
                         {"damaged", Schema::boolean()},
                         {"findings", Schema::integer()},
                         {"revoked", Schema::integer()},
                         {"pending", Schema::integer()},
                         {"would_hold",
                          Schema::integer().described("Calls that only `observe` let through.")}})
      .named("Conversation");
}

Schema turn_schema() {
  const Schema maybe_text = Schema::text().or_null();
  const Schema part = Schema::object(
      {{"kind", Schema::choice({"text", "attachment", "note"})},
       {"origin", Schema::text()},
       {"trust", Schema::choice<policy::Trust>()},
       {"text", Schema::text()},
       {"copied_from",
        Schema::object({{"conversation", Schema::text()}, {"turn_id", Schema::text()}}).or_null()},
       {"source", maybe_text}});
  const Schema call = Schema::object(
      {{"call_id", maybe_text},
       {"tool", Schema::text()},
       {"arguments", Schema::any()},
       {"outcome", Schema::choice({"released", "approved", "held", "would_hold", "unverified"})},
       {"effect", maybe_text},
       {"approval_id", maybe_text},
       {"approval_status", maybe_text},
       {"findings", Schema::list(Schema::object({{"rule", Schema::text()}}))}});
  return Schema::object({{"id", Schema::text()},
                         {"index", Schema::integer()},
                         {"turn", Schema::integer()},
                         {"parent", maybe_text},
                         {"aside", Schema::boolean()},
                         {"current", Schema::boolean()},
                         {"at", Schema::time()},
                         {"role", Schema::choice<history::Role>()},
                         {"origin", Schema::text().described("That of its least trusted part.")},
                         {"anchor", Schema::choice<history::TurnStatus>()},
                         {"finding", maybe_text},
                         {"tainted", Schema::boolean()},
                         {"revoked", Schema::boolean()},
                         {"tool", maybe_text},
                         {"call_id", maybe_text},
                         {"parts", Schema::list(part)},
                         {"calls", Schema::list(call)},
                         {"sent", maybe_text.described("Its text as it goes to the model.")}})
      .named("Turn");
}

}  // namespace

Routes conversation_routes() {
  const std::vector people{access::Role::user, access::Role::admin};
  return {
      {.method = "GET",
       .path = "/conversations",
       .summary = "List conversations, newest first.",
       .roles = people,
       .query = Page::fields({user_field()}),
       .answer = Schema::page("conversations", conversation_schema()),
       .handler = list_conversations},
      {.method = "GET",
       .path = "/conversations/{id}",
       .summary = "Read a conversation's summary.",
       .roles = people,
       .answer = conversation_schema().with({{"preamble", Schema::text()}}),
       .handler = show_conversation},
      {.method = "GET",
       .path = "/conversations/{id}/turns",
       .summary = "List a conversation's turns, oldest first, with their origins and verdicts.",
       .roles = people,
       .query = Page::fields(
           {{.name = "around", .description = "A turn's id. The page that holds it is given."}}),
       .answer = Schema::page("turns", turn_schema())
                     .with({{"previous_cursor", Schema::integer().or_null()}}),
       .handler = list_turns},
      {.method = "GET",
       .path = "/conversations/{id}/export",
       .is_heavy = true,
       .summary = "Download a conversation as JSON Lines, one turn on each.",
       .roles = people,
       .media_types = {kTimelineType},
       .download = export_conversation},
  };
}

}  // namespace seamline::api
