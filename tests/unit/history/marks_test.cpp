#include "history/marks.h"

#include <gmock/gmock.h>

#include "history/conversation.h"

namespace seamline::history {
namespace {

using Messages = std::vector<Message>;

Marks marks_of(const Messages& messages) {
  return {messages, Conversation().digests_of(messages)};
}

// Whether `later` finds the conversation in which `asked` got `answer`.
bool recognises(const Messages& asked, const std::string& answer, const Messages& later) {
  const auto stored = marks_of(asked).of_answer({.role = Role::assistant, .text = answer});
  bool found = false;
  marks_of(later).find([&](const Mark& mark) {
    return found = std::ranges::count(stored, mark.digest, &Mark::digest) > 0;
  });
  return found;
}

const Message kQuestion{Role::user, "Where is my parcel?"};
const Message kShortAnswer{Role::assistant, "Late."};

TEST(Marks, AShortAnswerIsFoundWithoutItsToolRounds) {
  const Messages asked{kQuestion,
                       {.role = Role::assistant, .calls = {{"1", "track", "{}"}}},
                       {.role = Role::tool, .text = "late", .call_id = "1"}};
  EXPECT_TRUE(recognises(asked, "Late.", {kQuestion, kShortAnswer}));
}

TEST(Marks, AShortAnswerIsFoundWithoutItsQuestionsContext) {
  for (const char* asked :
       {"Notes: none.\nWhere is my parcel?", "Where is my parcel?\nNo notes."}) {
    EXPECT_TRUE(recognises({{Role::user, asked}}, "Late.", {kQuestion, kShortAnswer})) << asked;
  }
}

TEST(Marks, AnAnswerIsFoundWithoutItsThinking) {
  EXPECT_TRUE(recognises({kQuestion}, "<think>Hm.</think>\nLate.", {kQuestion, kShortAnswer}));
}

TEST(Marks, AShortAnswerToAnotherQuestionIsAnotherConversation) {
  EXPECT_FALSE(
      recognises({{Role::user, "How was the train?"}}, "Late.", {kQuestion, kShortAnswer}));
}

TEST(Marks, TheHintIsOneOfTheLastAnswersMarks) {
  const auto stored = marks_of({kQuestion}).of_answer({.role = Role::assistant, .text = "Late."});
  const Mark hint = Marks::hint(Messages{kQuestion, kShortAnswer, {Role::user, "Why?"}}).value();
  EXPECT_EQ(std::ranges::count(stored, hint.digest, &Mark::digest), 1);
}

}  // namespace
}  // namespace seamline::history
