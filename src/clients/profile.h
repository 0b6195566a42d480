#pragma once

#include <functional>
#include <string>
#include <string_view>

// The habits of known clients, from profiles.yaml. Anyone can pass for one, so nothing here may
// raise a text's trust.
namespace seamline::clients {

struct Profile {
  std::string conversation_header;  // This and the next may be empty.
  std::string sub_agent_header;
  bool sends_late_system_turns = false;
  bool chores_lack_tools = false;
};

// Gives the empty string for a header that wasn't sent.
using FindHeader = std::function<std::string_view(std::string_view name)>;

// Each gives null for an unknown client.
const Profile* recognise_by_headers(const FindHeader& find_header);
const Profile* recognise_by_prompt(std::string_view system_turn);

// A system prompt without what its client puts before it anew in each session.
std::string_view without_preface(std::string_view prompt);

// Whether a command, in lower case, would add a turn to a session of a known client.
bool resumes_session(std::string_view command);

}  // namespace seamline::clients
