#include "access/approvals.h"

#include <fmt/core.h>

#include "access/queries.h"
#include "base/fields.h"

namespace seamline::access {
namespace {

std::string place_of(const queries::ApprovalRow& row) {
  return pack("approvals", row.id, row.kind, row.status, row.scope, row.match_key, row.expires_at);
}

std::optional<Approval> unseal(const store::Codec& codec, const queries::ApprovalRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  Approval approval;
  approval.id = row.id;
  approval.position = row.position;
  approval.scope = row.scope;
  approval.match_key = row.match_key;
  approval.expires_at = row.expires_at;
  FieldReader(*bytes).read(approval.user, approval.kind, approval.status, approval.approver,
                           approval.asked_by, approval.summary, approval.reason, approval.details,
                           approval.payload, approval.created_at, approval.decided_at,
                           approval.decided_by, approval.decision_reason);
  return approval;
}

// What the log says of an approval, so that an event can be understood without it.
json::Object logged_details(const Approval& approval) {
  const auto details = json::Document::parse(approval.details);
  const json::Value root = details ? details->root() : json::Value();
  return json::Object()
      .set("kind", approval.kind)
      .set("approver", approval.approver)
      .set("summary", approval.summary)
      .set_nonempty("scope", approval.scope)
      .set_nonempty("tool", root["tool"].text())
      .set_nonempty("key", root["key"].text())
      .set_nonempty("source_conversation_id", root["source_conversation_id"].text())
      .set_nonempty("rule", rule_of(root));
}

bool can_expire(const Approval& approval) {
  return approval.status == ApprovalStatus::pending ||
         (approval.status == ApprovalStatus::approved && approval.kind == ApprovalKind::call);
}

}  // namespace

Approvals::Approvals(store::Store& store, audit::Log& log, policy::ApprovalRules rules,
                     language::SecretScanner secrets)
    : store_(store), log_(log), rules_(std::move(rules)), secrets_(std::move(secrets)) {}

std::string Approvals::match_key_of(const UserName& user, std::string_view identity) const {
  return store_.keys().lookup_hash(pack("approval", user, identity));
}

std::optional<Approval> Approvals::open(store::Reader& reader,
                                        const queries::ApprovalRow& row) const {
  if (log_.latest_state(reader, row.id.str()) != row.sealed.anchor) return std::nullopt;
  auto approval = unseal(store_.codec(), row);
  if (approval && can_expire(*approval) && approval->expires_at <= store_.now()) {
    approval->status = ApprovalStatus::expired;
  }
  return approval;
}

std::string Approvals::save(store::Transaction& transaction, const Approval& approval) {
  queries::ApprovalRow row{.id = approval.id,
                           .owner = store_.codec().owner_of(approval.user),
                           .kind = std::string(name_of(approval.kind)),
                           .status = std::string(name_of(approval.status)),
                           .scope = approval.scope,
                           .match_key = approval.match_key,
                           .expires_at = approval.expires_at};
  row.sealed = store_.codec().seal(
      row.owner, place_of(row),
      pack(approval.user, approval.kind, approval.status, approval.approver, approval.asked_by,
           approval.summary, approval.reason, approval.details, approval.payload,
           approval.created_at, approval.decided_at, approval.decided_by, approval.decision_reason),
      secrets_.find(approval.payload) ? store::Secrecy::encrypted : store::Secrecy::plain);
  queries::save(transaction, row);
  return row.sealed.anchor;
}

Result<Approval> Approvals::ask(store::Transaction& transaction, const Question& question,
                                std::string_view identity) {
  const Time now = store_.now();
  if (auto same = latest(transaction, question.user, identity);
      same && same->expires_at > now &&
      (same->status == ApprovalStatus::pending || same->status == ApprovalStatus::rejected)) {
    return std::move(*same);
  }
  if (queries::count_pending(transaction, store_.codec().owner_of(question.user), question.kind,
                             now) >= rules_.max_pending) {
    return fail(ErrorKind::over_quota,
                fmt::format("{} {} approvals already wait for this user; decide some first",
                            rules_.max_pending, name_of(question.kind)),
                "too_many_pending");
  }
  Approval approval{question, ApprovalId(random_id("apr"))};
  approval.summary = secrets_.mask(question.summary);
  approval.reason = secrets_.mask(question.reason);
  approval.details =
      secrets_.keeping_card_endings().mask_json(question.details.empty() ? "{}" : question.details);
  approval.match_key = match_key_of(question.user, identity);
  approval.created_at = now;
  approval.expires_at =
      now + (question.kind == ApprovalKind::call ? rules_.call_lifetime : rules_.memory_lifetime);
  log_.append(transaction, {.user = approval.user,
                            .action = "approval.ask",
                            .subject = approval.id.str(),
                            .outcome = "pending",
                            .state = save(transaction, approval),
                            .changed_by = approval.asked_by,
                            .reason = approval.reason,
                            .details = logged_details(approval)});
  return approval;
}

void Approvals::settle(store::Transaction& transaction, Approval& approval, ApprovalStatus status,
                       std::string_view by, std::string_view reason) {
  if (status == ApprovalStatus::pending) {
    approval.decided_by.clear();
    approval.decision_reason.clear();
  } else if (approval.status == ApprovalStatus::pending || status != ApprovalStatus::spent) {
    approval.decided_at = store_.now();
    approval.decided_by = by;
    approval.decision_reason = secrets_.mask(reason);
  }
  approval.status = status;
  log_.append(transaction,
              {.user = approval.user,
               .action = status == ApprovalStatus::spent ? "approval.spend" : "approval.decide",
               .subject = approval.id.str(),
               .outcome = std::string(name_of(status)),
               .state = save(transaction, approval),
               .changed_by = std::string(by),
               .reason = std::string(reason),
               .details = logged_details(approval)});
}

std::optional<Approval> Approvals::find(store::Reader& reader, const ApprovalId& id) const {
  const auto row = queries::approval_by_id(reader, id);
  return row ? open(reader, *row) : std::nullopt;
}

std::optional<Approval> Approvals::latest(store::Reader& reader, const UserName& user,
                                          std::string_view identity) const {
  const auto row = queries::latest_approval(reader, match_key_of(user, identity));
  return row ? open(reader, *row) : std::nullopt;
}

std::vector<Approval> Approvals::list(store::Reader& reader, const ApprovalQuery& query) const {
  const Owner owner = query.user ? store_.codec().owner_of(*query.user) : Owner();
  std::vector<Approval> approvals;
  ApprovalQuery page = query;
  // Rows that turn out edited or expired are skipped, so a page may need more than one query.
  for (std::size_t rows = page.limit; rows == page.limit && approvals.size() < query.limit;) {
    rows = 0;
    queries::each_approval(
        reader, owner, ApprovalQuery(page), [&](const queries::ApprovalRow& row) {
          ++rows;
          page.before = row.position;
          auto approval = approvals.size() < query.limit ? open(reader, row) : std::nullopt;
          if (approval && approval->status == query.status.value_or(approval->status)) {
            approvals.push_back(std::move(*approval));
          }
        });
  }
  return approvals;
}

void Approvals::check(store::Reader& reader, audit::Verifier& verifier) const {
  queries::each_approval(reader, {}, {.limit = INT64_MAX}, [&](const queries::ApprovalRow& row) {
    if (unseal(store_.codec(), row)) {
      verifier.intact(row.id.str(), row.sealed.anchor);
    } else {
      verifier.edited(row.id.str(), "approval " + row.id.str());
    }
  });
}

}  // namespace seamline::access
