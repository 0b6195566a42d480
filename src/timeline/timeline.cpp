#include "timeline/timeline.h"

#include <algorithm>

#include "history/envelope.h"

namespace seamline::timeline {
namespace {

using history::Role;
using history::Turn;

json::Object part_of(std::string_view kind, const policy::Origin& origin, policy::Trust trust,
                     std::string_view text, std::string_view source) {
  std::optional<json::Object> copied_from;
  if (const std::size_t slash = source.find('/'); slash != std::string_view::npos) {
    copied_from = json::Object()
                      .set("conversation", source.substr(0, slash))
                      .set("turn_id", source.substr(slash + 1));
  }
  return json::Object()
      .set("kind", kind)
      .set("origin", origin.label())
      .set("trust", trust)
      .set("text", text)
      .set("copied_from", copied_from)
      .set_or_null("source", copied_from ? std::string_view() : source);
}

// Masking part by part would show a secret that runs across two of them.
bool splits_secret(const Turn& turn, const language::SecretScanner& secrets) {
  if (turn.segments.size() < 2 || !secrets.find(turn.text)) return false;
  std::string joined;
  for (const history::Segment& part : turn.segments)
    joined += secrets.mask(part.span.of(turn.text));
  return joined != secrets.mask(turn.text);
}

json::Array parts_of(const Turn& turn, const language::SecretScanner& secrets) {
  std::vector<history::Segment> segments = turn.segments;
  if (splits_secret(turn, secrets)) {
    segments = {*std::ranges::max_element(turn.segments, {}, &history::Segment::trust)};
    segments.front().span = {0, turn.text.size()};
  }
  json::Array parts;
  for (const history::Segment& segment : segments) {
    const std::string_view text = segment.span.of(turn.text);
    const bool is_attachment =
        text.empty() && segment.origin.kind() == policy::Origin::Kind::document;
    if (text.empty() && !is_attachment && segment.trust != policy::Trust::untrusted) continue;
    parts.add(part_of(is_attachment ? "attachment" : "text", segment.origin, segment.trust,
                      secrets.mask(text), segment.source));
  }
  for (const history::Note& note : turn.notes) {
    parts.add(part_of("note", note.origin, note.trust, secrets.mask(note.text), note.source));
  }
  return parts;
}

json::Object call_json(const JudgedCall& call) {
  const auto copy = [&](std::string_view name) {
    return call.details[name].exists() ? json::Raw{call.details[name].raw()} : json::kNull;
  };
  return json::Object()
      .set("call_id", copy("call_id"))
      .set("tool", copy("tool"))
      .set("arguments", copy("arguments"))
      .set("outcome", call.outcome)
      .set("effect", copy("effect"))
      .set_or_null("approval_id", call.approval)
      .set("approval_status", call.status)
      .set("findings", copy("findings"));
}

json::Object call_json(const history::Call& call, bool is_ours,
                       const language::SecretScanner& secrets) {
  const bool is_json = !call.free_form && json::Document::parse(call.arguments);
  return json::Object()
      .set("call_id", call.id)
      .set("tool", call.name)
      .set("arguments",
           json::Raw{secrets.mask_json(is_json ? call.arguments : json::quote(call.arguments))})
      .set("outcome", is_ours ? "released" : "unverified")
      .set("effect", json::kNull)
      .set("approval_id", json::kNull)
      .set("approval_status", json::kNull)
      .set("findings", json::Array());
}

}  // namespace

json::Object summary_of(const Services& services, store::Reader& reader,
                        const ledger::ConversationCopy& recorded) {
  const auto& [header, conversation] = recorded;
  Time updated_at = header.created_at;
  std::int64_t number = 0;
  std::size_t entries = 0;
  std::size_t findings = 0;
  std::size_t revoked = 0;
  for (const Turn* turn : conversation.turns()) {
    if (is_marker(*turn)) continue;
    updated_at = std::max(updated_at, turn->at);
    number = std::max(number, turn->number);
    ++entries;
    if (history::is_finding(turn->status)) ++findings;
    if (conversation.is_revoked(*turn)) ++revoked;
  }
  std::optional<json::Object> tainted_at;
  if (const Turn* first = conversation.tainted_by()) {
    tainted_at = json::Object().set("turn", first->number).set("turn_id", first->id);
  }
  const auto pending = services.approvals.list(
      reader,
      {.status = access::ApprovalStatus::pending, .scope = header.id.str(), .limit = INT64_MAX});
  return json::Object()
      .set("id", header.id)
      .set("user", header.user)
      .set_or_null("name", header.name)
      .set("title", title_of(conversation, services.secrets))
      .set("created_at", header.created_at)
      .set("updated_at", updated_at)
      .set("turns", number)
      .set("entries", entries)
      .set("tainted", conversation.tainted())
      .set("tainted_at", tainted_at)
      .set("damaged", conversation.damaged())
      .set("findings", findings)
      .set("revoked", revoked)
      .set("pending", pending.size());
}

Timeline::Timeline(const Services& services, store::Reader& reader,
                   const ledger::ConversationCopy& recorded)
    : services_(services), recorded_(recorded) {
  const history::Conversation& conversation = recorded.conversation;
  for (const Turn* turn : conversation.turns()) {
    if (!is_marker(*turn)) turns_.push_back(turn);
  }
  for (const Turn* turn : conversation.line_to(conversation.leaf_under(nullptr))) {
    current_.insert(turn);
  }
  for (const JudgedCall& call : judged_calls(services, reader, recorded))
    judged_.emplace(call.turn, call);
}

std::optional<std::size_t> Timeline::index_of(const history::TurnId& id) const {
  const auto found = std::ranges::find(turns_, id, &Turn::id);
  if (found == turns_.end()) return std::nullopt;
  return static_cast<std::size_t>(found - turns_.begin());
}

json::Array Timeline::calls_of(const Turn& turn) const {
  json::Array calls;
  const auto [first, last] = judged_.equal_range(&turn);
  const bool is_ours =
      !history::is_finding(turn.status) && turn.status != history::TurnStatus::adopted;
  for (const history::Call& call : turn.calls) {
    const bool was_judged = std::any_of(first, last, [&](const auto& judged) {
      return judged.second.details["call_id"].text() == call.id && judged.second.outcome != "held";
    });
    if (!was_judged) calls.add(call_json(call, is_ours, services_.secrets));
  }
  for (auto judged = first; judged != last; ++judged) calls.add(call_json(judged->second));
  return calls;
}

std::optional<std::string> Timeline::sent_of(const Turn& turn) const {
  if (turn.role == Role::definitions || turn.status == history::TurnStatus::removed ||
      splits_secret(turn, services_.secrets)) {
    return std::nullopt;
  }
  if (recorded_.conversation.is_revoked(turn)) return std::string(history::kQuarantined);
  const policy::Policy& policy = services_.policy;
  if (policy.level == policy::Level::observe) return services_.secrets.mask(turn.text);
  if (history::is_finding(turn.status)) {
    if (policy.history.on_tamper == policy::TamperResponse::quarantine) {
      return std::string(history::kQuarantined);
    }
    if (policy.history.on_tamper != policy::TamperResponse::flag) return std::nullopt;
  }
  return services_.secrets.mask(history::apply_edits(turn.text, turn.edits));
}

json::Object Timeline::describe(json::Object row, std::size_t index) const {
  const Turn& turn = *turns_.at(index);
  return row.set("id", turn.id)
      .set("index", index)
      .set("turn", turn.number)
      .set_or_null("parent", turn.parent)
      .set("aside", turn.aside)
      .set("current", turn.aside || current_.contains(&turn))
      .set("at", turn.at)
      .set("role", turn.role)
      .set("origin", origin_of(turn).label())
      .set("anchor", turn.status)
      .set_or_null("finding",
                   history::is_finding(turn.status) ? history::describe_finding(turn) : "")
      .set("tainted", turn.tainted)
      .set("revoked", recorded_.conversation.is_revoked(turn))
      .set_or_null("tool", turn.answers.name)
      .set_or_null("call_id", turn.answers.id)
      .set("parts", parts_of(turn, services_.secrets))
      .set("calls", calls_of(turn))
      .set("sent", sent_of(turn));
}

json::Object Timeline::row(std::size_t index) const {
  return describe({}, index);
}

std::string Timeline::json_lines() const {
  const auto place =
      json::Object().set("conversation", recorded_.header.id).set("user", recorded_.header.user);
  std::string lines;
  for (std::size_t index = 0; index < size(); ++index) {
    std::string line = describe(place, index).str();
    // A call's arguments keep their spelling, and JSON has line breaks only between its tokens.
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    lines.append(line) += '\n';
  }
  return lines;
}

json::Array evidence_for(const Services& services, store::Reader& reader,
                         const access::Approval& approval) {
  json::Array evidence;
  const auto details = json::Document::parse(approval.details, {.depth = 2048});
  if (!details) return evidence;
  const auto recorded = ledger::copy_for(
      services.ledger, reader, {access::Role::user, approval.user}, ConversationId(approval.scope));
  for (const json::Value finding : (*details)["findings"]) {
    const history::TurnId id(finding["turn_id"].text());
    const Turn* turn = recorded ? recorded->conversation.find(id) : nullptr;
    const std::string_view passage = finding["passage"].text();
    const std::string_view value = finding["value"].text();
    // A value that the passage spells another way marks the whole of it.
    const std::size_t at =
        value.empty() ? std::string::npos : text::lower(passage).find(text::lower(value));
    const text::Span match =
        at == std::string::npos ? text::Span{0, passage.size()} : text::Span{at, at + value.size()};
    const auto piece = [&](text::Span span) {
      return passage.empty() ? std::nullopt : std::optional(span.of(passage));
    };
    evidence.add(json::Object()
                     .set("rule", finding["rule"].text())
                     .set_or_null("argument", finding["argument"].text())
                     .set_or_null("value", value)
                     .set("conversation", approval.scope)
                     .set("turn", finding["turn"].integer())
                     .set_or_null("turn_id", id)
                     .set_or_null("origin", finding["origin"].text())
                     .set_or_null("tool", turn == nullptr ? "" : turn->answers.name)
                     .set("at", turn == nullptr ? std::nullopt : std::optional(turn->at))
                     .set("before", piece({0, match.begin}))
                     .set("match", piece(match))
                     .set("after", piece({match.end, passage.size()})));
  }
  return evidence;
}

}  // namespace seamline::timeline
