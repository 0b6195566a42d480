#include "web/web.h"

#include <gmock/gmock.h>

#include "access/sign_in.h"
#include "api/api.h"
#include "api/services.h"
#include "base/json.h"
#include "support/temp_folder.h"
#include "upkeep/verification.h"

namespace seamline::web {
namespace {

using access::Role;
using ::testing::HasSubstr;

std::string header(const net::Response& response, std::string_view name) {
  const std::string* value = net::find_header(response.headers, name);
  return value == nullptr ? "" : *value;
}

std::string member(const net::Response& response, std::string_view name) {
  return std::string(json::Document::parse(response.body).value()[name].text());
}

class Web : public ::testing::Test {
 protected:
  Result<access::SignInLink> link_for(Role role, std::string_view user) {
    return access::SignIn(core->store(), core->log(), core->tokens())
        .create_link(role, UserName(user), {Role::admin});
  }
  std::string code() { return link_for(Role::user, "ann").value().code; }

  net::Response post(std::string body, std::string type = "application/json") {
    return handle(*core,
                  {"POST", "/panel/session", {{"Content-Type", std::move(type)}}, std::move(body)});
  }
  net::Response sign_in(std::string_view with) {
    return post(json::Object().set("code", with).str());
  }
  net::Response who_is(const std::string& token) {
    return api::handle(*core, {"GET", "/api/v1/me", {{"Authorization", "Bearer " + token}}});
  }
  void execute(std::string_view sql) {
    core->store().database().write([&](store::Transaction& write) { write.execute(sql, {}); });
  }

  testing::TempFolder folder;
  Time now = system_time();
  std::unique_ptr<guard::Core> core =
      guard::Core::open(folder.path(), {}, [this] { return now; }).value();
};

TEST_F(Web, ThePageAllowsOnlyItsOwnScriptAndNoFrame) {
  const net::Response page = handle(*core, {"GET", "/"});
  EXPECT_THAT(page.body, HasSubstr("panel/app.js"));
  EXPECT_THAT(header(page, "Content-Security-Policy"), HasSubstr("script-src 'self';"));
  EXPECT_THAT(header(page, "Content-Security-Policy"), HasSubstr("frame-ancestors 'none'"));
  EXPECT_EQ(header(page, "X-Frame-Options"), "DENY");
}

TEST_F(Web, AFileThatTheBrowserHasIsNotSentAgain) {
  const std::string etag = header(handle(*core, {"GET", "/panel/app.js"}), "ETag");
  const net::Response again = handle(*core, {"GET", "/panel/app.js", {{"If-None-Match", etag}}});
  EXPECT_EQ(again.status, 304);
  EXPECT_EQ(again.body, "");
}

TEST_F(Web, OtherPathsAndMethodsAreRefused) {
  EXPECT_EQ(handle(*core, {"GET", "/panel/../keys"}).status, 404);
  EXPECT_EQ(handle(*core, {"POST", "/"}).status, 405);
  EXPECT_EQ(handle(*core, {"OPTIONS", "/panel/session"}).status, 405);
}

TEST_F(Web, ALinkSignsInItsUserOnce) {
  const std::string once = code();
  const net::Response session = sign_in(once);
  EXPECT_EQ(member(who_is(member(session, "token")), "user"), "ann");
  EXPECT_EQ(header(session, "Set-Cookie"), "");
  EXPECT_EQ(sign_in(once).status, 401);
  EXPECT_THAT(upkeep::check_store(api::upkeep_services(*core)).problems, ::testing::IsEmpty());
}

TEST_F(Web, ACodeIsNoToken) {
  EXPECT_EQ(who_is(code()).status, 401);
}

TEST_F(Web, LinksAndSessionsExpire) {
  const std::string late = code();
  const std::string token = member(sign_in(code()), "token");
  now += access::kLinkLifetime;
  EXPECT_EQ(sign_in(late).status, 401);
  EXPECT_EQ(who_is(token).status, 200);
  now += access::kSessionLifetime;
  EXPECT_EQ(who_is(token).status, 401);
}

TEST_F(Web, SigningOutEndsTheSession) {
  const std::string token = member(sign_in(code()), "token");
  const net::Request out{"DELETE", "/panel/session", {{"Authorization", "Bearer " + token}}};
  EXPECT_EQ(handle(*core, out).status, 200);
  EXPECT_EQ(who_is(token).status, 401);
}

TEST_F(Web, ALinkProlongedInTheDatabaseIsRefused) {
  const std::string edited = code();
  execute("UPDATE sign_in_links SET expires_at = expires_at + 1");
  EXPECT_EQ(sign_in(edited).status, 401);
}

TEST_F(Web, AUsedLinkPutBackIsRefused) {
  const std::string used = code();
  execute("CREATE TABLE kept AS SELECT * FROM sign_in_links");
  EXPECT_EQ(sign_in(used).status, 200);
  execute("INSERT INTO sign_in_links SELECT * FROM kept");
  EXPECT_EQ(sign_in(used).status, 401);
}

TEST_F(Web, WhatAFormOnAnotherSiteCanSendSpendsNoLink) {
  const std::string body = json::Object().set("code", code()).str();
  EXPECT_EQ(post(body, "text/plain").status, 400);
  EXPECT_EQ(post(body).status, 200);
}

TEST_F(Web, AMalformedSignInIsRefused) {
  for (const char* body : {"", "[]", R"({"code":1})"}) EXPECT_EQ(post(body).status, 400) << body;
  EXPECT_EQ(post(std::string(2000, ' ')).status, 413);
}

TEST_F(Web, OnlyPeopleGetLinks) {
  EXPECT_FALSE(link_for(Role::agent, "ann"));
  EXPECT_FALSE(link_for(Role::guest, "ann"));
  EXPECT_FALSE(link_for(Role::user, ""));
  EXPECT_FALSE(link_for(Role::admin, "ann"));
  EXPECT_TRUE(link_for(Role::reviewer, ""));
}

TEST_F(Web, OnlyAnAdminAsksTheApiForALink) {
  const net::Request request{"POST", "/api/v1/sign-in-links", {}, R"({"user":"ann"})"};
  for (const Role role : {Role::agent, Role::guest, Role::user, Role::reviewer, Role::operator_}) {
    EXPECT_EQ(api::handle_as(*core, {role}, request).status, 403) << name_of(role);
  }
  const std::string url = member(api::handle_as(*core, {Role::admin}, request), "url");
  EXPECT_EQ(sign_in(url.substr(url.rfind('/') + 1)).status, 200);
}

}  // namespace
}  // namespace seamline::web
