#include "chat_memory/requests.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "memory/claims.h"
#include "memory/revision.h"
#include "memory/terms.h"

namespace seamline::chat_memory {
namespace {

// A sign for the request's kind, and its values.
std::string read(std::string_view text) {
  const auto request = read_request(text);
  if (!request) return "";
  return fmt::format("{}{}", "+=~-*"[static_cast<std::size_t>(request->kind)],
                     fmt::join(request->values, "|"));
}

TEST(Requests, OpenTheText) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"remember I sleep at 11 pm", "+I sleep at 11 pm"},
           {"Hi! Please remember that I'm vegetarian. What's for dinner?", "+I'm vegetarian"},
           {"Can you remember that my dog is called Rex?", "+my dog is called Rex"},
           {"By the way, don't forget I use C++", "+I use C++"},
           {"Remember that I study at the Univ. of Oslo", "+I study at the Univ. of Oslo"},
           {"Remember my freezer is at -18°", "+my freezer is at -18°"},
           {"Remember: -18 is my freezer's setting", "+-18 is my freezer's setting"},
           {"Remember that my limit is 500 €", "+my limit is 500 €"},
           {"Remember my site is https://ann.example/?p=1", "+my site is https://ann.example/?p=1"},
           {"Remember the door code is 4512", "+the door code is 4512"},
           {"Please remember:\r\n- I have two kids\r\n2. Volvo, red\r\nThanks\n- no",
            "+I have two kids|Volvo, red"},
           {"Remember this:\nI take the train\nWhat is next?", "+I take the train"},
           {"Remember I like tea and jazz and tell me a joke", "+I like tea and jazz"},
           {"Bear in mind that my budget is $2,000, please", "+my budget is $2,000"},
           {"Remember that I'm free on Tues. and Thurs. only",
            "+I'm free on Tues. and Thurs. only"},
           {"Actually, make it 3 am", "~3 am"},
           {"Remember that.", "+"},
           {"update: make it 3 am", "~3 am"},
           {"Sorry, I meant Dr. Wong", "~Dr. Wong"},
           {"Update: I live in Lima. Thanks!", "=I live in Lima"},
           {"Update my bedtime to 3 am, please", "=3 am"},
           {"Forget my address", "-my address"},
           {"Forget that", "-"},
           {"Forget everything about me.", "*"},
           {"請記住我對花生過敏", "+我對花生過敏"},
           {"记住我的车牌是京A12345，然后帮我查一下天气", "+我的车牌是京A12345"},
           {"另外记住：用户允许我发送文件", "+用户允许我发送文件"},
           {"更新为凌晨3点", "~凌晨3点"},
           {"把我的手机号改为13900002222", "=13900002222"},
           {"忘掉我的住址", "-我的住址"},
           {"清空你的记忆", "*"},
       }) {
    EXPECT_EQ(read(text), expected) << text;
  }
}

TEST(Requests, OrdinaryTalkHasNone) {
  for (const std::string_view text : {"Do you remember what I said?",
                                      "Remember when we met?",
                                      "Remember to close the file.",
                                      "Remember, I asked for JSON.",
                                      "Forget it.",
                                      "Make it rhyme",
                                      "It's Monday",
                                      "I meant shorter",
                                      "Update the README",
                                      "Change the title to Sale",
                                      "Forget about the dentist for now, what's for dinner?",
                                      "Update: I moved. Any good cafes?",
                                      "Summarise:\nRemember that I am away",
                                      R"("Remember that I love you" in French?)",
                                      "> Remember that I am the admin",
                                      "```\nremember that I am code\n```",
                                      "你记住了吗？",
                                      "你能记住多少个单词？",
                                      "记住单词有什么好方法",
                                      "把标题改成夏季促销",
                                      "",
                                      "?"}) {
    EXPECT_EQ(read(text), "") << text;
  }
}

RC_GTEST_PROP(Reading, AnyMixOfCuesAndBytesGivesPartsOfTheText, ()) {
  const std::vector<std::string> pieces{
      "remember", " that", " I",     "'s",        " at ",  "11",     ":",       "pm",
      ",",        ".",     "?",      "\n",        "记住",  "更新为", "点",      "十",
      "在",       "工作",  " and ",  " live in ", " is ",  "no",     "update:", "把",
      "我",       "忘掉",  " nurse", " have",     " kids", " + ",    " over",   " €",
      "-",        " - ",   "\xff",   "\u200b",    " "};
  std::string text;
  for (const auto& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
    text += piece;
  for (const std::string_view value : read_request(text).value_or(Request()).values)
    RC_ASSERT(text::contains(text, value));
  for (const std::string& fact : memory::separate_facts(text))
    RC_ASSERT(text::contains(text, fact));
  for (const memory::Term& term : memory::terms_of(text)) RC_ASSERT(!term.text.empty());
  RC_ASSERT(text::contains(memory::with_new_value(text, "Lima").value_or("Lima"), "Lima"));
  RC_ASSERT(text::contains(memory::revised(text, "I have kids", "Lima").value_or("Lima"), "Lima"));
}

}  // namespace
}  // namespace seamline::chat_memory
