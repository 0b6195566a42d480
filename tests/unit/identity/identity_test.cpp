#include "identity/identity.h"

#include <gmock/gmock.h>

namespace seamline::identity {
namespace {

net::Request from_loopback(std::string host, net::Headers headers = {}) {
  headers.emplace_back("Host", std::move(host));
  return {.headers = std::move(headers), .from_loopback = true};
}

TEST(Identity, OnlyALoopbackPeerIsLocal) {
  net::Request request = from_loopback("localhost");
  EXPECT_TRUE(is_local(request));
  request.from_loopback = false;
  EXPECT_FALSE(is_local(request));
}

TEST(Identity, OnlyALoopbackHostIsLocal) {
  for (const char* host : {"127.0.0.1:8787", "LOCALHOST:1", "[::1]:8787", "[::1]"}) {
    EXPECT_TRUE(is_local(from_loopback(host))) << host;
  }
  for (const char* host : {"127.0.0.1.evil.example", "localhost.example:80", "[::1].x", ""}) {
    EXPECT_FALSE(is_local(from_loopback(host))) << host;
  }
}

TEST(Identity, OnlyOurOwnOriginIsLocal) {
  EXPECT_TRUE(is_local(from_loopback("localhost:1", {{"Origin", "http://localhost:1"}})));
  EXPECT_FALSE(is_local(from_loopback("localhost:1", {{"Origin", "http://localhost:2"}})));
  EXPECT_FALSE(is_local(from_loopback("localhost:1", {{"origin", "null"}})));
}

TEST(Identity, TwoUserHeadersAreRefused) {
  const access::Principal agent{.role = access::Role::agent, .token = TokenId("tok_1")};
  const auto request = from_loopback("", {{"X-Seamline-User", "ann"}, {"x-seamline-user", "bob"}});
  EXPECT_EQ(user_of(agent, request, "").error().code, "duplicate_header");
}

}  // namespace
}  // namespace seamline::identity
