#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "access/principal.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "cli/command.h"
#include "cli/setup.h"

namespace seamline::cli {

// `own` and the options that LocalApi reads: --user, --admin, --json, --data and --config.
std::vector<Option> with_api_options(std::vector<Option> own);
// The same with --limit and --cursor.
std::vector<Option> with_list_options(std::vector<Option> own);

struct ApiCall {
  std::string_view method = "GET";
  std::string_view collection;  // Such as "memories".
  std::string id;
  std::string_view action;
  std::vector<std::pair<std::string_view, std::string>> query;  // Empty values are left out.
  json::Object body;
};

// The REST API, called in this process, so that commands obey the same rules as every other client.
// It acts as the admin with --admin. Otherwise it stands in for --user, else for the user whose
// item a call names, else it is `local`. `arguments` and `terminal` must outlive it.
class LocalApi {
 public:
  using Show = std::function<void(json::Value answer)>;

  static Result<LocalApi> open(const Arguments& arguments, const Terminal& terminal,
                               IfMissing if_missing = IfMissing::fail);

  // --user, or `local`.
  const UserName& user() const { return user_; }
  // A list's headings or one of its rows, with `user` in front if the list is everyone's.
  std::vector<std::string> columns(std::vector<std::string> cells, std::string user) const;

  // Prints the answer as it is with --json, and with `show` otherwise.
  Result<json::Document> call(const ApiCall& call, const Show& show);
  // Prints a page of a list. `show` gets the items, of which there is at least one.
  Result<> list(ApiCall request, std::string_view member, std::string_view noun, const Show& show);

 private:
  LocalApi(std::unique_ptr<guard::Core> core, UserName user, const Arguments& arguments,
           const Terminal& terminal);

  bool lists_everyone() const { return arguments_.has("--admin") && !arguments_.has("--user"); }
  Result<access::Principal> principal_for(const ApiCall& call);
  Result<json::Document> send(const access::Principal& principal, const ApiCall& call);

  std::unique_ptr<guard::Core> core_;
  UserName user_;
  const Arguments& arguments_;
  const Terminal& terminal_;
};

// Opens the API for one call.
Result<> call_api(const Arguments& arguments, const Terminal& terminal, const ApiCall& call,
                  const LocalApi::Show& show);

}  // namespace seamline::cli
