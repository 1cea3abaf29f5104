// The rollups that are kept in memory for one view of a source, and the choice of which to build. Safe to use from
// several threads.
#pragma once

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
  // For a scan that none of them serves. Gives whether there is now one that does.
  bool note_miss(const Rollup& needs, const Build& build);

 private:
  [[nodiscard]] Rollup widened(Rollup needs) const;
  Built keep(Result<BuiltRollup> built);

  const catalog::Model& model_;
  catalog::Policy policy_;
  Shortcuts shortcuts_;
  mutable std::mutex mutex_;
  std::vector<Built> built_;  // oldest first
  std::mutex building_;       // also over what follows
  std::map<const catalog::Entity*, Rollup> workload_;
  int failures_ = 0;
};

}  // namespace crossfoot::gateway
