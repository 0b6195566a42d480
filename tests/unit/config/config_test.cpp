#include "config/config.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace seamline::config {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Settings parsed(std::string_view toml) {
  auto settings = parse_config(toml, "/etc/seamline/s.toml");
  if (!settings) throw std::runtime_error(settings.error().message);
  return *settings;
}

std::string mistakes(std::string_view toml) {
  const auto settings = parse_config(toml, "s.toml");
  return settings ? "none" : settings.error().message;
}

std::string uncommented_starter() {
  std::string toml;
  for (const std::string_view line : text::split(starter_config(), '\n')) {
    const bool is_setting = line.size() > 1 && line[0] == '#' && line[1] != ' ';
    toml.append(is_setting ? line.substr(1) : line).append("\n");
  }
  return toml;
}

TEST(Config, AnEmptyFileAndTheStarterGiveTheDefaults) {
  for (const std::string_view toml : {std::string_view(), starter_config()}) {
    const Settings settings = parsed(toml);
    EXPECT_EQ(settings.listen, Settings().listen);
    EXPECT_EQ(settings.policy.level, policy::Level::balanced);
    EXPECT_TRUE(settings.data.empty());
    EXPECT_TRUE(settings.policy.tools.empty());
    EXPECT_TRUE(settings.policy.history.pins.empty());
    EXPECT_TRUE(settings.policy.history.markers.empty());
    EXPECT_EQ(settings.policy.memory.namespaces.size(), 2U);
  }
}

TEST(Config, EverySettingInTheStarterParsesOnceUncommented) {
  const Settings settings = parsed(uncommented_starter());
  EXPECT_TRUE(settings.policy.rule_for("issue_refund").always_ask);
  EXPECT_EQ(settings.policy.history.pins.size(), 1U);
}

TEST(Config, TheStarterShowsEveryKey) {
  const std::string toml = uncommented_starter();
  for (const std::string& key : config_keys()) {
    const std::string name(text::split(key, '.').back());
    const bool shown = text::contains(toml, '\n' + name + " = ") ||
                       text::contains(toml, key + ']') || text::contains(toml, '[' + key + '.') ||
                       text::contains(toml, '.' + name + '.');
    EXPECT_TRUE(shown) << key;
  }
}

TEST(Config, TheStarterShowsTheRealDefaults) {
  const auto defaults_of = [](const Settings& settings) {
    const policy::Policy& rules = settings.policy;
    return std::tuple(settings.listen, settings.upstream_url, settings.connect_timeout.count(),
                      settings.silence_timeout.count(), settings.max_body_bytes,
                      settings.max_json_depth, settings.max_turns, rules.level,
                      rules.history.on_tamper, rules.history.adopt,
                      rules.history.allow_late_system_turns, rules.approvals.call_lifetime.count(),
                      rules.approvals.memory_lifetime.count(), rules.approvals.max_pending,
                      rules.memory.max_entries, rules.memory.max_value_bytes,
                      rules.memory.rule_for("temp").lifetime.value().count());
  };
  EXPECT_EQ(defaults_of(parsed(uncommented_starter())), defaults_of(Settings()));
}

TEST(Config, ReadsTheServersSettings) {
  const Settings settings = parsed(R"(
    server = {listen = "[::1]:9", data = "../data"}
    upstream = {url = "http://127.0.0.1:1/v1", ca_file = "ca.pem", connect_timeout = "250ms", silence_timeout = "2h"}
    limits = {max_body_bytes = "2KiB", max_json_depth = 7, max_turns = 8})");
  EXPECT_EQ(settings.listen, "[::1]:9");
  EXPECT_EQ(settings.data, "/etc/data");
  EXPECT_EQ(settings.upstream_url, "http://127.0.0.1:1/v1");
  EXPECT_EQ(settings.upstream_ca_file, "/etc/seamline/ca.pem");
  EXPECT_EQ(settings.connect_timeout, 250ms);
  EXPECT_EQ(settings.silence_timeout, 2h);
  EXPECT_EQ(settings.max_body_bytes, 2048U);
  EXPECT_EQ(settings.max_json_depth, 7U);
  EXPECT_EQ(settings.max_turns, 8U);
}

TEST(Config, ReadsRulesForTools) {
  const policy::Policy rules = parsed(R"(
    gate.level = "strict"
    tools.order = {effect = "read", origin = "tool:first_party", trusted_fields = ["a.b"]}
    tools.balance = {origin = "tool:first_party:bank", trusted = true, always_allow = true}
    tools."files.remove" = {effect = "delete", always_ask = true, approver = "reviewer"})")
                                   .policy;
  EXPECT_EQ(rules.level, policy::Level::strict);
  EXPECT_EQ(rules.rule_for("order").origin->label(), "tool:first_party:order");
  EXPECT_THAT(rules.rule_for("order").trusted_fields, ElementsAre("a.b"));
  EXPECT_EQ(rules.rule_for("balance").origin->label(), "tool:first_party:bank");
  EXPECT_TRUE(rules.rule_for("balance").trusted && rules.rule_for("balance").always_allow);
  EXPECT_EQ(rules.rule_for("files.remove").effect, policy::Effect::remove);
  EXPECT_EQ(rules.rule_for("files.remove").approver, policy::Approver::reviewer);
}

TEST(Config, ReadsRulesForHistory) {
  const policy::HistoryRules history = parsed(R"(
    [history]
    on_tamper = "drop"
    adopt = false
    allow_late_system_turns = true
    greetings = ["你好"]
    markers = [{open = "<a>", close = "</a>"}, {open = "[", close = "]", origin = "retrieval:web"}])")
                                           .policy.history;
  EXPECT_EQ(history.on_tamper, policy::TamperResponse::drop);
  EXPECT_FALSE(history.adopt);
  EXPECT_TRUE(history.allow_late_system_turns);
  EXPECT_THAT(history.greetings, ElementsAre("你好"));
  EXPECT_EQ(history.markers.at(0).close, "</a>");
  EXPECT_EQ(history.markers.at(0).origin.label(), "retrieval:document");
  EXPECT_EQ(history.markers.at(1).origin.label(), "retrieval:web");
}

TEST(Config, ReadsRulesForMemoryApprovalsAndSecrets) {
  const policy::Policy rules = parsed(R"(
    approvals = {call_lifetime = "90s", memory_lifetime = "2d", max_pending = 3}
    memory = {immutable_keys = ["role"], max_entries = 4, max_value_bytes = 5}
    secrets = {words = ["aurora"], patterns = ['E\d+']})")
                                   .policy;
  EXPECT_EQ(rules.approvals.call_lifetime, 90s);
  EXPECT_EQ(rules.approvals.memory_lifetime, 48h);
  EXPECT_EQ(rules.approvals.max_pending, 3U);
  EXPECT_THAT(rules.memory.immutable_keys, ElementsAre("role"));
  EXPECT_EQ(rules.memory.max_entries, 4U);
  EXPECT_EQ(rules.memory.max_value_bytes, 5U);
  EXPECT_THAT(rules.secrets.words, ElementsAre("aurora"));
  EXPECT_THAT(rules.secrets.patterns, ElementsAre("E\\d+"));
}

TEST(Config, ABuiltInNamespaceKeepsWhatTheFileDoesNotSet) {
  const auto memory = parsed("[memory.namespaces.temp]\nlifetime = 'never'").policy.memory;
  EXPECT_FALSE(memory.rule_for("temp").lifetime);
  EXPECT_FALSE(memory.rule_for("temp").overwrites_wait);
  EXPECT_TRUE(memory.rule_for("system_state").additions_wait);
}

TEST(Config, AMistakeNamesItsLineAndTheFix) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"[gate]\nlevle = 'strict'", R"(unknown key "levle" in [gate]; did you mean "level"?)"},
      {"\n[gates]", R"(did you mean "gate"?)"},
      {"\n[tool.pay]", R"(did you mean "tools"?)"},
      {"[gate]\nlevel = 'Strict'", R"(did you mean "strict"?)"},
      {"[gate]\nlevel = 'paranoid'", "use balanced, strict or observe"},
      {"[gate]\nlevel = 2", R"(must be one of "balanced")"},
      {"\nlevel = 'strict'", "it belongs in [gate]"},
      {"[history]\nalways_ask = true", "it belongs in [tools.NAME]"},
      {"[memory]\nimmutable_keys = 'role'", "must be a list"},
      {"memory.immutable_keys = [\n' ']", "blank entry"},
      {"[history]\nadopt = 'no'", "true or false"},
      {"[limits]\nmax_turns = 0", "from 1 to"},
      {"[limits]\nmax_json_depth = 100000", "from 1 to 1024"},
      {"[limits]\nmax_body_bytes = '64MB'", "is not a size"},
      {"[upstream]\nconnect_timeout = 10", "with its unit"},
      {"[upstream]\nconnect_timeout = '99999999999999999d'", "is not a duration"},
      {"[upstream]\nurl = 'example.com'", "http://"},
      {"[approvals]\ncall_lifetime = '1500ms'", "whole number of seconds"},
      {"[server]\nlisten = '8787'", "HOST:PORT"},
      {"[server]\ndata = ''", "cannot be empty"},
      {"secrets.patterns = [\n'(']", "secret pattern"},
      {"\n[pins]", "[[pins]]"},
      {"\n[[gate]]", "headed [gate]"},
      {"[tools]\npay = 'ask'", "[tools.NAME]"},
      {"[tools.a]\norigin = 'retrieval:webb'", R"(did you mean "retrieval:web"?)"},
      {"\n[[history.markers]]\nopen = '<a>'", "history.markers.close: this setting is required"},
  };
  for (const auto& [toml, fix] : cases) {
    EXPECT_THAT(mistakes(toml), AllOf(StartsWith("s.toml:2: "), HasSubstr(fix))) << toml;
  }
}

TEST(Config, RefusesContradictions) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"tools.a.trusted = true", "only a first-party tool"},
      {"tools.a = {origin = 'retrieval:web', trusted_fields = ['x']}", "only a first-party tool"},
      {"tools.a = {origin = 'tool:first_party', trusted = true, trusted_fields = ['x']}",
       "contradicts trusted"},
      {"tools.a = {always_ask = true, always_allow = true}", "contradicts always_ask"},
      {"tools.a.origin = 'user'", "cannot be \"user\""},
      {"history.markers = [{open = 'a', close = 'b', origin = 'system'}]", "cannot give authority"},
      {"pins = [{name = 'a'}, {name = 'a'}]", "an earlier pin has this name"},
      {"pins = [{name = 'a', tools = {pay = 'xyz'}}]", "is not a digest"},
      {"pins = [{name = 'a', system = ['{{date}}'], variables = {dat = 'system'}}]",
       R"(did you mean "date"?)"},
  };
  for (const auto& [toml, problem] : cases) EXPECT_THAT(mistakes(toml), HasSubstr(problem)) << toml;
}

TEST(Config, ListsEveryMistakeInTheOrderOfItsLines) {
  const std::string message = mistakes("[limits]\nturns = 1\n[gate]\nlevel = 'x'\nfoo = 1");
  EXPECT_THAT(
      text::split(message, '\n'),
      ElementsAre(StartsWith("s.toml:2:"), StartsWith("s.toml:4:"), StartsWith("s.toml:5:")));
}

TEST(Config, AFileFromWindowsReadsLikeACleanOne) {
  const Settings settings =
      parsed("\xef\xbb\xbf[history]\r\ngreetings = ['''\r\nHello\r\nthere''']\r\n");
  EXPECT_THAT(settings.policy.history.greetings, ElementsAre("Hello\nthere"));
}

TEST(Config, TextThatOnlyLooksLikeTomlGetsItsCause) {
  using namespace std::string_view_literals;
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"[\0g\0"sv, "UTF-16"},
      {"\n# caf\xe9", "s.toml:2: this line is in another encoding"},
      {"gate.level = “strict”", "curly quote"},
      {"gate.level\u00a0= 'strict'", "no-break"},
      {"memory.immutable_keys = ['a'，'b']", "full-width"},
      {"gate.level = strict", "go in quotes"},
      {"[gate]\rlevel = 'strict'\r", "CR alone"},
      {"# comment\r[gate]\rlevel = 'strict'\r", "CR alone"},
      {"; comment", "starts with #"},
      {"level: strict", "key = value"},
      {"[gate]\n[gate]", "s.toml:2:"},
  };
  for (const auto& [toml, cause] : cases) EXPECT_THAT(mistakes(toml), HasSubstr(cause)) << toml;
}

}  // namespace
}  // namespace seamline::config
