#include "launch/client.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"

namespace seamline::launch {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string quote_for_shell(std::string_view word) {
  const auto is_plain = [](char c) {
    return text::is_alnum(c) || text::contains("/._-+", {&c, 1});
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

std::map<std::string, std::string> environment_for(const Gateway& gateway) {
  std::string direct = variable("no_proxy").empty() ? variable("NO_PROXY") : variable("no_proxy");
  if (direct != "*") direct += direct.empty() ? "127.0.0.1" : ",127.0.0.1";
  return {{"ANTHROPIC_BASE_URL", gateway.url},
          {"OPENAI_BASE_URL", gateway.url + "/v1"},
          {"OPENAI_API_BASE", gateway.url + "/v1"},
          {"NO_PROXY", direct},
          {"no_proxy", direct}};
}

Client any_program(const Words& command) {
  std::string anthropic = variable("ANTHROPIC_BASE_URL");
  while (anthropic.ends_with('/')) anthropic.pop_back();
  const std::string openai = variable("OPENAI_BASE_URL");
  return {.openai_url = openai.empty() ? variable("OPENAI_API_BASE") : openai,
          .anthropic_url = anthropic.empty() ? "" : anthropic + "/v1",
          .invocation = [command](const Gateway& gateway) {
            return Invocation{command, environment_for(gateway)};
          }};
}

Result<Client> client_for(const Words& command, bool is_on_terminal) {
  const std::filesystem::path program = std::filesystem::path(command.front()).filename();
  if (program == "claude") return claude_code(command, is_on_terminal);
  if (program == "codex") return codex(command, is_on_terminal);
  return any_program(command);
}

}  // namespace seamline::launch
