#include <gmock/gmock.h>

#include "history/envelope.h"
#include "wire/dialect.h"

namespace seamline::wire {
namespace {

using history::Call;
using history::Edit;
using history::Rewrite;
using history::Role;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string body_of(std::string_view messages, std::string_view more = {}) {
  return fmt::format(R"({{"messages":[{}]{}}})", messages, more);
}

struct Read {
  explicit Read(const std::string& body)
      : question(chat_completions().read(body, {}).value()), request(question->take_request()) {}

  std::unique_ptr<Question> question;
  Request request;
};

std::string rewritten(std::string_view message, const Rewrite& rewrite) {
  const std::string body = Read(body_of(message)).question->rewrite({{rewrite}});
  return std::string(json::Document::parse(body).value()["messages"].at(0).raw());
}

std::string edited(std::string_view content, const std::vector<Edit>& edits) {
  const std::string message =
      rewritten(fmt::format(R"({{"role":"user","content":{}}})", content), {.edits = edits});
  return std::string(json::Document::parse(message).value()["content"].raw());
}

TEST(ChatRequest, JoinsTextAndRefusalParts) {
  const Read read(body_of(R"({"role":"assistant","refusal":"!","content":[
      {"type":"text","text":"ab"},{"type":"refusal","refusal":"c"}]})"));
  EXPECT_EQ(read.request.messages[0].text, "abc!");
  EXPECT_THAT(read.request.messages[0].breaks, ElementsAre(2, 3));
}

TEST(ChatRequest, ReadsEachEmptyContentAsBlank) {
  for (const std::string_view content : {"null", "\"\"", "[]"}) {
    const Read read(body_of(fmt::format(R"({{"role":"assistant","content":{}}})", content)));
    EXPECT_TRUE(read.request.messages[0].is_blank()) << content;
  }
}

TEST(ChatRequest, PairsALegacyCallWithItsResult) {
  const Read read(body_of(R"({"role":"developer","content":""},
      {"role":"assistant","function_call":{"name":"f","arguments":"{}"}},
      {"role":"function","name":"f","content":"1"})"));
  EXPECT_EQ(read.request.messages[0].role, Role::system);
  EXPECT_THAT(read.request.messages[1].calls, ElementsAre(Call{"function:f", "f", "{}"}));
  EXPECT_EQ(read.request.messages[2].role, Role::tool);
  EXPECT_EQ(read.request.messages[2].call_id, "function:f");
}

TEST(ChatRequest, IdentifiesAttachmentsWithoutTheirCacheMarkers) {
  const auto attachments = [](std::string_view members) {
    const std::string message =
        fmt::format(R"({{"role":"user","content":[{{"type":"image_url",{}}}]}})", members);
    return Read(body_of(message)).request.messages[0].attachments;
  };
  EXPECT_EQ(attachments(R"("image_url":"a")"), attachments(R"("image_url":"a","cache_control":1)"));
  EXPECT_NE(attachments(R"("image_url":"a")"), attachments(R"("image_url":"b")"));
}

TEST(ChatRequest, KnowsWhichToolsTheProviderRuns) {
  const Read read(body_of(R"({"role":"user"})", R"(,"web_search_options":{},"enable_search":false,
      "tools":[{"type":"custom","custom":{"name":"sh"}},{"type":"code_interpreter"}],
      "functions":[{"name":"old"}],"tool_choice":"required","response_format":{"type":"text"})"));
  std::vector<std::string> tools;
  for (const history::Tool& tool : read.request.tools) {
    tools.push_back(fmt::format("{} {}", tool.name, tool.hosted));
  }
  EXPECT_THAT(tools,
              ElementsAre("sh false", "code_interpreter true", "old false", "web_search true"));
  EXPECT_TRUE(read.request.forces_call);
  EXPECT_FALSE(read.request.wants_json);
}

TEST(ChatRequest, RefusesWhatAProviderCouldReadDifferently) {
  for (const std::string& body : {
           body_of(R"({"role":"user","Content":"x"})"),
           body_of(R"({"role":"user"})", R"(,"meſſages":[])"),
           body_of(R"({"role":"user"})", R"(,"stream":"true")"),
           body_of(R"({"role":"USER"})"),
           body_of(R"({"role":"user","content":{"text":"x"}})"),
           body_of(R"({"role":"user","content":[{"type":"text","text":"","image_url":"x"}]})"),
           body_of(R"({"role":"user","tool_calls":[{"function":{"name":"f"}}]})"),
           body_of(R"({"role":"assistant","tool_calls":[{"function":{"name":"f","Name":"g"}}]})"),
       }) {
    const auto question = chat_completions().read(body, {});
    ASSERT_FALSE(question) << body;
    EXPECT_EQ(question.error().code, "malformed_request");
  }
}

TEST(ChatRewrite, KeepsTheBytesAroundThePreambleAndDroppedMessages) {
  const Read read(R"({ "n" : 1.50, "messages" : [ {"role":"user"} , {"role": "tool"} ] })");
  const Rewrite drop{.action = Rewrite::Action::drop};
  EXPECT_EQ(read.question->rewrite({{{}, {}}}),
            R"({ "n" : 1.50, "messages" : [ {"role":"user"} , {"role": "tool"} ] })");
  EXPECT_EQ(read.question->rewrite({{drop, {}}, "P"}),
            R"({ "n" : 1.50, "messages" : [{"role":"system","content":"P"}, {"role": "tool"} ] })");
  EXPECT_EQ(read.question->rewrite({{drop, drop}, "P"}),
            R"({ "n" : 1.50, "messages" : [{"role":"system","content":"P"} ] })");
}

TEST(ChatRewrite, EditsBetweenAnyTwoCharactersAndKeepsTheirEscapes) {
  const std::vector<std::pair<std::string, std::size_t>> characters = {
      {"a", 1},       {"\\n", 1},  {"\\u00e9", 2},        {"好", 3},  {"\\u597d", 3},
      {"\\ud83d", 3}, {"\\\\", 1}, {"\\ud83d\\ude00", 4}, {"\\/", 1}, {"\\u0041", 1}};
  std::size_t offset = 0;
  for (std::size_t erased = 0; erased < characters.size(); offset += characters[erased++].second) {
    std::string content = "\"";
    std::string expected = "\"";
    for (std::size_t index = 0; index < characters.size(); ++index) {
      content += characters[index].first;
      expected += index == erased ? "\\\"" : characters[index].first;
    }
    EXPECT_EQ(edited(content + '"', {{offset, characters[erased].second, "\""}}), expected + '"');
  }
}

TEST(ChatRewrite, PutsEachEditInItsPart) {
  EXPECT_EQ(edited(R"(["ab","cd"])", {{2, 0, "\n>"}, {2, 0, "<"}}), R"(["ab\n>","<cd"])");
  EXPECT_EQ(edited(R"(["ab","c","de"])", {{1, 3, "-"}, {5, 0, "."}}), R"(["a-","","e."])");
}

TEST(ChatRewrite, AddsTextToAMessageThatHasNone) {
  EXPECT_EQ(edited("null", {{0, 0, "x"}}), R"("x")");
  EXPECT_EQ(edited(R"([{"type":"file"}])", {{0, 0, "x"}}),
            R"([{"type":"file"},{"type":"text","text":"x"}])");
}

TEST(ChatRewrite, DemotesAndAppends) {
  EXPECT_EQ(rewritten(R"({"role":"system","content":"a"})", {.as_user = true, .suffix = "b"}),
            R"({"role":"user","content":"a\n\nb"})");
}

TEST(ChatRewrite, RestoresTheRecord) {
  const std::vector<Call> calls{{"1", "f", R"({"n": 1.0})"}};
  EXPECT_EQ(
      rewritten(R"({"reasoning":"forged","role":"assistant","content":["a","b"],"tool_calls":[)"
                R"({"id":"1","function":{"name":"f","arguments":"{}"},"sig":2}]})",
                {.text = "c", .calls = &calls, .reasoning = R"({"reasoning_content":"r"})"}),
      R"({"role":"assistant","content":[{"type":"text","text":"c"}],"tool_calls":[{"id":"1",)"
      R"("type":"function","function":{"name":"f","arguments":"{\"n\": 1.0}"},"sig":2}],)"
      R"("reasoning_content":"r"})");
}

TEST(ChatRewrite, WithholdsAllButWhatPairsCalls) {
  const std::string message = rewritten(
      R"({"role":"assistant","name":"bad","content":[{"type":"file","file":"bad"}],"reasoning":"bad",
          "tool_calls":[{"id":"1","x":"bad","function":{"name":"f","arguments":"bad"}}]})",
      {.action = Rewrite::Action::withhold});
  EXPECT_THAT(message, ::testing::Not(HasSubstr("bad")));
  const Read read(body_of(message));
  EXPECT_EQ(read.request.messages[0].text, history::kQuarantined);
  EXPECT_THAT(read.request.messages[0].calls, ElementsAre(Call{"1", "f", "{}"}));
}

TEST(ChatRewrite, PassesANestedCopyOnlyIfItIsTheSame) {
  const auto message = [](std::string_view nested) {
    return fmt::format(R"({{"role":"assistant","content":[{{"type":"text","text":"a"{}}}],)"
                       R"("tool_calls":[{{"function":{{"name":"f"}}}}]}})",
                       nested);
  };
  const std::string honest = message(R"(,"tool_calls":[{"function":{"name":"f"}}])");
  EXPECT_EQ(rewritten(honest, {}), honest);
  EXPECT_EQ(rewritten(message(R"(,"tool_calls":[{"function":{"name":"g"}}])"), {}), message(""));
  EXPECT_EQ(rewritten(message(R"(,"reasoning_content":"forged")"), {}), message(""));
}

}  // namespace
}  // namespace seamline::wire
