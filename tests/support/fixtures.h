// Files, sessions and answers in a form that is short to write in a test.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>

#include "workflow/session.h"

namespace crossfoot::test {

namespace fs = std::filesystem;

const fs::path sample_folder = fs::path(SOURCE_FOLDER) / "examples/roastery";
const Date today = Date::of(2026, 6, 15).value();
const Timestamp now{today.days * micros_per_day};

// `usual`, or CROSSFOOT_TEST_EFFORT percent of it.
int effort(int usual);

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

using Files = std::map<std::string, std::string>;

// A temporary folder with the files in `data()`, and room for Crossfoot's own beside it.
class Sandbox {
 public:
  explicit Sandbox(const Files& files = {});
  Sandbox(Sandbox&& other) noexcept : root_(std::exchange(other.root_, {})) {}
  ~Sandbox();

  [[nodiscard]] fs::path data() const { return root_ / "data"; }
  [[nodiscard]] fs::path home() const { return root_ / "home"; }
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] workflow::SessionOptions options(const fs::path& source = {}) const;
  [[nodiscard]] workflow::Session open(const catalog::Settings& settings = {}) const&;
  // A session looks at its files before each turn, so they stay until the tests end.
  [[nodiscard]] workflow::Session open(const catalog::Settings& settings = {}) &&;
  // Why it cannot be opened.
  [[nodiscard]] std::string refusal() const;

 private:
  fs::path root_;
};

const workflow::Session& sample();

std::string read_file(const fs::path& file);
workflow::Turn ask(const workflow::Session& session, std::string_view question);
// "North 10; South 20.5", with figures to ten digits and "-" for null.
std::string flat(const Table& rows);
// The rows; the text of a turn that is told or degraded; or else the state.
std::string outcome(const workflow::Turn& turn);
inline std::string answer(const workflow::Session& session, std::string_view question) {
  return outcome(ask(session, question));
}
// Of one file named records.csv.
std::string answer(const std::string& csv, std::string_view question);
// What reading the files skipped or changed, one a line.
std::string changes(const workflow::Session& session);

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, std::string(text))
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, std::string(text))

}  // namespace crossfoot::test
