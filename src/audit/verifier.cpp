#include "audit/verifier.h"

#include <fmt/core.h>

#include <set>

#include "audit/alerts.h"
#include "audit/queries.h"
#include "base/text.h"

namespace seamline::audit {

Report Verifier::run(store::Store& store, Log& log,
                     const std::function<void(store::Reader&, Verifier&)>& check_rows) {
  Verifier verifier;
  const auto checkpoints = log.checkpoints().read();
  if (const std::string damage = store.database().check_integrity(); !damage.empty()) {
    verifier.problem("the database file is damaged: " + damage);
  }
  store.database().read([&](store::Reader& reader) {
    verifier.check_chains(reader, log, {});
    verifier.check_checkpoints(reader, checkpoints);
    Alerts(store, log).check(reader, verifier);
    check_rows(reader, verifier);
  });
  for (const auto& [subject, state] : verifier.expected_) {
    verifier.problem(fmt::format("{} is in the audit log, but its record was removed", subject));
  }
  return std::move(verifier.report_);
}

Report Verifier::run_for(store::Store& store, Log& log, const UserName& user) {
  Verifier verifier;
  const Owner owner = store.codec().owner_of(user);
  auto checkpoints = log.checkpoints().read();
  std::erase_if(checkpoints.lines, [&](const auto& line) { return line.owner != owner; });
  store.database().read([&](store::Reader& reader) {
    verifier.check_chains(reader, log, owner);
    verifier.check_checkpoints(reader, checkpoints);
  });
  return std::move(verifier.report_);
}

void Verifier::check_chains(store::Reader& reader, const Log& log, const Owner& only) {
  Owner owner;
  Head last;
  std::int64_t erased_length = 0;
  queries::each_by_chain(reader, only, [&](Entry stored) {
    if (stored.owner != owner) {
      last = {};
      erased_length = log.erased_length(reader, stored.owner);
    }
    const Record record = log.read(std::move(stored), erased_length);
    const Entry& entry = record.entry;
    ++report_.entries;
    if (!record.intact) {
      problem(fmt::format("audit chain {}: entry {} was edited", entry.owner.str(), entry.seq));
    } else if (entry.seq != last.seq + 1 || entry.previous != last.mac) {
      problem(fmt::format("audit chain {}: what came before entry {} was removed or replaced",
                          entry.owner.str(), entry.seq));
    }
    if (record.intact && !record.erased && !entry.state.empty()) {
      expected_[entry.subject] = entry.state;
      if (entry.state == kGone) expected_.erase(entry.subject);
    }
    owner = entry.owner;
    last = {entry.seq, entry.mac};
  });
}

void Verifier::check_checkpoints(store::Reader& reader, const Checkpoints::Contents& checkpoints) {
  for (const std::string& message : checkpoints.problems) problem(message);
  std::set<Owner> reported;
  for (const auto& [owner, head] : checkpoints.lines) {
    ++report_.checkpoints;
    if (queries::mac_at(reader, owner, head.seq) != head.mac && reported.insert(owner).second) {
      problem(fmt::format(
          "audit chain {}: entry {} is gone or differs from its checkpoint, so the log was cut or "
          "an older database was put back",
          owner.str(), head.seq));
    }
  }
}

void Verifier::intact(std::string_view subject, std::string_view anchor) {
  intact();
  if (expected_state(subject) != anchor) {
    problem(fmt::format("{} is not in the state that the audit log last recorded", subject));
  }
  expected_.erase(std::string(subject));
}

void Verifier::edited(std::string_view subject, std::string_view what) {
  ++report_.rows;
  problem(fmt::format("{} was edited", what));
  expected_.erase(std::string(subject));
}

void Verifier::problem(std::string_view message) {
  report_.problems.push_back(text::printable(message));
}

std::string_view Verifier::expected_state(std::string_view subject) const {
  const auto found = expected_.find(subject);
  return found == expected_.end() ? std::string_view() : found->second;
}

}  // namespace seamline::audit
