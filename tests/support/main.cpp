#include <gtest/gtest.h>

#include <iostream>

int main(int count, char** values) {
  testing::InitGoogleTest(&count, values);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  std::cout << all.successful_test_count() << " passed, " << all.failed_test_count() << " failed, "
            << all.skipped_test_count() << " skipped\n";
  return all.test_to_run_count() == 0 ? 1 : status;
}
