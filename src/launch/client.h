#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/result.h"

// How to start a program so that its requests go through a gateway. No file of its own is changed.
namespace seamline::launch {

using Words = std::vector<std::string>;

struct Gateway {
  std::string url;  // Without "/v1".
  std::string hook_command;
};

struct Invocation {
  Words words;
  std::map<std::string, std::string> environment;  // Besides ours.
};

struct Client {
  // The providers that it would use by itself, as base URLs of the gateway's. Either may be empty.
  std::string openai_url;
  std::string anthropic_url;
  bool is_attended = false;  // A person is there to answer it.
  bool has_hooks = true;     // False if the user has turned them off.
  std::function<Invocation(const Gateway&)> invocation;
};

// `command` is not empty. Fails if its options or settings would lead past the gateway.
Result<Client> client_for(const Words& command, bool is_on_terminal);

// These three serve client_for().
Result<Client> claude_code(const Words& command, bool is_on_terminal);
Result<Client> codex(const Words& command, bool is_on_terminal);
Client any_program(const Words& command);

// Empty if it isn't set.
std::string variable(const char* name);
// Sets the SDKs' base URLs, and keeps the gateway's address from any proxy.
std::map<std::string, std::string> environment_for(const Gateway& gateway);
std::string quote_for_shell(std::string_view word);

}  // namespace seamline::launch
