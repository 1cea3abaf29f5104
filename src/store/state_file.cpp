#include "store/state_file.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <ranges>
#include <thread>

#include "core/text.h"
#include "store/database.h"

namespace crossfoot::store {
namespace {

namespace fs = std::filesystem;

constexpr int application_id = 0x58464f54;  // "XFOT", by which ingest knows to pass it over

// One script for each version, from 1.
Strings migrations() {
  constexpr std::string_view scripts =
#include "migrations.sql.inc"
      ;
  Strings all;
  for (const auto script : scripts | std::views::split(std::string_view("-- version")) | std::views::drop(1))
    all.push_back("--" + std::string(std::from_range, script));
  return all;
}

}  // namespace

class StateFile::Connection {
 public:
  using Work = std::function<Result<Json>(const Run&)>;

  explicit Connection(fs::path file) : file_(std::move(file)) {}
  Connection(const Connection&) = delete;
  ~Connection() {
    writer_ = {};
    if (database_) write_waiting();
  }

  [[nodiscard]] bool exists() const {
    std::error_code ignored;
    return fs::exists(file_, ignored);
  }

  Result<Json> use(const std::function<Result<Json>(Database&)>& work) {
    const std::scoped_lock lock(mutex_);
    if (!database_) database_ = TRY(open());
    write_waiting();
    return work(*database_);
  }

  void add_waiting(Work work) {
    const std::scoped_lock lock(waiting_mutex_);
    waiting_.push_back(std::move(work));
    if (!writer_.joinable()) writer_ = std::jthread([this](const std::stop_token& stop) { keep_writing(stop); });
    if (waiting_.size() == 1) has_work_.notify_one();
  }

  std::string version() {
    const std::scoped_lock lock(mutex_);
    const auto theirs = database_ ? database_->run("PRAGMA data_version") : Json(exists());
    return fmt("{} {}", durable_writes.load(), json_text(theirs.value_or(Json())));
  }

  std::atomic<int> durable_writes = 0;

 private:
  void keep_writing(const std::stop_token& stop) {
    for (std::unique_lock lock(waiting_mutex_);
         has_work_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested(); lock.lock()) {
      has_work_.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
      lock.unlock();
      if (!use([](Database&) { return Json(); })) std::ignore = take_waiting();
    }
  }

  std::vector<Work> take_waiting() {
    const std::scoped_lock lock(waiting_mutex_);
    return std::exchange(waiting_, {});
  }

  void write_waiting() {
    const std::vector<Work> all = take_waiting();
    if (all.empty() || !database_->run("PRAGMA synchronous = NORMAL")) return;
    std::ignore = database_->transact([&]() -> Result<Json> {
      for (const Work& work : all) TRY(work(std::bind_front(&Database::run, &*database_)));
      return Json();
    });
  }

  [[nodiscard]] Result<Database> open() const {
    if (file_.empty()) return fail(ErrorCode::bad_call, "There is no folder to remember that in. Set CROSSFOOT_HOME.");
    std::error_code ignored;
    fs::create_directories(file_.parent_path(), ignored);
    Database database(file_);
    const Strings scripts = migrations();
    const auto version = [&]() -> Result<std::size_t> {
      const std::size_t found = TRY(database.run("PRAGMA user_version"))[0]["user_version"];
      if (found > scripts.size())
        return fail(ErrorCode::bad_input, fmt("{} was written by a newer Crossfoot.", file_.string()));
      return found;
    };
    if (TRY(version()) == scripts.size()) return database;
    // It will hold figures. SQLite gives its log the same permissions.
    fs::permissions(file_, fs::perms::owner_read | fs::perms::owner_write, ignored);
    // Before the log, so that it stands in the file's own header.
    TRY(database.run(fmt("PRAGMA application_id = {}", application_id)));
    TRY(database.use_write_ahead_log());
    TRY(database.transact([&]() -> Result<Json> {
      // Another process may have come first.
      for (const std::string& script : scripts | std::views::drop(TRY(version()))) TRY(database.run_script(script));
      return database.run(fmt("PRAGMA user_version = {}", scripts.size()));
    }));
    return database;
  }

  fs::path file_;
  std::mutex mutex_;
  std::optional<Database> database_;
  std::mutex waiting_mutex_;
  std::condition_variable_any has_work_;
  std::vector<Work> waiting_;
  std::jthread writer_;
};

StateFile::StateFile(const fs::path& state_folder)
    : connection_(std::make_shared<Connection>(state_folder.empty() ? "" : state_folder / "state.sqlite")) {}

bool StateFile::exists() const { return connection_->exists(); }
void StateFile::write_soon(std::function<Result<Json>(const Run&)> work) const {
  connection_->add_waiting(std::move(work));
}
std::string StateFile::version() const { return connection_->version(); }

Result<Json> StateFile::read(const std::string& statement, const Json& parameters) const {
  if (!exists()) return Json::array();
  return connection_->use([&](Database& database) { return database.run(statement, parameters); });
}

Result<Json> StateFile::write(const std::string& statement, const Json& parameters, Keep keep) const {
  return transact([&](const Run& run) { return run(statement, parameters); }, keep);
}

Result<Json> StateFile::transact(const std::function<Result<Json>(const Run&)>& work, Keep keep) const {
  return connection_->use([&](Database& database) -> Result<Json> {
    TRY(database.run(keep == Keep::durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"));
    Json result = TRY(database.transact([&] { return work(std::bind_front(&Database::run, &database)); }));
    if (keep == Keep::durable) ++connection_->durable_writes;
    // So that a copy of the file alone has it too. If others are reading, the log keeps it.
    if (keep == Keep::durable) std::ignore = database.run("PRAGMA wal_checkpoint(PASSIVE)");
    return result;
  });
}

}  // namespace crossfoot::store
