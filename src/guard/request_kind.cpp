#include "guard/request_kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "clients/parts.h"

namespace seamline::guard {

using history::Role;

Result<> check_hosted_tools(const policy::Policy& policy, const std::vector<history::Tool>& tools) {
  for (const history::Tool& tool : tools) {
    if (policy.level != policy::Level::strict || !tool.hosted ||
        policy.rule_for(tool.name).always_allow)
      continue;
    return fail(
        ErrorKind::forbidden,
        fmt::format("the provider runs the tool {0}, so no gateway can hold it; remove it, or "
                    "allow it with [tools.{0}] always_allow = true",
                    text::printable(tool.name)),
        "hosted_tool");
  }
  return {};
}

bool asks_for_chore(const Request& request, clients::CallSyntax syntax) {
  if (request.tools.empty() && request.client != nullptr && request.client->chores_lack_tools)
    return true;
  const auto backwards = request.messages | std::views::reverse;
  const auto last = std::ranges::find_if(
      backwards, [](const history::Message& message) { return message.role != Role::system; });
  return last != backwards.end() && last->role == Role::user &&
         clients::asks_for_chore({last->text, last->breaks},
                                 !request.tools.empty() || syntax.any());
}

clients::CallSyntax call_syntax_of(const Request& request) {
  clients::CallSyntax syntax{.wrapped = !request.tools.empty()};
  for (const history::Message& message : request.messages) {
    if (message.role != Role::system) break;
    syntax.learn_from(message.text);
  }
  return syntax;
}

}  // namespace seamline::guard
