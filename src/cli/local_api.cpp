#include "cli/local_api.h"

#include <fmt/core.h>

#include "api/api.h"
#include "base/text.h"
#include "cli/output.h"
#include "outbound/models.h"

namespace seamline::cli {
namespace {

constexpr std::string_view kLocalUser = "local";
// Room for the deepest arguments that a held call can have.
constexpr std::size_t kDeepestAnswer = 2048;

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    encoded += text::is_alnum(c) || c == '_'
                   ? std::string(1, c)
                   : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

net::Request request_for(const ApiCall& call) {
  std::string target = fmt::format("/api/v1/{}", call.collection);
  if (!call.id.empty()) target += '/' + percent_encode(call.id);
  if (!call.action.empty()) target += fmt::format("/{}", call.action);
  char separator = '?';
  for (const auto& [name, value] : call.query) {
    if (value.empty()) continue;
    target += fmt::format("{}{}={}", std::exchange(separator, '&'), name, percent_encode(value));
  }
  return {.method = std::string(call.method),
          .target = std::move(target),
          .body = call.body.empty() ? "" : call.body.str()};
}

}  // namespace

std::vector<Option> with_api_options(std::vector<Option> own) {
  own.insert(own.end(),
             {{"--user", "NAME", "act for this user (default: the item's own user, or local)"},
              {"--admin", "", "act as an admin, who sees and decides all"},
              json_option(),
              data_option(),
              config_option()});
  return own;
}

std::vector<Option> with_list_options(std::vector<Option> own) {
  own.insert(own.end(), {{"--limit", "N", "show at most this many, up to 1000 (default: 100)"},
                         {"--cursor", "N", "go on where an earlier page ended"}});
  return with_api_options(std::move(own));
}

LocalApi::LocalApi(std::unique_ptr<guard::Core> core, UserName user, const Arguments& arguments,
                   const Terminal& terminal)
    : core_(std::move(core)), user_(std::move(user)), arguments_(arguments), terminal_(terminal) {}

Result<LocalApi> LocalApi::open(const Arguments& arguments, const Terminal& terminal,
                                IfMissing if_missing) {
  auto user = parse_user_name(arguments.has("--user") ? arguments["--user"] : kLocalUser);
  if (!user) return misuse(user.error().message);
  auto core = open_core(arguments, terminal, if_missing);
  if (!core) return fail(core.error());
  // Commands that never search must work without the model's key.
  if (const auto attached =
          outbound::attach_models((*core)->policy().memory, (*core)->embeddings());
      !attached) {
    note(terminal, fmt::format("warning: searching by words alone: {}", attached.error().message));
  }
  return LocalApi(std::move(*core), std::move(*user), arguments, terminal);
}

std::vector<std::string> LocalApi::columns(std::vector<std::string> cells, std::string user) const {
  if (lists_everyone()) cells.insert(cells.begin(), std::move(user));
  return cells;
}

Result<json::Document> LocalApi::send(const access::Principal& principal, const ApiCall& call) {
  const net::Response response = api::handle_as(*core_, principal, request_for(call));
  auto answer = json::Document::parse(response.body,
                                      {.depth = kDeepestAnswer, .values = response.body.size()});
  if (!answer || response.status < 300) return answer;

  std::string message = text::printable((*answer)["error"]["message"].text());
  if (response.status == net::status_of(ErrorKind::not_found)) {
    message += fmt::format(" (in {})", core_->store().folder().string());
  } else if (response.status == net::status_of(ErrorKind::forbidden) &&
             principal.role != access::Role::admin) {
    message += "; to act as an admin, add --admin";
  }
  return fail(ErrorKind::invalid, std::move(message));
}

Result<access::Principal> LocalApi::principal_for(const ApiCall& call) {
  const access::Principal admin{.role = access::Role::admin};
  const bool is_admin = arguments_.has("--admin");
  if (call.id.empty()) return is_admin ? admin : access::stand_in_for(user_);

  const auto item = send(admin, {.collection = call.collection, .id = call.id});
  if (!item) return fail(item.error());
  const UserName owner((*item)["user"].text());
  if (arguments_.has("--user") && owner != user_) {
    return fail(ErrorKind::not_found, fmt::format("{} is not {}'s", call.id, user_.str()));
  }
  return is_admin ? admin : access::stand_in_for(owner);
}

Result<json::Document> LocalApi::call(const ApiCall& call, const Show& show) {
  const auto principal = principal_for(call);
  if (!principal) return fail(principal.error());
  auto answer = send(*principal, call);
  if (!answer) return answer;
  if (arguments_.has("--json")) {
    print_json(terminal_, answer->source());
  } else {
    show(answer->root());
  }
  return answer;
}

Result<> LocalApi::list(ApiCall request, std::string_view member, std::string_view noun,
                        const Show& show) {
  if (!lists_everyone()) request.query.emplace_back("user", user_.str());
  request.query.emplace_back("limit", arguments_["--limit"]);
  request.query.emplace_back("cursor", arguments_["--cursor"]);
  const auto show_page = [&](json::Value page) {
    if (page[member].size() > 0) {
      show(page[member]);
    } else if (lists_everyone()) {
      note(terminal_, fmt::format("No {}.", noun));
    } else if (arguments_.has("--user")) {
      note(terminal_, fmt::format("No {} for {}.", noun, user_.str()));
    } else {
      note(terminal_,
           fmt::format("No {} for {}. See another user's with --user NAME, or everyone's with "
                       "--admin.",
                       noun, user_.str()));
    }
    if (page["next_cursor"].has_value()) {
      note(terminal_, fmt::format("For more, add --cursor {}.", shown(page["next_cursor"])));
    }
  };
  return call(request, show_page).map([](const json::Document&) {});
}

Result<> call_api(const Arguments& arguments, const Terminal& terminal, const ApiCall& call,
                  const LocalApi::Show& show) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return api->call(call, show).map([](const json::Document&) {});
}

}  // namespace seamline::cli
