#include "history/passages.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace seamline::history {
namespace {

Passages passages_of(const std::string& text) {
  Turn turn{.text = text};
  turn.segments = {
      {{0, text.size()}, policy::Origin(policy::Origin::Kind::document), policy::Trust::untrusted}};
  Passages passages;
  passages.add(ConversationId(), turn);
  return passages;
}

TEST(Passages, EveryRunOfALongTextIsKept) {
  constexpr std::size_t kWords = 5000;
  std::string text;
  for (std::size_t index = 0; index < kWords; ++index) text += fmt::format("w{}.x ", index);
  const Passages passages = passages_of(text);

  // A run has six words, so none begins at the last five.
  EXPECT_EQ(passages.size(), kWords - 5);
  const auto found = passages.find(text);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].span, (text::Span{0, text.size() - 1}));
}

}  // namespace
}  // namespace seamline::history
