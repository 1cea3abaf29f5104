// Where state and configuration are, in an environment with no HOME, as a service or a container may have.
#include "support/program.h"

namespace crossfoot::test {
namespace {

const Files sales{{"sales.csv", "region,amount\nNorth,10\nSouth,20\n"}};

TEST(Folders, AreNeverInTheWorkingFolder) {
  const Sandbox sandbox(sales);
  const Exit exit = run(sandbox, "ask --data sales.csv total amount", "",
                        fmt("CROSSFOOT_HOME= XDG_CACHE_HOME='{}'", sandbox.home().string()));
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_FALSE(fs::exists(sandbox.data() / ".local"));
}

TEST(Folders, AreEachTakenFromTheirOwnVariable) {
  const Sandbox sandbox(sales);
  const Exit exit = run(sandbox, "ask --data sales.csv --save-as Total total amount", "",
                        fmt("CROSSFOOT_HOME= XDG_STATE_HOME='{}' TMPDIR='{}'", sandbox.home().string(),
                            sandbox.data().parent_path().string()));
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_TRUE(fs::exists(sandbox.home() / "crossfoot" / "state.sqlite"));
}

}  // namespace
}  // namespace crossfoot::test
