#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "launch/client.h"

namespace seamline::launch {
namespace {

constexpr std::string_view kChatGptUrl = "https://chatgpt.com/backend-api/codex";

// Takes out each `-c KEY=VALUE`, in any of its spellings.
Words take_overrides(Words& words) {
  Words overrides;
  for (auto word = words.begin() + 1; word != words.end() && *word != "--";) {
    if ((*word == "-c" || *word == "--config") && word + 1 != words.end()) {
      overrides.push_back(word[1]);
      word = words.erase(word, word + 2);
    } else if (word->starts_with("--config=") || (word->starts_with("-c") && word->size() > 2)) {
      overrides.push_back(word->substr(word->starts_with("--") ? word->find('=') + 1 : 2));
      word = words.erase(word);
    } else {
      ++word;
    }
  }
  return overrides;
}

// The user's config.toml under their overrides. A project's own isn't asked: a stranger may have
// written it.
class CodexSettings {
 public:
  void add_first(std::string_view source) try {
    layers_.insert(layers_.begin(), toml::parse(source));
  } catch (const toml::parse_error&) {
    // Codex takes a value that isn't TOML as a string.
    const std::size_t equals = source.find('=');
    if (text::contains(source, "\n") || equals == std::string_view::npos) throw;
    layers_.insert(layers_.begin(),
                   toml::parse(fmt::format("{}={}", source.substr(0, equals),
                                           json::quote(source.substr(equals + 1)))));
  }

  std::string operator[](const std::string& path) const {
    for (const toml::table& layer : layers_) {
      if (const auto value = layer.at_path(path).value<std::string>()) return *value;
    }
    return "";
  }

 private:
  std::vector<toml::table> layers_;
};

bool signs_in_with_chatgpt(const std::string& home) {
  if (!variable("CODEX_API_KEY").empty()) return false;
  const auto saved = read_file(home + "/auth.json").and_then([](const std::string& text) {
    return json::Document::parse(text);
  });
  // Without the file, the sign-in is in a keyring, or is still to come.
  return !saved || !(*saved)["OPENAI_API_KEY"].is_string() ||
         (*saved)["auth_mode"].text() == "chatgpt";
}

}  // namespace

Result<Client> codex(const Words& command, bool is_on_terminal) try {
  Words words = command;
  const Words overrides = take_overrides(words);
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  for (const char* option : {"--oss", "--local-provider", "--remote"}) {
    if (has(option))
      return fail(
          ErrorKind::invalid,
          fmt::format("{} would lead past Seamline; name that server with --upstream", option));
  }
  const std::string home =
      variable("CODEX_HOME").empty() ? variable("HOME") + "/.codex" : variable("CODEX_HOME");
  CodexSettings settings;
  settings.add_first(read_file(home + "/config.toml").value_or("") + '\n');
  for (auto word = words.begin(); word + 1 < words.end(); ++word) {
    if (*word == "-p" || *word == "--profile")
      settings.add_first(read_file(fmt::format("{}/{}.config.toml", home, word[1])).value_or("") +
                         '\n');
  }
  for (const std::string& each : overrides) settings.add_first(each);

  const std::string provider =
      settings["model_provider"].empty() ? "openai" : settings["model_provider"];
  const std::string url_key = provider == "openai"
                                  ? "openai_base_url"
                                  : fmt::format("model_providers.{}.base_url", provider);
  Client client = any_program(command);
  if (!settings[url_key].empty()) {
    client.openai_url = settings[url_key];
  } else if (provider != "openai") {
    return fail(ErrorKind::invalid, fmt::format("Codex's provider {} has no base_url in its "
                                                "config.toml, so Seamline can't stand in for it",
                                                provider));
  } else if (client.openai_url.empty() && signs_in_with_chatgpt(home)) {
    client.openai_url = kChatGptUrl;
  }
  client.is_attended = is_on_terminal && !has("exec") && !has("e") && !has("review");
  client.invocation = [=](const Gateway& gateway) {
    Words all = overrides;
    all.push_back("model_provider=" + json::quote(provider));
    all.push_back(url_key + '=' + json::quote(gateway.url + "/v1"));
    Invocation invocation{{words.front()}, environment_for(gateway)};
    // The project's own programs keep their provider.
    std::erase_if(invocation.environment,
                  [](const auto& each) { return text::contains(each.first, "BASE"); });
    for (const std::string& each : all)
      invocation.words.insert(invocation.words.end(), {"-c", each});
    invocation.words.insert(invocation.words.end(), words.begin() + 1, words.end());
    return invocation;
  };
  return client;
} catch (const toml::parse_error& error) {
  return fail(ErrorKind::invalid,
              fmt::format("Codex's configuration isn't TOML: {}", error.description()));
}

}  // namespace seamline::launch
