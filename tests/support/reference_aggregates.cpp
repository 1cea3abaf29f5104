// One aggregate over the rows of its table: those of each group, or of the days that the group is moved to.
#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "support/reference_figures.h"

namespace crossfoot::test {
namespace {

using namespace plan;

// Where the numbers cancel out, exactly 0.
double sum_of(const std::vector<double>& numbers) {
  double gains = 0;
  double losses = 0;
  for (const double number : numbers) (number > 0 ? gains : losses) += std::abs(number);
  return order_of(gains, losses) == 0 ? 0 : gains - losses;
}

Value fold_numbers(Function function, std::vector<double> numbers, std::int64_t percentile) {
  std::ranges::sort(numbers);
  const auto count = static_cast<double>(numbers.size());
  const double sum = sum_of(numbers);
  if (function == Function::sum) return sum;
  if (function == Function::mean) return sum / count;
  if (function == Function::min) return numbers.front();
  if (function == Function::max) return numbers.back();
  if (function == Function::median || function == Function::percentile) {
    const double position = (count - 1) * static_cast<double>(percentile) / 100;
    const double weight = position - std::floor(position);
    return sum_of({numbers[static_cast<std::size_t>(std::floor(position))] * (1 - weight),
                   numbers[static_cast<std::size_t>(std::ceil(position))] * weight});
  }
  if (numbers.size() < 2) return {};
  if (order_of(numbers.front(), numbers.back()) == 0) return 0.0;
  double squares = 0;
  for (const double number : numbers) squares += std::pow(number - sum / count, 2);
  return function == Function::variance ? squares / (count - 1) : std::sqrt(squares / (count - 1));
}

Table labels_by_row(const Setting& setting, const Subject& subject, const std::vector<Breakdown>& breakdowns) {
  Table labels(setting.scene->rows.count(subject.table));
  for (const Breakdown& breakdown : breakdowns) {
    const Row column = setting.scene->rows.labels(subject, breakdown);
    for (std::size_t row = 0; row < labels.size(); ++row) labels[row].push_back(column[row]);
  }
  return labels;
}

// The rows of a table that some days read.
class DatedRows {
 public:
  DatedRows(const Setting& setting, const Subject& subject, const FieldRef& date, std::optional<Snapshot> snapshot)
      : snapshot_(std::move(snapshot)), times_(setting.scene->rows.values(subject, date)) {
    for (const Value& time : times_)
      days_.push_back(is_null(time) ? dawn - 1 : setting.scene->rows.world.calendar.day_of(time));
    if (!snapshot_) return;
    std::vector<Breakdown> per;
    for (const std::string& field : snapshot_->per) per.push_back({{field}});
    const Table owners = labels_by_row(setting, subject, per);
    for (std::size_t row = 0; row < owners.size(); ++row) rivals_[owners[row]].push_back(row);
  }

  [[nodiscard]] bool is_in(std::size_t row, Days days) const {
    if (snapshot_ && snapshot_->carries_forward && !days.empty()) days.first = dawn;
    return days.holds(days_[row]);
  }

  [[nodiscard]] std::vector<std::size_t> counted_in(const Days& days) const {
    std::vector<std::size_t> counted;
    for (std::size_t row = 0; !snapshot_ && row < days_.size(); ++row) {
      if (is_in(row, days)) counted.push_back(row);
    }
    for (const auto& [owner, rows] : rivals_) {
      const Value* taken = nullptr;
      for (const std::size_t row : rows) {
        if (is_in(row, days) && (taken == nullptr || (times_[row] > *taken) == snapshot_->takes_last))
          taken = &times_[row];
      }
      for (const std::size_t row : rows) {
        if (taken != nullptr && times_[row] == *taken) counted.push_back(row);
      }
    }
    return counted;
  }

 private:
  std::optional<Snapshot> snapshot_;
  Row times_;
  std::vector<int> days_;
  std::map<Row, std::vector<std::size_t>> rivals_;
};

}  // namespace

Value fold_values(Function function, Row values, std::optional<std::int64_t> percentile) {
  if (values.empty() && function == Function::sum) return 0.0;
  std::erase_if(values, is_null);
  if (function == Function::count) return static_cast<double>(values.size());
  if (function == Function::count_distinct) return static_cast<double>(std::set(values.begin(), values.end()).size());
  std::vector<double> numbers;
  for (const Value& value : values) numbers.push_back(as_double(value).value());
  return numbers.empty() ? Value() : fold_numbers(function, numbers, percentile.value_or(50));
}

Figure aggregated(const Setting& setting, const Subject& subject, const Aggregate& aggregate,
                  const std::optional<Snapshot>& snapshot) {
  Scene& scene = *setting.scene;
  if (scene.is_survey) {
    scene.subjects.push_back(subject);
    return {};
  }
  const Setting own = setting.filtered(aggregate.where);
  const auto timeline = own.moves.empty() ? std::nullopt : std::optional(Timeline(own, subject));
  const std::vector<bool> in_call = scene.rows.meet(subject, timeline ? timeline->call_filter : scene.where);
  const std::vector<bool> in_measure = scene.rows.meet(subject, timeline ? timeline->own_filter : own.where);
  Table labels = labels_by_row(own, subject, own.breakdowns);
  const Row values = aggregate.field ? scene.rows.values(subject, *aggregate.field) : Row(labels.size(), whole(1));

  std::map<Row, Row> members;
  const auto take = [&](std::size_t row, bool counts) {
    if (!in_call[row]) return;
    Row& taken = members[labels[row]];
    if (counts && in_measure[row]) taken.push_back(values[row]);
  };
  std::set<Value> null_buckets;
  if (timeline) {
    const DatedRows dated(own, subject, timeline->date, snapshot);
    if (timeline->position) null_buckets.emplace();
    for (const Value& bucket : timeline->buckets()) {
      const auto days = timeline->days_for(bucket);
      if (!days) null_buckets.insert(bucket);
      const auto take_into_bucket = [&](std::size_t row, bool counts) {
        if (timeline->position) labels[row][*timeline->position] = bucket;
        take(row, counts);
      };
      for (const std::size_t row : dated.counted_in(days.value_or(no_days))) take_into_bucket(row, true);
      // A row that a snapshot passes over still makes its group exist.
      for (std::size_t row = 0; snapshot && days && row < labels.size(); ++row) {
        if (dated.is_in(row, *days)) take_into_bucket(row, false);
      }
    }
  } else {
    for (std::size_t row = 0; row < labels.size(); ++row) {
      if (scene.lists_rows) labels[row].push_back(whole(static_cast<std::int64_t>(row)));
      take(row, true);
    }
  }

  const Value of_no_rows = snapshot ? Value() : fold_values(aggregate.function, {});
  const auto figures = std::make_shared<std::map<Row, Value>>();
  for (auto& [group, taken] : members) {
    own.groups->insert(group);
    if (!taken.empty())
      figures->emplace_hint(figures->end(), group,
                            fold_values(aggregate.function, std::move(taken), aggregate.percentile));
  }
  return [=, &scene](const Row& group) {
    if (timeline && null_buckets.contains(timeline->bucket_in(group))) {
      scene.met_no_days = true;
      return Value();
    }
    const auto found = figures->find(group);
    return found == figures->end() ? of_no_rows : found->second;
  };
}

}  // namespace crossfoot::test
