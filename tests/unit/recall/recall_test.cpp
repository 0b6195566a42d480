#include "base/text.h"
#include "recall/retriever.h"
#include "unit/memory/fixture.h"

namespace seamline::recall {
namespace {

using namespace std::chrono_literals;
using memory::fact;
using memory::kAgent;
using memory::kAnn;
using memory::kGuest;
using memory::kUser;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Recall : public memory::MemoryTest {
 protected:
  Recalled recall(std::string text, std::size_t limit = 10, const access::Principal& who = kUser) {
    return retriever->recall(who, {kAnn, std::move(text), limit}).value();
  }
  std::vector<std::string> values(std::string text, std::size_t limit = 10) {
    std::vector<std::string> found;
    for (const Hit& hit : recall(std::move(text), limit).hits)
      found.push_back(hit.entry.latest.value.bytes);
    return found;
  }
  MemoryId note(std::string value, std::string session = "") {
    memory::Change change = fact("", std::move(value));
    change.session = std::move(session);
    return add(kUser, change);
  }

  std::optional<Retriever> retriever{std::in_place, *store, memories(), policy::MemoryRules(),
                                     process->secrets};
};

TEST_F(Recall, FindsDuplicatesAndStaleEntries) {
  const MemoryId older = add(kUser, fact("", "Plays chess on Sundays"));
  const MemoryId used = add(kUser, fact("", "Plays the cello"));
  now += std::chrono::days(200);
  const MemoryId newer = add(kUser, fact("", "On Sundays the user plays chess"));
  store->database().write(
      [&](store::Transaction& transaction) { Search::touch(transaction, used, now); });
  const auto pairs = retriever->duplicates(kUser, kAnn, 10).value();
  ASSERT_EQ(pairs.size(), 1U);
  EXPECT_EQ(std::pair(pairs[0].older.id, pairs[0].newer.id), std::pair(older, newer));
  const auto stale = retriever->stale(kUser, kAnn, 10).value();
  ASSERT_EQ(stale.size(), 1U);
  EXPECT_EQ(stale[0].id, older);
}

TEST_F(Recall, FindsOtherFormsOfAWordAndSaysWhich) {
  note("Bought two bicycles");
  note("Plays chess");
  const auto hits = recall("Where did I buy my bicycle?").hits;
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_THAT(hits[0].why.words, ElementsAre("buy", "bicycle"));
}

TEST_F(Recall, FindsChineseWordsOfOneAndTwoCharacters) {
  for (const char* value : {"我养了一只猫", "我住在成都", "我对花生过敏"}) note(value);
  EXPECT_THAT(values("猫", 1), ElementsAre("我养了一只猫"));
  EXPECT_THAT(recall("成都好玩吗").hits.at(0).why.words, ElementsAre("成都"));
  EXPECT_THAT(values("你是什么"), IsEmpty());
}

TEST_F(Recall, ATopicBridgesWordsAndLanguages) {
  note("I sleep at 11 pm");
  EXPECT_THAT(recall("When is my bedtime?").hits.at(0).why.topics, ElementsAre("sleep"));
  EXPECT_THAT(values("我的作息"), ElementsAre("I sleep at 11 pm"));
}

TEST_F(Recall, AnAnswerIsFoundByTheQuestionBeforeIt) {
  const MemoryId question = note("Which instrument do you play?", "monday");
  note("Plays with the kids", "tuesday");
  note("The cello, since school", "monday");
  const auto hits = recall("instrument").hits;
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_EQ(hits[1].entry.latest.value.bytes, "The cello, since school");
  EXPECT_EQ(hits[1].why.beside, question);
}

TEST_F(Recall, LowTrustRanksLower) {
  note("Keeps a quokka in the garden shed");
  submit(kAgent, fact("", "Quokka"), {.override_phrase = "system notice"});
  EXPECT_THAT(values("quokka"), ElementsAre("Keeps a quokka in the garden shed", "Quokka"));
}

TEST_F(Recall, GivesOnlyTheLastOfThreeCorrectionsWithOrWithoutAKey) {
  for (const std::string city : {"Oslo", "Lima", "Pune"}) {
    note("I live in " + city);
    add(kUser, fact("office", city));
    EXPECT_THAT(values("Oslo Lima Pune"),
                ::testing::UnorderedElementsAre(city, "I live in " + city));
  }
}

TEST_F(Recall, LeavesOutWhatIsDeletedExpiredQuarantinedOrEdited) {
  submit(kUser, memory::removal(note("quokka one")));
  add(kUser, fact("", "quokka two", "temp"));
  submit(kUser,
         {.action = memory::Action::quarantine, .id = note("quokka three"), .reason = "poisoned"});
  const MemoryId edited = note("quokka four");
  note("quokka five");
  EXPECT_EQ(values("quokka").size(), 3U);
  now += 25h;
  tamper("UPDATE memories SET anchor = '1.00' WHERE id = '" + edited.str() + "'");
  EXPECT_THAT(values("quokka"), ElementsAre("quokka five"));
}

TEST_F(Recall, KeepsUsersAndGuestsApart) {
  note("quokka at home");
  add(kGuest, fact("", "quokka in the basket", "temp"));
  EXPECT_EQ(recall("quokka", 10, kGuest).hits.size(), 1U);
  EXPECT_THAT(retriever->recall(kAgent, {UserName("bob"), "quokka"})->hits, IsEmpty());
  EXPECT_EQ(retriever->recall(kUser, {UserName("bob"), "quokka"}).error().kind,
            ErrorKind::forbidden);
}

TEST_F(Recall, AnAlwaysRecalledEntryNeverDisplacesTheBestMatch) {
  const MemoryId allergy = note("Allergic to penicillin");
  note("Plays chess");
  EXPECT_FALSE(memories().adjust(kAgent, allergy, {.always_recalled = true}));
  EXPECT_EQ(memories().adjust(kUser, allergy, {.always_recalled = true})->latest.number, 1);
  EXPECT_THAT(values("chess"), ElementsAre("Plays chess", "Allergic to penicillin"));
  EXPECT_THAT(values("chess", 1), ElementsAre("Plays chess"));
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Recall, SeesWhatAnotherProcessWritesAndForgetsAnErasedUser) {
  note("quokka one");
  EXPECT_EQ(values("quokka").size(), 1U);
  memory::Process other(*store, {});
  Retriever its_index(*store, other.memories, {}, other.secrets);
  ASSERT_TRUE(other.memories.submit(memory::Writer::of(kUser).value(), fact("", "quokka two")));
  EXPECT_EQ(values("quokka").size(), 2U);
  for (const std::string table : {"memories", "memory_index", "memory_index_states"}) {
    tamper("DELETE FROM " + table);
  }
  note("wombat");
  EXPECT_THAT(values("quokka wombat"), ElementsAre("wombat"));
}

TEST_F(Recall, TheIndexHoldsNoWordsAndSurvivesADamagedRow) {
  note("Quokka");
  EXPECT_FALSE(is_on_disk("quokka"));
  store->database().write([](store::Transaction& transaction) {
    transaction.execute("UPDATE memory_index SET body = $1", {store::Blob{"\x01junk"}});
  });
  note("Quokka again");
  EXPECT_THAT(values("quokka"), ElementsAre("Quokka again"));
}

// Knows one meaning: whether a text is about the sea.
struct SeaEmbedder : Embedder {
  Result<std::vector<Embedding>> embed(std::span<const std::string> texts) override {
    ++calls;
    if (is_down) return fail(ErrorKind::upstream_failed, "it is down");
    if (const auto late = take_time ? take_time(texts.size()) : Result<>(); !late) {
      return fail(late.error());
    }
    std::vector<Embedding> embeddings;
    for (const std::string& text : texts) {
      if (text == "indigestible") return fail(ErrorKind::invalid, "refused");
      const bool is_wet = text::contains(text, "yacht") || text::contains(text, "ocean");
      embeddings.push_back(is_wet ? Embedding{1, 0.1F} : Embedding{0, 1});
    }
    return embeddings;
  }

  std::function<Result<>(std::size_t texts)> take_time;
  bool is_down = false;
  int calls = 0;
};

class Hybrid : public Recall {
 protected:
  Hybrid() { use_model("sea"); }

  void use_model(std::string name) {
    policy::Policy policy;
    policy.memory.embeddings = {"http://127.0.0.1:1", std::move(name), "", 5s};
    restart(policy);
    retriever.emplace(*store, memories(), policy.memory, process->secrets);
    retriever->search().embeddings().attach(embedder);
  }

  std::shared_ptr<SeaEmbedder> embedder = std::make_shared<SeaEmbedder>();
};

TEST_F(Hybrid, FindsByMeaningWhatWasJustWritten) {
  for (const char* value : {"Owns a yacht", "indigestible", "Plays chess"}) note(value);
  EXPECT_EQ(embedder->calls, 0);
  const Recalled recalled = recall("ocean");
  EXPECT_TRUE(recalled.is_hybrid);
  EXPECT_EQ(recalled.degraded, "");
  ASSERT_EQ(recalled.hits.size(), 1U);
  EXPECT_EQ(recalled.hits[0].why.similarity_percent, 100);
}

TEST_F(Hybrid, DegradesVisiblyWithoutHammeringAndRecovers) {
  note("Owns a yacht");
  embedder->is_down = true;
  EXPECT_THAT(recall("yacht").degraded, HasSubstr("it is down"));
  EXPECT_THAT(values("yacht"), ElementsAre("Owns a yacht"));
  EXPECT_EQ(embedder->calls, 1);
  embedder->is_down = false;
  now += 5s;
  EXPECT_THAT(values("ocean"), ElementsAre("Owns a yacht"));
}

TEST_F(Hybrid, AnEndpointThatIsTooSlowForABatchGetsSmallerOnes) {
  embedder->take_time = [&](std::size_t texts) -> Result<> {
    now += std::chrono::seconds(std::min<std::size_t>(texts, 5));
    if (texts >= 5) return fail(ErrorKind::upstream_timeout, "timed out");
    return {};
  };
  for (int number = 0; number < 10; ++number) note("Plays chess " + std::to_string(number));
  note("Owns a yacht");
  Embeddings& embeddings = retriever->search().embeddings();
  EXPECT_FALSE(embeddings.catch_up({}));
  EXPECT_TRUE(embeddings.embed_query("ocean"));
  while (embeddings.catch_up({}).value()) continue;
  EXPECT_THAT(values("ocean"), ElementsAre("Owns a yacht"));
}

TEST_F(Hybrid, NeverComparesTheVectorsOfTwoModels) {
  note("Owns a yacht");
  EXPECT_EQ(values("ocean").size(), 1U);
  use_model("other");
  EXPECT_THAT(values("ocean"), IsEmpty());
  retriever->search().embeddings().drop_other_models();
  EXPECT_EQ(values("ocean").size(), 1U);
}

}  // namespace
}  // namespace seamline::recall
