#include "core/json.h"

#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.h"
#include "core/trees.h"

namespace crossfoot {

Result<Json> parse_json(std::string_view text) {
  static constexpr int max_depth = 400;
  // With a key given twice, two readers could see two documents.
  std::vector<std::set<std::string>> keys;
  const auto inspect = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
      throw std::invalid_argument("a key is given twice");
    if (depth > max_depth) throw std::length_error(fmt("nested more than {} deep", max_depth));
    return true;
  };
  try {
    return Json::parse(text, inspect);
  } catch (const std::exception& error) {
    const std::string_view reason = error.what();
    const std::size_t tag_end = reason.find("] ");
    return fail(ErrorCode::bad_input,
                fmt("not valid JSON: {}", reason.substr(tag_end == std::string_view::npos ? 0 : tag_end + 2)));
  }
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const Value& value) {
  return match(
      value, [](Null) { return Json(); }, [](bool flag) { return Json(flag); },
      [](const Decimal& exact) {
        const Decimal shortest = exact.without_trailing_zeros();
        const bool is_whole = shortest.scale == 0 && shortest.digits() <= std::numeric_limits<std::int64_t>::digits10;
        return is_whole ? Json(static_cast<std::int64_t>(shortest.units)) : Json(exact.to_double());
      },
      [](double real) { return Json(real); }, [](const std::string& text) { return Json(text); },
      [](Date date) { return Json(date.iso()); }, [](Timestamp moment) { return Json(moment.iso()); });
}

Json to_json(const Row& row) {
  Json cells = Json::array();
  for (const Value& value : row) cells.push_back(to_json(value));
  return cells;
}

}  // namespace crossfoot
