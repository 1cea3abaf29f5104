// A source's typed tables and profile, kept in the cache so that the next start need not read it.
#pragma once

#include "core/scratch_folder.h"
#include "ingest/load.h"
#include "ingest/source_files.h"

namespace crossfoot::ingest {

// The database may spill into the scratch folder for as long as it lives.
Result<std::shared_ptr<const backend::Backend>> sealed(backend::Workbench bench,
                                                       std::shared_ptr<ScratchFolder> scratch);

class ColumnarCopy {
 public:
  // Empty for a source that is as quick to read again. It goes by the files as they are now.
  static std::optional<ColumnarCopy> of(const std::filesystem::path& source, const std::vector<SourceFile>& files,
                                        const Strings& skipped, const LoadOptions& options);

  // Empty if there is none, or it is spoilt.
  [[nodiscard]] std::optional<Source> open() const;
  // Makes an empty one in the scratch folder, where the bench's tables then go.
  Result<> begin(backend::Workbench& bench, const std::filesystem::path& scratch) const;
  // Moves it into the cache, unless the files have changed meanwhile, and opens it.
  Result<Source> finish(backend::Workbench bench, const catalog::Model& model,
                        const std::filesystem::path& scratch) const;
  // For an error between those two: whether the source might be read without a copy, as when the disk is full.
  static bool is_at_fault(const Error& error);

 private:
  ColumnarCopy(const std::vector<SourceFile>& files, const LoadOptions& options) : files_(files), options_(options) {}

  [[nodiscard]] Result<Source> open(const std::filesystem::path& folder) const;

  const std::vector<SourceFile>& files_;
  const LoadOptions& options_;
  std::string stamps_;  // of every file: a database that is read as a snapshot may change, but is then not kept
  std::string family_;  // starts the name of each version's folder
  std::filesystem::path folder_;
};

}  // namespace crossfoot::ingest
