#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"
#include "store/store.h"
#include "support/temp_folder.h"

namespace seamline::testing {

// A store in a new folder, not encrypted so that tests can read it, with a clock that the test
// moves.
struct TestStore {
  TempFolder folder;
  Time now = from_millis(1'767'225'600'000);
  std::unique_ptr<store::Store> store =
      store::Store::open(folder.path(), [this] { return now; }, store::Encryption::off).value();

  // Changes the database behind the product's back.
  void tamper(std::string_view sql) const {
    store->database().write([&](store::Transaction& transaction) { transaction.execute(sql, {}); });
  }

  bool is_on_disk(std::string_view text) const {
    std::string bytes;
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      bytes += read_file(file).value();
    }
    return bytes.find(text) != std::string::npos;
  }
};

}  // namespace seamline::testing
