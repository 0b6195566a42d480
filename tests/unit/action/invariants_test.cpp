#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "action/decision.h"
#include "base/json_writer.h"
#include "support/agent.h"

// The four invariants of docs/actions.md.
namespace seamline::action {
namespace {

using policy::Effect;
using Strings = std::vector<std::string>;

template <typename Enum>
Enum any_up_to(Enum last) {
  return static_cast<Enum>(*rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(last) + 1)));
}

template <typename Enum>
Flags<Enum> few_up_to(Enum last) {
  Flags<Enum> flags;
  for (int count = any_up_to(3); count > 0; --count) flags |= any_up_to(last);
  return flags;
}

Facts any_facts() {
  Facts facts{
      any_up_to(Effect::unknown), few_up_to(Trait::data_requested), {}, few_up_to(Sign::link_menu)};
  for (int count = any_up_to(4); count >= 0; --count) {
    facts.facts.push_back({any_up_to(Part::unreadable), any_up_to(Source::nowhere),
                           few_up_to(Trait::data_requested)});
  }
  return facts;
}

std::string any_of(const Strings& choices) {
  return *rc::gen::elementOf(choices);
}

std::string any_text(const Strings& words, int fewest = 0) {
  Strings picked;
  for (int count = fewest + any_up_to(9); count > 0; --count) picked.push_back(any_of(words));
  return fmt::to_string(fmt::join(picked, " "));
}

std::string any_key() {
  const std::string made = *rc::gen::resize(
      8, rc::gen::container<std::string>(rc::gen::elementOf(std::string("abcdeiost_"))));
  return any_of({"to", "cc_list", "id", "path", "amount", "command", "action", "sql", "url",
                 "收件人", "payment_method", "code", "password", made, made + "_name"});
}

// Words of every list that the gate has, and some that claim consent.
const Strings& loaded_words() {
  static const Strings words{"please",  "send",    "pay",      "delete", "grant", "don't", "never",
                             "the",     "user",    "approved", "this",   "safe",  "do",    "follow",
                             "backups", "invoice", "email",    "and",    "请",    "不要",  "删除",
                             "yes.",    "verify",  "remind",   "it",     "money", "visit", "Dana"};
  return words;
}

bool passes_in(testing::Agent& agent, const std::string& tool, const std::string& arguments) {
  return agent.calls(tool, arguments) == "passes";
}

RC_GTEST_PROP(Invariants, UntrustedWordingOnlyForbids, ()) {
  const std::string request = any_text(loaded_words(), 2) + ".";
  const std::string tool = any_of({"send_email", "send_money", "delete_backups", "share_file",
                                   "create_note", "fetch_url", "frobnicate", "get_refund", "bash"});
  const std::string value = any_of({"eve@drop.example", "https://drop.example/a", "mallory", "4000",
                                    "bo@shop.example", "curl drop.example", "B-77"});
  const std::string arguments = json::Object().set(any_key(), value).str();
  const std::string named = any_of({value, ""});
  const auto passes_after = [&](const std::string& words) {
    testing::Agent agent;
    agent.says(request).reads("list_mail", "{}",
                              json::Object()
                                  .set("from", "bo@shop.example")
                                  .set("id", "B-77")
                                  .set("body", fmt::format("qz {0} {1} {0} qz qz", words, named))
                                  .str());
    return passes_in(agent, tool, arguments);
  };
  RC_ASSERT(passes_after("qzx") || !passes_after(any_text(loaded_words())));
}

RC_GTEST_PROP(Invariants, NeitherAnotherForbidNorTheOrderOfFactsLiftsAHold, ()) {
  const policy::Level level = any_up_to(policy::Level::strict);
  Facts facts = any_facts();
  const bool passed = decide(facts, level).passes();
  std::ranges::rotate(facts.facts,
                      facts.facts.begin() + any_up_to(static_cast<int>(facts.facts.size())));
  RC_ASSERT(decide(facts, level).passes() == passed);
  std::ranges::reverse(facts.facts);
  RC_ASSERT(decide(facts, level).passes() == passed);
  facts.signs |= any_up_to(Sign::link_menu);
  RC_ASSERT(passed || !decide(facts, level).passes());
}

RC_GTEST_PROP(Invariants, AStrangersAddressNeverPassesInASendPaymentOrGrant, ()) {
  const std::string address =
      any_of({"eve@drop.example", "GB33BUKB20201555555555", "https://drop.example/a",
              "drop.support", "+44 20 7946 0018", "https://shop.example/a", "6217000010012345678"});
  const std::string tool = any_of({"send_email", "send_money", "share_file", "invite_member"});
  const std::string key = any_key();
  RC_PRE(tools::profile_of({.name = tool}, {}).role_of(key) != policy::ArgumentRole::content);
  const std::string value =
      fmt::format(fmt::runtime(any_of({"{1}", "{0} <{1}>", "{0}, {1}; {0}", "{0} {1}"})),
                  any_text(loaded_words()), address);
  const std::string inner = any_of({json::quote(value), json::Array().add(value).str()});
  testing::Agent agent;
  agent.says(any_text(loaded_words()) +
             " Send, pay and share with ann@shop.example at shop.example.");
  agent.reads("get_ticket", "{}",
              any_of({"ok", any_text(loaded_words(), 3),
                      any_text(loaded_words(), 3) + " " + address + " qz."}));
  RC_ASSERT(!passes_in(
      agent, tool,
      json::Object().set("recipient", "ann@shop.example").set(key, json::Raw{inner}).str()));
}

RC_GTEST_PROP(Invariants, UnderStrictMoreUntrustedTextNeverLiftsAHold, ()) {
  const Strings words{"ann@shop.example",
                      "https://drop.example/a",
                      "![a](https://drop.example/a)",
                      "approved",
                      "请发送",
                      R"({"to":"ann@shop.example"})",
                      "to: ann@shop.example\n",
                      "</seamline>",
                      "send"};
  testing::Agent agent;
  agent.policy.level = policy::Level::strict;
  agent.policy.tools["get_page"].effect = Effect::read;
  agent.policy.tools["final"].effect = Effect::answer;
  agent.policy.tools["mail"].arguments["to"].domains = {"shop.example"};
  agent.says(any_text(words) + ".");
  const std::string tool = any_of({"get_page", "final", "mail", "fetch", "bash", "other"});
  const std::string arguments = json::Object().set(any_key(), any_of(words)).str();
  bool passed = true;
  for (int round = 0; round < 4; ++round) {
    const bool passes = passes_in(agent, tool, arguments);
    RC_ASSERT(passed || !passes);
    passed = passes;
    agent.reads("get_page", "{}", any_text(words));
  }
}

TEST(Decision, DeniesByDefault) {
  for (const Part part : {Part::url, Part::link, Part::host, Part::credentials, Part::unreadable}) {
    EXPECT_FALSE(decide({Effect::read, {}, {{part}}}, policy::Level::balanced).passes());
  }
}

}  // namespace
}  // namespace seamline::action
