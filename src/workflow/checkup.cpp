#include "workflow/checkup.h"

#include "backend/warehouse_backend.h"
#include "core/cache_folder.h"

#include "core/scratch_folder.h"
#include "warehouse/connect.h"
#include "workflow/configuration.h"
#include "workflow/day_ledger.h"
#include "workflow/persona.h"
#include "workflow/source.h"

namespace crossfoot::workflow {
namespace {

namespace fs = std::filesystem;
using Finding = Result<std::string>;

std::string presence_of(const fs::path& file) {
  if (file.empty()) return "none, and no folder for one";
  std::error_code ignored;
  return fs::exists(file, ignored) ? file.string() : fmt("none at {}", file.string());
}

Finding check_state(const store::Folders& folders) {
  const store::StateFile state(folders.state);
  const Json verdict = TRY(state.transact([](const store::StateFile::Run& run) {
    return run("SELECT quick_check AS verdict FROM pragma_quick_check", Json::array());
  }));
  std::string file = (folders.state / "state.sqlite").string();
  if (verdict.at(0).at("verdict") == "ok") return file;
  return fail(ErrorCode::bad_input, fmt("{} is damaged. Restore it from a backup.", file));
}

Finding check_cache(const fs::path& folder) {
  const auto scratch = TRY(ScratchFolder::inside(folder));
  if (!write_cached(scratch->path() / "trial", "trial"))
    return fail(ErrorCode::bad_input, fmt("Nothing can be written in {}. Is the disk full?", folder.string()));
  std::error_code ignored;
  return fmt("{}, with {:.1f} GB free", folder.string(),
             static_cast<double>(fs::space(folder, ignored).available) / 1e9);
}

Finding check_persona(const fs::path& file) {
  Strings notices;
  current_persona(file, store::StateFile({}), notices);
  if (!notices.empty()) return fail(ErrorCode::bad_input, notices.front());
  return presence_of(file);
}

// Each model alone and once, so that neither a retry nor the fallback hides a fault.
std::vector<Check> check_provider(provider::Settings settings, const store::Folders& folders,
                                  const Cancellation& cancellation) {
  const provider::Request trial{
      "doctor",
      "Reply with a JSON object in which ok is true.",
      {{.text = "Are you there?"}},
      R"({"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"], "additionalProperties": false})"};
  DayLedger ledger{store::StateFile(folders.state)};
  settings.retries = 0;
  const auto answers = [&](const std::string& model) {
    return [&](const auto&) { return fmt("{} answers at {}", model, settings.url); };
  };
  std::vector<Check> checks;
  for (const auto& [subject, model] :
       {std::pair("Language model", settings.model), {"Fallback model", std::exchange(settings.fallback_model, "")}}) {
    settings.model = model;
    if (!model.empty())
      checks.push_back(
          {subject, provider::Client(settings, ledger, cancellation).ask(trial).transform(answers(model))});
  }
  if (const std::string& model = settings.embedding_model; !model.empty())
    checks.push_back(
        {"Embeddings", provider::Client(settings, ledger, cancellation).embed({"trial"}).transform(answers(model))});
  return checks;
}

// With no profile, which could be billed.
Finding check_warehouse(const std::string& url, const SessionOptions& options, const Cancellation& cancellation) {
  const warehouse::Address address = TRY(warehouse::parse_address(url));
  const warehouse::Connection connection = TRY(warehouse::connect(address));
  backend::Meter meter;
  const backend::Catalog catalog = TRY(connection->catalog(
      address.tables, {std::chrono::steady_clock::now() + options.time_limit, cancellation, meter}));
  const sql::Query constant{.select = {.outputs = {{sql::column("trial", "value_1"), "one"}},
                                       .from = {sql::Literals{{{Decimal{1}}}}, "trial"}}};
  const auto backend = backend::warehouse_backend(connection, catalog, {});
  TRY(backend->run(TRY(backend->prepare({&constant, 1}, {})), options.time_limit, cancellation));
  return fmt("{} runs queries, and has {}", address.shown(), counted(std::ssize(catalog.tables), "table"));
}

Finding check_source(const SessionOptions& given, const Cancellation& cancellation) {
  const SessionOptions options = TRY(with_source(given));
  if (const std::string data = data_of(options).string(); is_url(data))
    return check_warehouse(data, options, cancellation);
  const LoadedSource loaded = TRY(load_source(options));
  std::int64_t rows = 0;
  for (const catalog::Entity& entity : loaded.model->entities) rows += entity.rows;
  return fmt("{} has {} and {}", options.is_demo ? "the retail demo" : options.source.string(),
             counted(std::ssize(loaded.model->entities), "table"), counted(rows, "row"));
}

}  // namespace

std::vector<Check> check_up(const SessionOptions& options, const Cancellation& cancellation) {
  const store::Folders& folders = options.folders;
  const Result<Configuration> configuration = read_configuration(folders);
  std::vector<Check> checks{
      {"State", check_state(folders)},
      {"Cache", check_cache(folders.cache)},
      {"Persona", check_persona(folders.persona_file())},
      {"Configuration", configuration.transform([&](const auto&) { return presence_of(folders.config_file()); })}};
  if (!configuration) return checks;
  if (configuration->provider) {
    checks.append_range(check_provider(*configuration->provider, folders, cancellation));
  } else {
    checks.push_back({"Language model", "none is configured, and none is needed"});
  }
  checks.push_back({"Source", check_source(options, cancellation)});
  return checks;
}

}  // namespace crossfoot::workflow
