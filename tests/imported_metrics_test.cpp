// Imported models, asked for their numbers.
#include <gtest/gtest.h>

#include "backend/workbench.h"
#include "importer/import.h"
#include "support/example_tables.h"

namespace crossfoot::test {
namespace {

const fs::path specs = fs::path(SOURCE_FOLDER) / "../shared/specs";

// Gives the figure of each metric over a period.
std::map<std::string, std::string> figures_of(const Sandbox& sandbox, const importer::Imported& imported,
                                              const plan::Condition& where) {
  sandbox.write("crossfoot.yaml", imported.text);
  const workflow::Session session = sandbox.open();
  std::map<std::string, std::string> figures;
  for (const std::string& metric : imported.metrics) {
    const auto turn = session.run({{{.measures = {{plan::Metric{metric}}}, .where = where}}}, {});
    figures[metric] = !turn                                          ? "refused: " + turn.error().message
                      : turn->status() == workflow::Status::answered ? outcome(*turn)
                                                                     : "refused: " + turn->text();
  }
  return figures;
}

std::string by_sql(const Sandbox& sandbox, const std::string& sql) {
  auto oracle = must(backend::Workbench::open(sandbox.home()));
  for (const fs::directory_entry& file : fs::directory_iterator(sandbox.data())) {
    if (file.path().extension() == ".csv")
      must(oracle.query(
          fmt("CREATE VIEW {} AS FROM {}", file.path().stem().string(), backend::quoted_text(file.path().string()))));
  }
  return flat(must(oracle.query(sql)));
}

TEST(ImportedMetrics, OfMetricFlowAreAllAnswered) {
  if (!fs::exists(specs)) GTEST_SKIP() << "The published examples are not in " << specs;
  const Sandbox sandbox(metricflow_tables());
  const plan::Condition february{
      plan::InPeriod{{std::string(plan::event_time_id)}, Date::of(2020, 2, 1), Date::of(2020, 3, 1)}};
  auto figures = figures_of(sandbox, must(importer::import_model(specs / "metricflow-simple")), february);
  for (const auto& [metric, figure] : figures) EXPECT_LACKS(figure, "refused") << metric;
  const plan::Call by_month{.shape = plan::Shape::series,
                            .measures = {{plan::Metric{"bookings_at_start_of_month"}}},
                            .breakdowns = {{{"fct_bookings.ds"}, plan::ByGrain{Grain::month}}}};
  EXPECT_EQ(sandbox.open().vet({{by_month}}).error().allowed, Strings{"day"});
  const std::string bookings = " FROM fct_bookings WHERE month(ds) = 2";
  for (const auto& [metric, sql] :
       Files{{"booking_fees_per_booker", "SELECT sum(booking_value) * 0.05 / count(DISTINCT guest_id)" + bookings},
             {"instant_booking_value_ratio",
              "SELECT sum(booking_value) FILTER (is_instant) / sum(booking_value)" + bookings},
             {"booking_payments", "SELECT sum(booking_value) FROM fct_bookings WHERE month(paid_at) = 2"},
             {"bookings_1_month_ago", "SELECT count(*) FROM fct_bookings WHERE month(ds) = 1"},
             {"revenue_all_time", "SELECT sum(revenue) FROM fct_revenue WHERE created_at < '2020-03-01'"},
             {"current_account_balance_by_user",
              "SELECT sum(account_balance) FROM (FROM fct_accounts WHERE month(ds) = 2 QUALIFY ds = max(ds) OVER "
              "(PARTITION BY user_id))"}})
    EXPECT_EQ(figures[metric], by_sql(sandbox, sql)) << metric;
}

TEST(ImportedMetrics, OfOssieKeepEachDatasetAtItsOwnGrain) {
  if (!fs::exists(specs)) GTEST_SKIP() << "The published examples are not in " << specs;
  const Sandbox sandbox(tpcds_tables());
  auto figures = figures_of(sandbox, must(importer::import_model(specs / "ossie-tpcds-wrapped.yaml")), {});
  for (const auto& [metric, figure] : figures) EXPECT_LACKS(figure, "refused") << metric;
  EXPECT_EQ(
      figures["store_productivity"],
      by_sql(sandbox, "SELECT sum(ss_ext_sales_price) / (SELECT sum(s_number_employees) FROM store) FROM store_sales"));
}

}  // namespace
}  // namespace crossfoot::test
