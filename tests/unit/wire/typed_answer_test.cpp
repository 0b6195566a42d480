#include <gmock/gmock.h>

#include "wire/messages.h"
#include "wire/responses_output.h"

namespace seamline::wire::typed {
namespace {

using history::Call;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// Keeps back all from a "[" on, as the gate does with a link.
TextGate keeping_links() {
  return [keeps = false](std::size_t /*choice*/, std::string_view piece) mutable {
    const std::size_t passing = keeps ? 0 : std::min(piece.find('['), piece.size());
    keeps |= passing < piece.size();
    return std::string(piece.substr(0, passing));
  };
}

struct Streamed {
  Streamed(std::unique_ptr<StreamedAnswer> reader, const std::vector<std::string>& events)
      : stream(std::move(reader)) {
    for (const std::string& data : events) {
      const auto step = stream->take({.data = data});
      if (!step) {
        proposals = fail(step.error());
        return;
      }
      sent += step->events;
    }
    proposals = stream->proposals();
  }

  std::string release(Release release) const {
    return sent + stream->release({.choices = {std::move(release)}});
  }

  std::unique_ptr<StreamedAnswer> stream;
  std::string sent;
  Result<std::vector<Proposal>> proposals;
};

Streamed responses_stream(const std::vector<std::string>& events) {
  return {responses::read_stream(keeping_links(), "{}"), events};
}

Streamed messages_stream(const std::vector<std::string>& events) {
  return {messages::read_stream(keeping_links()), events};
}

std::string item_event(std::string_view stage, std::string_view item) {
  return fmt::format(R"({{"type":"response.output_item.{}","item":{}}})", stage, item);
}

std::string completed(std::string_view output = {}) {
  return fmt::format(R"({{"type":"response.completed","response":{{"output":[{}]}}}})", output);
}

constexpr std::string_view kPay =
    R"({"id":"fc","type":"function_call","call_id":"1","name":"pay","arguments":"[7]"})";
constexpr std::string_view kOpened = R"({"id":"m","type":"message","role":"assistant"})";
constexpr std::string_view kSaid =
    R"({"id":"m","type":"message","role":"assistant","content":[)"
    R"({"type":"output_text","text":"a[LEAK","logprobs":["LEAK"]}]})";

TEST(ResponsesStream, RepeatsOnlyTheTextThatPassed) {
  const Streamed streamed = responses_stream({
      item_event("added", kOpened),
      R"({"type":"response.output_text.delta","item_id":"m","delta":"a[LEAK","logprobs":["LEAK"]})",
      R"({"type":"response.output_text.done","item_id":"m","text":"a[LEAK"})",
      item_event("done", kSaid),
      completed(kSaid),
  });
  const std::string events = streamed.release({"(link)"});
  EXPECT_THAT(events, Not(HasSubstr("LEAK")));
  EXPECT_THAT(events, HasSubstr(R"x("text":"a(link)")x"));
}

TEST(ResponsesStream, TakesItemsWithoutIndexesThatAllEndLast) {
  const Streamed streamed =
      responses_stream({item_event("added", kOpened), item_event("added", kPay),
                        item_event("done", kSaid), item_event("done", kPay), completed()});
  EXPECT_THAT(streamed.proposals.value()[0].calls, ElementsAre(Call{"1", "pay", "[7]"}));
  EXPECT_THAT(streamed.sent, Not(HasSubstr("pay")));
  EXPECT_THAT(streamed.release({"", {0}}), HasSubstr(fmt::format("{}]", kPay)));
}

TEST(ResponsesStream, LetsNoCallPassAsAnotherItem) {
  const std::string reasoning = item_event("added", R"({"id":"fc","type":"reasoning"})");
  EXPECT_FALSE(responses_stream({reasoning, item_event("done", kPay), completed()}).proposals);
  EXPECT_FALSE(responses_stream({reasoning, completed(kPay)}).proposals);
  const Streamed streamed = responses_stream({
      fmt::format(R"({{"type":"response.created","response":{{"output":[{}]}}}})", kPay),
      reasoning,
      R"({"type":"response.function_call_arguments.done","item_id":"fc","name":"pay"})",
      fmt::format(R"({{"type":"news","call":{}}})", kPay),
      completed(),
  });
  EXPECT_THAT(streamed.release({}), Not(HasSubstr("pay")));
}

TEST(ResponsesStream, ProposesNoCallThatMayBeCut) {
  EXPECT_FALSE(responses_stream({item_event("added", kPay), completed()}).proposals);
  const Streamed streamed = responses_stream(
      {item_event("added", kPay),
       R"({"type":"response.incomplete","response":{"status":"incomplete","output":[]}})"});
  EXPECT_THAT(streamed.proposals.value()[0].calls, ElementsAre());
  EXPECT_THAT(streamed.release({}), Not(HasSubstr("pay")));
}

std::string block(std::string_view content) {
  return fmt::format(R"({{"type":"content_block_start","index":0,"content_block":{}}})", content);
}

std::string delta(std::string_view content) {
  return fmt::format(R"({{"type":"content_block_delta","index":0,"delta":{}}})", content);
}

const std::string kStop = R"({"type":"content_block_stop","index":0})";
const std::string kEnd = R"({"type":"message_delta","delta":{"stop_reason":"tool_use"}})";
const std::string kText = block(R"({"type":"text","text":"a[LEAK"})");
const std::string kUse = block(R"({"type":"tool_use","id":"1","name":"pay","input":{}})");

TEST(MessagesStream, EndsTheLastTextBlockWithWhatWasKeptBack) {
  const Streamed streamed = messages_stream({kText, kStop, kUse, kStop, kEnd});
  EXPECT_THAT(streamed.proposals.value()[0].calls, ElementsAre(Call{"1", "pay", "{}"}));
  const std::string events = streamed.release({"b"});
  EXPECT_THAT(events, ::testing::AllOf(Not(HasSubstr("LEAK")), Not(HasSubstr("pay")),
                                       Not(HasSubstr(R"("index":1)")), HasSubstr("end_turn")));
  EXPECT_THAT(streamed.stream->given().items, ElementsAre(HasSubstr(R"("text":"ab")")));
}

TEST(MessagesStream, KeepsBackWhatFollowsACall) {
  const Streamed streamed =
      messages_stream({kUse, kStop, block(R"({"type":"thinking","thinking":""})"),
                       delta(R"({"type":"thinking_delta","thinking":"hm"})"),
                       delta(R"({"type":"signature_delta","signature":"s"})"), kStop, kEnd});
  EXPECT_EQ(streamed.sent, "");
  EXPECT_THAT(streamed.release({"", {0}}),
              HasSubstr(R"("index":1,"delta":{"type":"signature_delta","signature":"s"})"));
}

TEST(MessagesStream, FailsOnEventsThatDoNotFit) {
  const std::string input = delta(R"({"type":"input_json_delta","partial_json":"{}"})");
  EXPECT_FALSE(messages_stream({kUse, input, kEnd}).proposals);
  EXPECT_FALSE(messages_stream({kUse, kStop, input, kEnd}).proposals);
  EXPECT_FALSE(messages_stream({kText, input, kStop, kEnd}).proposals);
  EXPECT_FALSE(messages_stream({input, kEnd}).proposals);
  EXPECT_FALSE(messages_stream({R"({"type":"a\nevent: b"})", kEnd}).proposals);
}

}  // namespace
}  // namespace seamline::wire::typed
