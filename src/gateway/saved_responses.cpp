#include "gateway/saved_responses.h"

#include <utility>

#include "base/fields.h"

namespace seamline::gateway {
namespace {

std::string place_of(std::string_view hash, std::string_view conversation, Time at) {
  return pack("provider_history", hash, conversation, at);
}

}  // namespace

SavedResponses::SavedResponses(store::Store& store, const UserName& user, bool only_observes)
    : store_(store), owner_(store.codec().owner_of(user)), only_observes_(only_observes) {}

std::string SavedResponses::hash_of(std::string_view key) const {
  return store_.keys().lookup_hash(pack("provider_history", owner_, key));
}

std::optional<std::string> SavedResponses::find(std::string_view key) const {
  const std::string hash = hash_of(key);
  return store_.database().read([&](store::Reader& reader) {
    std::optional<std::string> found;
    reader.query(
        "SELECT conversation, at, body, anchor FROM provider_history "
        "WHERE owner = $1 AND item_key = $2",
        {owner_, hash}, [&](const store::Row& row) {
          const std::string place = place_of(hash, row.bytes(0), from_millis(row.integer(1)));
          found = store_.codec().open(owner_, place, row.bytes(2), row.bytes(3));
        });
    return found;
  });
}

bool SavedResponses::has(std::string_view key) const {
  const std::string hash = hash_of(key);
  return store_.database().read([&](store::Reader& reader) {
    return reader.integer("SELECT at FROM provider_history WHERE owner = $1 AND item_key = $2",
                          {owner_, hash}) != 0;
  });
}

void SavedResponses::put(std::string key, std::string json) {
  pending_[hash_of(key)] = std::move(json);
}

// These bytes must go back exactly and may hold secrets, so they are always encrypted.
std::size_t SavedResponses::commit(const ConversationId& conversation) {
  const Time now = store_.now();
  store_.database().write([&](store::Transaction& transaction) {
    for (const auto& [hash, json] : pending_) {
      const store::Sealed sealed = store_.codec().seal(
          owner_, place_of(hash, conversation.str(), now), json, store::Secrecy::encrypted);
      transaction.execute(
          "INSERT INTO provider_history (owner, item_key, conversation, at, body, anchor) "
          "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (owner, item_key) DO UPDATE "
          "SET conversation = $3, at = $4, body = $5, anchor = $6",
          {owner_, hash, conversation, now, store::Blob{sealed.body}, sealed.anchor});
    }
  });
  std::size_t bytes = 0;
  for (const auto& [hash, json] : std::exchange(pending_, {})) bytes += json.size();
  return bytes;
}

}  // namespace seamline::gateway
