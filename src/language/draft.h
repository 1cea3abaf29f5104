// The state that binding one request works on. Where the model leaves a real choice, binding asks `choose`, and is
// run again for each other answer, so that every rival reading comes out as a plan of its own.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "language/request.h"
#include "plan/terms.h"

namespace crossfoot::language {

class Choices {
 public:
  // One of 0 to `count` - 1.
  std::size_t choose(std::size_t count);
  // Moves on to the next combination; false after the last.
  bool advance();

 private:
  struct Choice {
    std::size_t taken;
    std::size_t count;
  };
  std::vector<Choice> made_;
  std::size_t next_ = 0;
};

// What the calls of one reading share.
struct Attempt {
  const Context& context;
  Date today;
  Choices& choices;
  std::vector<plan::Call> earlier;
  Strings assumptions;
  Strings roles;                                 // joins that the wording points at
  std::map<std::string, std::string> ways;       // the join taken to each entity that has several
  std::map<std::string, std::string> functions;  // chosen for bare measures, by field
  std::map<std::string, std::string> dates;      // see Reading
  std::vector<Key> echoes;                       // nouns that must turn up in the plan
  bool is_guess = false;                         // only ever offered
  bool says_total = false;                       // of a stock, and not "sum of"
  bool says_latest = false;                      // of a stock
  bool is_at_latest = false;                     // see Reading
  int fallbacks = 0;                             // see Reading
};

struct Draft {
  Request request;
  Attempt& attempt;
  plan::Call call;
  std::int64_t ranked = 0;                  // the measure that a ranking goes by
  std::map<Strings, plan::FieldRef> times;  // what unnamed_time has settled, by entities
  bool shows_only_keys = false;             // for a later call to be among

  [[nodiscard]] const catalog::Model& model() const { return attempt.context.model; }
  [[nodiscard]] catalog::Policy policy() const { return attempt.context.policy; }
  void assume(std::string assumption) const;
  void guess_if(bool is_unsure) const { attempt.is_guess |= is_unsure; }
  // Takes the first way, and then, on another run, the second.
  [[nodiscard]] bool either() const { return attempt.choices.choose(2) == 0; }
  template <class T>
  [[nodiscard]] const T& one_of(const std::vector<T>& rivals) const {
    return rivals[attempt.choices.choose(rivals.size())];
  }
  // Those that the measures range over.
  [[nodiscard]] Strings entities() const;
  [[nodiscard]] std::vector<plan::Term> terms() const;
  // Makes the call an earlier one, and gives its id.
  [[nodiscard]] std::string add_earlier(plan::Call other) const;
};

// The steps of binding. Each adds to the call.

// All of them, for a whole request.
Result<> bind_call(Draft& draft);
// Says whether the request asks for a list. If not, its outputs become measures and groups.
Result<bool> sort_outputs(Draft& draft);
// Where the ranking or the thresholds are of other things than those asked about, they become an earlier call.
Result<> select_judged(Draft& draft);
Result<> bind_list(Draft& draft);
Result<> bind_measures(Draft& draft);
Result<> bind_groups(Draft& draft);
Result<> bind_order(Draft& draft);
Result<> bind_filters(Draft& draft);
// Shares, changes and windows: the first step prepares the request, and the second wraps its measures.
Result<std::vector<Step>> prepare_comparisons(Draft& draft);
Result<> bind_comparisons(Draft& draft, std::span<const Step> part);
// Makes a question that wants a yes or no into a threshold, and gives the steps that every row is to meet, if any.
Result<std::vector<Step>> prepare_yes_or_no(Draft& draft);
// Makes the count one of the rows that fail those steps, or for "most" the share that meet them.
Result<> bind_demand(Draft& draft, std::span<const Step> demanded);

// What the steps ask of the rows of the call's measures.
Result<plan::Condition> bind_steps(Draft& draft, std::span<const Step> steps);
// The position of the term in the call's measures, where it is added if it is new.
Result<std::int64_t> measure_position(Draft& draft, const Measure::Term& term);
// A subject may need both an id and a name.
Result<std::vector<plan::Breakdown>> breakdowns_for(Draft& draft, const Key& key);
// Their positions in the call, where they are added if they are new.
Result<std::vector<std::int64_t>> add_breakdowns(Draft& draft, const Key& key);
// The date, or else the year, that words such as "in 2024" refer to for the rows of `entities`.
Result<plan::FieldRef> unnamed_time(Draft& draft, const Strings& entities);
Result<plan::Condition> with_dates(Draft& draft, plan::Condition condition, const Strings& entities, bool year_guessed);
Result<plan::Measure> with_dates(Draft& draft, plan::Measure measure);
// Notes, or makes a guess of, what the call's use of time leaves open.
void review_time(Draft& draft);
// Makes a guess of a call that adds a stock up over time. If it names no time, the first reading is of the latest.
Result<> review_stocks(Draft& draft, const plan::Plan* previous);
// Null unless it is an aggregate or a metric.
plan::Condition* own_filter(plan::Measure& measure);
// A copy that takes in only the rows that meet the condition.
plan::Measure filtered(const plan::Measure& measure, const plan::Condition& condition);
// Whether a step names one row of the entity.
bool picks_one_row(const Request& request, const catalog::Model& model, const std::string& entity);
// Whether the ranking goes by a column of the very rows that are ranked.
bool ranks_rows(const Request& request, const catalog::Model& model);
bool reaches_all(const catalog::Model& model, const Strings& from, const Strings& to);

inline plan::Direction reversed(plan::Direction direction) {
  return direction == plan::Direction::descending ? plan::Direction::ascending : plan::Direction::descending;
}

// For a reading that is simply not what the words say. It gives way to any failure that has a reason.
inline std::unexpected<Error> misreading() { return fail(ErrorCode::malformed_plan, ""); }

}  // namespace crossfoot::language
