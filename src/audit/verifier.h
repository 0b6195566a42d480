#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "audit/log.h"

namespace seamline::audit {

struct Report {
  std::size_t entries = 0;
  std::size_t rows = 0;
  std::size_t checkpoints = 0;
  std::vector<std::string> problems;  // They hold ids, and none of users' text.
};

// Collects what each module finds in its own rows.
class Verifier {
 public:
  // Checks the chains, the checkpoints and the rows that `check_rows` reports, in one view of the
  // database.
  static Report run(store::Store& store, Log& log,
                    const std::function<void(store::Reader&, Verifier&)>& check_rows);

  // Checks one user's chain and its checkpoints.
  static Report run_for(store::Store& store, Log& log, const UserName& user);

  // A row whose anchor verified.
  void intact() { ++report_.rows; }
  // The same for a row whose anchor is logged as an event's `state`: the two must agree.
  void intact(std::string_view subject, std::string_view anchor);
  // A row whose anchor didn't verify. `what` reads like "memory mem_1, version 2".
  void edited(std::string_view subject, std::string_view what);
  void problem(std::string_view message);

  // The state that the log has for a subject not yet reported; empty if none.
  std::string_view expected_state(std::string_view subject) const;

 private:
  void check_chains(store::Reader& reader, const Log& log, const Owner& only);
  void check_checkpoints(store::Reader& reader, const Checkpoints::Contents& checkpoints);

  Report report_;
  std::map<std::string, std::string, std::less<>> expected_;
};

}  // namespace seamline::audit
