#include "config/config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/url.h"
#include "config/policy_tables.h"
#include "config/section.h"

// To add a setting: read it here or in policy_tables.cpp, and describe it in starter.toml.
namespace seamline::config {
namespace {

constexpr std::size_t kMostMistakesShown = 20;
// Code that walks a JSON value recurses once for each level.
constexpr std::size_t kDeepestJson = 1024;

void describe(Section& root, Settings& settings) {
  root.table("server", [&](Section& server) {
    server.read("listen", settings.listen, accepted_by(parse_listen_address));
    server.read("data", settings.data);
    server.read("public_url", settings.policy.public_url, accepted_by(parse_base_url));
    while (settings.policy.public_url.ends_with('/')) settings.policy.public_url.pop_back();
    server.read("tls_certificate", settings.tls_certificate);
    server.read("tls_key", settings.tls_key);
    server.read("client_timeout", settings.client_timeout);
    server.read("drain_timeout", settings.drain_timeout);
    server.read("log_requests", settings.log_requests);
    if (server.has("tls_certificate")) server.require("tls_key");
    if (server.has("tls_key")) server.require("tls_certificate");
  });
  root.table("upstream", [&](Section& upstream) {
    std::filesystem::path ca_file;
    upstream.read("url", settings.upstream_url, accepted_by(parse_base_url));
    upstream.read("responses_url", settings.responses_url, accepted_by(parse_base_url));
    upstream.read("messages_url", settings.messages_url, accepted_by(parse_base_url));
    upstream.read("ca_file", ca_file);
    upstream.read("connect_timeout", settings.connect_timeout);
    upstream.read("silence_timeout", settings.silence_timeout);
    settings.upstream_ca_file = ca_file.string();
    settings.policy.memory.embeddings.ca_file = settings.upstream_ca_file;
    settings.policy.memory.extraction.ca_file = settings.upstream_ca_file;
  });
  root.table("limits", [&](Section& limits) {
    limits.read_size("max_body_bytes", settings.max_body_bytes);
    limits.read_count("max_json_depth", settings.max_json_depth, kDeepestJson);
    limits.read_count("max_turns", settings.max_turns);
    limits.read_count("requests_per_minute", settings.requests_per_minute);
    limits.read_count("token_requests_per_minute", settings.token_requests_per_minute);
    limits.read_size("history_bytes_per_day", settings.history_bytes_per_day);
  });
  root.table("retention", [&](Section& retention) {
    retention.read("conversations", settings.keep_conversations);
    retention.read("snapshots", settings.keep_snapshots);
  });
  root.table("webhook", [&](Section& webhook) {
    // It may have a query, unlike a base URL.
    webhook.read("url", settings.webhook_url, accepted_by([](std::string_view url) {
                   return parse_base_url(url.substr(0, url.find('?')));
                 }));
    webhook.read("secret_env", settings.webhook_secret_env);
    webhook.read("ca_file", settings.webhook_ca_file);
  });
  describe_policy(root, settings.policy);
}

std::string list_mistakes(const Reading& reading, std::string_view file) {
  std::vector<std::string> lines;
  for (const auto& [line, message] : reading.mistakes) {
    if (lines.size() == kMostMistakesShown) {
      lines.push_back(fmt::format("and {} more", reading.mistakes.size() - lines.size()));
      break;
    }
    lines.push_back(fmt::format("{}:{}: {}", file, line, message));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

void inherit(toml::table& table, toml::table& base, const std::string& prefix,
             std::vector<std::string>& inherited) {
  for (auto&& [key, value] : base) {
    const std::string path = prefix + toml_key(key.str());
    toml::node* own = table.get(key.str());
    if (own == nullptr) {
      if (!value.is_table() || !value.as_table()->empty()) inherited.push_back(path);
      table.insert(key, std::move(value));
    } else if (own->is_table() && value.is_table()) {
      inherit(*own->as_table(), *value.as_table(), path + '.', inherited);
    }
  }
}

Result<Settings> settings_in(const toml::table& document, const std::filesystem::path& file) {
  Settings settings;
  Reading reading{.folder = std::filesystem::absolute(file).parent_path()};
  Section::read_root(&document, reading, [&](Section& root) { describe(root, settings); });
  settings.policy.own_places.push_back(std::filesystem::absolute(file).lexically_normal().string());
  if (reading.mistakes.empty()) return settings;
  return fail(ErrorKind::invalid, list_mistakes(reading, file.string()));
}

}  // namespace

Result<Settings> parse_config(std::string_view bytes, const std::filesystem::path& file) {
  return parse_toml(bytes, file.string()).and_then([&](const toml::table& document) {
    return settings_in(document, file);
  });
}

Result<Overlay> parse_config_over(std::string_view base, std::string_view bytes,
                                  const std::filesystem::path& file) {
  auto lower = parse_toml(base, "the running configuration");
  if (!lower) return fail(lower.error());
  auto document = parse_toml(bytes, file.string());
  if (!document) return fail(document.error());
  std::vector<std::string> inherited;
  inherit(*document, *lower, "", inherited);
  return settings_in(*document, file).map([&](Settings settings) {
    return Overlay{std::move(settings), std::move(inherited)};
  });
}

std::string_view starter_config() {
  return
#include "starter.toml.inc"
      ;
}

std::vector<std::string> config_keys() {
  Settings settings;
  Reading reading;
  Section::read_root(nullptr, reading, [&](Section& root) { describe(root, settings); });
  std::vector<std::string> keys;
  keys.reserve(reading.known.size());
  for (const auto& [table, name] : reading.known) {
    keys.push_back(table.empty() ? name : fmt::format("{}.{}", table, name));
  }
  return keys;
}

}  // namespace seamline::config
