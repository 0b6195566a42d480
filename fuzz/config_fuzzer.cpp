// The configuration file.

#include "base/text.h"
#include "base/url.h"
#include "config/config.h"
#include "require.h"

namespace seamline::fuzz {

void fuzz_config(std::string_view input) {
  const auto settings = config::parse_config(input, "/etc/seamline.toml");
  if (!settings) {
    REQUIRE(settings.error().message.starts_with("/etc/seamline.toml:"));
    return;
  }
  REQUIRE(parse_listen_address(settings->listen));
  REQUIRE(parse_base_url(settings->upstream_url));
  REQUIRE(settings->max_body_bytes > 0 && settings->silence_timeout.count() >= 0);
  for (const auto& [name, rule] : settings->policy.tools) {
    REQUIRE(!(rule.always_ask && rule.always_allow));
    REQUIRE(!rule.trusted || rule.origin.value().kind() == policy::Origin::Kind::first_party_tool);
  }
}

}  // namespace seamline::fuzz
