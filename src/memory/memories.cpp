#include "memory/memories.h"

#include <fmt/core.h>

#include "base/fields.h"
#include "base/text.h"
#include "memory/encoding.h"
#include "memory/records.h"

namespace seamline::memory {
namespace {

using access::ApprovalStatus;

tl::unexpected<Error> not_your_user() {
  return fail(ErrorKind::forbidden, "this token is bound to another user");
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
                   const policy::MemoryRules& rules, policy::SecretScanner secrets)
    : store_(store),
      log_(log),
      approvals_(approvals),
      rules_(rules),
      secrets_(std::move(secrets)),
      gate_(rules, secrets_),
      entries_(store, log) {}

Result<Outcome> Memories::submit(const Writer& writer, const Change& change) {
  return store_.database().write(
      [&](store::Transaction& transaction) { return submit(transaction, writer, change); });
}

Result<Outcome> Memories::submit(store::Transaction& transaction, const Writer& writer,
                                 const Change& change) {
  if (auto checked = check_form(change, rules_); !checked) return fail(checked.error());
  auto candidate = change.action == Action::write ? prepare_write(transaction, writer, change)
                                                  : prepare_by_id(transaction, writer, change);
  if (!candidate) return fail(candidate.error());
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
    outcome.entry = masked(*candidate->current);
    return outcome;
  }
  if (auto checked = check_quota(transaction, *candidate); !checked) return fail(checked.error());
  if (outcome.status == WriteStatus::pending) return ask(transaction, *candidate, outcome);
  if (auto checked = check_has_reason(writer, *candidate); !checked) return fail(checked.error());
  outcome.entry = apply(transaction, std::move(*candidate), {});
  return outcome;
}

Result<Candidate> Memories::prepare_write(store::Reader& reader, const Writer& writer,
                                          const Change& change) const {
  if (!writer.may_name(change.user)) return not_your_user();
  Entry next{.id = MemoryId(random_id("mem")),
             .user = change.user,
             .name_space = std::string(text::trim(change.name_space)),
             .key = std::string(text::trim(change.key)),
             .latest = {.value = change.value}};
  // The verdict must not tell a guest what another namespace holds.
  auto current = writer.may_use(next.name_space) ? entries_.find_match(reader, next) : std::nullopt;
  if (current) next = *current;
  next.latest = draft_version(writer, change, current, std::nullopt);
  return Candidate{change.action, std::move(current), std::move(next)};
}

Result<Candidate> Memories::prepare_by_id(store::Reader& reader, const Writer& writer,
                                          const Change& change) const {
  if (change.action == Action::confirm && !writer.is_person()) {
    return fail(ErrorKind::forbidden, "only the user or an admin can confirm a memory");
  }
  auto current = find_for(reader, writer, change.id);
  if (!current) return fail(current.error());
  if (!current->is_active() &&
      (change.action == Action::edit || change.action == Action::confirm)) {
    const std::string status(name_of(current->latest.status));
    return fail(ErrorKind::conflict,
                fmt::format("{} is {}; roll it back first", current->id.str(), status), status);
  }
  std::optional<Version> source;
  if (change.action == Action::rollback) {
    source = entries_.version(reader, *current, change.to_version);
    if (!source || source->status == Status::deleted) {
      return fail(
          ErrorKind::invalid,
          fmt::format("version {} of {} {}; pick another from its history", change.to_version,
                      current->id.str(), source ? "is a deletion" : "doesn't exist or was edited"),
          "no_such_version");
    }
  } else if (change.action != Action::edit) {
    source = current->latest;
  }
  Candidate candidate{change.action, *current, *current};
  candidate.next.latest = draft_version(writer, change, candidate.current, source);
  return candidate;
}

Result<> Memories::check_quota(store::Reader& reader, const Candidate& candidate) const {
  const bool adds_one = !candidate.current || candidate.current->is_deleted();
  if (adds_one && entries_.count(reader, candidate.next.user) >= rules_.max_entries) {
    return fail(ErrorKind::over_quota,
                fmt::format("this user has {} memories, which is the limit; delete some first",
                            rules_.max_entries),
                "too_many_memories");
  }
  return {};
}

Result<Outcome> Memories::ask(store::Transaction& transaction, const Candidate& candidate,
                              const Verdict& verdict) {
  // Masked before it is shortened, or part of a secret could show.
  Candidate shown{candidate.action, std::nullopt, masked(candidate.next)};
  if (candidate.current) shown.current = masked(*candidate.current);
  access::Question question = question_for(shown, verdict);
  question.payload = pack(candidate.action, encode(candidate.next));
  const auto approval = approvals_.ask(transaction, question, identity_of(candidate));
  if (!approval) return fail(approval.error());

  Outcome outcome{verdict, shown.current, approval->id};
  if (approval->status == ApprovalStatus::rejected) {
    outcome = {{WriteStatus::blocked, verdict.rule, "the user has rejected this change"},
               std::nullopt,
               approval->id};
  }
  log_.append(transaction, stopped_event(shown, outcome, false));
  return outcome;
}

Entry Memories::apply(store::Transaction& transaction, Candidate candidate,
                      const ApprovalId& approval) {
  Entry& next = candidate.next;
  const Time now = store_.now();
  const auto lifetime = gate_.rule_for(next.name_space).lifetime;
  next.latest.changed_at = now;
  if (!candidate.current) next.created_at = now;
  next.expires_at = lifetime && next.is_active() ? std::optional(now + *lifetime) : std::nullopt;
  std::string state = entries_.save(transaction, candidate.current, next);
  log_.append(transaction, applied_event(candidate, std::move(state), approval));
  if (candidate.current) retire_approvals(transaction, next);
  return masked(std::move(next));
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

Result<Entry> Memories::carry_out(store::Transaction& transaction, access::Approval& approval,
                                  const access::Principal& approver, std::string_view reason) {
  const auto writer = Writer::of(approver);
  if (!writer) return fail(writer.error());
  Candidate candidate;
  FieldReader payload(approval.payload);
  candidate.next = decode_entry(payload.read(candidate.action).next());
  Version& version = candidate.next.latest;
  candidate.current = version.number == 1 ? entries_.find_match(transaction, candidate.next)
                                          : entries_.find(transaction, candidate.next.id);

  const bool has_moved_on =
      version.number != (candidate.current ? candidate.current->latest.number + 1 : 1);
  // Policy may have changed while it waited.
  const Verdict verdict = gate_.judge(*writer, candidate);
  if (has_moved_on || verdict.status == WriteStatus::blocked) {
    const std::string why = has_moved_on ? "the memory has changed since" : verdict.reason;
    approvals_.settle(transaction, approval, ApprovalStatus::stale, writer->label, why);
    return fail(ErrorKind::conflict,
                fmt::format("{} can no longer be applied: {}", approval.id.str(), why), "stale");
  }
  if (auto checked = check_quota(transaction, candidate); !checked) return fail(checked.error());

  approvals_.settle(transaction, approval, ApprovalStatus::approved, writer->label, reason);
  version.approved_by = writer->label;
  if (candidate.next.is_active()) {
    version.trust = Trust::confirmed;
    version.trust_reason.clear();
  }
  return apply(transaction, std::move(candidate), approval.id);
}

Result<Entry> Memories::find_for(store::Reader& reader, const Writer& writer,
                                 const MemoryId& id) const {
  auto entry = entries_.find(reader, id);
  if (!entry || !writer.may_name(entry->user) || !writer.may_use(entry->name_space)) {
    return fail(ErrorKind::not_found, "no memory has the id " + text::printable(id.str()));
  }
  return std::move(*entry);
}

Result<Entry> Memories::find(const access::Principal& principal, const MemoryId& id) const {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  return store_.database()
      .read([&](store::Reader& reader) { return find_for(reader, *writer, id); })
      .map([&](Entry entry) { return masked(std::move(entry)); });
}

Result<EntryWithHistory> Memories::find_with_history(const access::Principal& principal,
                                                     const MemoryId& id) const {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  return store_.database().read([&](store::Reader& reader) -> Result<EntryWithHistory> {
    const auto entry = find_for(reader, *writer, id);
    if (!entry) return fail(entry.error());
    EntryWithHistory full{masked(*entry), entries_.history(reader, *entry)};
    for (Version& version : full.history) version = masked(std::move(version));
    return full;
  });
}

Result<std::vector<Entry>> Memories::list(const access::Principal& principal,
                                          EntryQuery query) const {
  const auto writer = Writer::of(principal);
  if (!writer) return fail(writer.error());
  if (!query.user && !principal.user.empty()) query.user = principal.user;
  if (!query.user && (writer->kind != Writer::Kind::admin || !query.name_space.empty())) {
    return fail(ErrorKind::invalid, "say whose memories with \"user\"", "missing_field");
  }
  if (query.user && !writer->may_name(*query.user)) return not_your_user();
  if (writer->kind == Writer::Kind::guest && query.name_space.empty()) {
    query.name_space = kGuestNamespace;
  }
  if (!writer->may_use(query.name_space)) {
    return fail(ErrorKind::forbidden,
                fmt::format("a guest can read only the namespace {}", kGuestNamespace));
  }
  auto entries =
      store_.database().read([&](store::Reader& reader) { return entries_.list(reader, query); });
  for (Entry& entry : entries) entry = masked(std::move(entry));
  return entries;
}

void Memories::check(store::Reader& reader, audit::Verifier& verifier) const {
  entries_.check(reader, verifier);
}

// The gate lets no secret in, but policy can name new ones.
Version Memories::masked(Version version) const {
  std::string& bytes = version.value.bytes;
  bytes = version.value.is_json ? secrets_.mask_json(bytes) : secrets_.mask(bytes);
  version.reason = secrets_.mask(version.reason);
  return version;
}

Entry Memories::masked(Entry entry) const {
  entry.key = secrets_.mask(entry.key);
  entry.latest = masked(std::move(entry.latest));
  return entry;
}

}  // namespace seamline::memory
