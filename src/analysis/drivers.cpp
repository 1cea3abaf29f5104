// Where a gap lies: the premise, then every allowed dimension, then the others within the segment that stands out.
#include <algorithm>

#include "analysis/coverage.h"
#include "analysis/dimensions.h"
#include "analysis/distributions.h"
#include "analysis/methods.h"
#include "analysis/split_search.h"
#include "analysis/units.h"
#include "core/word_lists.h"
#include "plan/analyses.h"
#include "plan/cadence.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using plan::Call;

std::unexpected<Error> cannot_split() {
  return decline("Only a total, a ratio of totals, or a total times a price can be split into parts that add up.");
}

class Explainer {
 public:
  Explainer(Inquiry& inquiry, const Call& call, const plan::Drivers& asked, Search search)
      : inquiry_(inquiry),
        model_(inquiry.model()),
        asked_(asked),
        search_(search),
        sides_(sides_of(asked.contrast)),
        made_{{.measures = call.measures, .where = call.where}, asked.contrast},
        named_(call.breakdowns) {}

  Result<Explanation> explanation() && {
    const Row figures = TRY(figures_of(made_.call, sides_));
    if (std::ranges::any_of(figures, is_null))
      return decline("The measure has no figure on one side, so there is no gap to explain.");
    const plan::ApprovedPlan subject = TRY(inquiry_.approved(narrowed(made_.call, sides_[0])));
    if (plan::totals_of(subject.expansion()).empty()) return cannot_split();
    formula_.emplace(subject.expansion());
    made_.is_ratio = formula_->is_ratio();
    made_.subject = figures.front();
    made_.looks_down = asked_.premise == plan::Direction::descending;
    if (asked_.contrast) {
      made_.base = figures.back();
      made_.gap = agree(made_.subject, made_.base) ? whole(0) : add(made_.subject, negated(made_.base));
      const bool fell = as_double(made_.gap) < 0.0;
      // Costs that are booked as negative "go up" as they fall.
      const bool has_two_senses = as_double(made_.subject) < 0.0 && as_double(made_.base) < 0.0;
      made_.is_premise_false =
          size_of(made_.gap) == 0 || (asked_.premise && fell != made_.looks_down && !has_two_senses);
      made_.looks_down = fell;
      note_coverage();
      if (search_.goes_deep && plan::adds_up(made_.call.measures[0], model_, true)) TRY(count_days());
    }
    if (made_.is_premise_false) return std::move(made_);
    const auto* top = std::get_if<plan::Figure::Operation>(&subject.expansion().figures[0].node);
    const auto is_constant = [](const plan::Figure& figure) { return std::holds_alternative<Decimal>(figure.node); };
    if (top != nullptr && top->op == plan::Operator::product && std::ranges::none_of(top->operands, is_constant)) {
      made_.is_ratio = false;
      TRY(split_product(subject.expansion(), top->operands));
      return std::move(made_);
    }
    if (!made_.is_ratio && !plan::adds_up(made_.call.measures[0], model_, true)) return cannot_split();
    unit_ = TRY(unit_of(model_, made_.call));
    const std::vector<plan::Breakdown> dimensions = named_.empty() ? dimensions_for(inquiry_, made_.call) : named_;
    SplitSearch search = search_of(made_.call, figures);
    made_.split = TRY(search.best(dimensions, named_.empty() ? SplitSearch::Need::any : SplitSearch::Need::named));
    made_.searched = search.searched();
    if (!made_.split && !named_.empty())
      return decline(
          "That does not divide the measure into parts that add up: it has one value, or some rows count under "
          "several.");
    if (!asked_.contrast && !asked_.premise && made_.split) {
      made_.looks_down = compare(made_.split->segments[0].subject, made_.subject) < 0;
      asked_.premise = made_.looks_down ? plan::Direction::descending : plan::Direction::ascending;
    }
    if (!search_.goes_deep) return std::move(made_);
    if (made_.split && made_.split->stands_out())
      TRY(drill(named_.empty() ? dimensions : dimensions_for(inquiry_, made_.call)));
    if (asked_.contrast && !made_.is_ratio && !model_.viewer.metrics) TRY(split_volume());
    if (made_.factors && made_.split && !made_.split->stands_out()) TRY(search_average());
    if (asked_.contrast) TRY(look_back());
    return std::move(made_);
  }

 private:
  // Of the first measure, on each side. Null where it may not be shown.
  Result<Row> figures_of(const Call& call, const std::vector<plan::Condition>& sides) {
    Row figures;
    for (const plan::Condition& side : sides) {
      const plan::Evidence evidence = TRY(inquiry_.ask(narrowed(call, side), "the figures compared"));
      figures.push_back(evidence.groups.empty() ? Value() : evidence.groups[0].figures[0]);
    }
    return figures;
  }

  void note_coverage() {
    for (const plan::Condition& side : sides_) {
      const plan::InPeriod* period = plan::only_period(side);
      if (period != nullptr && !is_covered(model_, made_.call, *period)) made_.partly_covered.push_back({*period});
    }
  }

  [[nodiscard]] SplitSearch search_of(const Call& call, const Row& figures) const {
    const Totals totals{figures.front(), asked_.contrast ? std::optional(figures.back()) : std::nullopt,
                        made_.looks_down, !asked_.contrast && !asked_.premise};
    return {inquiry_, {call, sides_, unit_, *formula_, totals, search_.level}};
  }

  Result<> drill(std::vector<plan::Breakdown> dimensions) {
    const plan::Breakdown& by = made_.split->by;
    const Split::Segment& segment = made_.split->segments.front();
    const Row figures = asked_.contrast ? Row{segment.subject, segment.base} : Row{segment.subject};
    if (by.by != plan::Breakdown().by || std::ranges::any_of(figures, is_null) ||
        std::holds_alternative<double>(segment.label))
      return {};
    std::erase(dimensions, by);
    const Call within =
        narrowed(made_.call, is_null(segment.label) ? plan::Condition{plan::IsMissing{by.field}}
                                                    : plan::Condition{plan::InSet{by.field, {segment.label}}});
    made_.within = TRY(search_of(within, figures).best(dimensions, SplitSearch::Need::standout));
    return {};
  }

  void set_factors(std::string things, const Row& volumes) {
    const double later = as_double(volumes[0]).value_or(0);
    const double earlier = as_double(volumes[1]).value_or(0);
    if (later <= 0 || earlier <= 0) return;
    const double later_price = *as_double(made_.subject) / later;
    const double earlier_price = *as_double(made_.base) / earlier;
    made_.factors = {std::move(things),
                     volumes,
                     {later_price, earlier_price},
                     (later - earlier) * (later_price + earlier_price) / 2,
                     (later_price - earlier_price) * (later + earlier) / 2};
  }

  // A measure that is declared as one total times something else.
  Result<> split_product(const plan::Expansion& expansion, const std::vector<plan::Figure>& factors) {
    for (const plan::Figure& factor : factors) {
      const auto* of = std::get_if<plan::Figure::Of>(&factor.node);
      const plan::Input* input = of != nullptr ? &expansion.inputs[of->input] : nullptr;
      if (input == nullptr || !input->starts_at_zero() || !input->is_plain() || !input->term.time.empty() ||
          !asked_.contrast || model_.viewer.metrics)
        continue;
      const Call volume{.measures = {{input->term.aggregate}}, .where = made_.call.where};
      const auto& field = input->term.aggregate.field;
      const bool is_named = field && !model_.field(field->id).hidden;
      set_factors(is_named ? model_.field(field->id).name : plural(model_.entity(input->term.aggregate.entity).name),
                  TRY(figures_of(volume, sides_)));
      if (made_.factors) return {};
    }
    return cannot_split();
  }

  // Between groups of customers, volume is how many there are. Else it is the quantity sold, or the observations.
  Result<> split_volume() {
    static const WordLists words(
#include "volume.words.inc"
    );
    const plan::Term first = plan::terms_of(made_.call, model_).front();
    const std::string& entity = first.aggregate.entity;
    if (first.is_moved() || plan::entities_of(made_.call, model_).size() > 1) return {};
    const plan::Condition counts = shared_filter(model_, made_.call);
    plan::Aggregate volume{plan::Function::count, entity, {}, {}, counts};
    std::string things = plural(unit_.name);
    if (!unit_.is_row) volume.function = plan::Function::count_distinct, volume.field = unit_.keys[0].field;
    for (const catalog::Field* field : model_.fields_of(entity)) {
      if (field->role != catalog::Role::additive || field->hidden || !words["quantity"].contains(field->name)) continue;
      volume = {plan::Function::sum, entity, plan::FieldRef{field->id}, {}, counts};
      things = field->name.contains("unit") ? field->name : "units";
    }
    const auto* set = std::get_if<plan::InSet>(&asked_.contrast->subject.node);
    const catalog::Entity* owner = set != nullptr ? &model_.entity(model_.field(set->field.id).entity) : nullptr;
    if (owner != nullptr && owner->id != entity && !owner->key.empty() && !model_.field(set->field.id).unique) {
      volume = {plan::Function::count_distinct, entity, plan::FieldRef{owner->key, set->field.via}, {}, counts};
      things = plural(owner->name);
    }
    // A term's own date goes with it.
    const Call call{.measures = {{volume}}, .where = first.dated(made_.call.where)};
    if (!inquiry_.approved(call)) return {};
    const Row volumes = TRY(figures_of(call, {first.dated(sides_[0]), first.dated(sides_[1])}));
    // The rows of a ledger are no volume.
    const bool is_ledger = plan::event_time(model_, first) != nullptr &&
                           plan::cadence_of(*plan::event_time(model_, first)) > Grain::day && !volume.field;
    if (!is_ledger && volumes[0] != volumes[1] && (!agree(volumes[0], made_.subject) || !agree(volumes[1], made_.base)))
      set_factors(things, volumes);
    return {};
  }

  // A month of five weeks, or of more working days, has more of everything.
  Result<> count_days() {
    const plan::Term first = plan::terms_of(made_.call, model_).front();
    const auto is_bounded = [](const plan::Condition& side) {
      const auto* period = std::get_if<plan::InPeriod>(&side.node);
      return period != nullptr && period->from && period->until;
    };
    if (first.is_level() || !std::ranges::all_of(sides_, is_bounded)) return {};
    const Call rows{.measures = {{plan::Aggregate{plan::Function::count, first.aggregate.entity}}}};
    const std::vector sides{first.dated(sides_[0]), first.dated(sides_[1])};
    const Unit bucket = TRY(buckets_of(model_, rows, std::get<plan::InPeriod>(sides[0].node).field));
    const plan::Sample sample =
        TRY(inquiry_.sample(TRY(inquiry_.sampling(rows, sides, bucket, plan::Sampling::Of::totals, true))));
    if (sample.groups.size() < 2) return {};
    Explanation::Lengths lengths{bucket.name, {sample.groups[0].count, sample.groups[1].count}};
    const auto days = [&](std::size_t side) {
      return std::get<plan::InPeriod>(sides[side].node).until->days -
             std::get<plan::InPeriod>(sides[side].node).from->days;
    };
    // Where most days have no row, that is the trade and not the calendar.
    if (bucket.name == "day" && 2 * (lengths.counts[0] + lengths.counts[1]) < days(0) + days(1))
      lengths.counts = {days(0), days(1)};
    lengths.are_whole = bucket.name == "day" && lengths.counts == std::array<std::int64_t, 2>{days(0), days(1)};
    if (20 * std::abs(lengths.counts[0] - lengths.counts[1]) > lengths.counts[1]) made_.lengths = lengths;
    return {};
  }

  // A change in one segment's prices is easily lost in how much its volume varies.
  Result<> search_average() {
    const std::vector<plan::Term> terms = plan::terms_of(made_.call, model_);
    plan::Aggregate mean = terms[0].aggregate;
    if (terms.size() > 1 || mean.function != plan::Function::sum || !terms[0].time.empty() ||
        size_of(made_.factors->price_part) < 0.25 * size_of(made_.gap))
      return {};
    mean.function = plan::Function::mean;
    const Call call{.measures = {{mean}}, .where = made_.call.where};
    const Row figures = TRY(figures_of(call, sides_));
    if (std::ranges::any_of(figures, is_null) || agree(figures[0], figures[1]) ||
        (compare(figures[0], figures[1]) < 0) != made_.looks_down)
      return {};
    SplitSearch search(inquiry_, {call,
                                  sides_,
                                  unit_,
                                  Formula(TRY(inquiry_.approved(narrowed(call, sides_[0]))).expansion()),
                                  {figures[0], figures[1], made_.looks_down},
                                  search_.level / 2});
    made_.of_each =
        TRY(search.best(named_.empty() ? dimensions_for(inquiry_, made_.call) : named_, SplitSearch::Need::standout));
    return {};
  }

  // Whether the same two periods differed a year before, as they do by season.
  Result<> look_back() {
    std::vector<plan::Condition> earlier;
    for (const plan::Condition& side : sides_) {
      const auto* period = std::get_if<plan::InPeriod>(&side.node);
      if (period == nullptr || !period->from || !period->until || period->until->days - period->from->days < 28)
        return {};
      const plan::InPeriod moved{period->field, period->from->plus(-1, Grain::year),
                                 period->until->plus(-1, Grain::year)};
      if (!is_covered(model_, made_.call, moved) || !inquiry_.approved(narrowed(made_.call, {moved}))) return {};
      earlier.push_back({moved});
    }
    if (std::get<plan::InPeriod>(earlier[0].node).until > std::get<plan::InPeriod>(sides_[1].node).from) return {};
    const Row figures = TRY(figures_of(made_.call, earlier));
    if (!(as_double(figures[0]) > 0.0 && as_double(figures[1]) > 0.0 && as_double(made_.subject) > 0.0 &&
          as_double(made_.base) > 0.0))
      return {};
    // What is left of each change once the year's growth is taken out of it.
    const double years =
        (std::get<plan::InPeriod>(sides_[0].node).from->days - std::get<plan::InPeriod>(sides_[1].node).from->days) /
        365.25;
    const double growth = years * std::log(*as_double(made_.base) / *as_double(figures[1]));
    const double then = std::log(*as_double(figures[0]) / *as_double(figures[1]));
    const double now = std::log(*as_double(made_.subject) / *as_double(made_.base));
    if (std::abs(then - growth) > 0.05 && then / now > 0.5 && (then - growth) / (now - growth) > 0.5)
      made_.change_a_year_earlier = std::expm1(then);
    return {};
  }

  Inquiry& inquiry_;
  const catalog::Model& model_;
  plan::Drivers asked_;
  Search search_;
  std::vector<plan::Condition> sides_;
  Explanation made_;
  std::vector<plan::Breakdown> named_;  // by the question
  std::optional<Formula> formula_;
  Unit unit_;
};

}  // namespace

bool Split::stands_out() const { return p < significance; }

Result<Explanation> explain(Inquiry& inquiry, const Call& call, const plan::Drivers& asked, Search search) {
  plan::Drivers fair = asked;
  if (asked.contrast)
    fair.contrast = TRY(aligned(inquiry, {.measures = call.measures, .where = call.where}, *asked.contrast));
  return Explainer(inquiry, call, fair, search).explanation();
}

}  // namespace crossfoot::analysis
