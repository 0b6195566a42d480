#include <fmt/core.h>

#include "base/json_writer.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "store/encryption.h"
#include "store/layout.h"
#include "store/user_keys.h"

namespace seamline::cli {
namespace {

std::string key_file_of(const store::Store& store) {
  return (store.folder() / store::kKeyFile).string();
}

// The same on nodes that have the same keys, and no help in guessing them.
std::string fingerprint_of(const store::Store& store) {
  const std::string tag = store.keys().sign("fingerprint");
  return tag.substr(tag.size() - 12);
}

Result<> show_keys(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const store::Store& store = (*core)->store();
  const std::size_t number = store.keys().number();
  std::optional<std::size_t> staged;
  if (store.keys().has_staged()) staged = number + 1;
  const bool is_encrypted = store.user_keys().encrypts_all();
  if (arguments.has("--json")) {
    print_json(terminal, json::Object()
                             .set("key", number)
                             .set("fingerprint", fingerprint_of(store))
                             .set("staged", staged)
                             .set("encrypted", is_encrypted)
                             .str());
  } else {
    print(terminal, Facts{{"Key file", key_file_of(store)},
                          {"Key in use", fmt::format("{} ({})", number, fingerprint_of(store))},
                          {"Staged key", staged ? std::to_string(*staged) : "none"},
                          {"Encrypted", is_encrypted ? "all text" : "only text with secrets"}});
  }
  return {};
}

Result<> stage_key(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  return (*core)->store().keys().stage().map([&](std::size_t number) {
    say(terminal, fmt::format("Key {} is staged. Copy {} to every node, then run `seamline key "
                              "rotate` on each.",
                              number, key_file_of((*core)->store())));
  });
}

Result<> rotate_key(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  store::Store& store = (*core)->store();
  if (store.database().is_remote() && !store.keys().has_staged()) {
    return fail(ErrorKind::conflict,
                "other nodes could not read what a new key signs; run `seamline key stage`, and "
                "copy the key file to every node first");
  }
  const auto number = (*core)->rotate_key({.role = access::Role::admin});
  if (!number) return fail(number.error());
  store::adopt_key_in_use(store);
  if (arguments.has("--json")) {
    print_json(terminal, json::Object().set("key", *number).str());
  } else {
    say(terminal,
        fmt::format("Key {} signs from now on. What older keys signed stays valid.", *number));
  }
  note(terminal, fmt::format("Renew your copies of {}.", key_file_of(store)));
  return {};
}

Result<> renew_keys(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  store::Database& database = (*core)->store().database();
  const std::size_t count = store::renew_user_keys((*core)->store());
  database.write([&](store::Transaction& transaction) {
    (*core)->log().append(transaction,
                          {.action = "key.renew",
                           .outcome = "renewed",
                           .changed_by = access::Principal{.role = access::Role::admin}.label()});
  });
  return database.purge().map([&] {
    say(terminal, fmt::format("Encrypted {} with new keys, and destroyed the old keys.",
                              count_of(count, "stored value")));
  });
}

}  // namespace

Commands key_commands() {
  return {
      {
          .name = "key status",
          .summary = "Show which key is in use, and whether the store is encrypted",
          .options = {json_option(), data_option(), config_option()},
          .examples = {"seamline key status"},
          .run = show_keys,
      },
      {
          .name = "key stage",
          .summary = "Add a key that every node can be given before any uses it",
          .options = {data_option(), config_option()},
          .examples = {"seamline key stage"},
          .run = stage_key,
      },
      {
          .name = "key rotate",
          .summary = "Sign, and wrap users' keys, with a new key from now on",
          .details = "Older keys are kept, so that what they signed still verifies. On PostgreSQL "
                     "the key must have been staged.",
          .options = {json_option(), data_option(), config_option()},
          .examples = {"seamline key rotate"},
          .run = rotate_key,
      },
      {
          .name = "key renew",
          .summary = "Give each user a new key, and encrypt their text again",
          .details = "Servers may keep running.",
          .options = {data_option(), config_option()},
          .examples = {"seamline key renew"},
          .run = renew_keys,
      },
  };
}

}  // namespace seamline::cli
