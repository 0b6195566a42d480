#include "api/arguments.h"

#include <gmock/gmock.h>

namespace seamline::api {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Result<Arguments> read(std::string_view query, std::string_view body = R"({"value": 1})") {
  const std::vector<Field> parameters{
      {.name = "limit", .type = Field::Type::integer, .min = 1, .max = 10},
      {.name = "status", .choices = {"active", "deleted"}},
      {"user", Field::Type::user}};
  const std::vector<Field> members{
      Field{"value", Field::Type::any}.required(), {"key"}, {"version", Field::Type::integer}};
  return Arguments::read(net::parse_target("/?" + std::string(query)).value(), parameters, body,
                         members);
}

TEST(Arguments, ReadsTheQueryAndTheBody) {
  const Arguments arguments =
      read("limit=10&user=%E5%AE%89+n", R"({"value": [1.50], "key": "a\u0062", "version": 3})")
          .value();
  EXPECT_EQ(arguments.integer("limit"), 10);
  EXPECT_EQ(arguments.text("user"), "安 n");
  EXPECT_EQ(arguments.value("value").raw(), "[1.50]");
  EXPECT_EQ(arguments.text("key"), "ab");
  EXPECT_EQ(arguments.integer("version"), 3);
}

TEST(Arguments, EmptyAndNullCountAsLeftOut) {
  const Arguments arguments = read("limit=&user=", R"({"value": 1, "version": null})").value();
  EXPECT_EQ(arguments.integer("limit"), std::nullopt);
  EXPECT_EQ(arguments.integer("version"), std::nullopt);
  EXPECT_EQ(read("", R"({"value": null})").error().message, R"(the body needs "value")");
}

TEST(Arguments, ReadsABodyAsWindowsSavesIt) {
  EXPECT_TRUE(read("", "\xef\xbb\xbf{\r\n\"value\": 1}\r\n"));
  EXPECT_THAT(read("", std::string("\xff\xfe{\0}\0", 6)).error().message, HasSubstr("UTF-8"));
}

TEST(Arguments, NamesWhatIsUnknownAndWhatIsKnown) {
  EXPECT_THAT(read("limt=1").error().message, AllOf(HasSubstr("\"limt\""), HasSubstr("limit")));
  EXPECT_THAT(read("", R"({"vaule\u001b": 1})").error().message,
              AllOf(HasSubstr(R"("vaule\u{001b}")"), HasSubstr("value, key")));
}

TEST(Arguments, RefusesAParameterOutsideItsRange) {
  for (const std::string_view query : {"limit=0", "limit=11", "limit=1x", "limit=1.0",
                                       "limit=99999999999999999999", "status=gone", "user=a%00"}) {
    EXPECT_THAT(read(query).error().message, HasSubstr(query.substr(0, query.find('='))));
  }
  EXPECT_EQ(read("user=ann&user=bob").error().code, "duplicate_key");
}

TEST(Arguments, RefusesAMemberOfTheWrongType) {
  for (const std::string member : {R"("key": 1)", R"("key": ["a"])", R"("version": "1")",
                                   R"("version": 1.5)", R"("version": -1)", R"("version": true)"}) {
    EXPECT_EQ(read("", R"({"value": 1, )" + member + "}").error().code, "invalid_field") << member;
  }
}

TEST(Arguments, RefusesMalformedJson) {
  EXPECT_EQ(read("", R"({"value": )").error().code, "invalid_json");
  EXPECT_EQ(read("", "[]").error().code, "invalid_json");
  EXPECT_EQ(read("", R"({"value": 1, "value": 2})").error().code, "duplicate_key");
  const std::string deep = std::string(100, '[') + std::string(100, ']');
  EXPECT_EQ(read("", R"({"value": )" + deep + "}").error().code, "too_deep");
}

}  // namespace
}  // namespace seamline::api
