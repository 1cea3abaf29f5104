#include "sql/guard.h"
#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

const sql::Schema schema{{"t", {.path = {"shop", "t"}}}};

std::vector<sql::Dialect> dialects() {
  return {sql::postgresql_dialect("C.utf8"), sql::trino_dialect(), sql::bigquery_dialect()};
}

// Names are written in double quotes here, whatever the dialect's are.
Result<sql::GuardedStatement> guard(const std::string& text, const sql::Dialect& dialect) {
  return sql::guard({replaced(text, "\"", dialect.quoted("").substr(1))}, dialect, schema);
}

TEST(WarehouseGuard, AllowsOneSelectOverListedTables) {
  for (const sql::Dialect& dialect : dialects()) {
    const auto guarded = guard(
        R"(WITH "_a" AS (SELECT "t"."k", sum("t"."x") AS "x" FROM "shop"."t" AS "t" GROUP BY 1), "_b" AS (SELECT "_a"."k" FROM "_a" UNION ALL SELECT "u"."drop table; --" FROM "shop"."t" AS "u") SELECT "_b"."k" FROM "_b" LEFT JOIN "_a" ON "_a"."k" = "_b"."k" ORDER BY 1, 1)",
        dialect);
    EXPECT_TRUE(guarded) << guarded.error().message;
  }
}

TEST(WarehouseGuard, RefusesEverythingElse) {
  const std::string from = R"( FROM "shop"."t" AS "t")";
  for (const sql::Dialect& dialect : dialects()) {
    ASSERT_TRUE(guard("SELECT 1" + from, dialect));
    for (const std::string& text :
         Strings{"",
                 R"(DROP TABLE "shop"."t")",
                 "DELETE" + from,
                 "CALL x()",
                 "(SELECT 1" + from + ")",
                 "SELECT 1" + from + "; SELECT 2" + from,
                 "SELECT 1" + from + " -- note",
                 "SELECT 1 /* note */" + from,
                 "SELECT 1 # note\n" + from,
                 "SELECT *" + from,
                 R"(SELECT "t".*)" + from,
                 R"(SELECT 1 INTO "copy")" + from,
                 "SELECT 1" + from + " FOR UPDATE",
                 "SELECT current_user" + from,
                 "SELECT pg_sleep(9)" + from,
                 R"(SELECT "pg_sleep"(9))" + from,
                 R"(SELECT "shop"."own" (9))" + from,
                 R"(SELECT "shop".sum(9))" + from,
                 R"(SELECT CAST(1 AS "own"))" + from,
                 R"(SELECT 1::"own")" + from,
                 "SELECT 'any text'" + from,
                 "SELECT 'UTC''x'" + from,
                 "SELECT E'UTC'" + from,
                 "SELECT $$text$$" + from,
                 "SELECT @@project_id" + from,
                 "SELECT 1from" + from,
                 R"(SELECT "open)",
                 "SELECT (1" + from,
                 "SELECT 1)" + from,
                 "SELECT 1" + from + std::string(1, '\0'),
                 R"(SELECT 1 FROM "shop"."secret")",
                 R"(SELECT 1 FROM "other"."t")",
                 R"(SELECT 1 FROM "t")",
                 "SELECT 1 FROM shop.t",
                 R"(SELECT 1 FROM "shop"."t"."x")",
                 R"(SELECT 1 FROM ("shop"."secret"))",
                 "SELECT 1" + from + R"(, "shop"."secret")",
                 "SELECT 1" + from + R"( LEFT JOIN "shop"."t" AS "u" ON TRUE, "shop"."secret")",
                 "SELECT 1" + from + R"( CROSS JOIN "shop"."secret")",
                 R"(SELECT (SELECT 1 FROM "shop"."secret"))" + from,
                 "SELECT 1" + from + R"( WHERE 1 IN (SELECT 1 FROM "shop"."secret"))",
                 R"(SELECT DISTINCT FROM "shop"."secret")",
                 "SELECT 1" + from + R"( UNION ALL SELECT 1 FROM "shop"."secret")",
                 R"(WITH "secret" AS (SELECT 1 FROM "secret") SELECT 1 FROM "secret")",
                 R"(SELECT 1 FROM (SELECT 1 FROM (WITH "s" AS (SELECT 1) SELECT 1) AS "a") AS "b" CROSS JOIN "s")",
                 R"(WITH "gone" AS (DELETE)" + from + ") SELECT 1" + from,
                 R"(SELECT 1 FROM TABLE("system"."query"('UTC')))",
                 "SELECT 1 FROM EXTERNAL_QUERY('UTC', 'UTC')"}) {
      const auto guarded = guard(text, dialect);
      ASSERT_FALSE(guarded) << dialect.name << ": " << text;
      EXPECT_EQ(guarded.error().code, ErrorCode::guard_refused);
    }
  }
}

// BigQuery reads a backslash in a name as an escape, so the name would end elsewhere than the guard thinks.
TEST(WarehouseGuard, RefusesANameThatCouldEndInTwoPlaces) {
  EXPECT_FALSE(guard(R"(SELECT 1 AS "a\", 2 AS " FROM secret --" FROM "shop"."t")", sql::bigquery_dialect()));
}

}  // namespace
}  // namespace crossfoot::test
