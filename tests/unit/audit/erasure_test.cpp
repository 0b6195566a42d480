#include "test_log.h"

namespace seamline::audit {
namespace {

using ::testing::IsEmpty;

const UserName kAnn("ann");

struct ErasedChain : ::testing::Test, TestLog {
  void SetUp() override {
    append({.user = kAnn, .subject = "tok_1", .state = "anchor", .reason = "quokka"});
    append_for("ann", 1);
    append_for("bob", 2);
    tamper("CREATE TABLE kept AS SELECT * FROM audit_log");
    store->database().write(
        [&](store::Transaction& transaction) { log->erase(transaction, kAnn); });
  }

  std::string latest_state(std::string_view subject) const {
    return store->database().read(
        [&](store::Reader& reader) { return log->latest_state(reader, subject); });
  }
};

TEST_F(ErasedChain, StillVerifiesAndGoesOn) {
  EXPECT_THAT(verify().problems, IsEmpty());
  append_for("ann", 1);
  EXPECT_THAT(verify().problems, IsEmpty());
  EXPECT_EQ(list({.user = kAnn}).size(), 1U);
}

TEST_F(ErasedChain, ShowsAnAdminItsShapeAndNoText) {
  const Record record = list({.subject = "tok_1"}).at(0);
  EXPECT_TRUE(record.intact && record.erased);
  EXPECT_EQ(record.user.str() + record.reason, "");
  EXPECT_THAT(list({.text = "quokka"}), IsEmpty());
}

TEST_F(ErasedChain, ForgetsTheStatesThatItRecorded) {
  EXPECT_EQ(latest_state("tok_1"), "");
}

TEST_F(ErasedChain, DoesNotExcuseAnEmptyBodyElsewhere) {
  append_for("ann", 1);
  tamper("UPDATE audit_log SET body = x'' WHERE position IN (3, 6)");
  EXPECT_EQ(verify().problems.size(), 2U);
}

TEST_F(ErasedChain, NoticesAnEditedEntry) {
  tamper("UPDATE audit_log SET outcome = 'other' WHERE position = 2");
  EXPECT_THAT(verify().problems, one_problem("entry 2 was edited"));
}

TEST_F(ErasedChain, NoticesABodyThatWasPutBack) {
  tamper(
      "UPDATE audit_log SET body = (SELECT body FROM kept WHERE position = 1) WHERE position = 1");
  EXPECT_THAT(verify().problems, one_problem("entry 1 was edited"));
}

TEST_F(ErasedChain, CannotBeFakedWithoutTheKey) {
  tamper(
      "UPDATE audit_log SET body = x'', action = 'chain.erase', subject = owner WHERE position = "
      "4");
  EXPECT_THAT(verify().problems, one_problem("entry 2 was edited"));
}

TEST_F(ErasedChain, ASubjectThatIsGoneNeedsNoRow) {
  append({.user = kAnn, .subject = "cnv_1", .state = "anchor"});
  EXPECT_THAT(verify().problems, one_problem("its record was removed"));
  append({.user = kAnn, .subject = "cnv_1", .state = std::string(kGone)});
  EXPECT_THAT(verify().problems, IsEmpty());
  EXPECT_EQ(latest_state("cnv_1"), "");
}

}  // namespace
}  // namespace seamline::audit
