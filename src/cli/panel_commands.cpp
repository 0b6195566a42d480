#include "cli/panel_commands.h"

#include <fmt/core.h>

#include "access/sign_in.h"
#include "base/files.h"
#include "base/json_writer.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"

namespace seamline::cli {
namespace {

using access::Role;

constexpr std::string_view kPanelFile = "panel.json";
constexpr std::string_view kPersonalUser = "local";

// A browser can't open the address that stands for every interface.
std::string reachable(std::string_view url) {
  for (const std::string_view any : {"http://0.0.0.0:", "http://[::]:"}) {
    if (url.starts_with(any)) return fmt::format("http://localhost:{}", url.substr(any.size()));
  }
  return std::string(url);
}

Result<access::SignInLink> create_link(guard::Core& core, Role role, const UserName& user) {
  return access::SignIn(core.store(), core.log(), core.tokens())
      .create_link(role, user, {Role::admin});
}

Result<json::Document> last_served(guard::Core& core) {
  const auto bytes = read_file(core.store().folder() / kPanelFile);
  if (bytes) return json::Document::parse(*bytes);
  return fail(ErrorKind::not_found,
              "no server has run on this data folder; start one with `seamline serve`");
}

Result<> print_link(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const auto served = last_served(**core);
  if (!served) return fail(served.error());

  const bool is_for_user = arguments.has("--user") || (*served)["personal"].is_true();
  const Role role =
      parse_enum<Role>(arguments["--role"]).value_or(is_for_user ? Role::user : Role::admin);
  Result<UserName> user = UserName(role == Role::user ? kPersonalUser : "");
  if (arguments.has("--user")) user = parse_user_name(arguments["--user"]);
  if (!user) return misuse("--user: " + user.error().message);
  const auto link = create_link(**core, role, *user);
  if (!link) return misuse(link.error().message);

  say(terminal, link->url((*served)["url"].text()));
  note(terminal,
       fmt::format("This link signs in as {}{}{}. It works once, within {} minutes.", name_of(role),
                   user->empty() ? "" : " ", user->str(), access::kLinkLifetime.count()));
  return {};
}

}  // namespace

void announce_panel(guard::Core& core, std::string_view url, bool personal,
                    const Terminal& terminal) {
  const std::string& public_url = core.policy().public_url;
  const std::string panel = public_url.empty() ? reachable(url) : public_url;
  replace_file(core.store().folder() / kPanelFile,
               json::Object().set("url", panel).set("personal", personal).str());
  if (personal) {
    const auto link = create_link(core, Role::user, UserName(kPersonalUser)).value();
    note(terminal, fmt::format("Open your panel: {}", link.url(panel)));
  }
  note(terminal, personal ? "That link works once. `seamline open` prints another."
                          : "`seamline open` prints a link to the panel.");
}

Commands panel_commands() {
  return {{
      .name = "open",
      .summary = "Print a one-time link to the panel",
      .details = "The link signs in as the admin, or as the one user of `serve --personal`. It "
                 "works once, within 15 minutes, and its session lasts 12 hours.",
      .options = {{"--user", "NAME", "sign in as this user"},
                  {.name = "--role",
                   .value = "ROLE",
                   .help = "sign in with this role",
                   .choices = {"user", "reviewer", "operator", "admin"}},
                  data_option(),
                  config_option()},
      .examples = {"seamline open", "seamline open --user ann", "seamline open --role reviewer"},
      .run = print_link,
  }};
}

}  // namespace seamline::cli
