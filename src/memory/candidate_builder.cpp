#include "memory/candidate_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/fields.h"
#include "base/text.h"
#include "memory/claims.h"
#include "memory/encoding.h"
#include "memory/revision.h"

namespace seamline::memory {
namespace {

Value joined(const Entry& target, const std::vector<Entry>& others) {
  Value value = target.latest.value;
  std::set<std::string> seen{value.canonical()};
  for (const Entry& other : others) {
    if (!seen.insert(other.latest.value.canonical()).second) continue;
    value = {value.bytes + '\n' + other.latest.value.bytes};
  }
  return value;
}

void keep_other_facts(const Version& old, Version& next) {
  const std::string& said = next.value.bytes;
  std::string all = revised(old.value.bytes, said, said).value_or(old.value.bytes + '\n' + said);
  if (all == said) return;
  next.value.bytes = std::move(all);
  if (old.trust >= next.trust) return;
  next.trust = old.trust;
  next.trust_reason = old.trust_reason;
}

Result<> check_was_seen(const Change& change, const Entry& other) {
  const auto seen = change.expected_versions.find(other.id);
  if (seen == change.expected_versions.end() || seen->second == other.latest.number) return {};
  return fail(ErrorKind::conflict,
              fmt::format("{} is at version {}, and version {} was expected; read it again",
                          other.id.str(), other.latest.number, seen->second),
              "stale");
}

}  // namespace

Result<> check_is_active(const Entry& entry) {
  if (entry.is_active()) return {};
  const std::string status(name_of(entry.latest.status));
  return fail(ErrorKind::conflict,
              fmt::format("{} is {}; restore it first", entry.id.str(), status), status);
}

Result<Candidate> CandidateBuilder::prepare(store::Reader& reader, const Writer& writer,
                                            const Change& change) const {
  return change.action == Action::write ? prepare_write(reader, writer, change)
                                        : prepare_by_id(reader, writer, change);
}

Result<Candidate> CandidateBuilder::prepare_write(store::Reader& reader, const Writer& writer,
                                                  const Change& change) const {
  if (!writer.may_name(change.user)) return not_your_user();
  const std::string key(text::trim(change.key));
  Candidate candidate{.next = {.id = MemoryId(random_id("mem")),
                               .user = change.user,
                               .name_space = std::string(text::trim(change.name_space)),
                               .key = key,
                               .latest = {.value = change.value}}};
  // The verdict must not tell a guest what another namespace holds.
  if (writer.may_use(candidate.next.name_space)) {
    candidate.current = entries_.find_match(reader, candidate.next);
    // A person's key says which entry they mean.
    const bool is_placed = key.empty() ? candidate.replaces_active_entry()
                                       : candidate.current || !writer.is_conversation();
    if (!is_placed && (writer.is_conversation() || !change.keep_both)) {
      match_by_claims(reader, writer, candidate);
    }
  }
  if (candidate.current) candidate.next = *candidate.current;
  if (candidate.next.key.empty()) candidate.next.key = key;
  Version& version = candidate.next.latest;
  version = draft_version(writer, change, candidate.current, std::nullopt);
  if (candidate.contradicts) keep_other_facts(candidate.current->latest, version);
  if (candidate.contradicts && writer.is_person() && text::trim(version.reason).empty()) {
    version.reason = "it contradicts the version before";
    version.reason_code = "contradicts";
  }
  return candidate;
}

void CandidateBuilder::match_by_claims(store::Reader& reader, const Writer& writer,
                                       Candidate& candidate) const {
  const Entry& next = candidate.next;
  const Statement said = statement_of(next.key, next.latest.value);
  // Nobody is asked about a person's write, so it must not take other facts with it.
  if (writer.is_person() && said.clauses != 1) return;
  const auto is_guarded = [&](const Entry& entry) {
    return gate_.rule_for(entry.name_space).overwrites_wait && writer.kind != Writer::Kind::guest;
  };
  for (Entry& other : claims_.sharing_a_claim(reader, next.user, said)) {
    const bool is_beside = fold_name(other.name_space) == fold_name(next.name_space);
    const bool is_in_reach =
        is_beside || (writer.is_conversation() && is_guarded(other) && is_guarded(next));
    if (!is_in_reach || (!next.key.empty() && !other.key.empty())) continue;
    const Statement stored = statement_of(other.key, other.latest.value);
    if (writer.is_conversation() && is_beside && next.key.empty() && restates(said, stored)) {
      candidate.current = std::move(other);
      candidate.restates = true;
      candidate.contradicts = false;
      return;
    }
    if (!candidate.contradicts &&
        (writer.is_person() ? stored.clauses == 1 && surely_contradicts(said, stored)
                            : contradicts(said, stored))) {
      candidate.current = std::move(other);
      candidate.contradicts = true;
    }
  }
}

Result<Version> CandidateBuilder::source_of_rollback(store::Reader& reader, const Entry& entry,
                                                     std::int64_t number) const {
  const auto was_live = [](const Version& version) {
    return stored_status(version) == Status::active;
  };
  std::optional<Version> source;
  if (number != 0) {
    source = entries_.version(reader, entry, number);
  } else {
    for (Version& version : entries_.history(reader, entry)) {
      if (was_live(version)) source = std::move(version);
    }
  }
  if (source && was_live(*source)) return std::move(*source);
  return fail(ErrorKind::invalid,
              fmt::format("{} of {} {}; pick another from its history",
                          number == 0 ? "the last live version" : fmt::format("version {}", number),
                          entry.id.str(),
                          source ? "is a deletion" : "doesn't exist, has folded or was edited"),
              "no_such_version");
}

Result<Candidate> CandidateBuilder::prepare_by_id(store::Reader& reader, const Writer& writer,
                                                  const Change& change) const {
  const Action action = change.action;
  if ((action == Action::confirm || action == Action::quarantine) && !writer.is_person()) {
    return fail(ErrorKind::forbidden,
                fmt::format("only the user or an admin can {} a memory", name_of(action)));
  }
  auto current = memories_.find_for(reader, writer, change.id);
  if (!current) return fail(current.error());
  if (action == Action::edit || action == Action::confirm || action == Action::merge) {
    if (auto active = check_is_active(*current); !active) return fail(active.error());
  }
  if (action == Action::merge) return prepare_merge(reader, writer, change, *current);
  std::optional<Version> source;
  if (action == Action::rollback) {
    auto earlier = source_of_rollback(reader, *current, change.to_version);
    if (!earlier) return fail(earlier.error());
    source = std::move(*earlier);
  } else if (action != Action::edit) {
    source = current->latest;
  }
  Candidate candidate{action, *current, *current};
  candidate.next.latest = draft_version(writer, change, candidate.current, source);
  return candidate;
}

Result<Candidate> CandidateBuilder::prepare_merge(store::Reader& reader, const Writer& writer,
                                                  const Change& change, const Entry& target) const {
  Candidate candidate{Action::merge, target, target};
  Version source = target.latest;
  std::set<MemoryId> named{target.id};
  for (const MemoryId& id : change.others) {
    if (!named.insert(id).second) continue;
    auto other = memories_.find_for(reader, writer, id);
    if (!other) return fail(other.error());
    if (auto active = check_is_active(*other); !active) return fail(active.error());
    if (other->user != target.user ||
        fold_name(other->name_space) != fold_name(target.name_space)) {
      return fail(ErrorKind::invalid,
                  fmt::format("{} is another user's or in another namespace, so it can't be merged",
                              id.str()),
                  "cannot_merge");
    }
    if (auto seen = check_was_seen(change, *other); !seen) return fail(seen.error());
    if (candidate.next.key.empty()) candidate.next.key = other->key;
    if (other->latest.trust < source.trust) source = other->latest;
    candidate.absorbed.push_back(std::move(*other));
  }
  if (candidate.absorbed.empty()) {
    return fail(ErrorKind::invalid, "a memory can't be merged with itself; name another",
                "cannot_merge");
  }
  source.value = change.value.bytes.empty() ? joined(target, candidate.absorbed) : change.value;
  if (auto form = check_form({.action = Action::edit, .value = source.value}, rules_); !form) {
    return fail(form.error());
  }
  candidate.next.latest = draft_version(writer, change, candidate.current, source);
  return candidate;
}

std::string payload_of(const Candidate& candidate) {
  FieldWriter fields;
  fields.add(candidate.action, encode(candidate.next), candidate.expires_at.value_or(Time::max()));
  for (const Entry& entry : candidate.absorbed) fields.add(entry.id, entry.latest.number);
  return fields.take();
}

std::optional<Candidate> CandidateBuilder::resume(store::Reader& reader,
                                                  std::string_view payload) const {
  Candidate candidate;
  FieldReader fields(payload);
  Entry& next = candidate.next;
  next = decode_entry(fields.read(candidate.action).next());
  Time expires_at;
  fields.read(expires_at);
  if (expires_at != Time::max()) candidate.expires_at = expires_at;

  const std::int64_t number = next.latest.number;
  auto& current = candidate.current;
  current = number == 1 ? entries_.find_match(reader, next) : entries_.find(reader, next.id);
  if (number != (current ? current->latest.number + 1 : 1)) return std::nullopt;
  if (current) next.always_recalled = current->always_recalled;
  // The key that it brings to an entry without one may have been taken meanwhile.
  if (candidate.action != Action::merge && current && current->key != next.key &&
      entries_.find_match(reader, next)) {
    return std::nullopt;
  }
  while (!fields.done()) {
    MemoryId id;
    std::int64_t version = 0;
    fields.read(id, version);
    auto other = entries_.find(reader, id);
    if (!other || other->latest.number != version) return std::nullopt;
    candidate.absorbed.push_back(std::move(*other));
  }
  return candidate;
}

}  // namespace seamline::memory
