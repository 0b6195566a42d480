#include "store/user_keys.h"

#include "base/fields.h"
#include "store/queries.h"

namespace seamline::store {
namespace {

constexpr std::size_t kIdBytes = 12;
constexpr std::size_t kKeyBytes = 32;
constexpr std::size_t kCacheEntryBytes = 320;

std::string context_of(const Owner& owner, std::string_view id) {
  return pack("user key", owner, id);
}

template <typename Work>
auto in_current_read(Database& database, Work work) {
  Reader* reader = database.current();
  return reader != nullptr ? work(*reader) : database.read(work);
}

}  // namespace

std::string UserKeys::add_key(Transaction& transaction, const Owner& owner) {
  std::string id = to_hex(random_bytes(kIdBytes));
  queries::insert_user_key(transaction, owner, id,
                           keys_.wrap(context_of(owner, id), random_bytes(kKeyBytes)));
  return id;
}

void UserKeys::wrap_again(Transaction& transaction, const Owner& owner, std::string_view id) {
  if (const auto found = key(transaction, owner, id)) {
    queries::update_user_key(transaction, id, keys_.wrap(context_of(owner, id), found->view()));
  }
}

std::shared_ptr<const Digest> UserKeys::key(Reader& reader, const Owner& owner,
                                            std::string_view id) {
  const std::string context = context_of(owner, id);
  if (auto cached = unwrapped_.find(context)) return cached;
  const auto bytes = keys_.unwrap(context, queries::wrapped_user_key(reader, id));
  if (!bytes) return nullptr;
  auto found = std::make_shared<const Digest>(Digest::from(*bytes));
  unwrapped_.put(context, found, kCacheEntryBytes);
  return found;
}

std::string UserKeys::encrypt(const Owner& owner, std::string_view bytes) {
  // The database is asked each time, since another process may have destroyed the last key.
  const auto work = [&](Transaction& transaction) {
    std::string id = queries::newest_user_key(transaction, owner);
    auto found = id.empty() ? nullptr : key(transaction, owner, id);
    if (!found) {
      id = add_key(transaction, owner);
      found = key(transaction, owner, id);
    }
    return from_hex(id).value_or("") + seamline::encrypt(*found, bytes);
  };
  Transaction* transaction = database_.current_write();
  return transaction != nullptr ? work(*transaction) : database_.write(work);
}

std::optional<std::string> UserKeys::decrypt(const Owner& owner, std::string_view encrypted) {
  if (encrypted.size() < kIdBytes) return std::nullopt;
  const std::string id = key_id(encrypted);
  auto found = unwrapped_.find(context_of(owner, id));
  if (!found) {
    found = in_current_read(database_, [&](Reader& reader) { return key(reader, owner, id); });
  }
  return found ? seamline::decrypt(*found, encrypted.substr(kIdBytes)) : std::nullopt;
}

std::string UserKeys::key_id(std::string_view encrypted) {
  return to_hex(encrypted.substr(0, kIdBytes));
}

bool UserKeys::encrypts_all() {
  if (encrypts_all_) return true;
  const auto now = std::chrono::steady_clock::now();
  if (now >= setting_expires_.load()) {
    const auto setting = in_current_read(
        database_, [](Reader& reader) { return queries::setting(reader, queries::kEncryption); });
    // Editing or removing the setting must not turn encryption off.
    if (!setting || setting->value != "off" || !setting->is_signed_by(keys_)) encrypts_all_ = true;
    setting_expires_ = now + kSettingLife;
  }
  return encrypts_all_;
}

void UserKeys::start_encrypting_all(Transaction& transaction) {
  transaction.lock(Owner("system"));
  queries::save_setting(transaction, keys_, queries::kEncryption, "on");
  transaction.after_commit([this] { encrypts_all_ = true; });
}

}  // namespace seamline::store
