#include "memory/records.h"

#include <fmt/core.h>

#include "base/fields.h"
#include "base/text.h"

namespace seamline::memory {
namespace {

constexpr std::size_t kSummaryChars = 60;
constexpr std::size_t kExcerptChars = 200;

MemoryId existing_id(const Candidate& candidate) {
  return candidate.current ? candidate.current->id : MemoryId();
}

std::string old_value(const Candidate& candidate) {
  const bool has_one = candidate.current && !candidate.current->is_deleted();
  return has_one ? candidate.current->latest.value.json() : "null";
}

std::string new_value(const Candidate& candidate) {
  return candidate.next.is_deleted() ? "null" : candidate.next.latest.value.json();
}

std::string brief(const Entry& entry) {
  const Value& value = entry.latest.value;
  const std::string text = text::printable(text::shorten(value.bytes, kSummaryChars));
  return value.is_json ? text : '"' + text + '"';
}

std::string summary_of(const Candidate& candidate) {
  const Entry& next = candidate.next;
  const std::string key = text::printable(text::shorten(next.key, kSummaryChars));
  const std::string labelled = (key.empty() ? "" : key + ": ") + brief(next);
  if (next.is_deleted()) return "delete " + labelled;
  if (!candidate.absorbed.empty()) {
    return fmt::format("merge {} memories into {}", candidate.absorbed.size() + 1, labelled);
  }
  if (!candidate.replaces_active_entry()) return "remember " + labelled;
  return fmt::format("change {} from {} to {}", key.empty() ? "a memory" : key,
                     brief(*candidate.current), brief(next));
}

json::Array merged_ids(const Candidate& candidate) {
  json::Array ids;
  for (const Entry& entry : candidate.absorbed) ids.add(entry.id);
  return ids;
}

audit::Event event_for(const Candidate& candidate, WriteStatus status) {
  return {.user = candidate.next.user,
          .action = fmt::format("memory.{}", name_of(candidate.action)),
          .subject = existing_id(candidate).str(),
          .outcome = std::string(name_of(status)),
          .changed_by = candidate.next.latest.proposed_by};
}

}  // namespace

audit::Event applied_event(const Candidate& candidate, std::string state,
                           const ApprovalId& approval) {
  const Entry& next = candidate.next;
  audit::Event event = event_for(candidate, WriteStatus::applied);
  event.subject = next.id.str();
  event.state = std::move(state);
  event.reason = next.latest.reason;
  event.details.set("memory_id", next.id)
      .set("namespace", next.name_space)
      .set_or_null("key", next.key)
      .set("version", next.latest.number)
      .set("old_value", json::Raw{old_value(candidate)})
      .set("new_value", json::Raw{new_value(candidate)})
      .set("trust", next.latest.trust)
      .set_or_null("reason_code", next.latest.reason_code)
      .set_or_null("source_session", next.latest.session)
      .set_nonempty("source_conversation_id", next.latest.conversation)
      .set_nonempty("approval_id", approval)
      .set_nonempty("approved_by", next.latest.approved_by);
  return event;
}

audit::Event settings_event(const Entry& entry, std::string state, std::string changed_by) {
  return {.user = entry.user,
          .action = "memory.settings",
          .subject = entry.id.str(),
          .outcome = "set",
          .state = std::move(state),
          .changed_by = std::move(changed_by),
          .details = json::Object()
                         .set("memory_id", entry.id)
                         .set("namespace", entry.name_space)
                         .set_or_null("key", entry.key)
                         .set("always_recalled", entry.always_recalled)
                         .set("expires_at", entry.expires_at)};
}

audit::Event stopped_event(const Candidate& candidate, const Outcome& outcome, bool has_secret) {
  const Entry& next = candidate.next;
  audit::Event event = event_for(candidate, outcome.status);
  event.reason = outcome.reason;
  event.details.set_or_null("memory_id", existing_id(candidate))
      .set("rule", outcome.rule)
      .set_or_null("source_session", next.latest.session)
      .set_nonempty("source_conversation_id", next.latest.conversation)
      .set_nonempty("approval_id", outcome.approval);
  if (has_secret) return event;
  event.details.set("namespace", next.name_space).set_or_null("key", next.key);
  // A writer can repeat what is stopped at no cost, so the log keeps only its beginning.
  if (!next.is_deleted()) {
    event.details.set("proposed", text::shorten(next.latest.value.bytes, kExcerptChars));
  }
  return event;
}

audit::Event observed_event(const Writer& writer, const Change& change, const Verdict& verdict) {
  const bool is_blocked = verdict.status == WriteStatus::blocked;
  const bool waits = verdict.status == WriteStatus::pending;
  return {.user = change.user,
          .action = "memory.observe",
          .subject = writer.provenance.conversation.str(),
          .outcome = is_blocked ? "would_block"
                     : waits    ? "would_hold"
                                : "would_apply",
          .changed_by = writer.label,
          .reason = verdict.reason,
          .details = json::Object()
                         .set_or_null("memory_id", change.id)
                         .set_or_null("proposed", is_blocked ? "" : change.value.bytes)};
}

access::Question question_for(const Candidate& candidate, const Verdict& verdict) {
  const Entry& next = candidate.next;
  std::optional<std::int64_t> replaces;
  if (candidate.current) replaces = candidate.current->latest.number;
  return {.user = next.user,
          .kind = access::ApprovalKind::memory,
          .scope = existing_id(candidate).str(),
          .asked_by = next.latest.proposed_by,
          .summary = summary_of(candidate),
          .reason = verdict.reason,
          .details = json::Object()
                         .set("action", candidate.action)
                         .set("rule", verdict.rule)
                         .set_or_null("memory_id", existing_id(candidate))
                         .set("namespace", next.name_space)
                         .set_or_null("key", next.key)
                         .set("replaces_version", replaces)
                         .set("old_value", json::Raw{old_value(candidate)})
                         .set("new_value", json::Raw{new_value(candidate)})
                         .set("trust", next.latest.trust)
                         .set_or_null("trust_reason", next.latest.trust_reason)
                         .set_or_null("reason_code", next.latest.reason_code)
                         .set_or_null("source_session_id", next.latest.session)
                         .set_or_null("source_conversation_id", next.latest.conversation)
                         .set_or_null("source_turn_id",
                                      next.latest.turns.empty() ? "" : next.latest.turns.back())
                         .set_nonempty("merged_ids", merged_ids(candidate))
                         .set("memory_expires_at", candidate.expires_at)
                         .set_or_null("writer_reason", next.latest.reason)
                         .str()};
}

std::string identity_of(const Candidate& candidate) {
  const Entry& next = candidate.next;
  return pack("memory", existing_id(candidate), next.latest.number, fold_name(next.name_space),
              fold_name(next.key), next.latest.status, next.latest.value.canonical(),
              merged_ids(candidate).str());
}

}  // namespace seamline::memory
