#include <gmock/gmock.h>

#include "wire/chat_answer.h"

namespace seamline::wire {
namespace {

using history::Call;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string as_it_is(std::size_t /*choice*/, std::string_view piece) {
  return std::string(piece);
}

std::string chunk(std::string_view delta, std::string_view beside = {}) {
  return sse::event(fmt::format(R"({{"id":"c","choices":[{{"delta":{}{}}}]}})", delta, beside));
}

std::string calls_chunk(std::string_view calls) {
  return chunk(fmt::format(R"({{"tool_calls":[{}]}})", calls));
}

const std::string kEnd = chunk("{}", R"(,"finish_reason":"tool_calls")") + sse::event("[DONE]");
const std::string kPay = R"({"index":0,"id":"1","function":{"name":"pay","arguments":"[7]"}})";

struct Streamed {
  explicit Streamed(const std::string& bytes) {
    sse::Parser parser;
    parser.feed(bytes);
    while (const auto event = parser.next()) live += stream->take(*event).value().events;
    proposals = stream->proposals();
  }

  std::string release(std::vector<std::size_t> calls) const {
    return live + stream->release({.choices = {{"", std::move(calls)}}});
  }

  std::unique_ptr<StreamedAnswer> stream = chat::read_stream(as_it_is);
  std::string live;
  Result<std::vector<Proposal>> proposals;
};

TEST(Sse, FindsTheSameEventsWhereverTheBytesAreCut) {
  const std::string bytes =
      "\xEF\xBB\xBF"
      "data: 好\r\n\r\n: note\n\nevent: e\rdata:a\rdata:  b\r\rdata: last";
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    sse::Parser parser;
    std::vector<std::string> events;
    std::string raw;
    const auto collect = [&] {
      while (const auto event = parser.next()) {
        events.push_back(event->name + '|' + event->data);
        raw += event->raw;
      }
    };
    for (const std::string& piece : {bytes.substr(0, cut), bytes.substr(cut)}) {
      parser.feed(piece);
      collect();
    }
    parser.finish();
    collect();
    EXPECT_THAT(events, ElementsAre("|好", "|", "e|a\n b", "|last")) << cut;
    EXPECT_EQ(raw, bytes + "\n\n");
  }
}

TEST(ChatStream, PassesATextChunkAsItCame) {
  const std::string event = sse::event(
      R"({"x": 1.0, "choices": [{"index": 0, "logprobs": [1], "delta": {"role": "assistant", )"
      R"("content": "\u00e9", "y": 2}}]})");
  EXPECT_EQ(Streamed(event).live, event);
}

TEST(ChatStream, CollectsCallsHoweverTheyAreIndexed) {
  for (const std::string_view index : {"", R"("index":0,)"}) {
    const auto fragment = [&](std::string_view rest) {
      return calls_chunk(fmt::format("{{{}{}}}", index, rest));
    };
    const Streamed streamed(fragment(R"("id":"1","function":{"name":"f","arguments":"["})") +
                            fragment(R"("function":{"arguments":"]"})") +
                            fragment(R"("id":"2","type":"custom","custom":{"name":"g"})") +
                            fragment(R"("id":"2","custom":{"name":"g","input":"ls"})") + kEnd);
    EXPECT_THAT(streamed.proposals.value()[0].calls,
                ElementsAre(Call{"1", "f", "[]"}, Call{"2", "g", "ls", true}));
  }
}

TEST(ChatStream, ReleasesACallWholeWithItsUnknownMembers) {
  const Streamed streamed(
      calls_chunk(kPay + R"(,{"index":1,"id":"2","sig":"s","function":{"name":"g"}})") + kEnd);
  EXPECT_THAT(streamed.live, HasSubstr(R"("delta":{"role":"assistant"})"));
  const std::string events = streamed.release({1});
  EXPECT_THAT(events, HasSubstr(R"({"name":"g","arguments":""},"index":0,"sig":"s"})"));
  EXPECT_THAT(events, HasSubstr(R"("finish_reason":"tool_calls")"));
  EXPECT_THAT(events, Not(HasSubstr("pay")));
}

TEST(ChatStream, LetsNothingUnjudgedRepeatAHeldCall) {
  const std::string bytes =
      chunk(R"({"audio":{"transcript":"LEAK"},"harmless":"kept"})", R"(,"logprobs":["LEAK"])") +
      chunk(R"({"raw":"LEAK p"})") + chunk(R"({"raw":"ay"})") +
      chunk(R"({"content":"a","toolCalls":["LEAK"]})", R"(,"message":{"content":"LEAK"})") +
      sse::event(fmt::format(R"({{"verbose":"LEAK pay","usage":{{"n":3}},)"
                             R"("choices":[{{"delta":{{"tool_calls":[{}]}}}}]}})",
                             kPay)) +
      kEnd;
  const std::string held = Streamed(bytes).release({});
  EXPECT_THAT(held, Not(HasSubstr("LEAK")));
  EXPECT_THAT(held, ::testing::AllOf(HasSubstr("kept"), HasSubstr(R"("usage":{"n":3})"),
                                     HasSubstr(R"("finish_reason":"stop")")));
  EXPECT_THAT(Streamed(bytes).release({0}),
              ::testing::AllOf(HasSubstr("logprobs"), HasSubstr("audio"), HasSubstr("verbose"),
                               Not(HasSubstr("toolCalls"))));
}

TEST(ChatStream, ProposesNothingFromAnAnswerThatBrokeOff) {
  const std::string cut = sse::event("[DONE]");
  EXPECT_FALSE(Streamed(calls_chunk(kPay)).proposals);
  EXPECT_FALSE(Streamed(sse::event("[DONE]")).proposals);
  EXPECT_FALSE(Streamed(calls_chunk(R"({"function":{"name":"f"}})") + cut).proposals);
  EXPECT_FALSE(Streamed(calls_chunk(R"({"custom":{"name":"f","input":"rm /"}})") + cut).proposals);
}

TEST(ChatStream, LeavesOutACallThatTheLimitCut) {
  const std::string limit = chunk("{}", R"(,"finish_reason":"length")") + sse::event("[DONE]");
  for (const std::string_view call :
       {R"({"function":{"name":"f"}})", R"({"function":{"name":"f","arguments":"{\"a\":"}})",
        R"({"custom":{"name":"f","input":"rm /"}})"}) {
    const Streamed cut(calls_chunk(call) + limit);
    EXPECT_THAT(cut.proposals.value().at(0).calls, ElementsAre()) << call;
    EXPECT_THAT(cut.release({}), HasSubstr(R"("finish_reason":"length")"));
  }
  const Streamed whole(calls_chunk(R"({"function":{"name":"f","arguments":"{}"}})") + limit);
  EXPECT_EQ(whole.proposals.value().at(0).calls.size(), 1);
}

TEST(ChatStream, KeepsAliveWithACommentUntilItsFirstChunk) {
  EXPECT_EQ(Streamed("").stream->keep_alive(), sse::kComment);
  EXPECT_EQ(Streamed(calls_chunk(kPay)).stream->keep_alive(),
            sse::event(R"({"id":"c","choices":[{"index":0,"delta":{},"finish_reason":null}]})"));
}

TEST(ChatStream, PassesNoCallAlongWithAnError) {
  const std::string data =
      fmt::format(R"({{"error":"busy","choices":[{{"delta":{{"tool_calls":[{}]}}}}]}})", kPay);
  EXPECT_FALSE(chat::read_stream(as_it_is)->take({.data = data}));
  EXPECT_TRUE(chat::read_stream(as_it_is)->take({.data = R"({"error":"busy"})"})->is_error);
}

std::string release_whole(std::string_view body, Release release) {
  const auto answer = chat::read_answer(body, as_it_is).value();
  return answer->release({.choices = {std::move(release)}, .metadata = "{}"});
}

TEST(ChatAnswer, KeepsTheBytesOfWhatIsReleased) {
  EXPECT_EQ(release_whole(R"({"choices": [{"message": {"content": "\u00e9", "tool_calls": [)"
                          R"({"index": 0, "function": {"name": "pay"}}, )"
                          R"({"index": 1, "function": {"name": "g"}}]}}], "x": 1.0})",
                          {"", {1}}),
            R"({"choices": [{"message": {"content": "\u00e9", "tool_calls": [ )"
            R"({"index": 0, "function": {"name": "g"}}]}}], "x": 1.0,"seamline":{}})");
}

TEST(ChatAnswer, LetsNothingUnjudgedRepeatAHeldCall) {
  EXPECT_EQ(
      release_whole(R"({"raw":"pay","choices":[{"logprobs":["p"],"message":{"audio":"p",)"
                    R"("function_call":{"name":"pay"}},"finish_reason":"function_call"}]})",
                    {"Held.", {}}),
      R"({"choices":[{"message":{"content":"Held."},"finish_reason":"stop"}],"seamline":{}})");
}

TEST(ChatAnswer, FailsOnWhatItCannotCheck) {
  for (const std::string_view body :
       {"<html>", "{}", R"({"choices":[{"message":{"content":[{"type":"image_url"}]}}]})",
        R"({"choices":[{"message":{"Tool_Calls":[]}}]})",
        R"({"choices":[{"message":{"tool_calls":[{"type":"shell"}]}}]})"}) {
    const auto answer = chat::read_answer(body, as_it_is);
    ASSERT_FALSE(answer) << body;
    EXPECT_EQ(answer.error().kind, ErrorKind::upstream_failed);
  }
}

}  // namespace
}  // namespace seamline::wire
