#include <fmt/core.h>

#include "access/token_json.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "config/values.h"

namespace seamline::cli {
namespace {

const access::Principal kFolderOwner{.role = access::Role::admin};

Result<access::TokenRequest> read_request(const Arguments& arguments) {
  access::TokenRequest request{.role = parse_enum<access::Role>(arguments["--role"]).value(),
                               .label = arguments["--label"]};
  if (arguments.has("--user")) {
    auto user = parse_user_name(arguments["--user"]);
    if (!user) return misuse(user.error().message);
    request.user = std::move(*user);
  } else if (request.role == access::Role::user) {
    return misuse("the role user needs --user NAME");
  }
  if (arguments.has("--expires-in")) {
    const auto lifetime = config::parse_seconds(arguments["--expires-in"]);
    if (!lifetime) return misuse("--expires-in: " + lifetime.error().message);
    request.lifetime = *lifetime;
  }
  return request;
}

Result<> create(const Arguments& arguments, const Terminal& terminal) {
  const auto request = read_request(arguments);
  if (!request) return fail(request.error());
  const auto core = open_core(arguments, terminal, IfMissing::create);
  if (!core) return fail(core.error());
  const auto issued = (*core)->tokens().create(*request, kFolderOwner);
  if (!issued) return fail(issued.error());
  if (arguments.has("--json")) {
    print_json(terminal,
               to_json(issued->token, issued->token.created_at).set("token", issued->secret).str());
  } else {
    say(terminal, issued->secret);
  }
  return {};
}

Result<> list_tokens(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const Time now = (*core)->store().now();
  json::Array tokens;
  text::Table table({"ID", "ROLE", "USER", "STATUS", "CREATED (UTC)", "EXPIRES (UTC)", "LABEL"});
  for (const access::Token& token : (*core)->tokens().list()) {
    const access::Principal& holder = token.principal;
    tokens.add(to_json(token, now));
    table.add_row({holder.token.str(), std::string(name_of(holder.role)),
                   holder.user.empty() ? "(any)" : holder.user.str(),
                   std::string(status_of(token, now)), shown_time(format_time(token.created_at)),
                   token.expires_at ? shown_time(format_time(*token.expires_at)) : "never",
                   token.label});
  }
  if (arguments.has("--json")) {
    print_json(terminal, json::Object().set("tokens", tokens).str());
  } else if (table.empty()) {
    note(terminal, "No tokens. Make one with `seamline token create`.");
  } else {
    print(terminal, table);
  }
  return {};
}

Result<> revoke(const Arguments& arguments, const Terminal& terminal) {
  // The word isn't repeated in the message, since it may be the secret itself.
  if (!arguments["ID"].starts_with("tok_")) {
    return misuse("ID is a token's id, which starts with tok_; `seamline token list` shows them");
  }
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const TokenId id(arguments["ID"]);
  if (auto revoked = (*core)->tokens().revoke(id, kFolderOwner); !revoked) return revoked;
  if (arguments.has("--json")) {
    print_json(terminal, json::Object().set("id", id).set("status", "revoked").str());
  } else {
    say(terminal, fmt::format("Revoked {}.", id.str()));
  }
  return {};
}

}  // namespace

Commands token_commands() {
  return {
      {
          .name = "token create",
          .summary = "Make a token for the gateway or the REST API",
          .details = "The token is printed once and cannot be shown again. Give an agent the role "
                     "agent, which can never approve.",
          .options = {{.name = "--role",
                       .value = "ROLE",
                       .help = "what its holder may do",
                       .required = true,
                       .choices = choices_of<access::Role>()},
                      {"--user", "NAME", "bind it to one user; the role user needs this"},
                      {"--label", "TEXT", "a reminder of what it is for"},
                      {"--expires-in", "DURATION", "such as 12h or 30d (default: never)"},
                      json_option(),
                      data_option(),
                      config_option()},
          .examples = {"seamline token create --role agent --label \"support bot\"",
                       "seamline token create --role user --user ann --expires-in 30d"},
          .run = create,
      },
      {
          .name = "token list",
          .summary = "List tokens, without their secrets",
          .options = {json_option(), data_option(), config_option()},
          .examples = {"seamline token list"},
          .run = list_tokens,
      },
      {
          .name = "token revoke",
          .summary = "Revoke a token",
          .details = "A running server refuses the token from its next request on.",
          .options = {{"ID", "", "the token's id, from `seamline token list`"},
                      json_option(),
                      data_option(),
                      config_option()},
          .examples = {"seamline token revoke tok_5f0c1e9a7b3d2c4e6a81"},
          .run = revoke,
      },
  };
}

}  // namespace seamline::cli
