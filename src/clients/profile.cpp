#include "clients/profile.h"

#include <algorithm>

#include "clients/data.h"

namespace seamline::clients {
namespace {

bool fits(const Pattern& pattern, std::string_view text) {
  return pattern && !text.empty() && search(*pattern, text, {0, text.size()});
}

}  // namespace

const Profile* recognise_by_headers(const FindHeader& find_header) {
  for (const Recognition& client : data().clients) {
    if (client.header_value && fits(client.header_value, find_header(client.header)))
      return &client.profile;
  }
  return nullptr;
}

const Profile* recognise_by_prompt(std::string_view system_turn) {
  for (const Recognition& client : data().clients) {
    if (fits(client.prompt, system_turn)) return &client.profile;
  }
  return nullptr;
}

std::string_view without_preface(std::string_view prompt) {
  for (const Pattern& preface : data().prefaces) {
    if (const auto found = search(*preface, prompt, {0, prompt.size()}))
      return prompt.substr(found->end);
  }
  return prompt;
}

bool resumes_session(std::string_view command) {
  return std::ranges::any_of(data().resumes,
                             [&](const Pattern& pattern) { return fits(pattern, command); });
}

}  // namespace seamline::clients
