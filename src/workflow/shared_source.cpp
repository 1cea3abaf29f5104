#include "workflow/shared_source.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "backend/tab.h"
#include "core/enums.h"
#include "core/file_stamp.h"
#include "store/choices.h"
#include "workflow/column_roles.h"
#include "workflow/configuration.h"
#include "workflow/source.h"
#include "workflow/source_watch.h"
#include "workflow/steps.h"
#include "workflow/vantage.h"

namespace crossfoot::workflow {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

Result<> check_mode(const SessionOptions& options, const Configuration& configuration) {
  if (configuration.provider || (options.mode != Mode::ai && options.mode != Mode::compare)) return {};
  return fail(ErrorCode::bad_call,
              fmt("--mode {} needs a language model, and {} names no provider.", name_of(options.mode),
                  options.is_guest ? "config.yaml" : (options.folders.config / "config.yaml").string()));
}

}  // namespace

struct SharedSource::Parts {
  // Under the lock, once it is shared.
  Result<> load() {
    // First, so that the old data is let go, and a change during the load is noticed. A warehouse's holds no rows.
    const bool keeps_old = loaded && loaded->warehouse && !watch->sees_change();
    if (!keeps_old) vantages.clear(), loaded = LoadedSource();
    watch.emplace(given);
    auto fresh = metered([&] {
      return with_source(given).and_then(
          [&](SessionOptions found) { return load_source(resolved = std::move(found)); });
    });
    given.forgets_choices = false;
    profiled = Clock::now();
    if (!fresh && keeps_old) return std::unexpected(fresh.error());
    ++loads;
    vantages.clear();
    loaded = std::move(fresh);
    is_warehouse = loaded && loaded->warehouse;
    return loaded.transform([](const LoadedSource&) {});
  }

  template <class Work>
  std::invoke_result_t<Work> metered(const Work& work) {
    backend::Meter meter(configuration.warehouse.caps);
    const Cancellation never;
    const backend::Tab tab(meter, never);
    auto result = work();
    profiling_bill += meter.billed();
    return result;
  }

  Result<std::shared_ptr<const Vantage>> vantage_for(SessionOptions& options) {
    const std::scoped_lock lock(mutex);
    if (!loaded) return std::unexpected(loaded.error());
    options.source = resolved.source;
    options.is_demo = resolved.is_demo;
    options.settings = resolved.settings;
    options.recalls_choices = resolved.recalls_choices;
    if (!options.today) options.today = resolved.today;
    const std::pair key(options.role, options.role.empty() && options.policy.show_personal);
    if (!vantages.contains(key)) {
      const ingest::Source view = TRY(metered([&] { return view_of(*loaded, options); }));
      const catalog::Policy policy{options.role.empty() ? key.second : view.model->viewer.show_personal};
      vantages[key] = std::make_shared<Vantage>(view, policy, options.time_limit, configuration.provider, loads.load());
    }
    return vantages[key];
  }

  const SessionOptions opened;
  const Configuration configuration;
  const store::Caller caller;
  SessionOptions given = opened;
  std::mutex mutex;
  SessionOptions resolved;
  Result<LoadedSource> loaded;
  std::map<std::pair<std::string, bool>, std::shared_ptr<const Vantage>> vantages;
  std::optional<SourceWatch> watch;
  Clock::time_point profiled;
  std::atomic<bool> is_warehouse = false;
  std::atomic<std::int64_t> profiling_bill = 0;
  std::atomic<int> loads = 0;
};

SharedSource::SharedSource(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
SharedSource::~SharedSource() = default;

Result<std::shared_ptr<SharedSource>> SharedSource::open(SessionOptions options) {
  Configuration configuration = TRY(read_configuration(options.folders));
  TRY(check_mode(options, configuration));
  store::Caller caller = TRY(caller_of(options));
  auto parts = std::make_unique<Parts>(std::move(options), std::move(configuration), std::move(caller));
  TRY(parts->load());
  return std::shared_ptr<SharedSource>(new SharedSource(std::move(parts)));
}

const SessionOptions& SharedSource::options() const { return parts_->opened; }

Result<Session> SharedSource::session(SessionOptions options) {
  TRY(check_mode(options, parts_->configuration));
  store::Caller caller = as_caller(parts_->caller, options);
  std::shared_ptr<const Vantage> vantage = TRY(parts_->vantage_for(options));
  options.policy = vantage->reader.policy;
  language::Memory memory;
  if (const store::Choices choices(caller.file, caller.source, words_owner(options));
      options.recalls_choices && options.recalls_words)
    memory = {TRY(choices.recall(store::Wording::word)), TRY(choices.recall(store::Wording::sense)),
              TRY(choices.recall(store::Wording::question))};
  return Session(shared_from_this(), std::move(vantage), std::move(options), std::move(caller), std::move(memory));
}

Result<> SharedSource::settle(const catalog::Settings& settings, const catalog::Model& model) {
  std::vector<store::Choice> choices;
  for (const auto& [subject, value] : settings) {
    const catalog::OpenChoice* open = open_choice_about(model, subject);
    const bool is_offered = open != nullptr && open->subject == subject &&
                            std::ranges::contains(open->alternatives, value, &catalog::OpenChoice::Alternative::value);
    if (!is_offered && !confirms_role(model, subject, value))
      return fail(ErrorCode::bad_call, "That is not one of the choices that this source leaves open.");
    choices.push_back({subject, is_offered ? open->kind : std::string(role_kind), value});
  }
  const std::scoped_lock lock(parts_->mutex);
  for (const store::Choice& choice : choices) {
    TRY(store::Choices(parts_->caller.file, parts_->caller.source).remember(choice));
    parts_->given.settings.erase(choice.subject), parts_->resolved.settings.erase(choice.subject);
  }
  parts_->vantages.clear();
  if (std::ranges::any_of(choices, [](const store::Choice& choice) { return choice.kind != role_kind; }))
    TRY(parts_->load());
  return parts_->loaded.transform([](const LoadedSource&) {});
}

void SharedSource::refresh() {
  const std::scoped_lock lock(parts_->mutex);
  // No more often than this, even where every start takes a new profile.
  const auto lifetime =
      std::max<std::chrono::seconds>(parts_->configuration.warehouse.profile_lifetime, std::chrono::minutes(1));
  if (parts_->watch->sees_change() || (parts_->is_warehouse && Clock::now() - parts_->profiled > lifetime))
    std::ignore = parts_->load();
}

Result<> SharedSource::renew(int load, const Strings& entities) {
  const std::scoped_lock lock(parts_->mutex);
  if (load != parts_->loads) return {};
  std::error_code ignored;
  if (!parts_->is_warehouse) return fs::remove_all(parts_->loaded->copy, ignored), parts_->load();
  const WarehouseSource& source = *parts_->loaded->warehouse;
  for (const auto& [entity, table] : source.table_names) {
    if (std::ranges::contains(entities, entity)) source.memory->forget(table);
  }
  return parts_->load();
}

std::string SharedSource::circumstances() {
  refresh();
  // Every time zone's day starts on a quarter of an hour.
  const auto quarter_hours = std::chrono::system_clock::now().time_since_epoch() / std::chrono::minutes(15);
  return fmt("{} {} {} {}", loads(), quarter_hours, parts_->caller.file.version(),
             stamp_of_file(options().folders.persona_file()));
}

int SharedSource::loads() const { return parts_->loads; }

const WarehouseSettings* SharedSource::warehouse() const {
  return parts_->is_warehouse ? &parts_->configuration.warehouse : nullptr;
}

std::int64_t SharedSource::take_profiling_bill() { return parts_->profiling_bill.exchange(0); }

Result<std::shared_ptr<const Vantage>> SharedSource::vantage(SessionOptions options) {
  return parts_->vantage_for(options);
}

}  // namespace crossfoot::workflow
