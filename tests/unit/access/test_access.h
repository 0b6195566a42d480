#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "access/approvals.h"
#include "access/tokens.h"
#include "support/test_store.h"

namespace seamline::access {

struct TestAccess : testing::TestStore {
  language::SecretScanner secrets = language::SecretScanner::create({}).value();
  policy::ApprovalRules rules = {.max_pending = 3};
  audit::Log log{*store, secrets};
  Tokens tokens{*store, log};
  Approvals approvals{*store, log, rules, secrets};
  const UserName ann{"ann"};
  const UserName bob{"bob"};

  std::vector<std::string> problems() {
    const auto check_rows = [&](store::Reader& reader, audit::Verifier& verifier) {
      tokens.check(reader, verifier);
      approvals.check(reader, verifier);
    };
    return audit::Verifier::run(*store, log, check_rows).problems;
  }

  // Puts a table back to what it held before `change`.
  void undo_behind_its_back(std::string_view table, const std::function<void()>& change) const {
    tamper(fmt::format("CREATE TABLE saved AS SELECT * FROM {}", table));
    change();
    tamper(fmt::format("REPLACE INTO {} SELECT * FROM saved", table));
  }
};

inline auto one_problem(const std::string& part) {
  return ::testing::ElementsAre(::testing::HasSubstr(part));
}

template <typename T>
std::optional<ErrorKind> failure_of(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().kind);
}

}  // namespace seamline::access
