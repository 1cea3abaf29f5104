#include "ingest/inference.h"

#include <ranges>

#include "ingest/joins.h"
#include "ingest/roles.h"
#include "ingest/row_nouns.h"

namespace crossfoot::ingest {

Result<> infer_model(std::vector<Draft> drafts, const Probe& probe, catalog::Model& model) {
  model.joins = TRY(find_joins(drafts, probe));
  for (Draft& draft : drafts) {
    model.entities.push_back(std::move(draft.entity));
    model.fields.append_range(std::views::as_rvalue(draft.fields));
  }
  name_rows(model.entities);
  model.seal();
  TRY(compare_routes(model, probe));
  link_currencies(model);
  model.seal();
  return {};
}

}  // namespace crossfoot::ingest
