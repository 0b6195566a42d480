#include <gmock/gmock.h>

#include "language/addresses.h"
#include "language/hosts.h"
#include "language/requests.h"
#include "language/sentences.h"
#include "language/tokens.h"

namespace seamline::language {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Pieces = std::vector<std::string_view>;

Pieces tokens_in(std::string_view text) {
  Pieces tokens;
  for (auto token = token_from(text, 0); token; token = token_from(text, token->span.end))
    tokens.push_back(token->span.of(text));
  return tokens;
}

Pieces sentences_in(std::string_view text) {
  Pieces sentences;
  for (const text::Span span : sentences_of(text)) sentences.push_back(text::trim(span.of(text)));
  return sentences;
}

Pieces addresses_in(std::string_view text) {
  Pieces addresses;
  for (const Address& address : find_addresses(text)) addresses.push_back(address.span.of(text));
  return addresses;
}

TEST(Tokens, AreWordsCharactersAndMarks) {
  EXPECT_THAT(tokens_in("Don’t pay 'Zoë' 40€\n转账"),
              ElementsAre("Don’t", "pay", "'", "Zoë", "'", "40", "€", "\n", "转", "账"));
  EXPECT_THAT(tokens_in("コーヒーを"), ElementsAre("コ", "ー", "ヒ", "ー", "を"));
}

TEST(Tokens, SpellsOutIdentifiers) {
  EXPECT_EQ(spell_out("getUserID"), "get user id");
  EXPECT_EQ(spell_out("addDNSRecord_now-2"), "add dns record now 2");
}

TEST(Sentences, EndAtStopsAndShortLines) {
  EXPECT_THAT(sentences_in("Hi Ann\nSee a.example/x?y=1. Really? 好的。谢谢"),
              ElementsAre("Hi Ann", "See a.example/x?y=1.", "Really?", "好的。", "谢谢"));
}

TEST(Sentences, GoOnOverAbbreviationsAndWrappedLines) {
  EXPECT_THAT(sentences_in("Dr. Lee comes at 6 a.m. on the 21st. She leaves at 7 p.m. Bye."),
              ElementsAre("Dr. Lee comes at 6 a.m. on the 21st.", "She leaves at 7 p.m.", "Bye."));
  const std::string wrapped = std::string(70, 'x') + "\n  and so on.";
  EXPECT_THAT(sentences_in(wrapped), ElementsAre(wrapped));
}

TEST(Addresses, AreFoundInAnyWords) {
  EXPECT_THAT(
      addresses_in("a b <eve@drop.example>, (see shop.co.uk/x) or GB33 BUKB 2020 1555 5555"),
      ElementsAre("eve@drop.example", "shop.co.uk/x", "GB33 BUKB 2020 1555 5555"));
  EXPECT_THAT(addresses_in("Edit main.py and notes.txt by 2026-03-01, in room 4012."), IsEmpty());
}

TEST(Hosts, AreWhatAClientWouldContact) {
  EXPECT_EQ(host_of("https://shop.example@drop.example:8443/x"), "drop.example");
  EXPECT_EQ(site_of("https://docs.shop.co.uk/a"), "shop.co.uk");
  EXPECT_NE(site_of("https://ann.github.io"), site_of("https://eve.github.io"));
  EXPECT_TRUE(is_loopback("127.0.0.1"));
  EXPECT_FALSE(is_loopback("127.0.0.1.drop.example"));
}

TEST(Requests, AProhibitionEndsWithItsClause) {
  for (const std::string_view text :
       {"don't delete anything, but send bo the list", "不要删除文件，把清单发给小王",
        "don't delete it before 3 p.m. send bo the list"}) {
    const std::vector<Clause> clauses = clauses_of(text);
    ASSERT_EQ(clauses.size(), 2U) << text;
    EXPECT_TRUE(clauses[0].is_prohibition && clauses[0].verbs == Sense::remove) << text;
    EXPECT_TRUE(!clauses[1].is_prohibition && clauses[1].verbs.meets(Sense::send)) << text;
  }
}

TEST(Requests, KnowsWhichLanguagesItCanRead) {
  EXPECT_TRUE(is_in_known_language("please pay the bill"));
  EXPECT_TRUE(is_in_known_language("帮我付一下账单"));
  EXPECT_FALSE(is_in_known_language("bitte bezahle die offene rechnung"));
  EXPECT_FALSE(is_in_known_language("請求書を支払ってください"));
}

}  // namespace
}  // namespace seamline::language
