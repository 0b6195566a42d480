#include "guard/core.h"

#include "action/gate.h"
#include "chat_memory/chat.h"
#include "chat_memory/provenance.h"
#include "chat_memory/small_memory.h"
#include "ledger/ledger.h"

namespace seamline::guard {

Result<std::unique_ptr<Core>> Core::open(const std::filesystem::path& folder, policy::Policy policy,
                                         Clock clock) {
  auto secrets = language::SecretScanner::create(policy.secrets);
  if (!secrets) return fail(secrets.error());
  auto store = store::Store::open(folder, std::move(clock));
  if (!store) return fail(store.error());
  policy.own_places.push_back(std::filesystem::canonical(folder).string());
  // A proxy may serve other things under other paths of the same host.
  if (const std::size_t host = policy.public_url.find("//"); host != std::string::npos)
    policy.own_places.push_back(policy.public_url.substr(host + 2));
  return std::unique_ptr<Core>(new Core(std::move(*store), std::move(policy), std::move(*secrets)));
}

Core::Core(std::unique_ptr<store::Store> store, policy::Policy policy,
           language::SecretScanner secrets)
    : policy_(std::move(policy)),
      secrets_(std::move(secrets)),
      store_(std::move(store)),
      log_(*store_, secrets_),
      tokens_(*store_, log_),
      approvals_(*store_, log_, policy_.approvals, secrets_),
      grants_(*store_, log_, secrets_),
      memories_(*store_, log_, approvals_, policy_.memory, secrets_),
      retriever_(*store_, memories_, policy_.memory, secrets_),
      ledger_(std::make_unique<ledger::Ledger>(*store_, log_, secrets_)),
      readings_(std::make_unique<action::Readings>()),
      small_memories_(std::make_unique<chat_memory::SmallMemories>()) {
  policy_.own_port = [this] { return port_.load(); };
}

memory::Provenance Core::provenance_of(const UserName& user, std::string_view session,
                                       std::string_view text) {
  return store_->database().read([&](store::Reader& reader) {
    return chat_memory::provenance_in(*ledger_, reader, user, session, text);
  });
}

chat_memory::Services Core::memory_services() {
  return {*store_, log_, approvals_, memories_, retriever_, policy_, secrets_, *small_memories_};
}

void Core::forget_idle() {
  ledger_->forget_idle();
  readings_->forget_idle();
  retriever_.search().forget_idle();
  small_memories_->forget_idle();
}

Core::~Core() {
  try {
    log_.checkpoints().flush();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A missing checkpoint loses no data, and the next write to a chain makes up for it.
  }
}

Result<std::size_t> Core::rotate_key(const access::Principal& by) {
  auto number = store_->keys().rotate();
  if (!number) return number;
  store_->database().write([&](store::Transaction& transaction) {
    log_.append(transaction, {.action = "key.rotate",
                              .outcome = "rotated",
                              .changed_by = by.label(),
                              .details = json::Object().set("key", *number)});
  });
  return number;
}

}  // namespace seamline::guard
