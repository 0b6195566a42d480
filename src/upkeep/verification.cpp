#include "upkeep/verification.h"

#include <fmt/core.h>

#include <algorithm>

#include "audit/alerts.h"
#include "base/fields.h"
#include "ledger/check.h"
#include "transfer/snapshots.h"
#include "upkeep/queries.h"

namespace seamline::upkeep {
namespace {

Verification summarise(Time now, audit::Report report) {
  const std::size_t count = report.problems.size();
  report.problems.resize(std::min(count, kProblemsKept));
  return {now, std::move(report), count};
}

queries::VerificationRow seal(const Keyring& keys, const Verification& verification) {
  const audit::Report& report = verification.report;
  FieldWriter fields;
  fields.add(verification.checked_at, verification.problem_count, report.entries, report.rows,
             report.checkpoints);
  for (const std::string& problem : report.problems) fields.add(problem);
  return {fields.bytes(), keys.sign(pack("verification", fields.bytes()))};
}

std::optional<Verification> load(const Keyring& keys, store::Reader& reader) {
  const auto row = queries::last_verification(reader);
  if (!row || !keys.verify(pack("verification", row->report), row->anchor)) return std::nullopt;
  Verification verification;
  audit::Report& report = verification.report;
  FieldReader fields(row->report);
  fields.read(verification.checked_at, verification.problem_count, report.entries, report.rows,
              report.checkpoints);
  while (!fields.done()) report.problems.emplace_back(fields.next());
  return verification;
}

audit::Alert alert_for(const Verification& verification) {
  const std::string& first = verification.report.problems.front();
  return {.kind = audit::AlertKind::broken_anchor,
          .summary = fmt::format("the store is not intact: {}; `seamline verify` lists all", first),
          .details = json::Object()
                         .set("problem_count", verification.problem_count)
                         .set("problem", first)
                         .str()};
}

}  // namespace

audit::Report check_store(const Services& services) {
  const auto check_rows = [&](store::Reader& reader, audit::Verifier& verifier) {
    services.tokens.check(reader, verifier);
    services.approvals.check(reader, verifier);
    services.grants.check(reader, verifier);
    services.memories.entries().check(reader, verifier);
    ledger::check_rows(services.store.codec(), reader, verifier);
  };
  audit::Report report = audit::Verifier::run(services.store, services.log, check_rows);
  transfer::check_snapshots(services, report);
  return report;
}

Verification verify_store(const Services& services) {
  store::Store& store = services.store;
  Verification found = summarise(store.now(), check_store(services));
  store.database().write([&](store::Transaction& transaction) {
    transaction.lock(store.codec().owner_of({}));
    const auto last = load(store.keys(), transaction);
    const bool is_known = last && last->problem_count == found.problem_count &&
                          last->report.problems == found.report.problems;
    if (found.problem_count > 0 && !is_known) {
      audit::Alerts(store, services.log).raise(transaction, alert_for(found));
    }
    queries::save(transaction, seal(store.keys(), found));
  });
  return found;
}

Verification last_verification(const Services& services) {
  auto last = services.store.database().read(
      [&](store::Reader& reader) { return load(services.store.keys(), reader); });
  return last ? std::move(*last) : verify_store(services);
}

Verification verify_chain(const Services& services, const UserName& user) {
  return summarise(services.store.now(),
                   audit::Verifier::run_for(services.store, services.log, user));
}

}  // namespace seamline::upkeep
