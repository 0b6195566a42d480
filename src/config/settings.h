#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "policy/policy.h"

namespace seamline::config {

// Everything that a configuration file can say. starter.toml describes each.
struct Settings {
  std::filesystem::path data;
  std::string listen = "127.0.0.1:8787";
  std::filesystem::path tls_certificate;
  std::filesystem::path tls_key;
  std::chrono::milliseconds client_timeout = std::chrono::minutes(2);
  std::chrono::milliseconds drain_timeout = std::chrono::seconds(25);
  bool log_requests = false;

  std::string upstream_url = "https://api.openai.com/v1";
  std::string responses_url;  // This and the next may be empty.
  std::string messages_url;
  std::string upstream_ca_file;
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds silence_timeout = std::chrono::minutes(10);

  std::size_t max_body_bytes = std::size_t{64} * 1024 * 1024;
  std::size_t max_json_depth = 128;
  std::size_t max_turns = 20'000;
  std::size_t requests_per_minute = 60'000;         // For each user.
  std::size_t token_requests_per_minute = 600'000;  // For each token, whatever users it names.
  std::size_t history_bytes_per_day = std::size_t{1024} * 1024 * 1024;  // For each user.

  std::optional<std::chrono::seconds> keep_conversations = std::chrono::days(90);
  std::optional<std::chrono::seconds> keep_snapshots = std::chrono::days(90);

  std::string webhook_url;  // Empty if there is none.
  std::string webhook_secret_env = "SEAMLINE_WEBHOOK_SECRET";
  std::filesystem::path webhook_ca_file;

  policy::Policy policy;
};

}  // namespace seamline::config
