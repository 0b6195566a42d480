// An MCP client's messages, one to a line, against a real store.

#include "base/json.h"
#include "base/text.h"
#include "mcp/protocol.h"
#include "require.h"
#include "support/temp_folder.h"

namespace seamline::fuzz {

void fuzz_mcp(std::string_view input) {
  static const testing::TempFolder kFolder;
  static const auto kCore = guard::Core::open(kFolder.path(), {}).value();
  const UserName user("ann");
  for (const std::string_view line : text::split(input, '\n')) {
    const mcp::Reply reply = mcp::answer({*kCore, {access::Role::agent}, user}, line, nullptr);
    if (reply.body.empty()) continue;
    const auto body = json::Document::parse(reply.body, {.depth = 256});
    REQUIRE(body && !text::contains(reply.body, "\n"));
    REQUIRE((*body)["result"].exists() != (*body)["error"].exists() || body->root().is_array());
  }
  REQUIRE(kCore->store().database().read([&](store::Reader& reader) {
    return kCore->approvals()
        .list(reader, {.user = user, .status = access::ApprovalStatus::approved, .limit = 1})
        .empty();
  }));
}

}  // namespace seamline::fuzz
