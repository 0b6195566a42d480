#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <memory>
#include <string>

#include "store/store.h"
#include "support/temp_folder.h"

namespace seamline::store {

// The URL of an empty schema on a PostgreSQL server that runs for as long as the tests do.
std::string new_postgres_url();

enum class Engine : std::uint8_t { sqlite, postgres };

// A store in a new folder.
struct PlacedStore {
  explicit PlacedStore(Engine engine);

  Database& database() const { return store->database(); }
  void run(std::string_view sql) const;
  std::int64_t count(std::string_view table) const;

  // Rows of `tokens`, which stands for any table with an anchored body.
  void put(const Owner& owner, std::string_view id, std::string_view text) const;
  std::optional<std::string> get(std::string_view id) const;
  std::string body(std::string_view id) const;

  testing::TempFolder folder;
  std::string url;  // Empty on SQLite.
  std::unique_ptr<Store> store;
};

struct OnEitherDatabase : ::testing::TestWithParam<Engine>, PlacedStore {
  OnEitherDatabase() : PlacedStore(GetParam()) {}
};

inline std::string name_engine(const ::testing::TestParamInfo<Engine>& info) {
  return info.param == Engine::sqlite ? "sqlite" : "postgres";
}

}  // namespace seamline::store

#define RUN_ON_BOTH_DATABASES(suite)                                                     \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values(Engine::sqlite, Engine::postgres), \
                           name_engine)
