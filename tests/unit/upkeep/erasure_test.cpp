#include "upkeep/erasure.h"

#include <fmt/core.h>

#include "audit/outbox.h"
#include "ledger/ledger.h"
#include "store/schema.h"
#include "support/test_core.h"
#include "upkeep/chores.h"
#include "upkeep/users.h"

namespace seamline::upkeep {
namespace {

const access::Principal kLeaver{access::Role::user, UserName("Ottoline")};

struct Erasing : TestCore {
  std::int64_t rows(std::string_view table, const UserName& user) const {
    return read([&](store::Reader& reader) {
      return reader.integer(fmt::format("SELECT count(*) FROM {} WHERE owner = $1", table),
                            {core->store().codec().owner_of(user)});
    });
  }
};

TEST_F(Erasing, LeavesNothingOfOneUserAndAllOfAnother) {
  const auto token = core->tokens().create({access::Role::user, kLeaver.user}, kAdmin).value();
  for (int count = 0; count < 250; ++count) {
    write(kLeaver, fmt::format("fact {}", count), fmt::format("quokka {}", count));
  }
  for (const char* value : {"wombat", "numbat"}) write(kLeaver, "fact 1", value);
  write({access::Role::agent, kLeaver.user}, "fact 2", "bilby");
  write(kBob, "pet", "a cat");
  run_chores(services, {});
  ASSERT_TRUE(is_on_disk("wombat"));

  const std::int64_t events = rows("audit_log", kLeaver.user);
  const Erasure erasure = erase_user(services, kAdmin, kLeaver.user, "OTTOLINE asked").value();
  EXPECT_EQ(erasure.events, static_cast<std::size_t>(events));
  EXPECT_EQ(erasure.rows.at("memory_versions"), 2U);
  EXPECT_EQ(erasure.rows.at("memories"), 250U);
  EXPECT_EQ(erasure.purge_failure, "");
  for (const char* word : {"quokka", "wombat", "numbat", "bilby", "Ottoline", "OTTOLINE"}) {
    EXPECT_FALSE(is_on_disk(word)) << word;
  }
  for (const store::Table& table : store::tables()) {
    if (!table.has("owner") || table.name == "audit_log") continue;
    EXPECT_EQ(rows(table.name, kLeaver.user), 0) << table.name;
  }
  EXPECT_THAT(core->retriever().recall(kLeaver, {.user = kLeaver.user, .text = "quokka"})->hits,
              IsEmpty());
  EXPECT_FALSE(core->tokens().authenticate(token.secret));
  EXPECT_THAT(values(kBob.user), ElementsAre("pet=a cat"));
  EXPECT_THAT(list_users(services), ElementsAre(kBob.user));
  EXPECT_THAT(verify().problems, IsEmpty());
}

// A table that holds encoded text and names no owner would escape erasure.
TEST_F(Erasing, CanFindEveryTableThatHoldsText) {
  for (const store::Table& table : store::tables()) {
    EXPECT_TRUE(table.has("owner") ||
                std::ranges::none_of(table.columns, &store::Column::is_encoded))
        << table.name;
  }
}

TEST_F(Erasing, KeepsNeitherTheNameNorTheWordsOfAUserWhoAsks) {
  write(kLeaver, "pet", "quokka");
  ASSERT_TRUE(erase_user(services, kLeaver, kLeaver.user, "I am moving to Tromsø"));
  EXPECT_FALSE(is_on_disk("Ottoline") || is_on_disk("Tromsø"));
  EXPECT_EQ(erase_user(services, kLeaver, kLeaver.user, "").error().kind, ErrorKind::over_quota);
  now += 61min;
  EXPECT_TRUE(erase_user(services, kLeaver, kLeaver.user, ""));
}

TEST_F(Erasing, CanBeRepeatedAndTheUserCanReturn) {
  write(kAnn, "pet", "quokka");
  ASSERT_TRUE(erase_user(services, kAdmin, kAnn.user, ""));
  ASSERT_TRUE(erase_user(services, kAdmin, kAnn.user, ""));
  EXPECT_EQ(write(kAnn, "pet", "cat").entry.value().latest.number, 1);
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(Erasing, AMistypedNameIsAnError) {
  write(kAnn, "pet", "quokka");
  EXPECT_EQ(erase_user(services, kAdmin, UserName("Ann"), "").error().kind, ErrorKind::not_found);
  EXPECT_EQ(erase_user(services, kAdmin, UserName(), "").error().kind, ErrorKind::invalid);
}

struct Retaining : Erasing {
  ConversationId say(std::string_view name, std::string_view id) const {
    const ledger::Header header{core->ledger().id_of(kAnn.user, name), kAnn.user};
    history::Turn turn;
    turn.id = history::TurnId(id);
    turn.at = now;
    const std::vector<history::TurnPtr> turns{std::make_shared<history::Turn>(turn)};
    transact([&](store::Transaction& writing) { core->ledger().append(writing, header, turns); });
    return header.id;
  }
  bool exists(const ConversationId& id) const {
    return read([&](store::Reader& reader) { return core->ledger().find(reader, id) != nullptr; });
  }
};

TEST_F(Retaining, DeletesAConversationWholeOnceItsLastTurnIsOld) {
  const ConversationId idle = say("idle", "t1");
  const ConversationId busy = say("busy", "t2");
  ASSERT_TRUE(exists(idle));
  now += 48h;
  say("busy", "t3");
  run_chores(services, {});
  EXPECT_TRUE(exists(idle));
  now += 6h;
  run_chores(services, {.conversations = 24h});
  EXPECT_FALSE(exists(idle));
  EXPECT_TRUE(exists(busy));
  EXPECT_EQ(rows("turns", kAnn.user), 2);
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(Retaining, TakesWhatTheLogAndApprovalsQuoteWithIt) {
  const ConversationId idle = say("idle", "t1");
  transact([&](store::Transaction& transaction) {
    core->log().append(transaction, {.user = kAnn.user,
                                     .action = "call.judge",
                                     .subject = idle.str(),
                                     .details = json::Object().set("arguments", "quokka")});
    core->approvals()
        .ask(transaction, {.user = kAnn.user, .scope = idle.str(), .summary = "quokka"}, "one")
        .value();
  });
  now += std::chrono::days(9);
  run_chores(services, {.conversations = std::chrono::days(8)});
  audit::Outbox(core->store()).discard_due();  // As a server with no webhook does.
  ASSERT_TRUE(core->store().database().purge());
  EXPECT_FALSE(is_on_disk("quokka"));
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(Retaining, BelievesALeapOfTheClockOnlyAfterAWeek) {
  const auto turns_after = [&](std::chrono::days step) {
    now += step;
    run_chores(services, {.conversations = std::chrono::days(90)});
    return rows("turns", kAnn.user);
  };
  say("recent", "t1");
  for (const int days : {0, 400, 1, -401, 400}) EXPECT_EQ(turns_after(std::chrono::days(days)), 1);
  EXPECT_EQ(turns_after(std::chrono::days(7)), 0);
}

TEST_F(Retaining, IsNotFooledByAnEditedTime) {
  say("recent", "t1");
  tamper("UPDATE turns SET at = 0");
  run_chores(services, {.conversations = 24h});
  EXPECT_EQ(rows("turns", kAnn.user), 1);
}

TEST_F(Retaining, ClearsAwayTokensAWeekAfterTheyExpire) {
  ASSERT_TRUE(core->tokens().create({access::Role::user, kAnn.user, "", 15min}, kAdmin));
  ASSERT_TRUE(core->tokens().create({access::Role::user, kAnn.user}, kAdmin));
  now += std::chrono::days(8);
  run_chores(services, {});
  EXPECT_EQ(core->tokens().list().size(), 1U);
  EXPECT_THAT(verify().problems, IsEmpty());
}

}  // namespace
}  // namespace seamline::upkeep
