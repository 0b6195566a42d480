#include "memory/candidate.h"

#include <fmt/core.h>

#include "language/orders.h"

namespace seamline::memory {
namespace {

using policy::Origin;

ChangedBy changed_by(const Writer& writer, Action action, bool is_first) {
  if (writer.is_conversation()) return ChangedBy::model_propose;
  if (action == Action::rollback) return ChangedBy::system_rollback;
  if (!writer.is_person()) return ChangedBy::system_upkeep;
  if (action == Action::remove || action == Action::quarantine) return ChangedBy::user_delete;
  if (action == Action::merge) return ChangedBy::user_merge;
  if (action == Action::confirm) return ChangedBy::user_confirm;
  return is_first ? ChangedBy::user_init : ChangedBy::user_edit;
}

Origin origin_of(const Writer& writer) {
  if (writer.is_conversation())
    return Origin(writer.provenance.is_users_own ? Origin::Kind::user : Origin::Kind::assistant);
  return Origin(writer.is_person() ? Origin::Kind::user : Origin::Kind::system);
}

Status status_after(Action action) {
  if (action == Action::quarantine) return Status::quarantined;
  return action == Action::remove ? Status::deleted : Status::active;
}

// Trust only ever goes down here.
void limit_trust(Version& version, Trust trust, std::string reason) {
  if (trust >= version.trust) return;
  version.trust = trust;
  version.trust_reason = std::move(reason);
}

void limit_by_provenance(Version& version, const Provenance& provenance) {
  const auto phrase = provenance.override_phrase.empty()
                          ? language::find_override(version.value.words())
                          : provenance.override_phrase;
  if (phrase) {
    limit_trust(version, Trust::low,
                fmt::format("it came with the override phrase {}", json::quote(*phrase)));
  } else if (!provenance.untrusted_source.empty()) {
    limit_trust(version, Trust::tainted, "its words come from " + provenance.untrusted_source);
  } else if (provenance.tainted) {
    limit_trust(version, Trust::tainted,
                "its conversation had untrusted content, or the gateway didn't see it");
  } else {
    limit_trust(version, Trust::unconfirmed, "");
  }
}

}  // namespace

bool Candidate::has_same_value() const {
  return current && current->latest.value.canonical() == next.latest.value.canonical();
}

bool Candidate::changes_nothing() const {
  if (!current || current->latest.status != next.latest.status || !absorbed.empty()) return false;
  if (action == Action::confirm) return current->latest.trust == Trust::confirmed;
  // This is how a confirmation is taken back.
  if (next.latest.changed_by == ChangedBy::system_rollback &&
      next.latest.trust < current->latest.trust) {
    return false;
  }
  return restates || has_same_value();
}

Version draft_version(const Writer& writer, const Change& change,
                      const std::optional<Entry>& current, const std::optional<Version>& source) {
  Version version{.number = current ? current->latest.number + 1 : 1,
                  .value = source ? source->value : change.value,
                  .status = status_after(change.action),
                  .origin = source ? source->origin : origin_of(writer),
                  .trust = Trust::confirmed,
                  .changed_by = changed_by(writer, change.action, !current),
                  .reason = change.reason,
                  .reason_code = change.reason_code,
                  .proposed_by = writer.label,
                  .session = change.session};
  if (source && change.action != Action::confirm) {
    limit_trust(version, source->trust, source->trust_reason);
  }
  limit_trust(version, change.max_trust, "it is a copy of something that wasn't confirmed");
  if (writer.is_conversation()) {
    limit_by_provenance(version, writer.provenance);
    version.conversation = writer.provenance.conversation;
    version.turns = writer.provenance.turns;
  } else if (!writer.is_person()) {
    limit_trust(version, Trust::unconfirmed, "");
  }
  if (source && !writer.is_conversation() && version.session.empty()) {
    version.session = source->session;
    version.conversation = source->conversation;
    version.turns = source->turns;
  }
  return version;
}

}  // namespace seamline::memory
