#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "launch/client.h"

namespace seamline::launch {
namespace {

constexpr auto kHookEvents = std::to_array<std::string_view>(
    {"UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"});
constexpr auto kOtherClouds = std::to_array<const char*>(
    {"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"});

Result<json::Document> read_settings(const std::string& file_or_json) {
  const auto bytes =
      text::trim(file_or_json).starts_with('{') ? file_or_json : read_file(file_or_json);
  return bytes.and_then([](const std::string& text) {
    return json::Document::parse(text::without_byte_order_mark(text));
  });
}

// Claude Code heeds only the last --settings, so the user's are taken out, to be joined to ours.
std::string take_settings(Words& words) {
  std::string settings = "{}";
  for (auto word = words.begin(); word != words.end() && *word != "--";) {
    if (word->starts_with("--settings=")) {
      settings = word->substr(word->find('=') + 1);
      word = words.erase(word);
    } else if (*word == "--settings" && word + 1 != words.end()) {
      settings = word[1];
      word = words.erase(word, word + 2);
    } else {
      ++word;
    }
  }
  return settings;
}

json::Object members_but(json::Value object, const auto& is_ours) {
  json::Object kept;
  for (const json::Value member : object) {
    if (!is_ours(member.key())) kept.set(member.key(), json::Raw{member.raw()});
  }
  return kept;
}

json::Object hooks_with_ours(json::Value theirs, const Gateway& gateway) {
  json::Object hooks = members_but(
      theirs, [](std::string_view event) { return std::ranges::count(kHookEvents, event) > 0; });
  for (const std::string_view event : kHookEvents) {
    // Only status 2 stops a call, so any failure must become that.
    const json::Object hook =
        json::Object()
            .set("type", "command")
            .set("command", gateway.hook_command + (event == "PreToolUse" ? " || exit 2" : ""));
    json::Array groups;
    for (const json::Value group : theirs[event]) groups.add(json::Raw{group.raw()});
    hooks.set(event, groups.add(json::Object().set("hooks", json::Array().add(hook))));
  }
  return hooks;
}

// These settings outrank the user's and the project's, whose `env` outranks the process's.
std::string settings_for(json::Value theirs, const Gateway& gateway, bool has_hooks) {
  std::map<std::string, std::string> ours{{"ANTHROPIC_BASE_URL", gateway.url}};
  for (const char* cloud : kOtherClouds) ours[cloud] = "";
  json::Object environment = members_but(
      theirs["env"], [&](std::string_view name) { return ours.contains(std::string(name)); });
  for (const auto& [name, value] : ours) environment.set(name, value);
  return members_but(theirs,
                     [](std::string_view key) {
                       return key == "env" || key == "hooks" || key == "disableAllHooks";
                     })
      .set("env", environment)
      .set("hooks", hooks_with_ours(theirs["hooks"], gateway))
      .set("disableAllHooks", !has_hooks)
      .str();
}

}  // namespace

Result<Client> claude_code(const Words& command, bool is_on_terminal) {
  Words words = command;
  const auto given = read_settings(take_settings(words));
  if (!given) return fail(ErrorKind::invalid, "--settings: " + given.error().message);
  const std::string folder = variable("CLAUDE_CONFIG_DIR");
  const auto saved =
      read_settings((folder.empty() ? variable("HOME") + "/.claude" : folder) + "/settings.json");
  // A project's own settings aren't asked: a stranger may have written them.
  const auto setting = [&](const char* name) {
    for (const json::Value value :
         {(*given)["env"][name], saved ? (*saved)["env"][name] : json::Value()}) {
      if (value.has_value()) return std::string(value.is_string() ? value.text() : value.raw());
    }
    return variable(name);
  };
  for (const char* cloud : kOtherClouds) {
    if (const std::string value = setting(cloud);
        !value.empty() && value != "0" && value != "false") {
      return fail(
          ErrorKind::invalid,
          fmt::format("with {} set, Claude Code speaks an API that Seamline can't check; unset it",
                      cloud));
    }
  }
  const auto has = [&](std::string_view option) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return word.substr(0, word.find('=')) == option; });
  };
  Client client = any_program(command);
  std::string url = setting("ANTHROPIC_BASE_URL");
  while (url.ends_with('/')) url.pop_back();
  client.anthropic_url = url.empty() ? "" : url + "/v1";
  client.is_attended =
      (is_on_terminal && !has("-p") && !has("--print")) || has("--permission-prompt-tool");
  // Turning hooks on for ours would also run a project's, which the user had turned off.
  const json::Value own = (*given)["disableAllHooks"];
  const bool hooks_are_off =
      own.exists() ? own.is_true() : saved && (*saved)["disableAllHooks"].is_true();
  client.has_hooks = !hooks_are_off && !has("--bare");
  client.invocation = [words, settings = *given, hooks_are_off](const Gateway& gateway) {
    Invocation invocation{words, environment_for(gateway)};
    // The project's own programs keep their provider.
    invocation.environment.erase("OPENAI_BASE_URL");
    invocation.environment.erase("OPENAI_API_BASE");
    invocation.words.insert(invocation.words.begin() + 1,
                            {"--settings", settings_for(settings.root(), gateway, !hooks_are_off)});
    return invocation;
  };
  return client;
}

}  // namespace seamline::launch
