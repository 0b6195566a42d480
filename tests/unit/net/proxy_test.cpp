#include "net/proxy.h"

#include <gmock/gmock.h>

#include <map>

namespace seamline::net {
namespace {

using Variables = std::map<std::string, std::string>;

Result<std::optional<Proxy>> proxy_with(const Variables& variables, std::string_view url) {
  return proxy_for(parse_base_url(url).value(), [&](const char* name) {
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second.c_str();
  });
}

bool is_proxied(std::string_view url, const std::string& no_proxy) {
  return proxy_with({{"HTTPS_PROXY", "p.test:1"}, {"NO_PROXY", no_proxy}}, url).value().has_value();
}

TEST(Proxy, IsChosenBySchemeAndLowerCaseGoesFirst) {
  const Variables variables{{"https_proxy", "http://a.test:1/"},
                            {"HTTPS_PROXY", "b.test"},
                            {"HTTP_PROXY", "[fd00::1]:3"}};
  EXPECT_EQ(proxy_with(variables, "https://x.test").value().value().address.host, "a.test");
  EXPECT_EQ(proxy_with(variables, "http://x.test").value().value().address.host, "fd00::1");
  EXPECT_FALSE(proxy_with({{"HTTP_PROXY", "a.test"}}, "https://x.test").value());
}

TEST(Proxy, DecodesItsCredentials) {
  const auto proxy = proxy_with({{"HTTP_PROXY", "http://ann:p%40ss@a.test"}}, "http://x.test");
  EXPECT_EQ(proxy.value().value().authorization, "Basic YW5uOnBAc3M=");
}

TEST(Proxy, IsNeverUsedForLoopback) {
  for (const std::string host :
       {"localhost", "LOCALHOST:8", "127.0.0.1", "127.9.9.9", "[::1]:8", "[::ffff:127.0.0.1]"}) {
    EXPECT_FALSE(is_proxied("https://" + host, "")) << host;
  }
  EXPECT_TRUE(is_proxied("https://127.0.0.1.x.test", ""));
}

TEST(Proxy, IsSkippedForWhatNoProxyLists) {
  for (const std::string list : {"*", "x.test", ".x.test", "*.X.test", "a, api.x.test:443"}) {
    EXPECT_FALSE(is_proxied("https://api.x.test", list)) << list;
  }
  for (const std::string list : {"", ",", ".", "pi.x.test", "x.test:80", "192.0.2.0/24"}) {
    EXPECT_TRUE(is_proxied("https://api.x.test", list)) << list;
  }
  EXPECT_FALSE(is_proxied("https://192.0.2.7", "192.0.2.0/24"));
  EXPECT_FALSE(is_proxied("https://[2001:db8::7]", "2001:db8::/32"));
  EXPECT_FALSE(is_proxied("https://[2001:db8::7]", "[2001:db8::7]"));
  EXPECT_TRUE(is_proxied("https://192.0.2.7", "192.0.2.8/29,2.7,192.0.2.0/99"));
}

TEST(Proxy, ThatCannotBeUsedIsAnErrorWithoutItsPassword) {
  for (const std::string setting : {"socks5://ann:secret@a.test", "https://ann:secret@a.test"}) {
    const auto proxy = proxy_with({{"HTTPS_PROXY", setting}}, "https://x.test");
    ASSERT_FALSE(proxy) << setting;
    EXPECT_THAT(proxy.error().message, ::testing::Not(::testing::HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace seamline::net
