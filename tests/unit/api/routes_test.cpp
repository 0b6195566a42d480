#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "api/api.h"
#include "api/route.h"
#include "base/json.h"
#include "support/temp_folder.h"

namespace seamline::api {
namespace {

using access::Role;

TEST(RouteTable, DescribesEachRouteOnce) {
  std::set<std::string> seen;
  for (const Route& route : route_table()) {
    const std::string name = fmt::format("{} {}", route.method, route.path);
    EXPECT_TRUE(seen.insert(name).second) << name;
    EXPECT_FALSE(route.summary.empty()) << name;
    EXPECT_NE(route.answer.json().empty(), route.media_types.empty()) << name;
    EXPECT_EQ(route.download == nullptr, route.media_types.empty()) << name;
    EXPECT_EQ(route.roles.empty(), name == "GET /openapi.json") << name;
  }
}

TEST(RouteTable, GivesOneNameToOneSchema) {
  Schema::Definitions all;
  for (const Route& route : route_table()) {
    for (const auto& [name, schema] : route.answer.definitions()) {
      EXPECT_EQ(all.emplace(name, schema).first->second, schema) << name;
    }
  }
}

struct EveryRoute : ::testing::Test {
  net::Response send(const access::Principal& who, std::string_view method, std::string_view target,
                     std::string body = "") const {
    return handle_as(*core, who,
                     {std::string(method), fmt::format("/api/v1{}", target), {}, std::move(body)});
  }

  testing::TempFolder folder;
  std::unique_ptr<guard::Core> core = guard::Core::open(folder.path(), {}).value();
};

TEST_F(EveryRoute, IsInTheDocumentWhichNeedsNoToken) {
  const auto document = json::Document::parse(handle(*core, {"GET", "/api/v1/openapi.json"}).body);
  std::size_t operations = 0;
  for (const json::Value path : document.value()["paths"]) operations += path.size();
  EXPECT_EQ(operations, route_table().size());
}

TEST_F(EveryRoute, AUserCannotHoldTheStoreWithAHugeImport) {
  std::string file;
  for (int line = 0; line <= 10'000; ++line) file += "{\"value\": 1}\n";
  EXPECT_EQ(send({Role::user, UserName("ann")}, "POST", "/memory-import", file).status, 413);
}

TEST_F(EveryRoute, KeepsOneUsersTextFromAnotherAndFromAnOperator) {
  const access::Principal admin{Role::admin};
  for (const char* value : {"quokka 1", "quokka 2", "quokka 3"}) {
    send(admin, "POST", "/memories",
         json::Object()
             .set("user", "ann")
             .set("namespace", "quokka")
             .set("key", "quokka")
             .set("value", value)
             .set("reason", "quokka")
             .str());
  }
  ASSERT_EQ(send(admin, "POST", "/snapshots", R"({"user": "ann"})").status, 200);
  const auto alerts = json::Document::parse(send(admin, "GET", "/alerts").body).value();
  const std::string alert = fmt::format("/alerts/{}", alerts["alerts"].at(0)["id"].text());
  ASSERT_THAT(send(admin, "GET", alert).body, ::testing::HasSubstr("quokka"));

  for (const access::Principal& other :
       {access::Principal{Role::user, UserName("bob")}, access::Principal{Role::operator_}}) {
    for (const Route& route : route_table()) {
      for (const std::string_view query : {"", "?user=ann"}) {
        const auto answer = send(other, route.method, fmt::format("{}{}", route.path, query));
        EXPECT_EQ(answer.body.find("quokka"), std::string::npos) << route.path << query;
      }
    }
    EXPECT_NE(send(other, "GET", alert).status, 200);
    EXPECT_NE(send(other, "POST", alert + "/acknowledge").status, 200);
    EXPECT_EQ(send(other, "POST", "/memory-import?user=ann", R"({"value": "x"})").status, 403);
    EXPECT_EQ(send(other, "DELETE", "/users/ann").status, 403);
  }
}

}  // namespace
}  // namespace seamline::api
