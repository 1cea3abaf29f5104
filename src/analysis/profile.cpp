// Summary statistics and outliers, as ordinary calls: a figure that the caller could not ask for is left out.
#include <algorithm>
#include <ranges>

#include "analysis/methods.h"
#include "analysis/units.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using catalog::Field;
using plan::Aggregate;
using plan::Function;

constexpr std::size_t max_fields = 60;
constexpr std::int64_t most_values_shown = 10;

// To twelve digits, as figures are compared.
Result<Decimal> literal(double number) {
  const int places =
      number == 0 ? 0 : std::clamp(11 - static_cast<int>(std::floor(std::log10(std::abs(number)))), 0, 18);
  const auto parsed = Decimal::parse(fmt("{:.{}f}", number, places));
  if (!parsed) return decline("The values are too large to be put in ranges.");
  return parsed->without_trailing_zeros();
}

// One, two or five times a power of ten, for about twenty bins.
Result<Decimal> bin_width(double range, bool is_whole) {
  const double rough = std::max(range / 20, is_whole ? 1 : 1e-9);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  return literal(power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10));
}

class Profiler {
 public:
  explicit Profiler(Inquiry& inquiry)
      : inquiry_(inquiry), entity_(std::get<Aggregate>(inquiry.call().measures[0].node).entity) {}

  Result<Profile> profile(const plan::Profile& asked) {
    Profile made{as_count(TRY(figures(inquiry_.call().measures)).front())};
    for (const Field* field : inquiry_.model().fields_of(entity_)) {
      if (asked.field ? field->id != asked.field->id : field->hidden) continue;
      FieldProfile one =
          made.fields.size() < max_fields ? TRY(of_field(*field, made.rows, asked.field.has_value())) : FieldProfile();
      one.figures.empty() ? void(++made.left_out) : made.fields.push_back(std::move(one));
    }
    if (made.fields.empty()) return too_few_people();
    if (asked.field) TRY(add_spread(made));
    return made;
  }

  Result<Outliers> outliers(const plan::FieldRef& field) {
    const Row found =
        TRY(figures({of(Function::count, field), of(Function::percentile, field, 25),
                     of(Function::percentile, field, 75), of(Function::min, field), of(Function::max, field)}));
    Outliers made{as_count(found[0]), {found[1], found[2]}, {}, {}, {found[3], found[4]}};
    if (made.count < 5) return decline("Outliers need at least 5 values to be judged against.");
    const double reach = 1.5 * (*as_double(found[2]) - *as_double(found[1]));
    if (reach == 0)
      return decline("Over half of the values are the same, so the quartiles give no range to judge the others by.");
    made.fences = {TRY(literal(*as_double(found[1]) - reach)), TRY(literal(*as_double(found[2]) + reach))};
    const auto beyond = [&](plan::Comparator side, const Value& fence) {
      return plan::Measure{Aggregate{Function::count, entity_, {}, {}, {plan::Compare{field, side, fence}}}};
    };
    made.beyond = TRY(
        figures({beyond(plan::Comparator::less, made.fences[0]), beyond(plan::Comparator::greater, made.fences[1])}));
    return made;
  }

 private:
  [[nodiscard]] plan::Measure of(Function function, const plan::FieldRef& field,
                                 std::optional<std::int64_t> percentile = {}) const {
    return {Aggregate{function, entity_, field, percentile}};
  }
  [[nodiscard]] plan::Call call_of(std::vector<plan::Measure> measures) const {
    return {.measures = std::move(measures), .where = inquiry_.call().where};
  }

  Result<Row> figures(std::vector<plan::Measure> measures) {
    const plan::Evidence evidence = TRY(inquiry_.ask(call_of(std::move(measures)), "summary statistics"));
    if (evidence.groups.empty()) return too_few_people();
    return evidence.groups.front().figures;
  }

  Result<FieldProfile> of_field(const Field& field, std::int64_t rows, bool is_alone) {
    const plan::FieldRef ref{field.id};
    std::vector<std::pair<std::string, plan::Measure>> wanted{{"values", of(Function::count, ref)},
                                                              {"distinct", of(Function::count_distinct, ref)}};
    const auto add_percentiles = [&](std::initializer_list<std::int64_t> all) {
      for (const std::int64_t percentile : all) {
        if (is_alone)
          wanted.emplace_back(fmt("{}th percentile", percentile), of(Function::percentile, ref, percentile));
      }
    };
    if (field.is_measure() || field.role == catalog::Role::time) wanted.emplace_back("minimum", of(Function::min, ref));
    if (field.is_measure()) {
      add_percentiles({5, 10, 25});
      wanted.emplace_back("median", of(Function::median, ref));
      add_percentiles({75, 90, 95, 99});
    }
    if (field.is_measure() || field.role == catalog::Role::time) wanted.emplace_back("maximum", of(Function::max, ref));
    if (field.is_measure())
      wanted.insert(wanted.end(),
                    {{"mean", of(Function::mean, ref)}, {"standard deviation", of(Function::stddev, ref)}});
    std::erase_if(wanted, [&](const auto& named) { return !inquiry_.allows(call_of({named.second})); });
    FieldProfile made{&field};
    if (wanted.empty() || wanted.front().first != "values") return made;
    const auto found = figures({std::from_range, std::views::values(wanted)});
    if (!found)
      return found.error().code == ErrorCode::denied ? Result<FieldProfile>(made) : std::unexpected(found.error());
    made.figures.assign_range(std::views::zip(std::views::keys(wanted), *found));
    made.figures.emplace(made.figures.begin() + 1, "missing", whole(rows - as_count(found->front())));
    if (!is_alone || wanted.back().first != "standard deviation" || !(as_double(found->back()) > 0.0)) return made;
    const plan::Sampling values =
        TRY(inquiry_.sampling(call_of({of(Function::mean, ref)}), sides_of({}), rows_of(inquiry_.model(), entity_),
                              plan::Sampling::Of::measures));
    const Moments moments(TRY(inquiry_.sample(values)).groups.at(0));
    // The database's own loses digits where the values are far from zero.
    made.figures.back().second = std::sqrt(moments.variance());
    made.figures.insert(made.figures.end(),
                        {{"skewness", moments.skewness()}, {"excess kurtosis", moments.kurtosis()}});
    return made;
  }

  Result<> add_spread(Profile& made) {
    const auto& [field, figures] = made.fields.front();
    const auto figure = [&](std::string_view name) {
      const auto found = std::ranges::find(figures, name, &std::pair<std::string, Value>::first);
      return found == figures.end() ? std::nullopt : as_double(found->second);
    };
    plan::Call call = narrowed(inquiry_.call(), plan::is_present({field->id}));
    call.breakdowns = {{{field->id}}};
    if (field->is_date()) {
      call.breakdowns[0].by = plan::ByGrain{std::max(Grain::month, field->finest_grain.value_or(Grain::day))};
    } else if (field->is_measure() && figure("maximum")) {
      call.breakdowns[0].by =
          plan::ByBin{TRY(bin_width(*figure("maximum") - *figure("minimum"), field->type == catalog::Type::integer))};
    } else {
      call.top = plan::Top{most_values_shown};
    }
    // Where most values stand once, all of them tie.
    if (!inquiry_.allows(call) || (call.top && figure("distinct") > *figure("values") / 2)) return {};
    for (const plan::Group& group : TRY(inquiry_.ask(call, "the spread of values")).groups)
      made.spread_rows.push_back({group.labels[0], group.figures[0]});
    made.spread = call;
    return {};
  }

  Inquiry& inquiry_;
  std::string entity_;
};

}  // namespace

Result<Profile> profile(Inquiry& inquiry, const plan::Profile& asked) { return Profiler(inquiry).profile(asked); }

Result<Outliers> find_outliers(Inquiry& inquiry, const plan::Outliers& asked) {
  return Profiler(inquiry).outliers(asked.field);
}

}  // namespace crossfoot::analysis
