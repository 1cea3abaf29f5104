// The ways to cover a question with the clauses of its chart. Past a limit on their number, nothing is returned.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "language/chart.h"

namespace crossfoot::language {

// What stands between two clauses, by its class in english.words.
enum class Joint {
  filler,
  article,
  overall,
  opener,
  list,
  which,
  relative,
  be,
  there,
  pronoun,
  theirs,
  any,
  all,
  each,
  both,
  distinct,
  where,
  agent,
  preposition,
  conjunction,
  end,
  chart,
  spread,
  scatter,
  versus,
  compare,
  idle,
  instead,
  also,
  on_average,
  does,
  who,
  in_file,
  axis,
  repeats,
  most_of,
  alternative,
  no_blanks,
  everything,

  how,
  how_much,
  of,
  from,
  to,
  but,
  comma,
  one
};

class Joints {
 public:
  void add(Joint joint) { bits_ |= std::uint64_t{1} << static_cast<int>(joint); }
  void add(Joints others) { bits_ |= others.bits_; }
  void remove(Joint joint) { bits_ &= ~(std::uint64_t{1} << static_cast<int>(joint)); }
  // Any of them.
  [[nodiscard]] bool has(std::same_as<Joint> auto... joints) const {
    return ((bits_ >> static_cast<int>(joints) & 1) | ...) != 0;
  }

 private:
  std::uint64_t bits_ = 0;
};

struct Clause {
  const Item* item;  // null for the end of the question
  Joints joints;     // before it
};

// Clauses in the order of the question. Between them there are only joints: every other token is used exactly once.
using Cover = std::vector<Clause>;

struct Covers {
  std::vector<Cover> all;   // those with the fewest clauses first
  std::size_t reached = 0;  // the first token that no attempt got past
};

std::optional<Covers> find_covers(const Chart& chart);

}  // namespace crossfoot::language
