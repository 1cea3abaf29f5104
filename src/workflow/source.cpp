#include "workflow/source.h"

#include <algorithm>
#include <ranges>

#include "backend/tab.h"
#include "catalog/conveniences.h"
#include "catalog/view.h"
#include "gateway/survey.h"
#include "ingest/warehouse_load.h"
#include "modelfile/model_file.h"
#include "store/choices.h"
#include "workflow/column_roles.h"
#include "workflow/configuration.h"

namespace crossfoot::workflow {
namespace {

namespace fs = std::filesystem;
using modelfile::Expectation;
using modelfile::Mistake;
using modelfile::ModelFile;

// Keeps to the configured caps where no caller has opened a Tab.
class OwnTab {
 public:
  explicit OwnTab(const SessionOptions& options) {
    if (backend::Tab::current() != nullptr) return;
    const auto caps =
        read_configuration(options.folders).transform([](const Configuration& read) { return read.warehouse.caps; });
    tab_.emplace(meter_.emplace(caps.value_or(backend::ByteCaps())), never_);
  }

 private:
  std::optional<backend::Meter> meter_;
  Cancellation never_;
  std::optional<backend::Tab> tab_;
};

store::Choices choices_of(const SessionOptions& options) {
  return {store::StateFile(options.folders.state), source_key(options), words_owner(options)};
}

// Those given come first, then the model file's, then those remembered.
Result<catalog::Settings> settings_for(const SessionOptions& options, const catalog::Settings& declared) {
  catalog::Settings settings = options.settings;
  settings.insert_range(declared);
  if (!options.recalls_choices) return settings;
  for (const auto& [subject, kind, value] : TRY(choices_of(options).recall())) {
    if (!settings.contains(kind)) settings.emplace(subject, value);
  }
  return settings;
}

// A misspelt setting must not pass for one that took effect.
Result<> check_settings(const catalog::Settings& settings, const catalog::Model& model, bool has_model_file) {
  const Strings kinds{"dates", "decimal", "totals", "blanks", "encoding"};
  for (const auto& [key, value] : settings) {
    if (!has_model_file && confirms_role(model, key, value)) continue;
    if (std::ranges::contains(kinds, key) || model.settings.contains(key) || model.find_field(key) != nullptr ||
        model.find_entity(key) != nullptr)
      continue;
    return fail(ErrorCode::bad_call,
                fmt("There is no setting \"{}\". Give {}, or the id of a column or table.", key, join(kinds, ", ")));
  }
  return {};
}

Result<LoadedSource> load(const SessionOptions& options, const ModelFile* file) {
  if (options.forgets_choices) TRY(choices_of(options).forget());
  const catalog::Settings settings =
      TRY(settings_for(options, file != nullptr ? file->settings() : catalog::Settings()));
  const fs::path data = file != nullptr && names_the_data(options) ? file->source() : options.source;
  std::error_code ignored;
  // The message for a missing file would show it.
  if (const std::string text = lowercase(data.string());
      !is_url(text) && (text.contains("password=") || (text.contains(':') && text.contains('@'))) &&
      !fs::exists(data, ignored))
    return fail(ErrorCode::bad_call,
                "There is no such file, and a warehouse's URL starts with postgresql://, trino:// or bigquery://.");
  LoadedSource loaded;
  if (is_url(data.string())) {
    const auto warehouse = std::make_shared<const WarehouseSource>(TRY(open_warehouse(data.string(), options)));
    loaded = {warehouse->source, file != nullptr, warehouse};
  } else {
    loaded = {TRY(ingest::load(data, {options.folders.cache, settings, options.memory_limit, options.progress,
                                      file != nullptr && file->stores_utc(), options.bounds,
                                      options.uses_caches && options.bounds.unpacked_bytes == 0
                                          ? TRY(read_configuration(options.folders)).cache_bytes
                                          : 0})),
              file != nullptr};
  }
  if (options.recalls_choices) TRY(check_settings(options.settings, *loaded.model, file != nullptr));
  return loaded;
}

// Empty if it holds.
Result<std::optional<Mistake>> test(const Expectation& expected, const gateway::Gateway& gateway) {
  const catalog::Model& model = gateway.model();
  const catalog::Field& first = model.field(expected.fields.front());
  const bool is_profiled = expected.fields.size() == 1 && !first.expression;
  const std::string fields = listed(expected.fields);
  Mistake mistake = expected.place;
  std::int64_t rows = 0;
  switch (expected.kind) {
    case Expectation::Kind::unique:
      rows = is_profiled && first.unique ? 0 : TRY(gateway::count_repeats(expected.fields, gateway));
      mistake.message = fmt("{} must tell rows apart, but {} have the same as another.", fields, counted(rows, "row"));
      mistake.hint = "A join to it would multiply amounts. Name a column that is unique, or remove the repeats.";
      break;
    case Expectation::Kind::one_at_a_time:
      rows = TRY(gateway::count_repeats(expected.fields, gateway));
      mistake.message =
          fmt("{} have the same {} as another, so their balances would be added up.", counted(rows, "row"), fields);
      mistake.hint =
          "Give the rows a finer time, or add to \"per\" what tells them apart. If they are parts of one balance, say "
          "\"add_ties: true\".";
      break;
    case Expectation::Kind::complete:
      rows = is_profiled ? first.nulls : TRY(gateway::count_gaps(expected.fields, gateway));
      mistake.message = fmt("{} is the key, but is missing in {}.", fields, counted(rows, "row"));
      mistake.hint = "Name a column that every row has, or leave the key out.";
      break;
    case Expectation::Kind::points_somewhere:
      rows = TRY(gateway::count_orphans(model.join(first.id), gateway));
      mistake.message = fmt("In {}, {} matches no {}.", counted(rows, "row"), fields, model.join(first.id).to);
      mistake.hint = "Such rows are kept, under a blank label.";
      mistake.is_warning = true;
      break;
  }
  return rows == 0 ? std::nullopt : std::optional(mistake);
}

struct Declared {
  LoadedSource source;  // with no model, if the file's own mistakes stopped the load
  ModelReport report;
};

Result<Declared> declare(const SessionOptions& options, const fs::path& path, bool is_thorough) {
  if (!fs::is_regular_file(path))
    return fail(ErrorCode::bad_input, fmt("There is no model file at {}.", path.string()));
  const ModelFile file = ModelFile::read(path);
  if (modelfile::has_errors(file.mistakes())) return Declared{.report = {file.mistakes()}};
  const LoadedSource source = TRY(load(options, &file));
  modelfile::Applied applied = modelfile::apply(file, *source.model, *source.backend);
  const auto own = std::make_shared<catalog::Model>(std::move(applied.model));
  Declared declared{source, {std::move(applied.mistakes)}};
  declared.source.model = own;
  if (modelfile::has_errors(declared.report.mistakes)) return declared;

  catalog::Model& model = *own;
  for (catalog::Field& field : model.fields) {
    model.calendar.make_local(field.min);
    model.calendar.make_local(field.max);
    for (Value& date : field.stock_dates) model.calendar.make_local(date);
    // The hour that a clock change repeats is out of order.
    std::ranges::sort(field.stock_dates, is_less);
  }
  const gateway::Gateway gateway(source.profiled, own, {}, options.time_limit);
  for (const Expectation& expected : applied.expectations) {
    if (!is_thorough && expected.kind == Expectation::Kind::points_somewhere) continue;
    if (ingest::is_unprofiled(model.entity(model.field(expected.fields.front()).entity))) continue;
    if (expected.kind == Expectation::Kind::one_at_a_time) declared.source.never_repeating.push_back(expected.fields);
    if (auto mistake = TRY(test(expected, gateway))) declared.report.mistakes.push_back(std::move(*mistake));
    declared.report.keys_and_joins +=
        expected.kind == Expectation::Kind::complete || expected.kind == Expectation::Kind::points_somewhere ? 1 : 0;
  }
  declared.report.metrics = model.metrics.size();
  std::ranges::stable_sort(declared.report.mistakes, {},
                           [](const Mistake& mistake) { return std::tie(mistake.file, mistake.line); });
  return declared;
}

ingest::Source with_model(ingest::Source source, std::shared_ptr<const catalog::Model> model) {
  source.model = std::move(model);
  return source;
}

Result<ingest::Source> surveyed(catalog::Model view, const LoadedSource& loaded, const SessionOptions& options) {
  const auto model = std::make_shared<catalog::Model>(std::move(view));
  const auto done = gateway::survey(*model, gateway::Gateway(loaded.profiled, model, {}, options.time_limit));
  if (!done && loaded.warehouse) return std::unexpected(done.error());
  // The database's own words may quote a row.
  if (!done)
    return fail(ErrorCode::bad_input, fmt("The model's derived fields cannot be computed on this data ({}).",
                                          done.error().message.substr(0, done.error().message.find(':'))));
  return with_model(loaded, model);
}

// Not for a role, which could pick out single rows by their numbers. A model file says itself what a table has.
ingest::Source with_conveniences(const ingest::Source& source) {
  const auto model = std::make_shared<catalog::Model>(*source.model);
  // In a warehouse, a table could come to have several rows for each of its parent's.
  if (model->declarations.empty() && !model->is_live) catalog::fold_extensions(*model);
  catalog::number_rows(*model);
  return with_model(source, model);
}

}  // namespace

Result<LoadedSource> load_source(const SessionOptions& options) {
  const OwnTab tab(options);
  const fs::path path = model_file_of(options);
  if (path.empty()) return load(options, nullptr);
  Declared declared = TRY(declare(options, path, false));
  std::erase_if(declared.report.mistakes, [](const Mistake& mistake) { return mistake.is_warning; });
  if (const auto& mistakes = declared.report.mistakes; !mistakes.empty()) {
    // So that it is noticed when the data has been put right.
    if (const auto& warehouse = declared.source.warehouse) {
      for (const std::string& table : std::views::values(warehouse->table_names)) warehouse->memory->forget(table);
    }
    return fail(ErrorCode::bad_input,
                fmt("{}{}", modelfile::to_text(mistakes.front()),
                    mistakes.size() > 1 ? fmt(" `crossfoot check` lists all {} mistakes.", mistakes.size()) : ""));
  }
  return declared.source;
}

Result<ingest::Source> view_of(const LoadedSource& loaded, const SessionOptions& options) {
  const OwnTab tab(options);
  if (!loaded.has_model_file && !options.role.empty())
    return fail(ErrorCode::bad_call, "This source has no model file, so it has no roles.");
  if (!loaded.has_model_file)
    return with_conveniences(with_model(loaded, with_confirmed_roles(*loaded.model, TRY(settings_for(options, {})))));
  if (options.role.empty()) return surveyed(*loaded.model, loaded, options).transform(with_conveniences);
  const auto& roles = loaded.model->roles;
  const auto role = std::ranges::find(roles, options.role, &catalog::AccessRole::name);
  if (role == roles.end()) {
    const Strings names(std::from_range, roles | std::views::transform(&catalog::AccessRole::name));
    return fail(ErrorCode::bad_call,
                fmt("The model has no role \"{}\". It has {}.", options.role, names.empty() ? "none" : listed(names)),
                options.role, names);
  }
  return surveyed(catalog::as_seen_by(*loaded.model, *role), loaded, options);
}

Result<ModelReport> check_model(const SessionOptions& options) {
  const OwnTab tab(options);
  const fs::path path = model_file_of(options);
  if (path.empty())
    return fail(ErrorCode::bad_input,
                fmt("{} has no crossfoot.yaml. `crossfoot init` writes one.", shown_source(options.source)));
  const Declared declared = TRY(declare(options, path, true));
  if (!modelfile::has_errors(declared.report.mistakes)) TRY(surveyed(*declared.source.model, declared.source, options));
  return declared.report;
}

Result<std::string> starter_model(const SessionOptions& options, std::string_view source) {
  if (is_yaml(options.source)) return fail(ErrorCode::bad_call, "Give the data itself as --data, not a model file.");
  const OwnTab tab(options);
  return modelfile::starter_text(*TRY(load(options, nullptr)).model, source);
}

}  // namespace crossfoot::workflow
