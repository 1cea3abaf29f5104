// One entry for each kind of analysis. Private to this stage.
#pragma once

#include "analysis/inquiry.h"

namespace crossfoot::analysis {

Result<Comparison> compare_groups(Inquiry& inquiry, const plan::Test& test);
Result<Association> associate(Inquiry& inquiry, const plan::Test& test);
Result<Relation> relate(Inquiry& inquiry, plan::Method method);
Result<Course> chart_course(Inquiry& inquiry, plan::Method method);
Result<Profile> profile(Inquiry& inquiry, const plan::Profile& asked);
Result<Outliers> find_outliers(Inquiry& inquiry, const plan::Outliers& asked);

struct Search {
  double level;           // of significance
  bool goes_deep = true;  // into the segment that stands out, the factors, and the year before
};
Result<Explanation> explain(Inquiry& inquiry, const plan::Call& call, const plan::Drivers& asked, Search search);
Result<Anomalies> find_anomalies(Inquiry& inquiry, const plan::Call& call, std::size_t most_explained);
Result<Forecast> look_ahead(Inquiry& inquiry);
Result<Briefing> brief(Inquiry& inquiry);

// An error where too many cells expect too few rows for a chi-square test.
Result<> require_filled(const Counts& table);

}  // namespace crossfoot::analysis
