#include "ingest/load.h"

#include <algorithm>
#include <future>
#include <map>
#include <ranges>
#include <thread>

#include "backend/watch.h"
#include "core/scratch_folder.h"
#include "core/sha256.h"
#include "ingest/columnar_copy.h"
#include "ingest/inference.h"
#include "ingest/limits.h"
#include "ingest/period_columns.h"
#include "ingest/profile.h"
#include "ingest/repeats.h"
#include "ingest/roles.h"
#include "ingest/same_header.h"
#include "ingest/source_files.h"
#include "ingest/stock_dates.h"
#include "ingest/table_builder.h"
#include "ingest/vocabulary.h"
#include "sql/render.h"

namespace crossfoot::ingest {
namespace {

namespace fs = std::filesystem;

bool is_copy_of(const std::string& a, const std::string& b) {
  const auto is_marked = [](const std::string& name) { return name.contains('(') || lowercase(name).contains("copy"); };
  return is_marked(a) || is_marked(b);
}

// Also sets the model's fingerprint.
Result<std::vector<RawTable>> read_files(const fs::path& source, const std::vector<SourceFile>& files,
                                         Workspace& workspace) {
  catalog::Model& model = workspace.model;
  std::vector<RawTable> tables;
  std::map<std::string, std::string> names_by_hash;
  Sha256 fingerprint;
  for (const auto& [path, read] : files) {
    const std::string name = path.filename().string();
    workspace.progress("Opening " + name, 0);
    auto hashing = std::async(std::launch::async, content_hash, path);
    std::vector<RawTable> found = TRY(read(path, workspace));
    for (const RawTable& table : found) TRY(check_width(name, table.columns.size()));
    const std::string hash = hashing.get();
    fingerprint.add(hash);
    // "sales (1).csv" beside "sales.csv" is a second download, not more sales.
    const auto [earlier, is_new] = names_by_hash.emplace(hash, name);
    if (!is_new && is_copy_of(name, earlier->second)) {
      model.skipped.push_back(fmt("{} is a copy of {}.", name, earlier->second));
      continue;
    }
    tables.append_range(std::views::as_rvalue(found));
  }
  model.fingerprint = fingerprint.finish();
  if (tables.empty())
    return fail(ErrorCode::bad_input, fmt("{} is empty: it holds no tables.", source.filename().string()));
  return merge_same_headers(std::move(tables), fs::canonical(source).filename().string());
}

Probe probe_of(backend::Workbench& bench) {
  return [&](const sql::Select& select) {
    const auto [text, parameters] = sql::render({{}, select}, sql::duckdb_dialect());
    return bench.query(text, parameters);
  };
}

Result<std::vector<Draft>> build_tables(const std::vector<RawTable>& tables, Workspace& workspace) {
  std::vector<Draft> drafts;
  for (const RawTable& raw : tables) {
    Draft& draft = drafts.emplace_back(TRY(build_table(raw, unused_id(raw.name, drafts), workspace)));
    if (draft.entity.id != slug(raw.name, "table")) draft.entity.name = spoken_name(draft.entity.id);
    if (raw.in_database) continue;
    if (raw.laid_out_by_hand) TRY(fill_down_labels(draft, workspace));
    if (auto tall = TRY(turn_period_columns(draft, unused_id(draft.entity.id + " figures", drafts), workspace)))
      drafts.push_back(std::move(*tall));
  }
  if (std::ranges::all_of(drafts, [](const Draft& draft) { return draft.entity.rows == 0; })) {
    return fail(ErrorCode::bad_input,
                fmt("{} is empty: it has a header but no rows.", tables.front().parts.front().origin));
  }
  for (Draft& draft : drafts) {
    TRY(profile(draft, workspace));
    assign_roles(draft);
    TRY(list_stock_dates(draft, probe_of(workspace.bench)));
    TRY(mark_repeated_amounts(draft, probe_of(workspace.bench)));
  }
  return drafts;
}

Result<Source> read(const fs::path& source, const std::vector<SourceFile>& files, const Strings& skipped,
                    const std::optional<ColumnarCopy>& copy, const LoadOptions& options) {
  const auto model = std::make_shared<catalog::Model>(catalog::Model{.skipped = skipped});
  const auto scratch = TRY(ScratchFolder::inside(options.scratch));
  backend::Workbench bench = TRY(backend::Workbench::open(scratch->path() / "spill", options.memory_limit));
  if (copy) TRY(copy->begin(bench, scratch->path()));
  Workspace workspace{bench,
                      scratch->path(),
                      options.settings,
                      *model,
                      options.progress ? options.progress : [](std::string_view, double) {},
                      options.offsets_to_utc,
                      options.fewest_cells_coded};

  const auto& [max_bytes, must_stop] = options.bounds;
  if (max_bytes > 0) TRY(check_unpacked_size(files, max_bytes));
  if (max_bytes > 0) TRY(bench.query(fmt("SET max_temp_directory_size = '{}B'", max_bytes)));
  std::optional<backend::Watch> watch;
  if (must_stop)
    watch.emplace(std::chrono::milliseconds(10), [&] {
      if (must_stop()) bench.interrupt();
    });

  const std::vector<RawTable> tables = TRY(read_files(source, files, workspace));
  std::vector<Draft> drafts = TRY(build_tables(tables, workspace));
  TRY(infer_model(std::move(drafts), probe_of(bench), *model));

  watch.reset();
  // A reader may have taken an interrupted statement for a verdict on the file.
  if (must_stop && must_stop()) return fail(ErrorCode::cancelled, "The load was stopped.");

  if (copy) return copy->finish(std::move(bench), *model, scratch->path());
  return Source{model, TRY(sealed(std::move(bench), scratch))};
}

// With a write-ahead log, SQLite gives a reader one snapshot however much is written meanwhile.
bool is_read_as_snapshot(const SourceFile& file) {
  std::error_code ignored;
  return file.read == read_sqlite && fs::exists(file.path.string() + "-wal", ignored);
}

}  // namespace

// A file is read several times over, so one that changes meanwhile could give a mixture that it never held.
Result<Source> load(const fs::path& source, const LoadOptions& options) {
  constexpr int most_tries = 3;
  constexpr std::chrono::milliseconds quiet_time(500);
  for (int tries = 0; tries < most_tries; ++tries) {
    Strings skipped;
    const std::vector<SourceFile> files = TRY(find_source_files(source, skipped));
    std::vector<SourceFile> watched = files;
    std::erase_if(watched, is_read_as_snapshot);
    const std::string stamps = stamps_of(watched);
    if (tries > 0) std::this_thread::sleep_for(quiet_time);

    const auto copy = ColumnarCopy::of(source, files, skipped, options);
    if (auto kept = copy.and_then([](const ColumnarCopy& own) { return own.open(); })) return std::move(*kept);
    if (stamps_of(watched) != stamps) continue;
    Result<Source> loaded = read(source, files, skipped, copy, options);
    if (!loaded && copy && ColumnarCopy::is_at_fault(loaded.error()))
      loaded = read(source, files, skipped, {}, options);
    if (stamps_of(watched) == stamps) return loaded;
  }
  return fail(ErrorCode::bad_input,
              fmt("{} kept changing while it was read. Ask again once it has been written, or ask a copy of it.",
                  source.string()));
}

}  // namespace crossfoot::ingest
