#include <fmt/core.h>

#include "api/services.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "store/backup.h"
#include "store/encryption.h"
#include "store/layout.h"
#include "store/user_keys.h"
#include "upkeep/verification.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;

void log_store_event(guard::Core& core, std::string_view action, std::string_view outcome) {
  core.store().database().write([&](store::Transaction& transaction) {
    core.log().append(transaction,
                      {.action = std::string(action),
                       .outcome = std::string(outcome),
                       .changed_by = access::Principal{.role = access::Role::admin}.label()});
  });
}

// Prints what is wrong, if anything.
bool verifies(guard::Core& core, const Terminal& terminal) {
  const audit::Report report = upkeep::check_store(api::upkeep_services(core));
  for (const std::string& problem : report.problems) note(terminal, problem);
  return report.problems.empty();
}

Result<store::Placement> read_placement(const Arguments& arguments) {
  for (const std::string_view name : {"--database", "--keys"}) {
    if (arguments.has(name) && arguments[name].empty()) {
      return misuse(fmt::format("{} is empty", name));
    }
  }
  if (arguments.has("--no-encrypt") && arguments.has("--encrypt"))
    return misuse("--encrypt and --no-encrypt contradict each other");
  return store::Placement{
      arguments["--database"], arguments["--keys"],
      arguments.has("--no-encrypt") ? store::Encryption::off : store::Encryption::on};
}

Result<fs::path> data_folder(const Arguments& arguments) {
  if (arguments.has("--data")) return fs::path(arguments["--data"]);
  return setup_to_serve(arguments).map([](const Setup& setup) { return setup.settings.data; });
}

std::string_view database_name(const store::Store& store) {
  return store.database().is_remote() ? "PostgreSQL" : "SQLite";
}

Result<std::size_t> turn_on_encryption(guard::Core& core) {
  const bool was_on = core.store().user_keys().encrypts_all();
  const std::size_t count = store::encrypt_everything(core.store());
  if (!was_on) log_store_event(core, "store.encrypt", "encrypted");
  return core.store().database().purge().map([&] { return count; });
}

void advise_keeping_keys(const store::Store& store, const Terminal& terminal) {
  note(terminal, fmt::format("Keep a copy of {}: without it, nothing can be read.",
                             (store.folder() / store::kKeyFile).string()));
}

Result<> init_store(const Arguments& arguments, const Terminal& terminal) {
  const auto placement = read_placement(arguments);
  if (!placement) return fail(placement.error());
  if (placement->url.empty() && !placement->keys.empty()) return misuse("--keys needs --database");
  const auto folder = data_folder(arguments);
  if (!folder) return fail(folder.error());
  const auto core =
      store::place(*folder, *placement).and_then([&] { return guard::Core::open(*folder, {}); });
  if (!core) return fail(core.error());
  const store::Store& store = (*core)->store();
  if (arguments.has("--encrypt") && !store.user_keys().encrypts_all()) {
    if (auto done = turn_on_encryption(**core); !done) return fail(done.error());
  }
  if (store.user_keys().encrypts_all()) {
    if (arguments.has("--no-encrypt")) {
      return fail(ErrorKind::conflict,
                  fmt::format("the store of {} exists and is encrypted, which can't be undone; "
                              "--no-encrypt is for a new one",
                              folder->string()));
    }
    advise_keeping_keys(store, terminal);
  }
  say(terminal, fmt::format("{} is ready: {}, {}.", folder->string(), database_name(store),
                            store.user_keys().encrypts_all() ? "encrypted" : "not encrypted"));
  return {};
}

Result<> encrypt_store(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  return turn_on_encryption(**core).map([&](std::size_t count) {
    say(terminal, fmt::format("Encrypted {}. All that is written from now on is encrypted too.",
                              count_of(count, "stored value")));
    advise_keeping_keys((*core)->store(), terminal);
  });
}

Result<> migrate_store(const Arguments& arguments, const Terminal& terminal) {
  const auto placement = read_placement(arguments);
  if (!placement) return fail(placement.error());
  // The store is closed again before it moves.
  const auto folder = open_core_without_policy(arguments).map(
      [](const auto& core) { return fs::path(core->store().folder()); });
  if (!folder) return fail(folder.error());
  const auto rows = store::move_to_postgres(*folder, placement->url);
  if (!rows) return fail(rows.error());
  const auto core = guard::Core::open(*folder, {});
  if (!core) return fail(core.error());
  log_store_event(**core, "store.migrate", "migrated");
  say(terminal, fmt::format("Moved {} to PostgreSQL.", count_of(*rows, "row")));
  if (!verifies(**core, terminal)) {
    return fail(ErrorKind::conflict, "the store has moved as it was, but it is not intact");
  }
  note(terminal, fmt::format("The store is intact. Delete {} when you no longer need it: erasing a "
                             "user does not reach it.",
                             (*folder / store::kMigratedFile).string()));
  return {};
}

Result<> back_up_store(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  bool intact = false;
  const auto rows = store::back_up(
      (*core)->store(), arguments["FOLDER"],
      arguments.has("--without-keys") ? store::BackupKeys::left_out : store::BackupKeys::included,
      [&](const fs::path& copy) {
        return guard::Core::open(copy, {}).map(
            [&](const auto& opened) { intact = verifies(*opened, terminal); });
      });
  if (!rows) return fail(rows.error());
  if (!intact) {
    return fail(ErrorKind::conflict,
                fmt::format("the backup is in {}, but it is not intact; run `seamline verify`",
                            arguments["FOLDER"]));
  }
  say(terminal, fmt::format("Backed up {} to {}, and verified the copy.", count_of(*rows, "row"),
                            arguments["FOLDER"]));
  if (arguments.has("--without-keys")) {
    note(terminal, fmt::format("It can be restored only with a copy of {} as it is now, or later.",
                               ((*core)->store().folder() / store::kKeyFile).string()));
  }
  return {};
}

Result<> restore_store(const Arguments& arguments, const Terminal& terminal) {
  const auto placement = read_placement(arguments);
  if (!placement) return fail(placement.error());
  const auto folder = data_folder(arguments);
  if (!folder) return fail(folder.error());
  const auto inspect = [&](const fs::path& copy) -> Result<> {
    const auto core = guard::Core::open(copy, {});
    if (!core) return fail(core.error());
    if (!verifies(**core, terminal) && !arguments.has("--force")) {
      return fail(
          ErrorKind::conflict,
          "the backup is not intact, so nothing was restored; --force restores it as it is");
    }
    log_store_event(**core, "store.restore", "restored");
    return {};
  };
  return store::restore(arguments["FOLDER"], *folder, *placement, inspect).map([&] {
    say(terminal, fmt::format("Restored {} to {}.", arguments["FOLDER"], folder->string()));
    note(terminal, "Whatever was revoked, spent or erased since the backup is back.");
  });
}

}  // namespace

Commands store_commands() {
  return {
      {
          .name = "store init",
          .summary = "Create a data folder on PostgreSQL, or one that is not encrypted",
          .details =
              "`seamline serve` makes an encrypted SQLite folder by itself. The URL is kept in the "
              "folder; a password may come from PGPASSWORD or ~/.pgpass instead. Running "
              "it again keeps the data, and may change the URL.",
          .options = {{"--database", "URL", "keep the data in this PostgreSQL database"},
                      {"--keys", "FILE", "another node's key file, to join its store"},
                      {"--no-encrypt", "", "keep a new store's text readable without its keys"},
                      {"--encrypt", "", "encrypt a store that exists, as `seamline encrypt` does"},
                      data_option(),
                      config_option()},
          .examples =
              {"seamline store init --no-encrypt",
               "seamline store init --database postgresql://seamline@db/seamline",
               "seamline store init --database postgresql://seamline@db/seamline --keys keys"},
          .run = init_store,
      },
      {
          .name = "migrate",
          .summary = "Move a SQLite store to PostgreSQL",
          .details = "Stop the server first. Every row moves as it is, anchors included, and the "
                     "store is verified afterwards.",
          .options = {{.name = "--database",
                       .value = "URL",
                       .help = "an empty PostgreSQL database",
                       .required = true},
                      data_option(),
                      config_option()},
          .examples = {"seamline migrate --database postgresql://seamline@db/seamline"},
          .run = migrate_store,
      },
      {
          .name = "encrypt",
          .summary = "Encrypt all users' text, with a key for each user",
          .details = "Servers may keep running. It cannot be undone.",
          .options = {data_option(), config_option()},
          .examples = {"seamline encrypt"},
          .run = encrypt_store,
      },
      {
          .name = "backup",
          .summary = "Copy the store as it is at one moment, and verify the copy",
          .details = "Servers may keep running. Unless the keys are left out, whoever has the "
                     "backup can read it, and can forge rows for the live store.",
          .options = {{"FOLDER", "", "a new or empty folder for the backup"},
                      {"--without-keys", "", "leave out the key file, which you keep elsewhere"},
                      data_option(),
                      config_option()},
          .examples = {"seamline backup /var/backups/seamline/monday"},
          .run = back_up_store,
      },
      {
          .name = "restore",
          .summary = "Make a data folder from a backup",
          .details = "The data folder must be new or empty. The backup is verified first.",
          .options = {{"FOLDER", "", "the backup"},
                      {"--database", "URL", "restore into this empty PostgreSQL database"},
                      {"--keys", "FILE", "the key file, if the backup has none"},
                      {"--force", "", "restore a backup that is not intact"},
                      data_option(),
                      config_option()},
          .examples = {"seamline restore /var/backups/seamline/monday --data /var/lib/seamline"},
          .run = restore_store,
      },
  };
}

}  // namespace seamline::cli
