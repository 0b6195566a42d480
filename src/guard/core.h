#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string_view>

#include "access/approvals.h"
#include "access/grants.h"
#include "access/tokens.h"
#include "audit/log.h"
#include "guard/open_answers.h"
#include "language/secrets.h"
#include "memory/memories.h"
#include "memory/provenance.h"
#include "policy/policy.h"
#include "recall/retriever.h"
#include "store/store.h"

namespace seamline::ledger {
class Ledger;
}

namespace seamline::chat_memory {
struct Services;
class SmallMemories;
}  // namespace seamline::chat_memory

namespace seamline::action {
class Readings;
}

namespace seamline::guard {

class Run;

// One data folder under one policy: all that the gateway, the API and the CLI work on.
// Thread-safe and synchronous.
class Core {
 public:
  static Result<std::unique_ptr<Core>> open(const std::filesystem::path& folder,
                                            policy::Policy policy, Clock clock = system_time);
  // Writes a last checkpoint.
  ~Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  const policy::Policy& policy() const { return policy_; }
  const language::SecretScanner& secrets() const { return secrets_; }
  store::Store& store() { return *store_; }
  audit::Log& log() { return log_; }
  access::Tokens& tokens() { return tokens_; }
  access::Approvals& approvals() { return approvals_; }
  access::Grants& grants() { return grants_; }
  memory::Memories& memories() { return memories_; }
  recall::Retriever& retriever() { return retriever_; }
  recall::Embeddings& embeddings() { return retriever_.search().embeddings(); }
  ledger::Ledger& ledger() { return *ledger_; }
  action::Readings& readings() { return *readings_; }
  OpenAnswers& open_answers() { return open_answers_; }
  // Null unless this process is a `seamline run`. Set it before any request.
  Run* run() { return run_; }
  void set_run(Run* run) { run_ = run; }

  // From now on, a call to this port touches Seamline.
  void serve_at(std::uint16_t port) { port_ = port; }

  // What the ledger knows of a text that a conversation proposes to remember.
  memory::Provenance provenance_of(const UserName& user, std::string_view session,
                                   std::string_view text);
  chat_memory::Services memory_services();
  // Drops from every cache what hasn't been used since the last call.
  void forget_idle();
  // Signs with a new key from now on, and returns its number. What old keys signed stays valid.
  Result<std::size_t> rotate_key(const access::Principal& by);

 private:
  Core(std::unique_ptr<store::Store> store, policy::Policy policy, language::SecretScanner secrets);

  std::atomic<std::uint16_t> port_ = 0;
  policy::Policy policy_;
  language::SecretScanner secrets_;
  std::unique_ptr<store::Store> store_;
  audit::Log log_;
  access::Tokens tokens_;
  access::Approvals approvals_;
  access::Grants grants_;
  memory::Memories memories_;
  recall::Retriever retriever_;
  std::unique_ptr<ledger::Ledger> ledger_;
  std::unique_ptr<action::Readings> readings_;
  std::unique_ptr<chat_memory::SmallMemories> small_memories_;
  OpenAnswers open_answers_;
  Run* run_ = nullptr;
};

}  // namespace seamline::guard
