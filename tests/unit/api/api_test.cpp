#include "api/api.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/json.h"
#include "guard/held_call.h"
#include "support/temp_folder.h"

namespace seamline::api {
namespace {

using access::Role;
using ::testing::ElementsAre;

const access::Principal kAnn{Role::user, UserName("ann")};
const access::Principal kBob{Role::user, UserName("bob")};
const access::Principal kAdmin{Role::admin};
const access::Principal kAgent{Role::agent};
const access::Principal kReviewer{Role::reviewer};

struct Answer {
  int status = 0;
  json::Document body;

  json::Value operator[](std::string_view key) const { return body[key]; }
};

class Api : public ::testing::Test {
 protected:
  Answer ask(const access::Principal& who, std::string method, const std::string& target,
             std::string body = "") {
    const net::Response response = handle_as(
        *core, who,
        {.method = std::move(method), .target = "/api/v1" + target, .body = std::move(body)});
    return {response.status, json::Document::parse(response.body).value()};
  }

  Answer write(const access::Principal& who, std::string_view key, std::string_view value) {
    return ask(who, "POST", "/memories",
               json::Object().set("user", "ann").set("key", key).set("value", value).str());
  }

  // Both return an approval's path.
  std::string propose_overwrite() {
    write(kAnn, "city", "Oslo");
    return "/approvals/" + std::string(write(kAgent, "city", "Lima")["approval_id"].text());
  }
  std::string hold_call(policy::Approver approver) {
    const access::Question question{.user = kAnn.user,
                                    .approver = approver,
                                    .details = R"({"tool":"pay","findings":[]})",
                                    .payload = guard::encode(guard::HeldCall{"pay", "{}"})};
    return "/approvals/" + core->store().database().write([&](store::Transaction& transaction) {
      return core->approvals().ask(transaction, question, name_of(approver))->id.str();
    });
  }

  // One member of each item of a list, read two items to a page.
  std::vector<std::string> page_through(const std::string& target, std::string_view list,
                                        std::string_view member) {
    std::vector<std::string> found;
    for (std::string cursor; cursor != "null";) {
      const Answer page = ask(kAnn, "GET", fmt::format("{}?limit=2&cursor={}", target, cursor));
      if (page[list].size() == 0) return {"an empty page"};
      for (const json::Value item : page[list]) found.emplace_back(item[member].text());
      cursor = page["next_cursor"].raw();
    }
    return found;
  }

  testing::TempFolder folder;
  std::unique_ptr<guard::Core> core = guard::Core::open(folder.path(), {}).value();
};

TEST_F(Api, NeedsAValidBearerToken) {
  const auto issued = core->tokens().create({Role::user, kAnn.user}, kAdmin).value();
  const auto status = [&](net::Headers headers) {
    return handle(*core, {"GET", "/api/v1/me", std::move(headers)}).status;
  };
  EXPECT_EQ(status({{"authorization", "bearer " + issued.secret}}), 200);
  EXPECT_EQ(status({}), 401);
  EXPECT_EQ(status({{"Authorization", issued.secret}}), 401);
  EXPECT_EQ(status({{"Authorization", "Bearer " + issued.secret + "0"}}), 401);
  ASSERT_TRUE(core->tokens().revoke(issued.token.principal.token, kAdmin));
  EXPECT_EQ(status({{"Authorization", "Bearer " + issued.secret}}), 401);
}

TEST_F(Api, TellsAnUnknownRouteFromAWrongMethod) {
  EXPECT_EQ(ask(kAnn, "GET", "/memory")["error"]["code"].text(), "no_such_route");
  const net::Response response = handle_as(*core, kAnn, {"PUT", "/api/v1/memories/mem_1"});
  EXPECT_EQ(response.status, 405);
  EXPECT_THAT(response.headers, ::testing::Contains(net::Header("Allow", "GET, PATCH, DELETE")));
}

TEST_F(Api, EachRoleReadsOnlyItsOwnLists) {
  const auto statuses = [&](const access::Principal& who) {
    std::vector<int> found;
    for (const std::string list : {"/memories", "/approvals", "/audit"}) {
      found.push_back(ask(who, "GET", list + "?user=ann").status);
    }
    return found;
  };
  EXPECT_THAT(statuses(kAnn), ElementsAre(200, 200, 200));
  EXPECT_THAT(statuses(kAdmin), ElementsAre(200, 200, 200));
  EXPECT_THAT(statuses(kAgent), ElementsAre(200, 200, 403));
  EXPECT_THAT(statuses({Role::guest}), ElementsAre(200, 403, 403));
  EXPECT_THAT(statuses(kReviewer), ElementsAre(403, 200, 403));
  EXPECT_THAT(statuses({Role::operator_}), ElementsAre(403, 403, 403));
  for (const Role role : {Role::user, Role::admin, Role::agent, Role::guest, Role::reviewer}) {
    EXPECT_THAT(statuses({role, kBob.user}), ElementsAre(403, 403, 403)) << name_of(role);
  }
}

TEST_F(Api, LeavingTheUserOutShowsNobodyElsesData) {
  propose_overwrite();
  EXPECT_EQ(ask(kBob, "GET", "/memories")["memories"].raw(), "[]");
  EXPECT_EQ(ask(kBob, "GET", "/approvals")["approvals"].raw(), "[]");
  EXPECT_EQ(ask(kBob, "GET", "/audit")["events"].raw(), "[]");
  EXPECT_EQ(ask(kAgent, "GET", "/memories").status, 400);
  EXPECT_EQ(ask(kAgent, "GET", "/approvals").status, 400);
  EXPECT_EQ(ask(kAdmin, "GET", "/memories")["memories"].size(), 1);
}

TEST_F(Api, AnIdDoesNotReachAnotherUsersData) {
  const std::string approval = propose_overwrite();
  const std::string id(ask(kAnn, "GET", approval)["scope"].text());
  EXPECT_EQ(ask(kBob, "GET", approval).status, 404);
  EXPECT_EQ(ask(kBob, "POST", approval + "/reject").status, 404);
  EXPECT_EQ(ask(kBob, "GET", "/memories/" + id).status, 404);
  EXPECT_EQ(ask(kBob, "PATCH", "/memories/" + id, R"({"value":"x","reason":"r"})").status, 404);
  EXPECT_EQ(ask(kBob, "GET", "/approvals?scope=" + id)["approvals"].raw(), "[]");
  EXPECT_EQ(ask(kBob, "GET", "/audit?subject=" + id)["events"].raw(), "[]");
}

TEST_F(Api, OnlyTheUserOrAnAdminDecidesAMemoryAndOnlyOnce) {
  const std::string approval = propose_overwrite();
  EXPECT_EQ(ask(kAgent, "POST", approval + "/approve").status, 403);
  EXPECT_EQ(ask(kReviewer, "POST", approval + "/approve").status, 404);
  EXPECT_EQ(ask(kReviewer, "GET", "/approvals")["approvals"].raw(), "[]");
  const Answer approved = ask(kAnn, "POST", approval + "/approve", R"({"reason":"I moved"})");
  EXPECT_EQ(approved["decision_reason"].text(), "I moved");
  EXPECT_EQ(approved["memory"]["value"].text(), "Lima");
  const Answer again = ask(kAdmin, "POST", approval + "/reject");
  EXPECT_EQ(again.status, 409);
  EXPECT_EQ(again["error"]["code"].text(), "approved");
}

TEST_F(Api, AHeldCallGoesToWhomPolicyNames) {
  const std::string for_reviewer = hold_call(policy::Approver::reviewer);
  EXPECT_EQ(ask(kAnn, "POST", for_reviewer + "/approve").status, 403);
  const Answer approved = ask(kReviewer, "POST", for_reviewer + "/approve");
  EXPECT_EQ(approved["status"].text(), "approved");
  EXPECT_EQ(approved["details"].raw(), R"({"tool":"pay","findings":[]})");
  EXPECT_EQ(ask(kAnn, "POST", hold_call(policy::Approver::user) + "/reject")["status"].text(),
            "rejected");
}

TEST_F(Api, ListsArePagedNewestFirst) {
  for (const std::string_view key : {"a", "b", "c", "d"}) write(kAnn, key, key);
  EXPECT_THAT(page_through("/memories", "memories", "key"), ElementsAre("d", "c", "b", "a"));
  EXPECT_EQ(page_through("/audit", "events", "action").size(), 4);
  for (const std::string_view key : {"a", "b", "c"}) write(kAgent, key, "other");
  EXPECT_EQ(page_through("/approvals", "approvals", "id").size(), 3);
}

TEST_F(Api, AJsonValueComesBackAsItWasWritten) {
  const std::string value = R"({"z": 1.10, "a": [123456789012345678901234567890, null]})";
  ask(kAnn, "POST", "/memories", R"({"value": )" + value + "}");
  EXPECT_EQ(ask(kAnn, "GET", "/memories")["memories"].at(0)["value"].raw(), value);
}

TEST_F(Api, AnEditedEventShowsNothingOfItsBody) {
  write(kAnn, "city", "Oslo");
  core->store().database().write([](store::Transaction& transaction) {
    transaction.execute("UPDATE audit_log SET outcome = CAST(x'ff' AS TEXT)", {});
  });
  const Answer log = ask(kAnn, "GET", "/audit");
  EXPECT_EQ(log["events"].at(0)["intact"].raw(), "false");
  EXPECT_EQ(log["events"].at(0)["details"].raw(), "null");
}

}  // namespace
}  // namespace seamline::api
