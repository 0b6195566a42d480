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

Result<access::SignInLink> create_link(guard::Core& core, Role role, const UserName& user,
                                       const std::string& name = {}) {
  return access::SignIn(core.store(), core.log(), core.tokens())
      .create_link(role, user, {Role::admin}, name);
}

Result<> print_link(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const auto served = last_served((*core)->store().folder());
  if (!served) return fail(served.error());

  const bool is_for_user = arguments.has("--user") || (*served)["personal"].is_true();
  const Role role =
      parse_enum<Role>(arguments["--role"]).value_or(is_for_user ? Role::user : Role::admin);
  Result<UserName> user = UserName(role == Role::user ? kPersonalUser : "");
  if (arguments.has("--user")) user = parse_user_name(arguments["--user"]);
  if (!user) return misuse("--user: " + user.error().message);
  const auto link = create_link(**core, role, *user, arguments["--name"]);
  if (!link) return misuse(link.error().message);

  say(terminal, link->url((*served)["url"].text()));
  note(terminal,
       fmt::format("This link signs in as {}{}{}. It works once, within {} minutes.", name_of(role),
                   user->empty() ? "" : " ", user->str(), access::kLinkLifetime.count()));
  return {};
}

}  // namespace

Result<json::Document> last_served(const std::filesystem::path& data) {
  const auto bytes = read_file(data / kPanelFile);
  if (bytes) return json::Document::parse(*bytes);
  return fail(ErrorKind::not_found,
              "no server has run on this data folder; start one with `seamline serve`");
}

std::string record_panel(guard::Core& core, bool personal, std::string_view upstream) {
  const policy::Policy& policy = core.policy();
  const std::string own = fmt::format("{}:{}", policy.own_origin, policy.own_port());
  std::string panel = policy.public_url.empty() ? own : policy.public_url;
  replace_file(core.store().folder() / kPanelFile, json::Object()
                                                       .set("url", panel)
                                                       .set("own_url", own)
                                                       .set("personal", personal)
                                                       .set_nonempty("upstream", upstream)
                                                       .str());
  return panel;
}

void announce_panel(guard::Core& core, std::string_view upstream, bool personal,
                    const Terminal& terminal) {
  const std::string panel = record_panel(core, personal, upstream);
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
                  {"--name", "NAME", "what the record calls this admin, reviewer or operator"},
                  data_option(),
                  config_option()},
      .examples = {"seamline open", "seamline open --user ann",
                   "seamline open --role reviewer --name Dana"},
      .run = print_link,
  }};
}

}  // namespace seamline::cli
