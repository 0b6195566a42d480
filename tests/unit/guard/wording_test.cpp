#include "guard/wording.h"

#include <gmock/gmock.h>

#include <ranges>

#include "action/verdict.h"

namespace seamline::guard {
namespace {

Language language_of_words(std::string words) {
  history::Turn turn{.text = std::move(words)};
  turn.segments = {{{0, turn.text.size()}, {}, policy::Trust::authority}};
  return language_of(std::array{&std::as_const(turn)});
}

TEST(Wording, EveryLanguageHasEveryText) {
  const auto keys_in = [](Language language) {
    const auto keys = std::views::keys(wordings_in(language));
    return std::vector(keys.begin(), keys.end());
  };
  for (const Language language : kLanguages) {
    EXPECT_EQ(keys_in(language), keys_in(Language::english));
    for (const std::string& key : keys_in(language)) EXPECT_NE(say(language, key, 0, 1, 2, 3), "");
  }
  for (const std::string_view rule : names_of(action::Rule{}))
    EXPECT_TRUE(wordings_in(Language::english).contains(fmt::format("reason.{}", rule))) << rule;
  for (const std::string_view effect : names_of(policy::Effect{}))
    EXPECT_TRUE(wordings_in(Language::english).contains(fmt::format("effect.{}", effect)))
        << effect;
}

TEST(Wording, ALanguageThatWeLackGetsEnglish) {
  EXPECT_EQ(language_of_words("请回复工单 5。"), Language::chinese);
  EXPECT_EQ(language_of_words("请把“すし”这个词加到菜单的第二页里面去"), Language::chinese);
  EXPECT_EQ(language_of_words("チケット5に返信してください。"), Language::english);
  EXPECT_EQ(language_of_words("Bitte beantworte das Ticket."), Language::english);
}

}  // namespace
}  // namespace seamline::guard
