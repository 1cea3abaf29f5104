// The state that binding one request works on. Where the model leaves a real choice, binding asks `choose`, and is
// run again for each other answer, so that every rival reading comes out as a plan of its own.
#pragma once

#include <map>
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

struct Draft {
  const Request& request;
  const Context& context;
  Choices& choices;
  plan::Call call;
  std::int64_t ranked = 0;  // the measure that a ranking goes by
  Strings assumptions;
  bool is_guess = false;                    // only ever offered
  std::map<std::string, int> distances;     // of each field from what is measured, in joins
  std::map<Strings, plan::FieldRef> times;  // what unnamed_time has settled, by entities

  [[nodiscard]] const catalog::Model& model() const { return context.model; }
  void assume(std::string assumption);
  // Those that the measures range over.
  [[nodiscard]] Strings entities() const;
  [[nodiscard]] std::vector<plan::Term> terms() const;
  template <class T>
  const T& one_of(const std::vector<T>& rivals) {
    return rivals[choices.choose(rivals.size())];
  }
};

constexpr int across_many = 100;  // the distance of a field that is reached only through related rows

// The steps of binding, in order. Each adds to the call.
Result<> bind_measures(Draft& draft);
Result<> bind_groups(Draft& draft);
Result<> bind_filters(Draft& draft);

// The position of the term in the call's measures, where it is added if it is new.
Result<std::int64_t> measure_position(Draft& draft, const Measure::Term& term);
// The date, or else the year, that words such as "in 2024" refer to for the rows of `entities`.
Result<plan::FieldRef> unnamed_time(Draft& draft, const Strings& entities);

// For a reading that is simply not what the words say. It gives way to any failure that has a reason.
inline std::unexpected<Error> misreading() { return fail(ErrorCode::malformed_plan, ""); }

}  // namespace crossfoot::language
