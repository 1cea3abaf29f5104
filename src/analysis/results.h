// What an analysis finds, as figures. The answer stage words them, and checks its words against them.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/statistics.h"
#include "plan/columns.h"

namespace crossfoot::analysis {

// Every plan that was run, with what came back.
struct Ledger {
  std::vector<std::pair<plan::ApprovedPlan, plan::Evidence>> entries;
  std::vector<plan::Query> queries;
  std::int64_t compile_us = 0;
  std::int64_t execute_us = 0;

  void take_queries(const plan::Evidence& evidence, const std::string& purpose);
};

// Something that a test takes for granted, and the figure that it was judged by.
struct Assumption {
  enum class Kind { symmetry, equal_spreads, expected_count, clustering, collinearity };
  Kind kind;
  double figure;
  bool holds;
};

// There is nothing to analyse, and this call's own answer says why.
struct NoRows {
  plan::Call call;
};

struct Comparison {
  struct Group {
    Value label;  // null for the two sides of a contrast
    std::int64_t count;
    Range range;
    Value median;
  };
  struct Pair {
    std::size_t first;
    std::size_t second;
    Statistic statistic;
    double adjusted_p;
  };
  std::optional<plan::Contrast> contrast;  // cut to the span that both sides have
  plan::Column measure;                    // of one observation
  std::string unit;
  bool is_of_ranks = false;
  bool shares_units = false;  // one may have rows in several groups
  bool is_per_unit = false;   // the question named a total
  std::vector<Group> groups;  // the subject and the base, or the highest first
  Statistic statistic;
  std::vector<Pair> pairs;
  std::vector<Assumption> assumptions;
  std::int64_t left_out = 0;  // groups too small to test or to show
};

// Of two breakdowns.
struct Association {
  Table cells;  // two labels, the count, and the count expected; the largest excess first
  std::string unit;
  Statistic statistic;
  std::vector<Assumption> assumptions;
};

// Tests of measures against each other.
struct Relation {
  struct Pair {
    std::size_t first;
    std::size_t second;
    std::int64_t count;
    Statistic statistic;  // its figures are NaN where a measure does not vary
    double adjusted_p;
  };
  plan::Method method;
  std::vector<plan::Column> measures;  // of one observation
  std::string unit;
  Moments moments;          // unless there are several pairs
  std::vector<Pair> pairs;  // the strongest first; for normality and regression, one that stands for all
  std::vector<Coefficient> coefficients;
  std::vector<double> adjusted_p;  // of the predictors
  std::vector<Assumption> assumptions;
};

// A straight line through monthly figures, or through their logarithms, with a step for each month of the year.
struct Course {
  Date first;
  std::vector<double> figures;
  bool is_evened = false;    // for the number of each weekday in a month
  bool is_relative = false;  // then the slope and the steps are fractions
  Range slope;               // in a year
  Statistic trend;
  std::optional<Statistic> season;  // from two years on
  std::vector<Range> steps;         // January first
};

struct FieldProfile {
  const catalog::Field* field;
  std::vector<std::pair<std::string, Value>> figures;  // those that apply and may be shown, by name
};

struct Profile {
  std::int64_t rows = 0;
  std::vector<FieldProfile> fields;
  std::int64_t left_out = 0;
  std::optional<plan::Call> spread;  // of one field: a histogram, or its commonest values
  Table spread_rows;
};

struct Outliers {
  std::int64_t count = 0;
  Row quartiles;
  Row fences;
  Row beyond;    // how many are under the first, and over the second
  Row extremes;  // the least and the greatest
};

// One dimension's share in a gap, or in a level.
struct Split {
  struct Segment {
    Value label;
    Value subject;
    Value base;       // for a level, the figure of all the other segments
    Value part;       // of the gap
    double rate = 0;  // these two make up the part of a ratio
    double mix = 0;
    double subject_weight = 0;  // its share of a ratio's divisor
    double base_weight = 0;
    Range range;  // of a level
  };
  plan::Breakdown by;
  std::vector<Segment> segments;  // the one that stands out, if any, and then the largest
  std::optional<Segment> others;
  double p = 1;             // of the first segment, corrected for all that were looked at
  bool is_testable = true;  // there are observations enough for "nothing stands out" to mean something
  double rate = 0;
  double mix = 0;

  [[nodiscard]] bool stands_out() const;
};

// A total as so many things, times so much for each.
struct Factors {
  std::string things;
  Row volumes;  // the subject's and the base's
  Row prices;
  Value volume_part;
  Value price_part;
};

struct Explanation {
  plan::Call call;
  std::optional<plan::Contrast> contrast;
  bool is_ratio = false;
  Value subject;
  Value base;
  Value gap;
  bool looks_down = false;        // at a fall, or at what is low
  bool is_premise_false = false;  // and then nothing is searched
  std::int64_t searched = 0;      // dimensions
  std::optional<Split> split;
  std::optional<Split> within;  // the segment that stands out, if one stands out there too
  std::optional<Factors> factors;
  std::optional<Split> of_each;  // where nothing stands out in a total, and something does in its average
  struct Lengths {
    std::string unit;
    std::array<std::int64_t, 2> counts;
    bool are_whole = false;  // otherwise only those with rows are counted
  };
  std::optional<Lengths> lengths;               // of a total's periods, where they differ
  std::optional<double> change_a_year_earlier;  // where it was much the same, beyond growth
  std::vector<plan::Condition> partly_covered;  // periods that the data has only some of
};

struct Bucket {
  Date start;
  Value actual;
  Range range;
};

struct Anomalies {
  struct Unusual {
    std::size_t bucket;
    bool starts_new_level;
    std::optional<Explanation> against_usual;  // the nearest bucket like it that was not unusual
  };
  plan::Call call;
  std::vector<Bucket> judged;
  std::vector<Unusual> unusual;  // the most surprising first
  std::string allowed_for;
  std::optional<plan::Direction> only;
};

struct Forecast {
  std::vector<Bucket> history;  // the last few
  std::vector<Bucket> targets;  // an actual figure is that of the part already past
  std::vector<std::size_t> partial_targets;
  std::optional<Range> total;
  Date known_until;  // the first day that is not in the history
  Outlook outlook;
};

struct Briefing {
  struct Line {
    plan::Measure measure;
    Row figures;  // one for each period; null where the data does not cover it
  };
  std::vector<plan::InPeriod> periods;  // its own, the one before, and unless that is it, a year before
  std::vector<Line> lines;
  std::vector<Explanation> explanations;
  std::optional<Anomalies> anomalies;
};

using Outcome = std::variant<NoRows, Comparison, Association, Relation, Course, Profile, Outliers, Explanation,
                             Anomalies, Forecast, Briefing>;

}  // namespace crossfoot::analysis
