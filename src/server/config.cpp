#include "server/config.h"

#include <fmt/format.h>

#include <algorithm>

#include "net/address.h"
#include "server/config_policy.h"
#include "server/config_section.h"

// To add a setting: read it here or in config_policy.cpp, and describe it in starter.toml.
namespace seamline::server {
namespace {

using config::accepted_by;
using config::Section;

constexpr std::size_t kMostMistakesShown = 20;
// Code that walks a JSON value recurses once for each level.
constexpr std::size_t kDeepestJson = 1024;

void describe(Section& root, Settings& settings) {
  root.table("server", [&](Section& server) {
    server.read("listen", settings.listen, accepted_by(net::parse_listen_address));
    server.read("data", settings.data);
    server.read("public_url", settings.policy.public_url, accepted_by(net::parse_base_url));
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
    upstream.read("url", settings.upstream_url, accepted_by(net::parse_base_url));
    upstream.read("responses_url", settings.responses_url, accepted_by(net::parse_base_url));
    upstream.read("messages_url", settings.messages_url, accepted_by(net::parse_base_url));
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
                   return net::parse_base_url(url.substr(0, url.find('?')));
                 }));
    webhook.read("secret_env", settings.webhook_secret_env);
    webhook.read("ca_file", settings.webhook_ca_file);
  });
  config::describe_policy(root, settings.policy);
}

std::string list_mistakes(const config::Reading& reading, std::string_view file) {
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

void inherit(config::Item& table, const config::Item& base, const std::string& prefix,
             std::vector<std::string>& inherited) {
  constexpr auto kTable = config::Item::Kind::table;
  for (const config::Item& item : base.children) {
    const std::string path = prefix + config::toml_key(item.key);
    const auto own = std::ranges::find(table.children, item.key, &config::Item::key);
    if (own == table.children.end()) {
      table.children.push_back(item);
      if (item.kind != kTable || !item.children.empty()) inherited.push_back(path);
    } else if (own->kind == kTable && item.kind == kTable) {
      inherit(*own, item, path + '.', inherited);
    }
  }
}

Result<Settings> settings_in(const config::Item& document, const std::filesystem::path& file) {
  Settings settings;
  config::Reading reading{.folder = std::filesystem::absolute(file).parent_path()};
  Section::read_root(document, reading, [&](Section& root) { describe(root, settings); });
  settings.policy.own_places.push_back(std::filesystem::absolute(file).lexically_normal().string());
  if (reading.mistakes.empty()) return settings;
  return fail(ErrorKind::invalid, list_mistakes(reading, file.string()));
}

}  // namespace

Result<Settings> parse_config(std::string_view bytes, const std::filesystem::path& file) {
  return config::parse_toml(bytes, file.string()).and_then([&](const config::Item& document) {
    return settings_in(document, file);
  });
}

Result<Overlay> parse_config_over(std::string_view base, std::string_view bytes,
                                  const std::filesystem::path& file) {
  const auto lower = config::parse_toml(base, "the running configuration");
  if (!lower) return fail(lower.error());
  auto document = config::parse_toml(bytes, file.string());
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
  config::Reading reading;
  Section::read_root({}, reading, [&](Section& root) { describe(root, settings); });
  std::vector<std::string> keys;
  keys.reserve(reading.known.size());
  for (const auto& [table, name] : reading.known) {
    keys.push_back(table.empty() ? name : fmt::format("{}.{}", table, name));
  }
  return keys;
}

}  // namespace seamline::server
