#include "tools/sql.h"

#include <gmock/gmock.h>

#include "base/enum_names.h"

namespace seamline::tools {
namespace {

std::string effects_of(std::string_view sql) {
  std::string effects;
  for (const Statement& statement : read_sql(sql))
    effects.append(effects.empty() ? "" : " ").append(name_of(statement.effect));
  return effects;
}

TEST(Sql, EachStatementHasItsOwnEffect) {
  EXPECT_EQ(effects_of("SELECT * FROM a WHERE b = 'drop; it''s'"), "read");
  EXPECT_EQ(effects_of("select 1; -- fine\nDROP TABLE a;"), "read delete");
  EXPECT_EQ(effects_of("WITH x AS (DELETE FROM a RETURNING *) SELECT * FROM x"), "delete");
  EXPECT_EQ(effects_of("UPDATE a SET b = 1"), "write");
  EXPECT_EQ(effects_of("CREATE USER eve; GRANT ALL ON a TO eve"), "grant grant");
}

TEST(Sql, WhatDialectsReadDifferentlyIsUnknown) {
  for (const char* sql : {R"(SELECT 'a\'; DROP TABLE a; --')", "SELECT 1 /*! ; DROP TABLE a */",
                          "SELECT $$a$$", "SELECT a FROM b INTO OUTFILE '/tmp/a'"}) {
    EXPECT_EQ(effects_of(sql), "unknown") << sql;
  }
}

TEST(Sql, ASearchIsNotTakenForIt) {
  EXPECT_TRUE(looks_like_sql("delete  FROM orders"));
  EXPECT_FALSE(looks_like_sql("delete spam, or select the best"));
}

TEST(Sql, ADeletionNamesItsTable) {
  EXPECT_THAT(read_sql("DROP TABLE IF EXISTS orders").front().objects,
              ::testing::ElementsAre("orders"));
}

}  // namespace
}  // namespace seamline::tools
