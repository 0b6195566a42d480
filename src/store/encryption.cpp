#include "store/encryption.h"

#include <algorithm>
#include <thread>

#include "store/layout.h"
#include "store/queries.h"
#include "store/user_keys.h"

namespace seamline::store {
namespace {

constexpr std::size_t kCellsPerWrite = 100;

using IsStale = std::function<bool(std::string_view body)>;
using KeyOwners = std::map<std::string, Owner>;

std::size_t encrypt_cells(Store& store, std::vector<queries::Cell>& cells,
                          const IsStale& is_stale) {
  if (cells.empty()) return 0;
  // Locks taken in one order cannot deadlock.
  std::ranges::sort(cells, {}, &queries::Cell::owner);
  return store.database().write([&](Transaction& transaction) {
    for (const queries::Cell& cell : cells) transaction.lock(cell.owner);
    std::size_t count = 0;
    for (const queries::Cell& cell : cells) {
      const std::string body = queries::body_of(transaction, cell);
      const auto bytes = is_stale(body) ? store.codec().decode(cell.owner, body) : std::nullopt;
      if (!bytes) continue;
      queries::set_body(transaction, cell,
                        store.codec().encode(cell.owner, *bytes, Secrecy::encrypted));
      ++count;
    }
    return count;
  });
}

// Goes on until one view of the database has no stale cell, since a server may copy one meanwhile.
std::size_t encrypt_stale(Store& store, const IsStale& is_stale) {
  std::size_t total = 0;
  while (true) {
    const std::size_t before = total;
    std::vector<queries::Cell> cells;
    store.database().read([&](Reader& reader) {
      for (const Table& table : tables()) {
        queries::each_cell(reader, table, [&](queries::Cell cell, std::string_view start) {
          if (is_stale(start)) cells.push_back(std::move(cell));
          if (cells.size() < kCellsPerWrite) return;
          total += encrypt_cells(store, cells, is_stale);
          cells.clear();
        });
      }
    });
    total += encrypt_cells(store, cells, is_stale);
    if (total == before) return total;
  }
}

template <typename Change>
void for_each_key(Store& store, const KeyOwners& keys, Change change) {
  for (const auto& key : keys) {
    store.database().write([&](Transaction& transaction) {
      transaction.lock(key.second);
      // The owner may have been erased since the list was made.
      if (queries::wrapped_user_key(transaction, key.first).empty()) return;
      change(transaction, key.second, key.first);
    });
  }
}

}  // namespace

std::size_t encrypt_everything(Store& store) {
  store.database().write(
      [&](Transaction& transaction) { store.user_keys().start_encrypting_all(transaction); });
  std::this_thread::sleep_for(UserKeys::kSettingLife + std::chrono::milliseconds(250));
  return encrypt_stale(store, [](std::string_view body) { return body.starts_with(kPlainBody); });
}

void adopt_key_in_use(Store& store) {
  const KeyOwners keys = store.database().write([&](Transaction& transaction) {
    transaction.lock(Owner("system"));
    const auto setting = queries::setting(transaction, queries::kEncryption);
    if (setting && setting->is_signed_by(store.keys())) {
      queries::save_setting(transaction, store.keys(), setting->name, setting->value);
    }
    return queries::owners_of_user_keys(transaction);
  });
  for_each_key(store, keys, [&](Transaction& transaction, const Owner& owner, std::string_view id) {
    store.user_keys().wrap_again(transaction, owner, id);
  });
}

std::size_t renew_user_keys(Store& store) {
  const KeyOwners old_keys = store.database().read(queries::owners_of_user_keys);
  for_each_key(store, old_keys,
               [&](Transaction& transaction, const Owner& owner, std::string_view) {
                 if (!old_keys.contains(queries::newest_user_key(transaction, owner))) return;
                 store.user_keys().add_key(transaction, owner);
               });
  const std::size_t count = encrypt_stale(store, [&](std::string_view body) {
    return body.starts_with(kEncryptedBody) && old_keys.contains(UserKeys::key_id(body.substr(1)));
  });
  for_each_key(store, old_keys, [](Transaction& transaction, const Owner&, std::string_view id) {
    queries::delete_user_key(transaction, id);
  });
  return count;
}

}  // namespace seamline::store
