// Works a group's figures out again from its parts, without the SQL that made them.
#pragma once

#include <map>
#include <vector>

#include "plan/evidence.h"

namespace crossfoot::answer {

struct Derived {
  Value figure;
  double slack = 0;  // what adding up in another order can change it by
};

double slack_of(const plan::Control& control);

// The plan and the evidence must outlive it.
class Figures {
 public:
  Figures(const plan::ApprovedPlan& plan, const plan::Evidence& evidence);

  [[nodiscard]] Derived of(const plan::Figure& figure, const plan::Group& group) const;
  // Over all groups together, at its own grain. Null where the control totals do not give it.
  [[nodiscard]] Value overall(const plan::Figure& figure) const;
  // Whether each group's rank is one that the figures shown, and the number of groups left out, allow.
  [[nodiscard]] bool ranks_hold(std::size_t ranking) const;

 private:
  [[nodiscard]] Derived of_input(std::size_t position, const plan::Group& group) const;
  [[nodiscard]] Derived of_support(std::size_t support, const Row& labels) const;
  [[nodiscard]] Derived of_moving(const plan::Figure::Moving& moving, const plan::Group& group) const;
  [[nodiscard]] Derived verdict(const plan::Group& group) const;

  const plan::ApprovedPlan& plan_;
  const plan::Evidence& evidence_;
  std::vector<std::map<Row, Value>> supports_;  // each one's figure, by labels
};

}  // namespace crossfoot::answer
