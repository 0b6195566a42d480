#pragma once

#include <gmock/gmock.h>

#include "api/services.h"
#include "base/files.h"
#include "guard/core.h"
#include "guard/decisions.h"
#include "store/placement.h"
#include "support/temp_folder.h"
#include "upkeep/verification.h"

namespace seamline {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

inline const access::Principal kAnn{access::Role::user, UserName("ann")};
inline const access::Principal kBob{access::Role::user, UserName("bob")};
inline const access::Principal kAdmin{access::Role::admin};
inline const access::Principal kAgent{access::Role::agent};

inline json::Document parsed(const json::Object& object) {
  return json::Document::parse(object.str()).value();
}

// A core in a new folder, with a clock that the test moves. Writes are to ann's memories, unless
// the writer is another user.
struct TestCore : ::testing::Test {
  testing::TempFolder folder;
  Time now = from_millis(1'767'225'600'000) + 12h;  // 2026-01-01
  // Not encrypted, so that tests can read it.
  Result<> placed = store::place(folder.path(), {.encryption = store::Encryption::off});
  std::unique_ptr<guard::Core> core =
      guard::Core::open(folder.path(), {.memory = {.immutable_keys = {"plan"}}}, [this] {
        return now;
      }).value();
  const upkeep::Services services = api::upkeep_services(*core);

  audit::Report verify() const { return upkeep::check_store(services); }
  auto read(const auto& work) const { return core->store().database().read(work); }
  auto transact(const auto& work) const { return core->store().database().write(work); }
  void tamper(std::string_view sql) const {
    transact([&](store::Transaction& transaction) { transaction.execute(sql, {}); });
  }

  memory::Outcome submit(const access::Principal& by, memory::Change change) const {
    change.user = by.user.empty() ? kAnn.user : by.user;
    change.reason = "because";
    return core->memories().submit(memory::Writer::of(by).value(), change).value();
  }
  memory::Outcome write(const access::Principal& by, std::string key, std::string value,
                        std::string name_space = "user_preference") const {
    return submit(
        by,
        {.name_space = std::move(name_space), .key = std::move(key), .value = {std::move(value)}});
  }
  void remove(const access::Principal& by, const memory::Outcome& written) const {
    submit(by, {.action = memory::Action::remove, .id = written.entry.value().id});
  }
  void decide(const access::Principal& by, const memory::Outcome& held, bool approve) const {
    guard::decide(*core, by, held.approval, approve, "").value();
  }

  // Oldest first.
  std::vector<memory::Entry> entries(const UserName& user = kAnn.user) const {
    const memory::EntryQuery query{.user = user, .status = memory::Status::active, .limit = 1000};
    auto found = core->memories().reader().list(kAdmin, query).value();
    std::ranges::reverse(found);
    return found;
  }
  // "key=value", or the value alone.
  std::vector<std::string> values(const UserName& user = kAnn.user) const {
    std::vector<std::string> found;
    for (const memory::Entry& entry : entries(user)) {
      found.push_back((entry.key.empty() ? "" : entry.key + '=') + entry.latest.value.bytes);
    }
    return found;
  }

  bool is_on_disk(std::string_view text) const {
    return std::ranges::any_of(
        std::filesystem::directory_iterator(folder.path()),
        [&](const auto& file) { return read_file(file).value().find(text) != std::string::npos; });
  }
};

}  // namespace seamline
