#pragma once

#include <gmock/gmock.h>

#include "audit/log.h"
#include "audit/verifier.h"
#include "support/test_store.h"

namespace seamline::audit {

struct TestLog : testing::TestStore {
  language::SecretScanner secrets = language::SecretScanner::create({}).value();
  std::optional<Log> log{std::in_place, *store, secrets};

  void append(const Event& event) {
    store->database().write(
        [&](store::Transaction& transaction) { log->append(transaction, event); });
  }

  void append_for(std::string_view user, int count) {
    while (count-- > 0) append({.user = UserName(user), .action = "test", .reason = "because"});
  }

  std::vector<Record> list(const Query& query = {}) const {
    return store->database().read([&](store::Reader& reader) { return log->list(reader, query); });
  }

  Report verify(const std::function<void(Verifier&)>& check_rows = [](Verifier&) {}) {
    return Verifier::run(*store, *log,
                         [&](store::Reader&, Verifier& verifier) { check_rows(verifier); });
  }

  void while_stopped(const std::function<void()>& work) {
    log->checkpoints().flush();
    log.reset();
    store.reset();
    work();
    store = store::Store::open(folder.path(), [this] { return now; }).value();
    log.emplace(*store, secrets);
  }
};

inline auto one_problem(const std::string& part) {
  return ::testing::ElementsAre(::testing::HasSubstr(part));
}

}  // namespace seamline::audit
