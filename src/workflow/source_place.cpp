// Where a source and its model file are. No data is read.
#include <algorithm>
#include <ranges>

#include "demo/demo.h"
#include "ingest/source_files.h"
#include "modelfile/model_file.h"
#include "workflow/output_files.h"
#include "workflow/source.h"

namespace crossfoot::workflow {

namespace fs = std::filesystem;

fs::path model_file_of(const SessionOptions& options) {
  if (!options.model_file.empty()) return options.model_file;
  if (is_yaml(options.source)) return options.source;
  if (is_url(options.source.string())) return {};
  std::error_code ignored;
  for (const char* name : {"crossfoot.yaml", "crossfoot.yml"}) {
    if (fs::exists(fs::symlink_status(options.source / name, ignored)))
      return (options.source / name).lexically_normal();
    const fs::path beside = options.source.parent_path() / name;
    if (!fs::is_regular_file(options.source, ignored) || !fs::is_regular_file(beside, ignored)) continue;
    // One that cannot be read may well be about this file.
    const auto file = modelfile::ModelFile::read(beside);
    if (modelfile::has_errors(file.mistakes()) || fs::equivalent(file.source(), options.source, ignored)) return beside;
  }
  return {};
}

Result<SessionOptions> with_source(SessionOptions options) {
  options.source = options.given_source();
  if (options.model_file.empty() && is_url(options.source.string())) options.model_file = TRY(shipped_model(options));
  if (!options.source.empty()) return options;
  options.today = options.today.value_or(Date::local_today());
  options.is_demo = true;
  options.source = TRY(demo::ensure_demo(options.folders.cache, *options.today));
  return options;
}

fs::path data_of(const SessionOptions& options) {
  std::error_code ignored;
  const fs::path model = model_file_of(options);
  if (!names_the_data(options) || !fs::is_regular_file(model, ignored)) return options.source;
  const auto declared = modelfile::ModelFile::read(model);
  return modelfile::has_errors(declared.mistakes()) ? options.source : declared.source();
}

bool is_yaml(const fs::path& source) {
  return !is_url(source.string()) && (source.extension() == ".yaml" || source.extension() == ".yml");
}

std::vector<fs::path> files_of(const SessionOptions& options) {
  std::vector<fs::path> files;
  if (const fs::path model = model_file_of(options); !model.empty()) files = modelfile::ModelFile::read(model).paths();
  Strings skipped;
  // A source that cannot be listed cannot be opened either.
  if (const auto found = ingest::find_source_files(data_of(options), skipped))
    files.append_range(*found | std::views::transform(&ingest::SourceFile::path));
  return files;
}

Result<SourcePlace> place_in_source(const fs::path& file, const SessionOptions& given) {
  const SessionOptions options = TRY(with_source(given));
  std::error_code ignored;
  const auto is_the_file = [&](const fs::path& source) { return fs::equivalent(file, source, ignored); };
  if (is_the_file(options.source) || std::ranges::any_of(files_of(options), is_the_file))
    return SourcePlace::one_of_its_files;
  return fs::equivalent(fs::absolute(file).parent_path(), data_of(options), ignored) ? SourcePlace::in_its_folder
                                                                                     : SourcePlace::outside;
}

}  // namespace crossfoot::workflow
