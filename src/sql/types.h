#pragma once

namespace crossfoot::sql {

// A timestamp has no time zone. An instant has one, and is read in UTC. Only a bare NULL is unknown.
enum class Type { unknown, boolean, integer, decimal, real, text, date, timestamp, instant };

// What brings a warehouse's column to its type.
enum class Reading {
  as_is,
  cast,          // a UUID or an enum to text, money to a decimal
  through_text,  // a single-precision float, so that 0.1 stays 0.1
  geography,     // as well-known text
  unpadded,      // text of a fixed width, and what points at it
};

}  // namespace crossfoot::sql
