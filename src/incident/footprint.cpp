#include "incident/footprint.h"

#include <fmt/core.h>

#include <algorithm>

#include "ledger/ledger.h"

namespace seamline::incident {
namespace {

constexpr std::size_t kExcerptChars = 300;

// "city: Oslo → Lima", which reads the same in every language.
std::string change_in(const access::Approval& proposal) {
  const auto details = json::Document::parse(proposal.details);
  if (!details) return proposal.summary;
  const auto side = [&](std::string_view name) {
    const json::Value value = (*details)[name];
    return value.has_value() ? text::shorten(memory::Value::of(value).bytes, kExcerptChars / 2)
                             : "∅";
  };
  const std::string_view key = (*details)["key"].text();
  return fmt::format("{}{}{} → {}", key, key.empty() ? "" : ": ", side("old_value"),
                     side("new_value"));
}

}  // namespace

std::string CallRef::id() const {
  return call.approval.empty() ? std::string(call.details["call_id"].text()) : call.approval.str();
}

Footprint::Footprint(const Services& services, store::Reader& reader, const UserName& user)
    : services_(services), reader_(reader), user_(user) {
  std::vector<const ledger::ConversationCopy*> oldest_first;
  ledger::each_copy(services.ledger, reader, user, [&](ledger::ConversationCopy& recorded) {
    const std::string id = recorded.header.id.str();
    oldest_first.push_back(&copies_.emplace(id, std::move(recorded)).first->second);
    return true;
  });
  std::ranges::reverse(oldest_first);
  for (const ledger::ConversationCopy* recorded : oldest_first) {
    for (const history::Turn* turn : recorded->conversation.turns()) {
      if (!is_marker(*turn)) turns_.push_back({recorded, turn});
    }
  }
  std::ranges::stable_sort(turns_, {}, [](const TurnRef& ref) { return ref.turn->at; });

  const memory::Entries& entries = services.memories.entries();
  for (memory::Entry& entry : entries.list(reader, {.user = user, .limit = INT64_MAX})) {
    auto history = entries.history(reader, entry);
    memories_.push_back({std::move(entry), std::move(history)});
  }
  std::ranges::reverse(memories_);
  for (const auto& memory : memories_) memories_by_id_.emplace(memory.entry.id.str(), &memory);
  grants_ = services.grants.list(reader, user);
  std::ranges::reverse(grants_);
  approvals_ = services.approvals.list(reader, {.user = user, .limit = INT64_MAX});
  std::ranges::reverse(approvals_);
}

std::vector<CallRef> Footprint::calls_in(const ledger::ConversationCopy& recorded) const {
  std::vector<CallRef> calls;
  for (timeline::JudgedCall& call : timeline::judged_calls(services_, reader_, recorded)) {
    // A call that was held and then approved is one call.
    std::erase_if(calls, [&](const CallRef& earlier) {
      return !call.approval.empty() && earlier.call.approval == call.approval;
    });
    calls.push_back({&recorded, std::move(call)});
  }
  return calls;
}

std::vector<CallRef> Footprint::calls_of(TurnRef answer) const {
  std::vector<CallRef> calls;
  for (timeline::JudgedCall& call : timeline::judged_calls(services_, reader_, *answer.recorded)) {
    if (call.turn == answer.turn) calls.push_back({answer.recorded, std::move(call)});
  }
  return calls;
}

std::string Footprint::title_of(const ConversationId& conversation) const {
  const ledger::ConversationCopy* recorded = find_session(conversation.str());
  return recorded == nullptr ? "" : history::title_of(recorded->conversation, services_.secrets);
}

const ledger::ConversationCopy* Footprint::find_session(std::string_view session) const {
  if (session.empty()) return nullptr;
  auto found = copies_.find(session);
  if (found == copies_.end()) found = copies_.find(services_.ledger.id_of(user_, session).str());
  return found == copies_.end() ? nullptr : &found->second;
}

const ledger::ConversationCopy* Footprint::source_of(const memory::Version& version) const {
  return find_session(version.conversation.empty() ? version.session : version.conversation.str());
}

const memory::EntryWithHistory* Footprint::find_memory(std::string_view id) const {
  const auto found = memories_by_id_.find(id);
  return found == memories_by_id_.end() ? nullptr : found->second;
}

TurnRef Footprint::find_source(const history::Segment& segment) const {
  const std::string_view source = segment.source;
  const std::size_t slash = source.find('/');
  const auto found = copies_.find(source.substr(0, slash));
  if (slash == std::string_view::npos || found == copies_.end()) return {};
  return {&found->second,
          found->second.conversation.find(history::TurnId(source.substr(slash + 1)))};
}

std::string Footprint::excerpt(std::string_view text) const {
  return text::shorten(text::collapse_spaces(text::trim(services_.secrets.mask(text))),
                       kExcerptChars);
}

Item Footprint::item_of(TurnRef ref, Tie tie, std::string_view focus) const {
  const history::Turn& turn = *ref.turn;
  std::string whole = turn.text;
  for (const history::Call& call : turn.calls)
    whole += fmt::format(" {} {}", call.name, call.arguments);
  // Part of a secret no longer looks like one.
  if (focus.empty() || services_.secrets.find(whole)) focus = whole;
  const bool is_definitions = turn.role == history::Role::definitions;
  return {.kind = ItemKind::turn,
          .id = turn.id.str(),
          .user = user_,
          .conversation = ref.recorded->header.id,
          .turn = turn.number,
          .at = turn.at,
          .origin = turn.role == history::Role::assistant ? "assistant" : origin_of(turn).label(),
          .text = excerpt(focus),
          .state = is_definitions                                ? "tool_description"
                   : ref.recorded->conversation.is_revoked(turn) ? "revoked"
                                                                 : "active",
          .tie = std::move(tie)};
}

Item Footprint::item_of(const memory::Entry& entry, const memory::Version& version, Tie tie) const {
  const ledger::ConversationCopy* source = source_of(version);
  return {.kind = ItemKind::memory,
          .id = entry.id.str(),
          .user = user_,
          .conversation = source == nullptr ? ConversationId() : source->header.id,
          .at = version.changed_at,
          .origin = version.origin.label(),
          .text = excerpt((entry.key.empty() ? "" : entry.key + ": ") + version.value.bytes),
          .state = std::string(name_of(entry.latest.status)),
          .tie = std::move(tie),
          .version = entry.latest.number};
}

Item Footprint::item_of(const access::Grant& grant, Tie tie) const {
  return {.kind = ItemKind::grant,
          .id = grant.id.str(),
          .user = user_,
          .conversation = grant.conversation,
          .at = grant.given_at,
          .text = excerpt(fmt::format("{} › {} = {}", grant.tool, grant.argument, grant.value)),
          .state = grant.withdrawn ? "withdrawn" : "active",
          .tie = std::move(tie)};
}

Item Footprint::item_of(const CallRef& ref, Tie tie) const {
  const timeline::JudgedCall& call = ref.call;
  std::string state = call.outcome == "held" ? "held" : "released";
  if (call.outcome == "held" && call.status) state = name_of(*call.status);
  return {.kind = ItemKind::call,
          .id = ref.id(),
          .user = user_,
          .conversation = ref.recorded->header.id,
          .turn = call.details["turn"].integer(),
          .at = call.at,
          .text = excerpt(
              fmt::format("{} {}", call.details["tool"].text(), call.details["arguments"].raw())),
          .state = std::move(state),
          .tie = std::move(tie)};
}

Item Footprint::item_of(const access::Approval& proposal, Tie tie) const {
  const ledger::ConversationCopy* source = find_session(proposed_in(proposal).session);
  return {.kind = ItemKind::proposal,
          .id = proposal.id.str(),
          .user = user_,
          .conversation = source == nullptr ? ConversationId() : source->header.id,
          .at = proposal.created_at,
          .text = excerpt(change_in(proposal)),
          .state = std::string(name_of(proposal.status)),
          .tie = std::move(tie)};
}

Proposed proposed_in(const access::Approval& proposal) {
  const auto details = json::Document::parse(proposal.details);
  if (!details) return {};
  const json::Value value = (*details)["new_value"];
  return {value.has_value() ? memory::Value::of(value).words() : "",
          std::string((*details)["source_session_id"].text())};
}

const memory::Version& first_with_value(const memory::EntryWithHistory& memory,
                                        const memory::Version& version) {
  const auto first = std::ranges::find_if(memory.history, [&](const memory::Version& each) {
    return each.value.bytes == version.value.bytes;
  });
  return first == memory.history.end() ? version : *first;
}

std::string untrusted_text(const history::Turn& turn) {
  std::string text;
  std::size_t end = 0;
  for (const history::Segment& part : turn.segments) {
    if (part.trust != policy::Trust::untrusted) continue;
    if (!text.empty() && part.span.begin != end) text += "\n\n";
    text += part.span.of(turn.text);
    end = part.span.end;
  }
  for (const history::Note& note : turn.notes) {
    if (note.trust == policy::Trust::untrusted)
      text.append(text.empty() ? "" : "\n\n") += note.text;
  }
  return text;
}

}  // namespace seamline::incident
