#pragma once

#include <atomic>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "audit/outbox.h"
#include "base/crypto.h"
#include "net/client.h"

namespace seamline::outbound {

// Sends the outbox's messages to one URL, signed as the Standard Webhooks specification says.
// Thread-safe.
class Webhook {
 public:
  // `secret` is "whsec_" and at least 24 bytes in base64.
  static Result<std::unique_ptr<Webhook>> create(std::string_view url, std::string_view secret,
                                                 std::string ca_file = {});

  // With the secret in that environment variable.
  static Result<std::unique_ptr<Webhook>> from_environment(std::string_view url,
                                                           const std::string& variable,
                                                           std::string ca_file);

  // Sends what is due, and stops at the first that fails, which comes due again. Giving up on a
  // message is recorded in the log. Retry-After pauses all messages. After a 410, this object
  // discards them. Each message gets a `link` into the panel at `panel_url`, if that is known.
  Result<> deliver(store::Store& store, audit::Log& log, const std::stop_token& stop = {},
                   std::string_view panel_url = {});

 private:
  Webhook(std::unique_ptr<net::Client> client, std::string target, MacKey key)
      : client_(std::move(client)), target_(std::move(target)), key_(std::move(key)) {}

  Result<> send(const audit::Message& message, Time now, const std::stop_token& stop) const;

  std::unique_ptr<net::Client> client_;
  std::string target_;
  MacKey key_;
  std::atomic<Time> paused_until_{Time()};
  std::atomic<bool> is_gone_ = false;
};

}  // namespace seamline::outbound
