// Where a gap lies, in words.
#include <algorithm>

#include "answer/teller.h"
#include "plan/analyses.h"
#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using analysis::Explanation;
using analysis::Split;

class DriverTeller {
 public:
  // With no section, its table is the result, and its figures are cited as cells.
  DriverTeller(Teller& teller, const Explanation& found, std::string section)
      : teller_(teller),
        found_(found),
        section_(std::move(section)),
        figure_(teller.measure(found.call)),
        gap_(gap_column(figure_, "gap")),
        is_in_time_(found.contrast && plan::only_period(found.contrast->subject) != nullptr &&
                    plan::only_period(found.contrast->base) != nullptr) {}

  Action tell() {
    table_ = found_.split ? table_of(*found_.split) : sides();
    if (section_.empty()) static_cast<Exhibit&>(teller_.draft) = table_;
    if (!section_.empty() && (stands_out() || is_concentrated())) teller_.draft.exhibits.push_back(table_);
    teller_.claim(headline(), section_);
    if (found_.is_premise_false && found_.lengths) teller_.claim(lengths(), section_);
    if (found_.is_premise_false) return std::nullopt;
    const bool leads = stands_out() || (found_.split && !found_.split->is_testable);
    if (section_.empty() && found_.factors && !leads) teller_.draft.exhibits.push_back(bridge_of_factors());
    const Phrase segments = stands_out() ? standout() : nothing();
    std::vector<Phrase> findings{leads ? segments : factors(), rate_and_mix(), within(), leads ? factors() : segments,
                                 year_before()};
    findings.insert(findings.begin() + 2, amount_for_each());
    if (found_.lengths)
      findings.insert(is_of_the_calendar() && !stands_out() ? findings.begin() : findings.end(), lengths());
    // Asked about one dimension, the split into rate and mix is the answer.
    if (!teller_.plan.call().breakdowns.empty() && found_.is_ratio && !findings[1].parts.empty())
      std::swap(findings[0], findings[1]);
    std::erase_if(findings, [](const Phrase& finding) { return finding.parts.empty(); });
    findings.resize(std::min(findings.size(), section_.empty() ? 4UZ : 3UZ));
    const std::size_t first = teller_.draft.claims.size();
    for (const Phrase& finding : findings) teller_.claim(finding, section_);
    if (!stands_out() && !is_concentrated()) {
      const bool is_large =
          found_.contrast && std::abs(*as_double(found_.gap)) > 0.2 * std::abs(*as_double(found_.base));
      if (!is_large || is_of_the_calendar() || found_.change_a_year_earlier || findings.empty()) return std::nullopt;
      return std::pair(Phrase{"look for what changed for ", name(), " across the board."}, first);
    }
    const Split::Segment& segment = found_.split->segments[0];
    const bool is_mix = found_.is_ratio && std::abs(segment.mix) > 0.25 * std::abs(segment.rate);
    return std::pair(Phrase{"review ", name(), " for ", label(*found_.split),
                            is_mix ? ", and how much of the business it is meant to be." : ", and what changed there."},
                     first);
  }

  void add_notes() {
    if (found_.contrast && *found_.contrast != *plan::contrast_of(teller_.plan.plan())) teller_.note_cut_periods();
    for (const plan::Condition& period : found_.partly_covered)
      teller_.note({"the data covers only part of ", quoted("period", teller_.heading(period)), "."});
    if (found_.is_premise_false && as_double(found_.gap) != 0.0)
      teller_.suggest(teller_.plan.call(),
                      {plan::Drivers{found_.contrast,
                                     found_.looks_down ? plan::Direction::descending : plan::Direction::ascending}});
    if (found_.split)
      teller_.note({"this says where ", found_.contrast ? "the gap" : "it",
                    " lies, and not what brought it about. Dimensions searched: ",
                    named("dimensions searched", whole(found_.searched)), "."});
  }

 private:
  [[nodiscard]] bool stands_out() const { return found_.split && found_.split->stands_out(); }
  // Where chance cannot be judged: one of several segments has most of a gap that is not slight.
  [[nodiscard]] bool is_concentrated() const {
    if (!found_.split || found_.split->is_testable || found_.split->segments.size() < 3) return false;
    const double gap = *as_double(found_.gap);
    return *as_double(found_.split->segments[0].part) / gap > 0.75 &&
           std::abs(gap) > 0.1 * std::abs(*as_double(found_.base));
  }
  [[nodiscard]] bool is_all_or_nothing() const {
    return as_double(found_.subject) == 0.0 || as_double(found_.base) == 0.0;
  }
  [[nodiscard]] Fact name() const { return quoted("measure", figure_.name); }
  [[nodiscard]] const char* gap_word() const { return is_in_time_ ? "change" : "gap"; }
  [[nodiscard]] plan::Column dimension(const Split& split) const { return teller_.dimension(found_.call, split.by); }
  [[nodiscard]] Phrase label(const Split& split) const {
    const bool is_name = speaks_for_itself(split.segments[0].label);
    return {is_name ? "" : "the group whose ", quoted("dimension", dimension(split).name), is_name ? " " : " is ",
            like(dimension(split), "segment", split.segments[0].label)};
  }
  [[nodiscard]] Phrase first(std::size_t column) const {
    return section_.empty() ? Phrase(Cell{0, column}) : Phrase(Fact{table_.columns[column], table_.rows[0][column]});
  }

  [[nodiscard]] Phrase first_label() const {
    const Fact by = quoted("dimension", table_.columns[0].name);
    return speaks_for_itself(table_.rows[0][0]) ? Phrase{"by ", by, ", ", first(0)}
                                                : Phrase{"the group whose ", by, " is ", first(0)};
  }

  [[nodiscard]] Exhibit sides() const {
    if (!found_.contrast) return {.columns = {figure_}, .rows = {{found_.subject}}};
    return {.columns = {{.name = is_in_time_ ? "period" : "group"}, figure_},
            .rows = {{teller_.heading(found_.contrast->base), found_.base},
                     {teller_.heading(found_.contrast->subject), found_.subject}}};
  }

  [[nodiscard]] Exhibit table_of(const Split& split) const {
    Exhibit table{.title = fmt("The {} in {}, by {}", gap_word(), figure_.name, dimension(split).name),
                  .section = section_};
    if (!found_.contrast) {
      table.layout = Estimates{};
      table.columns = {dimension(split), figure_, renamed(figure_, "low"), renamed(figure_, "high")};
      for (const Split::Segment& one : split.segments)
        table.rows.push_back({one.label, one.subject, number(one.range.low), number(one.range.high)});
      return table;
    }
    const std::string base = teller_.heading(found_.contrast->base);
    const std::string subject = teller_.heading(found_.contrast->subject);
    table.layout = Bridge{3, base, found_.base, subject, found_.subject};
    table.columns = {dimension(split), renamed(figure_, base), renamed(figure_, subject),
                     renamed(gap_, fmt("part of the {}", gap_word()))};
    if (found_.is_ratio) table.columns.insert(table.columns.end(), {renamed(gap_, "rate"), renamed(gap_, "mix")});
    const auto add_row = [&](const Value& label, const Split::Segment& one) {
      table.rows.push_back({label, one.base, one.subject, one.part});
      if (found_.is_ratio) table.rows.back().insert(table.rows.back().end(), {one.rate, one.mix});
    };
    for (const Split::Segment& segment : split.segments) add_row(segment.label, segment);
    if (split.others) add_row("(all others)", *split.others);
    return table;
  }

  [[nodiscard]] Exhibit bridge_of_factors() const {
    return {.layout = Bridge{1, teller_.heading(found_.contrast->base), found_.base,
                             teller_.heading(found_.contrast->subject), found_.subject},
            .columns = {{.name = "factor"}, renamed(gap_, fmt("part of the {}", gap_word()))},
            .rows = {{"number of " + found_.factors->things, found_.factors->volume_part},
                     {"amount for each", found_.factors->price_part}},
            .is_for_chart = true};
  }

  [[nodiscard]] Phrase headline() const {
    const Phrase measure{quoted("measure", capitalised(figure_.name)), teller_.scope(found_.call.where)};
    const Fact subject = like(figure_, "subject", found_.subject);
    if (!found_.contrast) return {measure, " is ", subject, " overall."};
    const Fact base = like(figure_, "base", found_.base);
    const Phrase here = teller_.scope(found_.contrast->subject);
    const Phrase there = teller_.scope(found_.contrast->base);
    if (as_double(found_.gap) == 0.0)
      return {measure, " is ", Compared{"the same", {subject, base}}, here, " as", there, ": ", subject, "."};
    // A temperature or a score has no true zero to take a percentage from.
    const bool has_share = (!found_.is_ratio || figure_.unit == catalog::Unit::currency) &&
                           figure_.unit != catalog::Unit::percent && as_double(found_.base) > 0.0;
    const Phrase size{Fact{gap_, magnitude(found_.gap)},
                      has_share ? Phrase{" (",
                                         Fact{percent_column("relative gap"),
                                              *as_double(magnitude(found_.gap)) / *as_double(found_.base)},
                                         ")"}
                                : Phrase()};
    const bool is_later = is_in_time_ && plan::only_period(found_.contrast->subject)->from >
                                             plan::only_period(found_.contrast->base)->from;
    // "From 1 May to 9 May" does not go into "from ... to ...".
    if (is_later && !teller_.words(found_.contrast->subject).starts_with("from "))
      return {measure,
              !found_.is_premise_false ? " "
              : found_.looks_down      ? " did not rise: it "
                                       : " did not fall: it ",
              either(subject, base, "rose", "fell"),
              " by ",
              size,
              ", from ",
              base,
              there,
              " to ",
              subject,
              here,
              "."};
    return {measure, " is ",  found_.is_premise_false ? "in fact " : "",
            size,    " ",     either(subject, base, "higher", "lower"),
            here,    " than", there,
            ": ",    subject, " against ",
            base,    "."};
  }

  [[nodiscard]] Phrase share_of(const Value& part, const Value& whole) const {
    const double share = as_double(part).value_or(0) / as_double(whole).value_or(0);
    if (share > 1.1)
      return {" (the rest went the other way, by ", Fact{gap_, magnitude(add(whole, negated(part)))}, ")"};
    return share > 0 ? Phrase{" (", Fact{percent_column("share of the gap", 0), share}, ")"} : Phrase();
  }

  [[nodiscard]] Phrase standout() const {
    const Split::Segment& segment = found_.split->segments[0];
    const Phrase opening{first_label(), " ", Compared{"stands out", {p_fact(found_.split->p, "corrected p-value")}}};
    if (!found_.contrast)
      return {
          opening, ", at ", first(1), " against ", like(figure_, "all others", segment.base), " for all the others."};
    const bool shows_weight = found_.is_ratio && !teller_.plan.model().viewer.metrics &&
                              std::abs(segment.subject_weight - segment.base_weight) >= 0.005;
    const auto from_to = [&](const Phrase& base, const Phrase& subject) {
      return is_in_time_ ? Phrase{"from ", base, " to ", subject} : Phrase{subject, " against ", base};
    };
    return {opening,
            ", with ",
            first(3),
            " of the ",
            gap_word(),
            share_of(segment.part, found_.gap),
            is_in_time_ ? ": it went " : ": it has ",
            from_to(first(1), first(2)),
            shows_weight ? Phrase{is_in_time_ ? ", and " : ", and makes up ",
                                  from_to(Fact{percent_column("weight before"), segment.base_weight},
                                          Fact{percent_column("weight"), segment.subject_weight}),
                                  " of the whole"}
                         : Phrase(),
            "."};
  }

  [[nodiscard]] Phrase nothing() const {
    if (!found_.split) return found_.factors ? Phrase() : "no dimension divides it into parts that add up.";
    if (found_.split->is_testable)
      return {found_.of_each ? "in the total, " : "",
              Compared{"no segment stands out", {p_fact(found_.split->p, "corrected p-value")}},
              " from the rest beyond chance."};
    if (*as_double(found_.split->segments[0].part) / *as_double(found_.gap) < 0.5)
      return {"it is spread out: no one ", quoted("dimension", table_.columns[0].name), " has half of the ", gap_word(),
              "."};
    return {first_label(),
            " has ",
            first(3),
            " of the ",
            gap_word(),
            share_of(found_.split->segments[0].part, found_.gap),
            is_all_or_nothing() ? "." : "; there are too few separate rows to tell that from chance."};
  }

  [[nodiscard]] Phrase rate_and_mix() const {
    if (!found_.is_ratio || !found_.contrast || !found_.split) return {};
    const Fact by = quoted("dimension", table_.columns[0].name);
    return {"of the ",
            gap_word(),
            ", ",
            like(gap_, "rate", found_.split->rate),
            " is rate, within each ",
            by,
            ", and ",
            like(gap_, "mix", found_.split->mix),
            " is mix, from the weight that each has."};
  }

  [[nodiscard]] Phrase within() const {
    if (!found_.within) return {};
    const Split::Segment& segment = found_.within->segments[0];
    return {"within ",
            like(table_.columns[0], "segment", table_.rows[0][0]),
            ", ",
            label(*found_.within),
            " ",
            Compared{"stands out", {p_fact(found_.within->p, "corrected p-value")}},
            ", at ",
            like(figure_, "subject", segment.subject),
            " against ",
            like(figure_, found_.contrast ? "base" : "all others", segment.base),
            found_.contrast ? teller_.scope(found_.contrast->base) : " for the rest",
            "."};
  }

  [[nodiscard]] Phrase factors() const {
    if (!found_.factors) return {};
    const auto& [things, volumes, prices, volume_part, price_part] = *found_.factors;
    const plan::Column price = mean_column(figure_, "price");
    return {"of the ",
            gap_word(),
            ", ",
            like(gap_, "volume part", volume_part),
            " is volume (",
            named("volume", volumes[0]),
            " ",
            quoted("things", things),
            " against ",
            named("base volume", volumes[1]),
            ") and ",
            like(gap_, "price part", price_part),
            " is the amount for each (",
            Fact{price, prices[0]},
            " against ",
            like(price, "base price", prices[1]),
            ")."};
  }

  [[nodiscard]] double each_day(std::size_t side) const {
    return *as_double(side == 0 ? found_.subject : found_.base) / static_cast<double>(found_.lengths->counts.at(side));
  }
  // Whether over half of the change is only that one period is longer.
  [[nodiscard]] bool is_of_the_calendar() const {
    return found_.lengths &&
           (each_day(0) - each_day(1)) * static_cast<double>(found_.lengths->counts[1]) / *as_double(found_.gap) < 0.5;
  }

  [[nodiscard]] Phrase lengths() const {
    const auto& [unit, counts, are_whole] = *found_.lengths;
    const plan::Column each = mean_column(figure_, "for each " + unit);
    return {"the periods have ",
            named("length", whole(counts[0])),
            " and ",
            named("base length", whole(counts[1])),
            " ",
            quoted("unit", plural(unit)),
            are_whole ? "; for each it is " : " with rows; for each it is ",
            Fact{each, each_day(0)},
            " against ",
            Fact{each, each_day(1)},
            "."};
  }

  [[nodiscard]] Phrase amount_for_each() const {
    if (!found_.of_each) return {};
    const Split::Segment& segment = found_.of_each->segments[0];
    const plan::Column each = mean_column(figure_, "average");
    return {"in the average, ",
            label(*found_.of_each),
            " ",
            Compared{"stands out", {p_fact(found_.of_each->p, "corrected p-value")}},
            ", at ",
            Fact{each, segment.subject},
            " against ",
            Fact{each, segment.base},
            teller_.scope(found_.contrast->base),
            "."};
  }

  [[nodiscard]] Phrase year_before() const {
    const auto then = found_.change_a_year_earlier;
    if (!then || is_of_the_calendar()) return {};
    return {"between the same periods a year earlier it ",
            either(named("change a year earlier", *then), named("no change", 0.0), "rose", "fell"), " by ",
            Fact{percent_column("size of the change a year earlier"), std::abs(*then)}, ", so this may be the season."};
  }

  Teller& teller_;
  const Explanation& found_;
  std::string section_;
  plan::Column figure_;
  plan::Column gap_;
  bool is_in_time_;
  Exhibit table_;
};

}  // namespace

void tell(Teller& teller, const Explanation& found) {
  DriverTeller driver_teller(teller, found, "");
  driver_teller.tell();
  driver_teller.add_notes();
}

Action tell_in(Teller& teller, const Explanation& found, const std::string& section) {
  return DriverTeller(teller, found, section).tell();
}

}  // namespace crossfoot::answer
