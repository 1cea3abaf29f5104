// A chat that outlasts a change to its data.
#include "support/fixtures.h"
#include "tools/chat.h"

namespace crossfoot::test {
namespace {

TEST(ChatOverNewData, DoesNotSaveTheOldFiguresAsItsOwn) {
  const Sandbox sandbox(Files{{"sales.csv", "region,amount\nNorth,10\nSouth,20\n"}});
  tools::Chat chat(sandbox.open());
  EXPECT_EQ(outcome(must(chat.say("total amount", {}))), "30");
  must(chat.say("what can I ask?", {}));
  EXPECT_HAS(must(chat.say("save it", {})).text(), "Saved as report 1");

  sandbox.write("sales.csv", "region,amount\nNorth,10\nSouth,20\nWest,400\n");
  must(chat.say("what can I ask?", {}));
  EXPECT_EQ(must(chat.say("save it", {})).status(), workflow::Status::declined);
  EXPECT_EQ(outcome(must(chat.say("total amount", {}))), "430");
}

}  // namespace
}  // namespace crossfoot::test
