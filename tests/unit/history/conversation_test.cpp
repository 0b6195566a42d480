#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/chat.h"

namespace seamline::history {
namespace {

std::vector<Digest> hashed(std::span<const Message> messages) {
  std::vector<Digest> digests;
  for (const Message& message : messages) digests.push_back(digest_of(message));
  return digests;
}

TEST(Conversation, ComparingAMessageGivesTheDigestThatHashingDoes) {
  testing::Chat chat;
  chat.prompts("Help.").chats(1).says("What is in the picture?");
  chat.messages.back().attachments = "an image";
  chat.reads("look", "{}", "A cat.").answers("A cat.").says("Thanks.").send();
  const std::vector<std::function<void(Message&)>> changes{
      [](Message&) {},
      [](Message& sent) { sent.text = "Other."; },
      [](Message& sent) { sent.role = sent.role == Role::user ? Role::system : Role::user; },
      [](Message& sent) { sent.attachments = sent.attachments.empty() ? "an image" : ""; },
      [](Message& sent) { sent.call_id = "other"; },
      [](Message& sent) { sent.calls = {{"other", "look", "{}"}}; }};
  for (std::size_t index = 0; index < chat.messages.size(); ++index) {
    for (const auto& change : changes) {
      std::vector<Message> sent = chat.messages;
      change(sent[index]);
      EXPECT_EQ(chat.record.digests_of(sent), hashed(sent)) << index;
      const auto trimmed = std::span(sent).subspan(index);
      EXPECT_EQ(chat.record.digests_of(trimmed), hashed(trimmed)) << index;
    }
  }
}

TEST(Conversation, EachLineFollowsItsParentsHoweverTheTreeGrows) {
  EXPECT_TRUE(rc::check([](const std::vector<std::uint8_t>& choices) {
    Conversation tree;
    std::vector<std::vector<const Turn*>> lines{{}};
    for (const std::uint8_t choice : choices) {
      auto line = lines[choice % lines.size()];
      const auto turn =
          std::make_shared<Turn>(Turn{.id = TurnId(std::to_string(lines.size())),
                                      .parent = line.empty() ? TurnId() : line.back()->id});
      tree.add(turn);
      line.push_back(turn.get());
      RC_ASSERT(std::ranges::equal(tree.newest_line(), line));
      lines.push_back(line);
    }
    for (const auto& line : lines) {
      RC_ASSERT(std::ranges::equal(tree.line_to(line.empty() ? nullptr : line.back()), line));
    }
  }));
}

}  // namespace
}  // namespace seamline::history
