#include "support/fixtures.h"

#include <unistd.h>

#include <deque>
#include <fstream>
#include <sstream>

#include "core/enums.h"

namespace crossfoot::test {

int effort(int usual) {
  const char* percent = std::getenv("CROSSFOOT_TEST_EFFORT");
  return percent != nullptr ? std::max(1, usual * std::stoi(percent) / 100) : usual;
}

Sandbox::Sandbox(const Files& files) {
  std::string pattern = (fs::temp_directory_path() / "crossfoot-test-XXXXXX").string();
  root_ = mkdtemp(pattern.data());
  fs::create_directories(data());
  fs::create_directories(home());
  for (const auto& [name, bytes] : files) write(name, bytes);
}

Sandbox::~Sandbox() {
  if (!root_.empty()) fs::remove_all(root_);
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(data() / name, std::ios::binary) << bytes;
}

workflow::SessionOptions Sandbox::options(const fs::path& source) const {
  return {.source = source.empty() ? data() : source,
          .user = "x",
          .folders = {home(), home() / "cache", home()},
          .today = today};
}

workflow::Session Sandbox::open(const catalog::Settings& settings) && {
  static std::deque<Sandbox> kept;
  return kept.emplace_back(std::move(*this)).open(settings);
}

workflow::Session Sandbox::open(const catalog::Settings& settings) const& {
  workflow::SessionOptions all = options();
  all.settings = settings;
  return must(workflow::Session::open(all));
}

std::string Sandbox::refusal() const {
  const auto session = workflow::Session::open(options());
  return session ? "(it opened)" : session.error().message;
}

const workflow::Session& sample() {
  static const Sandbox sandbox;
  static const workflow::Session session = must(workflow::Session::open(sandbox.options(sample_folder)));
  return session;
}

std::string read_file(const fs::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

workflow::Turn ask(const workflow::Session& session, std::string_view question) {
  return session.ask(question, workflow::Depth::answer, {});
}

std::string flat(const Table& rows) {
  Strings lines;
  for (const Row& row : rows) {
    Strings cells;
    for (const Value& cell : row)
      cells.push_back(is_null(cell) ? "-" : as_double(cell) ? fmt("{:.10g}", *as_double(cell) + 0.0) : to_text(cell));
    lines.push_back(join(cells, " "));
  }
  return join(lines, "; ");
}

std::string outcome(const workflow::Turn& turn) {
  if (turn.status() == workflow::Status::told) return turn.text();
  if (const auto* answered = std::get_if<workflow::Answered>(&turn.outcome)) return flat(answered->answer->rows);
  return turn.status() == workflow::Status::degraded ? turn.text() : std::string(name_of(turn.state()));
}

std::string answer(const std::string& csv, std::string_view question) {
  return answer(Sandbox({{"records.csv", csv}}).open(), question);
}

std::string changes(const workflow::Session& session) {
  Strings all = session.model().skipped;
  for (const catalog::Entity& entity : session.model().entities) all.append_range(entity.changes);
  return join(all, "\n");
}

}  // namespace crossfoot::test
