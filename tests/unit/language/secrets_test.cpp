#include "language/secrets.h"

#include <gmock/gmock.h>

#include "base/json.h"

namespace seamline::language {
namespace {

using ::testing::HasSubstr;

SecretScanner scanner(const SecretRules& rules = {}) {
  return SecretScanner::create(rules).value();
}

void expect_all(std::optional<std::string_view> kind, std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) EXPECT_EQ(scanner().find(text), kind) << text;
}

TEST(Secrets, FindsCardsOfEachIssuer) {
  expect_all("payment card", {"4111111111111111", "5555555555554444", "2223003122003222",
                              "378282246310005", "6011111111111117", "3530111333300000",
                              "30569309025904", "6200000000000005", "6205500000000000004"});
}

TEST(Secrets, FindsACardHoweverItIsWritten) {
  expect_all("payment card",
             {"4111 1111 1111 1111", "4111-1111-1111-1111", "4111 – 1111 – 1111 – 1111",
              "4111.1111.1111.1111", "3782 822463 10005", "41 11 11 11 11 11 11 11",
              "４１１１１１１１１１１１１１１１", "41111111\u200b11111111",
              "我的卡号是4111111111111111请记住", "card 2026 4111 1111 1111 1111",
              "4111 1111 1111 1111 12 27 123", "card4111111111111111", "7,4111111111111111,x",
              "Pay 40. 4111111111111111."});
}

TEST(Secrets, KeepsNumbersThatOnlyLookLikeOne) {
  expect_all(std::nullopt,
             {"4111111111111112", "Last sync at 1735142400000", "1735142400000004",
              "ISBN 9780306406157", "978-0-306-40615-7", "score 0.4111111111111111",
              "4111.111111111111", "9f4111111111111111ab07", "+86 138 0013 8000", "415-555-0132",
              "2024-01-15 10:30:00", "DE75512108001245126199", "order 123456789",
              "ref 12-123-45-6789-1", "4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 7 3 9 2 5"});
}

TEST(Secrets, KeepsAnIbanThatHoldsACardsDigits) {
  EXPECT_EQ(scanner().find("AT70 4111 1111 1111 1111"), std::nullopt);
  EXPECT_EQ(scanner().find("AT71 4111 1111 1111 1111"), "payment card");
}

TEST(Secrets, FindsPrcIdsByChecksumAndDate) {
  expect_all("PRC identity number", {"身份证号11010519491231002X请记住", "11010519491231002x",
                                     "110105 19491231 002X", "44030419900307123X"});
  expect_all(std::nullopt, {"110105194912310021", "110105194913310021"});
}

TEST(Secrets, FindsSocialSecurityNumbersByFormOrLabel) {
  expect_all("US social security number",
             {"it is 219-09-9999.", "219 09 9999", "SSN: 219099999", "社会安全号是219099999"});
  expect_all(std::nullopt, {"000-12-3456", "666-12-3456", "219-00-9999", "219099999"});
}

TEST(Secrets, FindsApiKeysByFormOrLabel) {
  const std::string random = "q7Lm2Xw9Rt4Zb8Nc1Vd6Hs3Jf5Kg0PyAeUi2o";
  expect_all("API key",
             {"sk-" + random, "密钥sk-proj-a_" + random, "ghp_" + random, "AIza" + random,
              "AKIAIOSFODNN7EXAMPLE", "sk_live_" + random, "my API key is " + random,
              "OPENAI_API_KEY=" + random, "Authorization: Bearer " + random});
  expect_all(std::nullopt, {"a task-oriented-internationalization plan", "uses sk-learn daily",
                            "the API key is in the vault", "commit " + random});
}

TEST(Secrets, MasksThePasswordOfAUrlAndKeepsItsHost) {
  EXPECT_EQ(scanner().mask("postgres://app:Hunter2!@db.example:5432/shop, 或 redis://:k9@cache"),
            "postgres://app:[password]@db.example:5432/shop, 或 redis://:[password]@cache");
  expect_all(std::nullopt,
             {"ssh://git@git.example:22/shop", "https://shop.example:8080/@ann",
              "http://shop.example:8080,ann@shop.example", "mysql://app:${DB_PASSWORD}@db",
              "mysql://app:<password>@db", "mysql://app:***@db", "mysql://user:YOUR_PASSWORD@db"});
}

TEST(Secrets, FindsWhatIsCalledAPasswordOrPin) {
  expect_all("password",
             {"my wifi password is hunter2-Blue", "The password for my bank is sunshine.",
              "password: swordfish", "DB_PASSWORD=s3cret!", "PIN 4512", "my pin is 0000",
              "我的邮箱密码是 Qw8!zx2024", "密码123456", "我的密码改成了abc12345",
              "my password's Blue42sky", "hunter2 is my password", "Mi contraseña es girasol"});
  expect_all(std::nullopt,
             {"My password is stored in Bitwarden", "My password manager is 1Password",
              "Password issues annoy me", "I forgot my password again", "A pin is sharp",
              "password = read_input()", "password_hash_v2", "我忘记密码了"});
  EXPECT_EQ(scanner().mask("login --password=a1b2;rm x"), "login --password=[password];rm x");
}

TEST(Secrets, MasksAPrivateKeyToItsEndOrTheTexts) {
  const std::string key = "-----BEGIN RSA PRIVATE KEY-----\nMIIB\n";
  EXPECT_EQ(scanner().mask("a " + key + "-----END RSA PRIVATE KEY----- b"), "a [private key] b");
  EXPECT_EQ(scanner().mask("a " + key), "a [private key]");
  EXPECT_EQ(scanner().find("-----BEGIN PUBLIC KEY-----"), std::nullopt);
}

TEST(Secrets, MaskingLeavesTheRestAsItWas) {
  EXPECT_EQ(scanner().mask("Ｍy Straße，卡４１１１ 1111\u200b 1111 1111。ID 11010519491231002X!"),
            "Ｍy Straße，卡[payment card]。ID [PRC identity number]!");
}

TEST(Secrets, FindsTheOwnersWordsWholeInAnySpelling) {
  const SecretScanner owners = scanner({.words = {"Blue Heron", "天枢"}});
  EXPECT_EQ(owners.mask("ＢＬＵＥ heron, 天枢计划"), "[listed word], [listed word]计划");
  EXPECT_EQ(owners.find("blue herons"), std::nullopt);
}

TEST(Secrets, FindsTheOwnersPatterns) {
  const SecretScanner owners = scanner({.patterns = {R"(EMP-\d{4})", R"(\d{3}#)"}});
  EXPECT_EQ(owners.mask("EMP-1234 and １２３#"), "[listed pattern] and [listed pattern]");
}

TEST(Secrets, RefusesRulesThatCannotWork) {
  EXPECT_THAT(SecretScanner::create({.patterns = {"(a"}}).error().message, HasSubstr("(a"));
  EXPECT_FALSE(SecretScanner::create({.patterns = {"a*"}}));
  EXPECT_FALSE(SecretScanner::create({.words = {" "}}));
}

TEST(Secrets, MasksJsonKeysStringsAndNumbers) {
  EXPECT_EQ(scanner().mask_json(R"({"a":["\u0034111111111111111",4111111111111111,1.50]})"),
            R"({"a":["[payment card]","[payment card]",1.50]})");
  EXPECT_EQ(scanner().mask_json(R"({"ssn":219099999})"),
            R"({"ssn":"[US social security number]"})");
  const std::string keys = scanner().mask_json(R"({"4111111111111111":1,"5555555555554444":2})");
  EXPECT_EQ(scanner().find(keys), std::nullopt);
  EXPECT_EQ(json::Document::parse(keys).value().root().size(), 2);
}

TEST(Secrets, MaskedJsonIsUnchangedIfCleanAndJsonIfMalformed) {
  EXPECT_EQ(scanner().mask_json(R"({ "a" : 1.0 })"), R"({ "a" : 1.0 })");
  EXPECT_EQ(scanner().mask_json("{4111111111111111"), R"("{[payment card]")");
}

}  // namespace
}  // namespace seamline::language
