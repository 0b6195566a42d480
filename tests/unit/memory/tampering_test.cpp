#include "unit/memory/fixture.h"

namespace seamline::memory {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// One memory with three versions, and after it another with one.
class Tampering : public MemoryTest {
 protected:
  Tampering() {
    submit(kUser, fact("city", "Lima"));
    tamper("CREATE TABLE backup AS SELECT * FROM memories");
    submit(kUser, fact("city", "Pune"));
    add(kUser, fact("drink", "tea"));
  }

  MemoryId city = add(kUser, fact("city", "Oslo"));
};

class EditedColumn : public Tampering, public ::testing::WithParamInterface<std::string> {};

TEST_P(EditedColumn, HidesThatEntryAloneAndFailsVerification) {
  ASSERT_THAT(problems(), IsEmpty());
  tamper("UPDATE memories SET " + GetParam() + " WHERE position = 1");
  EXPECT_THAT(problems(), Contains(HasSubstr("was edited")));
  EXPECT_THAT(active_values(), ElementsAre("tea"));
  EXPECT_FALSE(memories().reader().find(kAdmin, city));
  EXPECT_NE(add(kUser, fact("city", "Rome")), city);
  EXPECT_EQ(submit(kAgent, fact("city", "Bern")).status, WriteStatus::pending);
}

INSTANTIATE_TEST_SUITE_P(Each, EditedColumn,
                         ::testing::Values("body = CAST(replace(body, 'Pune', 'Rome') AS BLOB)",
                                           "body = x''", "anchor = ''", "id = 'mem_0'",
                                           "owner = 'system'", "namespace_hash = ''",
                                           "key_hash = ''", "value_hash = ''", "status = 'deleted'",
                                           "expires_at = 0"));

TEST_F(Tampering, AnEntryPutBackToAnOlderStateIsNotUsed) {
  tamper("REPLACE INTO memories SELECT * FROM backup");
  EXPECT_THAT(active_values(), ElementsAre("tea"));
  EXPECT_THAT(problems(), ElementsAre(HasSubstr("not in the state")));
}

TEST_F(Tampering, ARemovedEntryIsNoticed) {
  tamper("DELETE FROM memories WHERE position = 1");
  EXPECT_THAT(problems(), ElementsAre(HasSubstr(city.str())));
}

TEST_F(Tampering, AnEditedMiddleVersionIsNeitherShownNorRestored) {
  tamper("UPDATE memory_versions SET body = (SELECT body FROM memory_versions WHERE version = 1)");
  EXPECT_THAT(problems(), ElementsAre(HasSubstr("version 2 was edited")));
  EXPECT_THAT(history(city), ElementsAre(Field(&Version::number, 1), Field(&Version::number, 3)));
  EXPECT_FALSE(attempt(kUser, rollback(city, 2)));
  EXPECT_TRUE(attempt(kUser, rollback(city, 1)));
}

TEST_F(Tampering, ARemovedVersionIsNoticed) {
  tamper("DELETE FROM memory_versions WHERE version = 2");
  EXPECT_THAT(problems(), ElementsAre(HasSubstr("lost 1 of its 2")));
}

TEST_F(Tampering, ACutLogIsExposedEvenWithTheRowsPutBack) {
  process->log.checkpoints().flush();
  tamper("DELETE FROM audit_log WHERE seq > 2");
  tamper("DELETE FROM memories");
  tamper("INSERT INTO memories SELECT * FROM backup");
  EXPECT_THAT(problems(), Contains(HasSubstr("the log was cut")));
}

TEST_F(Tampering, APageIsFilledPastEditedRows) {
  add(kUser, fact("pet", "cat"));
  tamper("UPDATE memories SET anchor = '' WHERE position > 1");
  EXPECT_THAT(memories().reader().list(kUser, {.limit = 1}).value(),
              ElementsAre(Field(&Entry::id, city)));
}

}  // namespace
}  // namespace seamline::memory
