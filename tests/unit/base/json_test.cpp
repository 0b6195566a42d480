#include "base/json.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/json_writer.h"

namespace seamline::json {
namespace {

std::string refusal_of(std::string_view text, const Limits& limits = {}) {
  const auto document = Document::parse(text, limits);
  return document ? "accepted" : document.error().code;
}

std::string canonical_of(std::string_view text) {
  return canonical(Document::parse(text).value().root());
}

// One value, spelled in two ways.
struct Spellings {
  std::string first;
  std::string second;
};

std::string any_space() {
  return *rc::gen::element<std::string>("", "", " ", "\n", "\t \r\n");
}

Spellings any_scalar() {
  static const std::vector<Spellings> kScalars = {{"null", "null"},
                                                  {"true", "true"},
                                                  {"400", "4.00E+2"},
                                                  {"-0.5", "-5e-1"},
                                                  {R"("")", R"("")"},
                                                  {R"("好 ]")", R"("\u597d ]")"},
                                                  {R"("\\")", R"("\u005c")"},
                                                  {R"("\"/")", R"("\"\/")"},
                                                  {R"("\ud83d")", R"("\ufffd")"},
                                                  {R"("😀")", R"("\ud83d\ude00")"}};
  return kScalars[*rc::gen::inRange<std::size_t>(0, kScalars.size())];
}

Spellings any_value(int depth = 3) {
  const char opening = depth == 0 ? ' ' : *rc::gen::element(' ', '[', '{');
  if (opening == ' ') return any_scalar();
  Spellings inside;
  for (int left = *rc::gen::element(0, 1, 2, 4); left > 0; --left) {
    const Spellings child = any_value(depth - 1);
    const std::string key = opening == '{' ? fmt::format(R"("k\n{}"{}:)", left, any_space()) : "";
    const std::string_view comma = inside.first.empty() ? "" : ",";
    inside.first += fmt::format("{}{}{}{}", comma, key, any_space(), child.first);
    inside.second = opening == '{'
                        ? fmt::format("{}{}{}{}", key, child.second, comma, inside.second)
                        : fmt::format("{}{}{}", inside.second, comma, child.second);
  }
  const char closing = opening == '{' ? '}' : ']';
  return {opening + inside.first + any_space() + closing, opening + inside.second + closing};
}

void assert_spans_are_whole(Value value) {
  const auto alone = Document::parse(value.raw());
  RC_ASSERT(alone.has_value());
  RC_ASSERT(std::string(alone->root().raw()) == std::string(value.raw()));
  RC_ASSERT(canonical(alone->root()) == canonical(value));
  for (const Value child : value) assert_spans_are_whole(child);
}

TEST(Json, KeepsTheBytesOfEachValue) {
  const auto document = Document::parse(R"( {"a" : [ 1.50 , "\u597d" ] , "b":{ } } )").value();
  EXPECT_EQ(document["a"].raw(), R"([ 1.50 , "\u597d" ])");
  EXPECT_EQ(document["a"].at(0).raw(), "1.50");
  EXPECT_EQ(document["a"].at(1).text(), "好");
  EXPECT_EQ(document["b"].raw(), "{ }");
  EXPECT_EQ(document["a"].raw().data(), document.source().data() + 8);
}

TEST(Json, WhatIsNotThereIsMissing) {
  const auto document = Document::parse(R"({"a": null, "b": [1]})").value();
  EXPECT_TRUE(document["a"].exists());
  EXPECT_FALSE(document["a"].has_value());
  EXPECT_FALSE(document["b"].at(1).exists());
  EXPECT_FALSE(document["b"][""].exists());
  EXPECT_EQ(document["c"]["d"].at(0).text(), "");
}

TEST(Json, TakesHugeIntegersAndLoneSurrogates) {
  const auto document = Document::parse(R"([123456789012345678901234567890, "a\ud83d"])").value();
  EXPECT_EQ(document.root().at(0).integer(), std::nullopt);
  EXPECT_EQ(document.root().at(1).text(), "a\ufffd");
  EXPECT_EQ(document.root().at(1).raw(), R"("a\ud83d")");
}

TEST(Json, RefusesWhatIsMalformed) {
  for (const std::string_view text : {"",
                                      " ",
                                      "1,2",
                                      "1],[2",
                                      "1]",
                                      "[1",
                                      "[1}",
                                      "[1,]",
                                      "[,1]",
                                      "[1 2]",
                                      "{",
                                      "{}}",
                                      "{} {}",
                                      R"({"a"})",
                                      "{a:1}",
                                      "{1:1}",
                                      R"({"a":})",
                                      "tru",
                                      "truer",
                                      "nul",
                                      "[true\v,1]",
                                      "01",
                                      "-",
                                      "1.",
                                      ".5",
                                      "1e",
                                      "+1",
                                      "1x",
                                      "NaN",
                                      R"("open)",
                                      R"("a"b)",
                                      "\"\n\"",
                                      R"("\x")",
                                      R"("\u12")",
                                      "\"\xff\"",
                                      "'quote'",
                                      "[1]//",
                                      "-01",
                                      "1.e2",
                                      "[null\f]",
                                      R"({"a":1,})",
                                      R"({"a":"b":,"c":1})",
                                      R"([["a":],1])",
                                      "{\"\n\":1}",
                                      R"({"\x":1})"}) {
    EXPECT_EQ(refusal_of(text), "invalid_json") << text;
  }
}

TEST(Json, RefusesADuplicateKeyHoweverItIsSpelled) {
  EXPECT_EQ(refusal_of(R"([{"x": {"to": 1, "b": 2, "t\u006f": 3}}])"), "duplicate_key");
  EXPECT_EQ(refusal_of(R"({"to": {"to": 1}, "To": 2})"), "accepted");
}

TEST(Json, TheLimitsAreExact) {
  EXPECT_EQ(refusal_of("[[1]]", {.depth = 2}), "accepted");
  EXPECT_EQ(refusal_of("[[[]]]", {.depth = 2}), "too_deep");
  EXPECT_EQ(refusal_of("[1,2]", {.values = 3}), "accepted");
  EXPECT_EQ(refusal_of("[1,2,3]", {.values = 3}), "too_many_values");
  EXPECT_EQ(refusal_of(std::string(1'000'000, '[')), "too_deep");
}

TEST(Json, EachSpanIsAWholeValue) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = any_value().first;
    const auto document = Document::parse(any_space() + text + any_space()).value();
    RC_ASSERT(std::string(document.root().raw()) == text);
    assert_spans_are_whole(document.root());
  }));
}

TEST(Json, DamagedTextIsRefusedOrStillHasWholeSpans) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = any_value().first;
    const std::size_t at = *rc::gen::inRange<std::size_t>(0, text.size());
    for (const char damage : std::string_view("{}[]\",:\\ 0e-\v")) {
      std::string damaged = text;
      damaged[at] = damage;
      if (const auto document = Document::parse(damaged)) assert_spans_are_whole(document->root());
    }
  }));
}

TEST(Canonical, IgnoresSpelling) {
  EXPECT_TRUE(rc::check([] {
    const Spellings value = any_value();
    const std::string form = canonical_of(value.first);
    RC_ASSERT(canonical_of(value.second) == form);
    RC_ASSERT(canonical_of(form) == form);
  }));
}

TEST(Canonical, KeepsDifferentValuesApart) {
  const std::vector<std::string> values = {
      "400",   "40",    "-400", R"("400")", "0.4",  "9007199254740992", "9007199254740993",
      "[1,2]", "[2,1]", "[]",   "{}",       "null", R"({"a":null})",    R"("null")"};
  std::set<std::string> forms;
  for (const std::string& value : values) forms.insert(canonical_of(value));
  EXPECT_EQ(forms.size(), values.size());
}

TEST(JsonWriter, WritesMembersInTheOrderGiven) {
  EXPECT_EQ(Object()
                .set("z", true)
                .set("a", Array().add(-1).add("x").add(Raw{"1.50"}))
                .set("none", std::optional<int>())
                .set_nonempty("gone", std::string())
                .set("at", from_millis(1'767'225'600'007))
                .str(),
            R"({"z":true,"a":[-1,"x",1.50],"none":null,"at":"2026-01-01T00:00:00.007Z"})");
}

TEST(JsonWriter, AnyTextReadsBackTheSame) {
  std::string text = "好😀";
  for (int c = 0; c < 0x80; ++c) text += static_cast<char>(c);
  EXPECT_EQ(Document::parse(Object().set(text, text).str()).value()[text].text(), text);
}

}  // namespace
}  // namespace seamline::json
