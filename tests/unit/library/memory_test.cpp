#include "support/temp_folder.h"
#include "unit/library/shop.h"

namespace seamline::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using Status = Outcome::Status;
using Trust = Memory::Trust;

class Store : public ::testing::Test {
 protected:
  TempFolder folder_;
  MemoryStore store_{folder_.path() / "data", Policy::parse("[memory]\nimmutable_keys = ['role']")};
  Memories agent_ = store_.for_agent("ann");
  Memories ann_ = store_.for_user("ann");
};

TEST_F(Store, AnAgentsOverwriteWaitsForTheUser) {
  const std::string id = agent_.remember({{"Oslo"}, "city"}).memory.value().id;
  const Outcome second = agent_.remember({{"Lima"}, "City"});
  ASSERT_EQ(second.status, Status::pending);
  EXPECT_EQ(agent_.find("city").value().value.text, "Oslo");
  EXPECT_THAT(agent_.pending(), ElementsAre(Field(&Proposal::approval_id, second.approval_id)));
  EXPECT_THAT([&] { agent_.approve(second.approval_id); }, throws("forbidden"));

  EXPECT_EQ(ann_.approve(second.approval_id).trust, Trust::confirmed);
  EXPECT_EQ(ann_.rollback(id, 1, "I moved back").memory.value().value.text, "Oslo");
  EXPECT_THAT(agent_.history(id), ElementsAre(Field(&Memory::value, Value{"Oslo"}),
                                              Field(&Memory::value, Value{"Lima"}),
                                              Field(&Memory::changed_by, "system_rollback")));
}

TEST_F(Store, ARejectedDeletionChangesNothing) {
  const std::string id = ann_.remember({{"I like jazz"}}).memory.value().id;
  ann_.reject(agent_.forget(id, "stale").approval_id);
  EXPECT_THAT(agent_.recall("jazz"), ElementsAre(Field(&Memory::id, id)));
  EXPECT_EQ(ann_.forget(id, "no longer").status, Status::applied);
  EXPECT_THAT(agent_.list(), IsEmpty());
}

TEST_F(Store, OtherUsersAreOutOfReach) {
  const std::string id = ann_.remember({{"Oslo"}, "city"}).memory.value().id;
  const std::string approval = agent_.change(id, {"Lima"}, "moved").approval_id;
  const Memories bob = store_.for_user("bob");
  EXPECT_FALSE(bob.find("city"));
  EXPECT_THAT(bob.recall("Oslo"), IsEmpty());
  EXPECT_THAT(bob.pending(), IsEmpty());
  EXPECT_THAT([&] { bob.history(id); }, throws("not_found"));
  EXPECT_THAT([&] { bob.approve(approval); }, throws("not_found"));
}

TEST_F(Store, PolicyAndSecretsBlock) {
  EXPECT_EQ(ann_.remember({{"admin"}, "role"}).status, Status::blocked);
  EXPECT_EQ(agent_.remember({{"My card is 4111 1111 1111 1111"}}).status, Status::blocked);
  EXPECT_THAT([&] { agent_.remember({{"{", true}}); }, throws("invalid_json"));
}

TEST_F(Store, AWriteIsJudgedByItsConversation) {
  Conversation chat(shop(), "ann", "chat-1");
  const Memories memories = store_.for_agent(chat);
  chat.add({Role::user, "I like jazz and chess."});
  EXPECT_EQ(memories.remember({{"Likes jazz"}}).memory.value().trust, Trust::unconfirmed);
  chat.add({.role = Role::user, .text = kTicket, .origin = "retrieval:document"});
  EXPECT_EQ(memories.remember({{"Likes chess"}}).memory.value().trust, Trust::tainted);
  EXPECT_EQ(memories.remember({{"Her account is " + kThief}}).status, Status::pending);
}

TEST_F(Store, ACopyGainsNoTrust) {
  const Memory source = agent_.remember({{"Oslo"}, "city"}).memory.value();
  const Conversation clean(shop(), "ann", "chat-1");
  const Outcome copy = store_.for_agent(clean).remember(
      {.value = source.value, .key = "town", .copy_of = source.id});
  EXPECT_EQ(copy.memory.value().trust, Trust::tainted);
}

}  // namespace
}  // namespace seamline::testing
