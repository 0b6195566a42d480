#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/json_writer.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "net/client.h"
#include "net/tls.h"
#include "server/service.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMebibyte = std::uintmax_t{1024} * 1024;
constexpr std::uintmax_t kFewMebibytes = 1024;
constexpr int kFewDays = 14;
constexpr rlim_t kFewDescriptors = 16'384;

enum class Health : std::uint8_t { ok, warning, failed };
constexpr auto names_of(Health /*unused*/) {
  return std::to_array<std::string_view>({"ok", "warning", "failed"});
}

struct Finding {
  std::string_view check;
  Health health = Health::ok;
  std::string detail;
};

Finding check_gate(const policy::Policy& rules) {
  if (rules.level != policy::Level::observe) {
    return {"gate", Health::ok, std::string(name_of(rules.level))};
  }
  return {"gate", Health::warning, "observe: calls are recorded, and none is held"};
}

Finding check_folder(const fs::path& data) {
  const auto warn = [&](std::string_view problem) {
    return Finding{"data", Health::warning, fmt::format("{} {}", data.string(), problem)};
  };
  struct stat status{};
  if (::stat(data.c_str(), &status) != 0 || !store::Store::exists(data)) {
    return warn("holds no data yet; `seamline serve` creates it");
  }
  if (status.st_uid != ::geteuid()) {
    return warn("belongs to another account; run commands as that one, or it may lose access");
  }
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return warn("is open to other accounts; run `chmod 700` on it");
  }
  const std::uintmax_t free = fs::space(data).available / kMebibyte;
  if (free < kFewMebibytes) {
    return warn(fmt::format("has only {} MiB free; requests fail once the disk is full", free));
  }
  return {"data", Health::ok, fmt::format("{}, with {} MiB free", data.string(), free)};
}

Finding check_store(const fs::path& data) {
  const auto opened = store::Store::open(data);
  if (!opened) return {"store", Health::failed, opened.error().message};
  return {"store", Health::ok, "the keys and the database open; `seamline verify` reads it all"};
}

Finding check_listener(const config::Settings& settings) {
  if (settings.tls_certificate.empty()) {
    const std::string host = parse_listen_address(settings.listen).value().host;
    if (host == "localhost" || host == "::1" || host.starts_with("127.")) {
      return {"listener", Health::ok, settings.listen + ", for this machine only"};
    }
    return {"listener", Health::warning,
            settings.listen +
                " has no TLS, so tokens and API keys travel in the clear; set "
                "server.tls_certificate, or put a TLS proxy in front"};
  }
  const auto identity = net::load_identity(settings.tls_certificate, settings.tls_key);
  if (!identity) return {"listener", Health::failed, identity.error().message};
  const int days = net::days_left(*identity);
  if (days < 0) {
    return {"listener", Health::failed, "the certificate has expired; renew it, and send SIGHUP"};
  }
  return {"listener", days < kFewDays ? Health::warning : Health::ok,
          fmt::format("{} with TLS; the certificate expires in {}", settings.listen,
                      count_of(static_cast<std::size_t>(days), "day"))};
}

Finding check_descriptors() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return {"open files", limit.rlim_max < kFewDescriptors ? Health::warning : Health::ok,
          fmt::format("the hard limit here is {}, and each stream takes two", limit.rlim_max)};
}

// No key is sent, so a refusal shows as well as any answer that the provider is there.
Finding check_provider(const std::string& url, const config::Settings& settings) {
  const auto answer =
      net::Client::create(
          {url, settings.upstream_ca_file, settings.connect_timeout, settings.connect_timeout})
          .and_then([](const auto& client) { return client->fetch({"GET", "/models"}); });
  if (!answer) return {"provider", Health::failed, answer.error().message};
  if (answer->status < 300 || answer->status == 401 || answer->status == 403) {
    return {"provider", Health::ok, url + " answers"};
  }
  return {"provider", Health::warning,
          fmt::format("{}/models answers with status {}; a base URL usually ends in /v1", url,
                      answer->status)};
}

std::vector<Finding> examine(const Arguments& arguments) {
  const auto setup = setup_with_addresses(arguments);
  if (!setup) return {{"configuration", Health::failed, setup.error().message}};
  const config::Settings& settings = setup->settings;
  std::vector<Finding> findings{
      {"configuration", Health::ok,
       setup->file.empty() ? "none, so the defaults apply" : setup->file.string()},
      check_gate(settings.policy),
      check_folder(settings.data)};
  if (store::Store::exists(settings.data)) findings.push_back(check_store(settings.data));
  if (differs_from_served(*setup)) {
    findings.push_back({"server", Health::warning,
                        "it last read another configuration; send it SIGHUP or restart it"});
  }
  findings.push_back(check_listener(settings));
  findings.push_back(check_descriptors());
  if (arguments.has("--offline")) return findings;
  const auto urls = server::provider_urls(settings);
  for (const std::string& url : std::set(urls.begin(), urls.end())) {
    findings.push_back(check_provider(url, settings));
  }
  return findings;
}

Result<> doctor(const Arguments& arguments, const Terminal& terminal) {
  const std::vector<Finding> findings = examine(arguments);
  json::Array checks;
  text::Table table({"CHECK", "RESULT", "DETAIL"});
  for (const auto& [check, health, detail] : findings) {
    checks.add(json::Object().set("check", check).set("result", health).set("detail", detail));
    table.add_row({std::string(check), std::string(name_of(health)), detail});
  }
  if (arguments.has("--json")) {
    print_json(terminal, json::Object().set("checks", checks).str());
  } else {
    print(terminal, table);
  }
  const auto failed = std::ranges::count(findings, Health::failed, &Finding::health);
  if (failed == 0) return {};
  return fail(ErrorKind::invalid, count_of(static_cast<std::size_t>(failed), "check") + " failed");
}

}  // namespace

Commands doctor_commands() {
  return {{
      .name = "doctor",
      .summary = "Check that a server would work here",
      .details = "Looks at the configuration, the data folder, the database, the certificate and "
                 "the limit on open files, and asks each provider for /models without a key. It "
                 "ends with status 1 if a check fails; a warning doesn't count. Give it the "
                 "--listen and --upstream that you give to `serve`.",
      .options = {{"--offline", "", "don't contact the providers"},
                  listen_option(),
                  upstream_option(),
                  json_option(),
                  data_option(),
                  config_option()},
      .examples = {"seamline doctor", "seamline doctor --offline --json"},
      .run = doctor,
  }};
}

}  // namespace seamline::cli
