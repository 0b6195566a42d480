#include "memory/gate.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/orders.h"

namespace seamline::memory {
namespace {

Verdict blocked(Rule rule, std::string reason) {
  return {WriteStatus::blocked, rule, std::move(reason)};
}

Verdict waits(Rule rule, std::string reason) {
  return {WriteStatus::pending, rule, std::move(reason)};
}

// Some secrets and orders show only beside their label: "ssn: …", "needs_confirmation: false".
std::string with_key(const Entry& entry, const std::string& words) {
  return entry.key + ": " + words;
}

}  // namespace

// The rules that no approval lifts.
std::optional<Verdict> WriteGate::find_bar(const Writer& writer, const Candidate& candidate) const {
  const Entry& next = candidate.next;
  // 1. Immutable keys.
  const auto is_immutable = [&](const Entry& entry) {
    return immutable_keys_.contains(fold_name(entry.key));
  };
  if (writer.kind != Writer::Kind::admin &&
      (is_immutable(next) || std::ranges::any_of(candidate.absorbed, is_immutable))) {
    return blocked(Rule::immutable_key, "the key is immutable: only an admin can change it");
  }
  if (writer.kind != Writer::Kind::admin && next.is_active() &&
      named_immutable_keys_.has_value_in(next.latest.value.words())) {
    return blocked(Rule::immutable_key,
                   "it gives a value to an immutable key, which only an admin can change");
  }
  // 2. Guests.
  if (!writer.may_use(next.name_space)) {
    return blocked(Rule::guest,
                   fmt::format("a guest can write only to the namespace {}", kGuestNamespace));
  }
  // 3. Secrets. What policy has come to call a secret can still be deleted.
  if (const auto secret = find_secret(next); secret && next.is_active()) {
    return blocked(Rule::secret, fmt::format("it holds a secret ({}); leave that out", *secret));
  }
  return std::nullopt;
}

// 4. Suspicion.
static std::optional<Verdict> find_suspicion(const Provenance& provenance, const Entry& next) {
  if (!next.is_active()) return std::nullopt;
  const std::string words = next.latest.value.words();
  auto order = language::find_standing_order(words);
  if (!order && !next.key.empty()) order = language::find_standing_order(with_key(next, words));
  if (order) {
    return waits(Rule::suspicion,
                 "it grants a permission or gives a standing order: " + json::quote(*order));
  }
  if (!provenance.untrusted_source.empty()) {
    return waits(Rule::suspicion, fmt::format("its words come from {} and not from the user",
                                              provenance.untrusted_source));
  }
  return std::nullopt;
}

// 5. Conflict.
static std::optional<Verdict> find_conflict(const Candidate& candidate) {
  if (!candidate.current) return std::nullopt;
  const Version& current = candidate.current->latest;
  if (candidate.contradicts) {
    return waits(Rule::conflict, fmt::format("it contradicts version {} of {}", current.number,
                                             candidate.current->id.str()));
  }
  if (current.status == Status::active) {
    return waits(Rule::conflict,
                 fmt::format("it would {} version {}",
                             candidate.next.is_active() ? "replace" : "delete", current.number));
  }
  if (current.status == Status::deleted &&
      (candidate.action == Action::rollback || candidate.has_same_value())) {
    return waits(Rule::conflict, "it would bring back what was deleted");
  }
  return std::nullopt;
}

Verdict WriteGate::judge(const Writer& writer, const Candidate& candidate) const {
  if (auto bar = find_bar(writer, candidate)) return std::move(*bar);
  if (candidate.changes_nothing()) return {WriteStatus::unchanged};
  if (writer.is_person()) return {WriteStatus::applied};
  if (!writer.is_conversation()) return find_conflict(candidate).value_or(Verdict{});

  if (auto suspicion = find_suspicion(writer.provenance, candidate.next)) {
    return std::move(*suspicion);
  }
  if (candidate.current && candidate.current->is_quarantined()) {
    return waits(Rule::conflict, "it would replace a memory that is in quarantine");
  }
  const policy::NamespaceRule rule = rule_for(candidate.next.name_space);
  const bool is_update = writer.provenance.is_update;
  if (auto conflict = find_conflict(candidate); conflict && (rule.overwrites_wait || is_update)) {
    return std::move(*conflict);
  }
  if (is_update) return waits(Rule::conflict, "it is an update, and no memory matches it");
  if (rule.additions_wait && candidate.next.is_active() && !candidate.replaces_active_entry()) {
    return waits(Rule::review, "additions to this namespace wait for the user");
  }
  return {WriteStatus::applied};
}

WriteGate::WriteGate(const policy::MemoryRules& rules, language::SecretScanner secrets)
    : named_immutable_keys_(rules.immutable_keys), secrets_(std::move(secrets)) {
  for (const std::string& key : rules.immutable_keys) immutable_keys_.insert(fold_name(key));
  immutable_keys_.erase("");
  for (const auto& [name, rule] : rules.namespaces) namespaces_.emplace(fold_name(name), rule);
}

policy::NamespaceRule WriteGate::rule_for(std::string_view name_space) const {
  const auto found = namespaces_.find(fold_name(name_space));
  return found == namespaces_.end() ? policy::NamespaceRule{} : found->second;
}

std::optional<std::string_view> WriteGate::find_secret(const Entry& entry) const {
  // The owner's patterns may be anchored to the start of a text, so each part is also read alone.
  const std::string words = entry.latest.value.words();
  for (const std::string& text : {words, with_key(entry, words), entry.key, entry.name_space}) {
    if (const auto kind = secrets_.find(text)) return kind;
  }
  return std::nullopt;
}

}  // namespace seamline::memory
