#pragma once

#include <map>
#include <string>

#include "store/store.h"
#include "wire/response_store.h"

namespace seamline::gateway {

// One user's rows of `provider_history`. A row that was edited counts as missing.
class SavedResponses final : public wire::ResponseStore {
 public:
  SavedResponses(store::Store& store, const UserName& user, bool only_observes);

  std::optional<std::string> find(std::string_view key) const override;
  bool has(std::string_view key) const override;
  void put(std::string key, std::string json) override;
  bool only_observes() const override { return only_observes_; }

  // Writes what was put, all or nothing, and returns how many bytes that was.
  std::size_t commit(const ConversationId& conversation);

 private:
  std::string hash_of(std::string_view key) const;

  store::Store& store_;
  Owner owner_;
  bool only_observes_;
  std::map<std::string, std::string> pending_;
};

}  // namespace seamline::gateway
