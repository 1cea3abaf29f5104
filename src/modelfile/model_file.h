// The modelfile stage: crossfoot.yaml, as docs/model.md and docs/policy.md describe it, laid over an inferred model.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/model.h"
#include "core/json.h"
#include "modelfile/mistake.h"
#include "sql/parser.h"

namespace crossfoot::modelfile {

struct Node;

class ModelFile {
 public:
  static ModelFile read(const std::filesystem::path& path);

  // Those that show without the data.
  [[nodiscard]] const std::vector<Mistake>& mistakes() const { return mistakes_; }
  // Its own, then those that it includes, as far as it could be read.
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }
  [[nodiscard]] std::filesystem::path source() const;
  [[nodiscard]] catalog::Settings settings() const;
  [[nodiscard]] bool stores_utc() const;
  [[nodiscard]] const Node& root() const { return *root_; }

 private:
  ModelFile() = default;

  std::vector<std::filesystem::path> paths_;
  std::shared_ptr<const Node> root_;
  std::vector<Mistake> mistakes_;
};

// What the file claims and only the data can confirm.
struct Expectation {
  enum class Kind { unique, complete, points_somewhere, one_at_a_time };
  Kind kind;
  Strings fields;  // ids, of one entity; for `points_somewhere`, the id of the join
  Mistake place;   // with no message
};

struct Applied {
  catalog::Model model;           // sealed; not to be answered from if there are errors
  std::vector<Mistake> mistakes;  // by file and line; only the file's own, if it has any
  std::vector<Expectation> expectations;
};

Applied apply(const ModelFile& file, catalog::Model inferred, const sql::Parser& parser);

// JSON Schema 2020-12.
Json model_schema();

// A file to edit, which says what was inferred and changes none of it. An empty `source` is left out.
std::string starter_text(const catalog::Model& inferred, std::string_view source);

}  // namespace crossfoot::modelfile
