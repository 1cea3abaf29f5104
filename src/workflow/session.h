// One source, opened for one caller. Turns are independent, and may run on several threads at once.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "ingest/load_bounds.h"
#include "store/folders.h"
#include "workflow/turn.h"

namespace crossfoot::store {
struct Caller;
}  // namespace crossfoot::store

namespace crossfoot::workflow {

class SharedSource;
struct Vantage;

enum class Stage { reading, consulting, running, checking };

constexpr auto enum_names(Stage /*tag*/) {
  return std::to_array<std::string_view>({"reading", "consulting", "running", "checking"});
}

struct SessionOptions {
  std::filesystem::path source;      // or a warehouse's URL; empty for the demo
  std::filesystem::path model_file;  // if not the source's own
  std::string role;                  // from the adapter; it then decides the policy
  std::string user;                  // from the adapter: whose reports and preferences
  bool is_guest = false;             // the state file is someone else's
  bool is_visitor = false;           // and they could be anyone
  Mode mode = Mode::governed;
  bool is_demo = false;  // once it stands as the source
  store::Folders folders;
  catalog::Policy policy;
  catalog::Settings settings;  // these come before remembered choices
  bool recalls_choices = true;
  bool recalls_words = true;  // those of the choices that are about wording
  bool forgets_choices = false;
  bool records_turns = true;
  bool is_served = false;   // to callers who are not at this machine's command line
  bool uses_caches = true;  // a columnar copy, a warehouse's profile, rollups and earlier answers
  std::optional<Date> today;
  std::chrono::milliseconds time_limit = std::chrono::seconds(60);
  std::string memory_limit;
  ingest::LoadBounds bounds;
  std::function<void(std::string_view task, double fraction)> progress;
  bool may_settle = true;      // choices about the files, which hold for every caller
  std::string correlation_id;  // for its turns, where the adapter has one
  std::function<void(Stage stage, std::string_view reading)> on_stage;

  // A model file that is given alone says where its data is. Empty for the demo.
  [[nodiscard]] const std::filesystem::path& given_source() const { return source.empty() ? model_file : source; }
};

enum class Depth { plan_only, answer };

inline void announce(const SessionOptions& options, Stage stage, std::string_view reading = {}) {
  if (options.on_stage) options.on_stage(stage, reading);
}

class Session {
 public:
  static Result<Session> open(SessionOptions options);

  [[nodiscard]] Turn ask(std::string_view question, Depth depth, const Cancellation& cancellation) const;
  // An error for a plan that is not valid here; a turn for one that is valid but refused.
  [[nodiscard]] Result<Turn> run(const plan::Plan& plan, const Cancellation& cancellation,
                                 const Strings& assumptions = {}, plan::Drawing drawing = plan::Drawing::any) const;
  // With its periods as they are today.
  [[nodiscard]] Turn rerun(const Recipe& recipe, const Cancellation& cancellation) const;
  // A turn that is about the conversation, and asks nothing of the data.
  [[nodiscard]] Turn say(decltype(Turn::outcome) outcome) const;
  [[nodiscard]] Turn decline(const Error& error) const;
  // Why it would not run, if it would not. No database work.
  [[nodiscard]] Result<plan::ApprovedPlan> vet(const plan::Plan& plan) const;
  // Remembers an option's settings for this source, and reads it again under them.
  [[nodiscard]] Result<Session> with_choice(const catalog::Settings& settings) const;

  [[nodiscard]] const catalog::Model& model() const;
  [[nodiscard]] const SessionOptions& options() const;
  [[nodiscard]] Strings examples() const;
  [[nodiscard]] const store::Caller& caller() const;
  [[nodiscard]] const Reader& reader() const;
  // As it was on opening.
  [[nodiscard]] const language::Memory& memory() const;
  [[nodiscard]] bool has_provider() const;
  [[nodiscard]] Date today() const;
  // For a log: nothing unless the configuration says so, and then no more than a language model could be sent.
  [[nodiscard]] std::string logged(std::string_view wording) const;

 private:
  friend class Conversation;
  friend class SharedSource;
  struct Parts;
  // What a follow-up goes on from.
  struct Before {
    const plan::Plan* plan = nullptr;
    Recipe recipe;
  };
  [[nodiscard]] Turn take(std::string_view question, Depth depth, const Before& before, const language::Memory& memory,
                          const Cancellation& cancellation) const;
  [[nodiscard]] Turn take_once(std::string_view question, Depth depth, const Before& before,
                               const language::Memory& memory, const Cancellation& cancellation) const;
  Session(std::shared_ptr<SharedSource> source, std::shared_ptr<const Vantage> vantage, SessionOptions options,
          store::Caller caller, language::Memory memory);

  std::shared_ptr<const Parts> parts_;
};

}  // namespace crossfoot::workflow
