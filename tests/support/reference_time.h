// "Moving in time" of docs/plans.md: which days each bucket reads.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "support/reference_rows.h"

namespace crossfoot::test {

struct Move {
  enum class Kind {
    look_back,  // to another bucket, for a moving average
    running_total,
    shift,
    first_day,
    start_of,
    window,  // of `count` days
    to_date,
    all_time,
    snapshot,  // moves nothing, but stops unfinished days
  };
  Kind kind;
  int count = 0;
  plan::ByGrain by;
};

// What all the measures of a call have in common.
struct Scene {
  Rows& rows;
  plan::Condition where;
  int as_of;
  bool lists_rows;  // then a row's position is its last label
  // A first pass over the measures only notes their subjects, because the data's range depends on them all.
  bool is_survey = true;
  std::vector<Subject> subjects;
  bool met_no_days = false;  // set when an aggregate is asked for a bucket that it has no days for

  [[nodiscard]] Days range_of(const plan::FieldRef& date) const;
};

// What the nodes above a measure ask of it.
struct Setting {
  Scene* scene;
  std::vector<plan::Breakdown> breakdowns;
  std::set<Row>* groups;    // gains those that have rows
  plan::Condition where;    // besides the call's
  std::vector<Move> moves;  // outermost first
  std::string own_date;

  [[nodiscard]] Setting filtered(const plan::Condition& condition) const;
  [[nodiscard]] Setting moved(Move move) const;
  [[nodiscard]] Setting dated(const std::string& field) const;
  [[nodiscard]] Setting split(std::vector<plan::Breakdown> by, std::set<Row>& into) const;
};

class Timeline {
 public:
  Timeline(const Setting& setting, const Subject& subject);

  plan::FieldRef date;
  std::optional<std::size_t> position;  // of the breakdown by that date
  plan::ByGrain by;
  Days range;
  // Without the period.
  plan::Condition call_filter;
  plan::Condition own_filter;

  // The labels of the buckets that read any days; one null if there is no breakdown.
  [[nodiscard]] Row buckets() const;
  [[nodiscard]] Value bucket_in(const Row& group) const { return position ? group[*position] : Value(); }
  // Empty where the figure is null: for rows with no date, and before the data.
  [[nodiscard]] std::optional<Days> days_for(const Value& bucket) const;

 private:
  [[nodiscard]] Days own_days(const Value& bucket) const;
  [[nodiscard]] Days finished_part(Days days) const;
  [[nodiscard]] Days after(const Move& move, const Days& days) const;

  const ReferenceCalendar* calendar_;
  int as_of_;
  Days period_;
  Days own_range_;
  std::optional<int> buckets_back_;
  std::vector<Move> moves_;
};

}  // namespace crossfoot::test
