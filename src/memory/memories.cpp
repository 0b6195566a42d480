#include "memory/memories.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "memory/claims.h"
#include "memory/records.h"

namespace seamline::memory {
namespace {

using access::ApprovalStatus;

// How many of an entry's waiting changes a new one is held against.
constexpr std::size_t kTwins = 8;

tl::unexpected<Error> expiry_has_passed() {
  return fail(ErrorKind::invalid, "the expiry has passed already; give a later time",
              "expiry_passed");
}

Result<> check_expected_version(const Change& change, const Candidate& candidate) {
  const bool exists = change.action == Action::write ? candidate.replaces_active_entry()
                                                     : candidate.current.has_value();
  const std::int64_t version = exists ? candidate.current->latest.number : 0;
  if (change.expected_version.value_or(version) == version) return {};
  return fail(ErrorKind::conflict,
              fmt::format("the memory {}, and version {} was expected; read it again",
                          exists ? fmt::format("is at version {}", version) : "doesn't exist",
                          *change.expected_version),
              "stale");
}

Candidate removal_of(const Entry& absorbed, const Entry& merged) {
  Candidate removal{Action::remove, absorbed, absorbed};
  // A key names one entry.
  if (fold_name(absorbed.key) == fold_name(merged.key)) removal.next.key.clear();
  Version& version = removal.next.latest;
  ++version.number;
  version.status = Status::deleted;
  version.changed_by = merged.latest.changed_by;
  version.proposed_by = merged.latest.proposed_by;
  version.approved_by = merged.latest.approved_by;
  version.reason = "merged into " + merged.id.str();
  version.reason_code = "merged";
  return removal;
}

// A merged entry lasts as long as the longest-lived of its parts.
std::optional<Time> last_expiry(const Entry& kept, const std::vector<Entry>& absorbed) {
  Time last = kept.expires_at.value_or(Time::max());
  for (const Entry& entry : absorbed) last = std::max(last, entry.expires_at.value_or(Time::max()));
  return last == Time::max() ? std::nullopt : std::optional(last);
}

bool stays_always_recalled(const Candidate& candidate, const ApprovalId& approval) {
  // The user chose that for other words than these.
  if (candidate.next.latest.changed_by == ChangedBy::model_propose && approval.empty())
    return false;
  if (candidate.action == Action::write && !candidate.replaces_active_entry()) return false;
  return candidate.next.always_recalled ||
         std::ranges::any_of(candidate.absorbed, &Entry::always_recalled);
}

Result<> check_has_reason(const Writer& writer, const Candidate& candidate) {
  if (writer.is_person() && candidate.replaces_active_entry() &&
      candidate.action != Action::confirm && text::trim(candidate.next.latest.reason).empty()) {
    return fail(ErrorKind::invalid,
                fmt::format("this changes {}, so it needs a reason", candidate.next.id.str()),
                "reason_required");
  }
  return {};
}

}  // namespace

Memories::Memories(store::Store& store, audit::Log& log, access::Approvals& approvals,
                   const policy::MemoryRules& rules, language::SecretScanner secrets)
    : store_(store),
      log_(log),
      approvals_(approvals),
      rules_(rules),
      secrets_(std::move(secrets)),
      gate_(rules, secrets_),
      entries_(store, log),
      claims_(store, entries_),
      reader_(store, entries_, secrets_),
      candidates_(reader_, entries_, claims_, gate_, rules_) {}

Result<Outcome> Memories::submit(const Writer& writer, const Change& change) {
  return store_.database().write([&](store::Transaction& transaction) {
    if (!change.user.empty()) transaction.lock(store_.codec().owner_of(change.user));
    return submit(transaction, writer, change);
  });
}

Result<Outcome> Memories::submit(store::Transaction& transaction, const Writer& writer,
                                 const Change& change) {
  if (auto checked = check_form(change, rules_); !checked) return fail(checked.error());
  if (change.expires_at && *change.expires_at <= store_.now()) return expiry_has_passed();
  auto candidate = candidates_.prepare(transaction, writer, change);
  if (!candidate) return fail(candidate.error());
  const bool is_limited = writer.is_conversation() ||
                          (writer.kind == Writer::Kind::user && candidate->next.is_active());
  if (admit_ && is_limited) {
    if (auto admitted = admit_(candidate->next.user); !admitted) return fail(admitted.error());
  }
  candidate->expires_at = change.expires_at;
  Version& version = candidate->next.latest;
  for (std::string* note : {&version.reason, &version.session, &version.trust_reason}) {
    *note = secrets_.mask(*note);
  }

  Outcome outcome{gate_.judge(writer, *candidate)};
  if (outcome.status == WriteStatus::blocked) {
    const bool has_secret = gate_.find_secret(candidate->next).has_value();
    log_.append(transaction, stopped_event(*candidate, outcome, has_secret));
    return outcome;
  }
  if (auto checked = check_expected_version(change, *candidate); !checked) {
    return fail(checked.error());
  }
  if (outcome.status == WriteStatus::unchanged) {
    outcome.entry = reader_.masked(*candidate->current);
    return outcome;
  }
  if (auto checked = check_quota(transaction, *candidate); !checked) return fail(checked.error());
  if (outcome.status == WriteStatus::pending) return ask(transaction, *candidate, outcome);
  if (auto checked = check_has_reason(writer, *candidate); !checked) return fail(checked.error());
  if (change.action == Action::write && candidate->replaces_active_entry()) {
    outcome.replaced = reader_.masked(candidate->current->latest);
  }
  outcome.entry = apply(transaction, std::move(*candidate), {});
  return outcome;
}

void Memories::observe(const Writer& writer, const Change& change) {
  if (!check_form(change, rules_)) return;
  store_.database().write([&](store::Transaction& transaction) {
    const auto candidate = candidates_.prepare(transaction, writer, change);
    if (!candidate) return;
    const Verdict verdict = gate_.judge(writer, *candidate);
    if (verdict.status != WriteStatus::unchanged)
      log_.append(transaction, observed_event(writer, change, verdict));
  });
}

Result<> Memories::check_quota(store::Reader& reader, const Candidate& candidate) const {
  const bool adds_one = !candidate.current || candidate.current->is_deleted();
  const UserName& user = candidate.next.user;
  const std::size_t count = adds_one ? entries_.count(reader, user) : 0;
  if (adds_one && count >= rules_.max_entries &&
      count >= rules_.max_entries + entries_.count_expired(reader, user)) {
    return fail(ErrorKind::over_quota,
                fmt::format("this user has {} memories, which is the limit; delete some first",
                            rules_.max_entries),
                "too_many_memories");
  }
  return {};
}

// The gateway and an agent's own memory tool may each word the user's one request their own way.
std::optional<Candidate> Memories::waiting_twin(store::Reader& reader,
                                                const Candidate& candidate) const {
  const Entry& next = candidate.next;
  const auto is_plain_change = [&](const Candidate& one) {
    return one.replaces_active_entry() && one.next.is_active() && one.absorbed.empty() &&
           one.next.key == next.key && one.expires_at == candidate.expires_at;
  };
  if (!is_plain_change(candidate)) return std::nullopt;
  const Statement said = statement_of(next.key, next.latest.value);
  for (const access::Approval& approval : approvals_.list(
           reader, {.status = ApprovalStatus::pending, .scope = next.id.str(), .limit = kTwins})) {
    auto other = candidates_.resume(reader, approval.payload);
    if (other && is_plain_change(*other) &&
        say_the_same(said, statement_of(next.key, other->next.latest.value))) {
      return other;
    }
  }
  return std::nullopt;
}

Result<Outcome> Memories::ask(store::Transaction& transaction, const Candidate& candidate,
                              const Verdict& verdict) {
  // Masked before it is shortened, or part of a secret could show.
  Candidate shown{candidate.action, std::nullopt, reader_.masked(candidate.next),
                  candidate.absorbed, candidate.expires_at};
  if (candidate.current) shown.current = reader_.masked(*candidate.current);
  access::Question question = question_for(shown, verdict);
  question.payload = payload_of(candidate);
  const auto twin =
      verdict.rule == Rule::conflict ? waiting_twin(transaction, candidate) : std::nullopt;
  const auto approval =
      approvals_.ask(transaction, question, identity_of(twin ? *twin : candidate));
  if (!approval) return fail(approval.error());

  Outcome outcome{verdict, shown.current, approval->id};
  if (approval->status == ApprovalStatus::rejected) {
    outcome = {{WriteStatus::blocked, verdict.rule, "the user has rejected this change"},
               std::nullopt,
               approval->id};
  }
  if (outcome.entry && outcome.entry->is_quarantined()) outcome.entry.reset();
  log_.append(transaction, stopped_event(shown, outcome, false));
  return outcome;
}

std::optional<Time> Memories::expiry_of(const Candidate& candidate, Time now) const {
  const auto earlier = candidate.current ? candidate.current->expires_at : std::nullopt;
  // It is kept for a restore.
  if (!candidate.next.is_active()) return earlier;
  std::optional<Time> wanted = candidate.expires_at;
  const bool is_restore =
      candidate.action == Action::rollback && !candidate.replaces_active_entry();
  if (!wanted && is_restore && earlier > now) wanted = earlier;
  if (const auto lifetime = gate_.rule_for(candidate.next.name_space).lifetime) {
    return std::min<Time>(wanted.value_or(Time::max()), now + *lifetime);
  }
  if (wanted || !candidate.current || !candidate.current->is_active()) return wanted;
  return last_expiry(*candidate.current, candidate.absorbed);
}

Entry Memories::apply(store::Transaction& transaction, Candidate candidate,
                      const ApprovalId& approval) {
  Entry& next = candidate.next;
  const Time now = store_.now();
  next.latest.changed_at = now;
  if (!candidate.current) next.created_at = now;
  next.expires_at = expiry_of(candidate, now);
  if (next.is_active() && next.latest.trust == Trust::confirmed) {
    next.last_confirmed = next.latest.number;
  }
  next.always_recalled = stays_always_recalled(candidate, approval);
  if (!rules_.keep_all_versions) {
    entries_.fold(transaction, next, std::max<std::size_t>(rules_.max_versions, 2));
  }
  std::string state = entries_.save(transaction, candidate.current, next);
  index(transaction, candidate.current, next);
  log_.append(transaction, applied_event(candidate, std::move(state), approval));
  if (candidate.current) retire_approvals(transaction, next);
  for (const Entry& absorbed : candidate.absorbed) {
    apply(transaction, removal_of(absorbed, next), approval);
  }
  return reader_.masked(std::move(next));
}

void Memories::index(store::Transaction& transaction, const std::optional<Entry>& current,
                     const Entry& next) const {
  if (indexer_) indexer_(transaction, next);
  claims_.update(transaction, current, next);
}

// They name a version that is no longer the latest, so nobody should be asked about them.
void Memories::retire_approvals(store::Transaction& transaction, const Entry& entry) {
  const access::ApprovalQuery waiting{
      .status = ApprovalStatus::pending, .scope = entry.id.str(), .limit = INT64_MAX};
  for (access::Approval& approval : approvals_.list(transaction, waiting)) {
    approvals_.settle(transaction, approval, ApprovalStatus::stale, entry.latest.proposed_by,
                      fmt::format("the memory moved on to version {}", entry.latest.number));
  }
}

void Memories::discard_if_temporary(store::Transaction& transaction, const MemoryId& id) {
  const auto entry = entries_.find(transaction, id);
  if (!entry || entry->expires_at.value_or(Time::max()) > store_.now() || entry->is_quarantined() ||
      !gate_.rule_for(entry->name_space).lifetime) {
    return;
  }
  discard(transaction, *entry, "system", "");
}

void Memories::discard(store::Transaction& transaction, const Entry& entry, std::string by,
                       std::string reason) {
  Entry gone = entry;
  gone.latest.status = Status::deleted;
  index(transaction, entry, gone);
  entries_.remove(transaction, entry);
  log_.append(
      transaction,
      {.user = entry.user,
       .action = "memory.expire",
       .subject = entry.id.str(),
       .outcome = "deleted",
       .state = std::string(audit::kGone),
       .changed_by = std::move(by),
       .reason = std::move(reason),
       .details = json::Object().set("memory_id", entry.id).set("namespace", entry.name_space)});
}

Result<Entry> Memories::carry_out(store::Transaction& transaction, access::Approval& approval,
                                  const access::Principal& approver, std::string_view reason) {
  const auto writer = Writer::of(approver);
  if (!writer) return fail(writer.error());
  auto resumed = candidates_.resume(transaction, approval.payload);
  // Policy may have changed while it waited.
  const Verdict verdict = resumed ? gate_.judge(*writer, *resumed) : Verdict();
  if (!resumed || verdict.status == WriteStatus::blocked) {
    const std::string why = resumed ? verdict.reason : "the memory has changed since";
    approvals_.settle(transaction, approval, ApprovalStatus::stale, writer->label, why);
    return fail(ErrorKind::conflict,
                fmt::format("{} can no longer be applied: {}", approval.id.str(), why), "stale");
  }
  Candidate& candidate = *resumed;
  Version& version = candidate.next.latest;
  if (auto checked = check_quota(transaction, candidate); !checked) return fail(checked.error());

  approvals_.settle(transaction, approval, ApprovalStatus::approved, writer->label, reason);
  version.approved_by = writer->label;
  if (candidate.next.is_active()) {
    version.trust = Trust::confirmed;
    version.trust_reason.clear();
  }
  return apply(transaction, std::move(candidate), approval.id);
}

Result<Entry> Memories::adjust(const access::Principal& principal, const MemoryId& id,
                               const EntrySettings& settings) {
  return store_.database().write([&](store::Transaction& transaction) {
    return adjust(transaction, principal, id, settings);
  });
}

Result<Entry> Memories::adjust(store::Transaction& transaction, const access::Principal& principal,
                               const MemoryId& id, const EntrySettings& settings) {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  if (!writer->is_person()) {
    return fail(ErrorKind::forbidden, "only the user or an admin can change a memory's settings");
  }
  if (settings.expires_at && *settings.expires_at <= store_.now()) return expiry_has_passed();
  const auto current = reader_.find_for(transaction, *writer, id);
  if (!current) return fail(current.error());
  if (auto active = check_is_active(*current); !active) return fail(active.error());
  Candidate candidate{Action::edit, *current, *current};
  // An expiry is a deletion in time, so an immutable key must not get one.
  if (const Verdict verdict = gate_.judge(*writer, candidate);
      verdict.status == WriteStatus::blocked) {
    return fail(ErrorKind::forbidden, verdict.reason,
                std::string(name_of(verdict.rule.value_or(Rule()))));
  }
  Entry& next = candidate.next;
  next.always_recalled = settings.always_recalled.value_or(next.always_recalled);
  if (settings.expires_at) next.expires_at = settings.expires_at;
  if (next.expires_at == Time::max()) next.expires_at.reset();
  std::string state = entries_.save(transaction, candidate.current, next);
  index(transaction, candidate.current, next);
  audit::Event event = settings_event(next, std::move(state), writer->label);
  event.reason = settings.reason;
  log_.append(transaction, event);
  return reader_.masked(std::move(next));
}

}  // namespace seamline::memory
