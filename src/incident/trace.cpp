#include "incident/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "incident/ancestry.h"
#include "incident/poison.h"
#include "incident/source.h"
#include "ledger/ledger.h"
#include "scan/scan.h"

namespace seamline::incident {
namespace {

using history::Turn;
using Kind = Source::Kind;

// Says what a source names, within an inquiry's bounds.
class Selector {
 public:
  Selector(Source source, const Inquiry& inquiry)
      : source_(std::move(source)),
        conversation_(source_.kind == Kind::conversation ? ConversationId(source_.name)
                                                         : inquiry.conversation),
        filter_{.origin = source_.kind == Kind::origin ? source_.name : "",
                .since = inquiry.since,
                .until = inquiry.until} {}

  const Source& source() const { return source_; }
  const ConversationId& conversation() const { return conversation_; }

  // The suspect part of the turn, if the source names it.
  std::optional<std::string> pick(const ledger::ConversationCopy& recorded,
                                  const Turn& turn) const {
    if (is_marker(turn) || !admits(&recorded, turn.at)) return std::nullopt;
    if (source_.kind == Kind::turn && turn.id.str() == source_.name) return suspect_part(turn);
    if (source_.kind == Kind::conversation && is_in_scope(recorded, turn))
      return suspect_part(turn);
    if (source_.kind == Kind::origin && has_origin(turn)) return suspect_part(turn);
    if (source_.kind != Kind::text || turn.role == history::Role::assistant) return std::nullopt;
    std::string sentence = sentence_with(untrusted_text(turn), source_.name);
    return sentence.empty() ? std::nullopt : std::optional(std::move(sentence));
  }

  bool picks(const memory::Entry& entry, const memory::Version& version,
             const ledger::ConversationCopy* from) const {
    if (source_.kind == Kind::memory) {
      return entry.id.str() == source_.name && version.number == entry.latest.number;
    }
    return source_.kind == Kind::text && version.origin.kind() != policy::Origin::Kind::user &&
           admits(from, version.changed_at) &&
           text::contains(normalise(version.value.words()), source_.name);
  }

  bool picks_in(const ledger::ConversationCopy& recorded) const {
    if (source_.kind == Kind::call) return !recorded.conversation.with_call(source_.name).empty();
    return std::ranges::any_of(recorded.conversation.turns(),
                               [&](const Turn* turn) { return pick(recorded, *turn).has_value(); });
  }

 private:
  static std::string suspect_part(const Turn& turn) {
    return turn.has_untrusted() ? untrusted_text(turn) : turn.text;
  }

  bool admits(const ledger::ConversationCopy* recorded, Time at) const {
    return filter_.admits_time(at) &&
           (conversation_.empty() || (recorded != nullptr && recorded->header.id == conversation_));
  }

  bool has_origin(const Turn& turn) const {
    return turn.role != history::Role::assistant &&
           std::ranges::any_of(turn.segments, [&](const history::Segment& part) {
             return part.trust != policy::Trust::authority && filter_.admits_origin(part.origin);
           });
  }

  // A number means the untrusted turns that have it, or if there are none, what the user said.
  bool is_in_scope(const ledger::ConversationCopy& recorded, const Turn& turn) const {
    const auto is_named = [&](const Turn* each) {
      return each->number == source_.turn.value_or(each->number) && each->has_untrusted() &&
             each->role != history::Role::assistant;
    };
    if (is_named(&turn)) return true;
    return source_.turn == turn.number && turn.role == history::Role::user &&
           std::ranges::none_of(recorded.conversation.turns(), is_named);
  }

  Source source_;
  ConversationId conversation_;
  scan::Filter filter_;
};

std::set<UserName> users_with(const Services& services, store::Reader& reader,
                              const Selector& selector) {
  const auto& [kind, name, turn] = selector.source();
  const auto only = [](const auto& found) {
    return found ? std::set{found->user} : std::set<UserName>();
  };
  const memory::Entries& entries = services.memories.entries();
  if (kind == Kind::approval) return only(services.approvals.find(reader, ApprovalId(name)));
  if (kind == Kind::grant) return only(services.grants.find(reader, GrantId(name)));
  if (kind == Kind::memory) return only(entries.find(reader, MemoryId(name)));
  if (!selector.conversation().empty()) {
    const auto record = services.ledger.find(reader, selector.conversation());
    return only(record ? &record->header : nullptr);
  }
  std::set<UserName> users;
  ledger::each_copy(services.ledger, reader, std::nullopt,
                    [&](const ledger::ConversationCopy& recorded) {
                      if (!users.contains(recorded.header.user) && selector.picks_in(recorded)) {
                        users.insert(recorded.header.user);
                      }
                      return kind != Kind::turn || users.empty();
                    });
  if (kind != Kind::text) return users;
  for (const memory::Entry& entry : entries.list(reader, {.limit = INT64_MAX})) {
    if (selector.picks(entry, entry.latest, nullptr)) users.insert(entry.user);
  }
  return users;
}

// A plain read leaves no verdict in the log, so its answer stands for it.
void seed_calls(const Footprint& footprint, const Source& source,
                const ledger::ConversationCopy& recorded, Ancestry& ancestry, Seeds& seeds) {
  const std::size_t known = seeds.others.size();
  for (const CallRef& call : footprint.calls_in(recorded)) {
    if (call.id() != source.name && call.call.details["call_id"].text() != source.name) continue;
    seeds.others.push_back(call.id());
    ancestry.of_call(call);
  }
  if (seeds.others.size() > known) return;
  for (const Turn* turn : recorded.conversation.with_call(source.name)) {
    seeds.turns.push_back({{&recorded, turn}, std::string(turn->own_text())});
    ancestry.of_turn({&recorded, turn});
  }
}

// An answer stands for the calls that it made, held ones too. Our notices and footnotes in it are
// never a source: all of them share their wording.
void seed_answer(const Footprint& footprint, TurnRef answer, Ancestry& ancestry, Seeds& seeds) {
  const std::vector<CallRef> calls = footprint.calls_of(answer);
  for (const CallRef& call : calls) {
    seeds.others.push_back(call.id());
    seeds.callers.insert(answer.recorded);
    ancestry.of_call(call);
  }
  const std::string_view words = answer.turn->own_text();
  if (text::trim(words).empty() && answer.turn->calls.empty()) return;
  seeds.turns.push_back({answer, std::string(words)});
  ancestry.of_turn(answer);
}

// Null unless the source is a turn that the model wrote.
TurnRef answer_named(const Footprint& footprint, const Selector& selector) {
  if (selector.source().kind != Kind::turn) return {};
  const auto found = std::ranges::find_if(footprint.turns(), [&](TurnRef ref) {
    return ref.turn->role == history::Role::assistant &&
           ref.turn->status != history::TurnStatus::supplied &&
           selector.pick(*ref.recorded, *ref.turn);
  });
  return found == footprint.turns().end() ? TurnRef() : *found;
}

Seeds seeds_in(const Footprint& footprint, const Selector& selector, Ancestry& ancestry) {
  const Source& source = selector.source();
  Seeds seeds{.value = source.kind == Kind::text ? source.name : ""};
  for (const TurnRef ref : footprint.turns()) {
    if (auto text = selector.pick(*ref.recorded, *ref.turn)) seeds.turns.push_back({ref, *text});
    if (source.kind == Kind::call && selector.picks_in(*ref.recorded) &&
        (selector.conversation().empty() || selector.conversation() == ref.recorded->header.id)) {
      seeds.callers.insert(ref.recorded);
    }
  }
  for (const Seeds::Turn& seed : seeds.turns) ancestry.of_turn(seed.ref);
  for (const auto& memory : footprint.memories()) {
    for (const memory::Version& version : memory.history) {
      if (!selector.picks(memory.entry, version, footprint.source_of(version))) continue;
      seeds.memories.push_back({&memory, &first_with_value(memory, version)});
      ancestry.of_memory(memory, version);
    }
  }
  for (const access::Grant& grant : footprint.grants()) {
    if (grant.id.str() != source.name) continue;
    seeds.others.push_back(source.name);
    ancestry.of_grant(grant);
  }
  for (const access::Approval& approval : footprint.approvals()) {
    if (approval.id.str() != source.name) continue;
    if (approval.kind == access::ApprovalKind::memory) {
      seeds.others.push_back(source.name);
      ancestry.of_proposal(approval);
    } else if (const ledger::ConversationCopy* recorded = footprint.find_session(approval.scope)) {
      seeds.callers.insert(recorded);
    }
  }
  for (const ledger::ConversationCopy* recorded : seeds.callers)
    seed_calls(footprint, source, *recorded, ancestry, seeds);
  return seeds;
}

void add_titled(const Footprint& footprint, std::vector<Item> items, std::vector<Item>& list) {
  std::map<ConversationId, std::string> titles;
  for (Item& item : items) {
    const auto [title, is_new] = titles.try_emplace(item.conversation);
    if (is_new) title->second = footprint.title_of(item.conversation);
    item.conversation_title = title->second;
    list.push_back(std::move(item));
  }
}

void trace_in(const Footprint& footprint, const Selector& selector, bool is_wide, Trace& trace) {
  Ancestry ancestry(footprint);
  const TurnRef answer = answer_named(footprint, selector);
  Seeds seeds;
  if (answer.turn != nullptr) {
    seed_answer(footprint, answer, ancestry, seeds);
  } else {
    seeds = seeds_in(footprint, selector, ancestry);
  }
  if (seeds.empty()) return;
  // An answer, a call, a memory or a grant is a symptom. What must be followed is where it came
  // from.
  const Kind kind = selector.source().kind;
  if (answer.turn != nullptr || (kind >= Kind::approval && kind <= Kind::grant)) {
    std::ranges::copy(ancestry.culprits().turns, std::back_inserter(seeds.turns));
    std::ranges::copy(ancestry.culprits().memories, std::back_inserter(seeds.memories));
  }
  add_titled(footprint, ancestry.sources(), trace.sources);
  add_titled(footprint, spread_of(footprint, seeds, is_wide), trace.touched);
}

Error nothing_named(const Source& source, std::string_view written) {
  const std::string shown = text::printable(text::shorten(written, 100));
  if (source.kind == Kind::text) {
    return {ErrorKind::not_found, fmt::format("no untrusted turn or memory holds \"{}\"", shown)};
  }
  if (source.kind == Kind::turn) {
    return {ErrorKind::not_found,
            fmt::format("nothing has the id {}, or it holds only Seamline's own words", shown)};
  }
  const bool is_scope = source.kind == Kind::conversation || source.kind == Kind::origin;
  return {
      ErrorKind::not_found,
      fmt::format("{} {}", is_scope ? "no untrusted turn is from" : "nothing has the id", shown)};
}

}  // namespace

json::Object to_json(const Trace& trace) {
  const auto list = [](const std::vector<Item>& items) {
    json::Array array;
    for (const Item& item : items) array.add(to_json(item));
    return array;
  };
  return json::Object().set("sources", list(trace.sources)).set("touched", list(trace.touched));
}

Result<Trace> trace(const Services& services, const access::Principal& principal,
                    const Inquiry& inquiry) {
  const auto source = Source::parse(inquiry.source);
  if (!source) return fail(source.error());
  const UserName user = inquiry.user.value_or(principal.user);
  Trace trace;
  services.store.database().read([&](store::Reader& reader) {
    Inquiry bounds = inquiry;
    if (!bounds.conversation.empty()) {
      bounds.conversation =
          ledger::conversation_named(services.ledger, reader, user, bounds.conversation.str());
    }
    const Selector selector(*source, bounds);
    for (const UserName& each :
         user.empty() ? users_with(services, reader, selector) : std::set{user}) {
      if (!principal.may_name(each)) continue;
      trace_in(Footprint(services, reader, each), selector, inquiry.is_wide, trace);
    }
  });
  if (trace.touched.empty())
    return fail(nothing_named(*source, services.secrets.mask(inquiry.source)));
  return trace;
}

}  // namespace seamline::incident
