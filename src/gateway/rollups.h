// The rollups that are kept in memory for one view of a source, and the choice of which to build. Safe to use from
// several threads.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "gateway/rollup.h"
#include "gateway/shortcuts.h"

namespace crossfoot::gateway {

struct BuiltRollup {
  Rollup rollup;
  std::string table;
  std::int64_t rows = 0;
  std::shared_ptr<const void> lease;  // the table lasts as long as this
};

class Rollups {
 public:
  using Built = std::shared_ptr<const BuiltRollup>;
  // Makes a rollup, from another if one is given, and checks it against the table.
  using Build = std::function<Result<BuiltRollup>(const Rollup&, const BuiltRollup* from)>;

  Rollups(const catalog::Model& model, catalog::Policy policy, Shortcuts shortcuts)
      : model_(model), policy_(policy), shortcuts_(shortcuts) {}

  // Smallest first.
  [[nodiscard]] std::vector<Built> all() const;
  // For a scan that none of them serves: builds one that does, if earlier scans show that it pays. Gives whether it
  // did.
  bool consider(const Rollup& needs, const Build& build);
  // The scan read the table, and took so long.
  void note_miss(Rollup needs, double seconds);

 private:
  struct Miss {
    Rollup needs;
    double seconds;
  };

  [[nodiscard]] bool fits(const Rollup& rollup) const;
  [[nodiscard]] double cost_of(const Rollup& rollup) const;
  [[nodiscard]] std::optional<Rollup> worth_building(Rollup needs) const;
  [[nodiscard]] Rollup widened(Rollup needs) const;
  Built keep(Result<BuiltRollup> built);

  const catalog::Model& model_;
  catalog::Policy policy_;
  Shortcuts shortcuts_;
  mutable std::mutex mutex_;
  std::vector<Built> built_;  // oldest first
  std::deque<Miss> misses_;   // the latest
  std::mutex building_;
  int failures_ = 0;
};

}  // namespace crossfoot::gateway
