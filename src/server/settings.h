#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>

#include "policy/policy.h"

namespace seamline::server {

// Everything that a configuration file can say. docs/configuration.md describes each.
struct Settings {
  std::filesystem::path data;
  std::string listen = "127.0.0.1:8787";

  std::string upstream_url = "https://api.openai.com/v1";
  std::string upstream_ca_file;
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds silence_timeout = std::chrono::minutes(10);

  std::size_t max_body_bytes = std::size_t{64} * 1024 * 1024;
  std::size_t max_json_depth = 128;
  std::size_t max_turns = 20'000;

  policy::Policy policy;
};

}  // namespace seamline::server
