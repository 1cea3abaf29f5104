// Talk of the file and of the chart, which stands between clauses or says how the answer is split.
#include "language/english.h"
#include "language/request.h"
#include "language/rule.h"

namespace crossfoot::language {
namespace {

Produced word(std::string_view name) { return Word{word_class(name)}; }

Produced split_by(const Matched& m, std::size_t position) {
  const auto& keys = m.at<Group>(position).keys;
  return keys.size() == 1 && !keys[0].subject ? Grouping{.group = m.at<Group>(position), .is_colour = true}
                                              : Produced();
}

const Rule rules[] = {
    {"in the file", "preposition this? source",
     [](const Matched& m) { return m.value(0) == "to" || m.touch(0, 2) ? Produced() : word("in_file"); }},
    {"listed in the file", "listed preposition this? source", [](const Matched&) { return word("in_file"); }},
    {"according to this file", "according this? source", [](const Matched&) { return word("filler"); }},
    {"(does) the file contain", "this? source has",
     [](const Matched& m) { return m.value(2) == "has" ? word("there") : Produced(); }},

    {"the count of the number of", "how_many how_many", [](const Matched&) { return word("how_many"); }},

    {"colour: port", "channel is? Group", [](const Matched& m) { return split_by(m, 2); }},
    {"colour the dots by port", "channel marks? by Group", [](const Matched& m) { return split_by(m, 3); }},
    {"port as the legend", "Group drawn_as channel", [](const Matched& m) { return split_by(m, 0); }},
    {"one dot for each trip", "marks by Group",
     [](const Matched& m) {
       const auto& keys = m.at<Group>(2).keys;
       return m.value(0) == "dots" && m.value(1) != "plain" && keys.size() == 1 && keys[0].subject &&
                      is_plain(*keys[0].subject) && rows_of(keys[0], m.context.model) != nullptr
                  ? word("scatter")
                  : Produced();
     }},
};

}  // namespace

std::span<const Rule> joint_rules() { return rules; }

}  // namespace crossfoot::language
