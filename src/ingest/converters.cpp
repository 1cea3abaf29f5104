#include "ingest/converters.h"

#include <algorithm>
#include <charconv>

#include "ingest/limits.h"
#include "ingest/row_survey.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

using backend::Cells;
using backend::Converted;
using backend::SomeRows;
using backend::Storage;
using catalog::Type;

Storage storage_for(Type type) {
  constexpr auto storages = std::to_array({Storage::boolean, Storage::whole, Storage::decimal, Storage::real,
                                           Storage::text, Storage::date, Storage::timestamp});
  return storages.at(static_cast<std::size_t>(type));
}

bool read_plain_real(std::string_view cell, double& real) {
  if (!cell.contains('.')) return false;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), real, std::chars_format::fixed);
  return error == std::errc() && end == cell.data() + cell.size();
}

backend::Conversion of_each_cell(Storage storage, std::function<Value(std::string_view)> convert) {
  return {storage, 0, [convert = std::move(convert)](SomeRows batch, Converted& out) {
            for (std::size_t row = 0; row < batch[0].size(); ++row) out.set(row, convert(batch[0][row]));
          }};
}

}  // namespace

Converters::Converters(const RawTable& raw, const std::vector<ColumnFormat>& formats, backend::Workbench& bench)
    : raw_(raw), formats_(formats), bench_(bench), sorter_(raw), missing_marks_(raw.columns.size()) {}

// Nearly every cell of a large file is a plain number or an ISO date, and takes the short way.
void Converters::convert(std::size_t column, Cells cells, Converted& out) {
  const ColumnFormat& format = formats_[column];
  const bool is_exact = (format.type == Type::integer || format.type == Type::decimal) && format.mark != "%";
  const bool is_real = format.type == Type::real && format.mark != "%" &&
                       format.convention == Convention::point_or_month_first && !format.is_convention_assumed;
  const bool is_date = format.type == Type::date && !format.date_code;
  const char decimal_mark = format.convention == Convention::point_or_month_first ? '.' : ',';
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (PlainNumber number;
        is_exact && read_plain_number(cells[row], decimal_mark, number) && number.widen_to(format.scale)) {
      out.set_units(row, number.units);
    } else if (double real = 0; is_real && read_plain_real(cells[row], real)) {
      out.set(row, real);
    } else if (const auto date = is_date ? Date::parse_iso(cells[row]) : std::nullopt) {
      out.set_date(row, *date);
    } else {
      const ConvertedCell converted = convert_cell(cells[row], format);
      if (converted.surprises) surprised_ = true;
      if (converted.is_missing_mark) ++missing_marks_[column];
      out.set(row, converted.value);
    }
  }
}

std::string Converters::for_column(std::size_t column) {
  const ColumnFormat& format = formats_[column];
  if (raw_.columns[column].stored || (format.type == Type::text && !format.needs_trim)) return "";
  if (format.type == Type::text)
    return bench_.define(1, of_each_cell(Storage::text, [](std::string_view cell) {
                           return trim(cell).empty() ? Value() : std::string(trim(cell));
                         }));
  return bench_.define(1, {storage_for(format.type), format.scale,
                           [this, column](SomeRows batch, Converted& out) { convert(column, batch[0], out); }});
}

std::string Converters::currency_of_cell() {
  return bench_.define(1, of_each_cell(Storage::text, [](std::string_view cell) {
                         const auto number = read_number(trim(cell));
                         return number && number->is_currency ? Value(std::string(number->mark)) : Value();
                       }));
}

// A function rather than NOT IN, which DuckDB may turn into a join that loses the order of rows.
std::string Converters::is_data_row(std::int64_t header_rows, std::vector<std::int64_t> left_out) {
  std::ranges::sort(left_out);
  return bench_.define(1, of_each_cell(Storage::boolean, [header_rows, left_out](std::string_view cell) {
                         const std::int64_t position = std::stoll(std::string(cell));
                         return Value(position > header_rows && !std::ranges::binary_search(left_out, position));
                       }));
}

void Converters::watch_text(std::size_t column, Cells cells, bool seen_empty) {
  const bool is_trimmed = formats_[column].needs_trim;
  for (const std::string_view& cell : cells) {
    if (cell.empty()) continue;
    if ((!is_trimmed && trim(cell).size() != cell.size()) || (seen_empty && !is_missing_mark(cell))) surprised_ = true;
    if (cell.size() > max_cell_bytes) surprised_ = true;
    if (cell.contains('\n')) lines_inside_cells_ += lines_in({&cell, 1}) - 1;
  }
}

std::string Converters::row_watcher(std::vector<bool> seen_empty) {
  const auto watch = [this, seen_empty = std::move(seen_empty)](SomeRows batch, Converted& out) {
    std::vector<Cells> texts;
    for (std::size_t column = 0; column < batch.size(); ++column) {
      if (formats_[column].type == Type::text)
        watch_text(column, texts.emplace_back(batch[column]), seen_empty[column]);
    }
    if (raw_.laid_out_by_hand && !sorter_.are_all_data(batch, texts)) surprised_ = true;
    out.set_all_true(batch[0].size());
  };
  return bench_.define(raw_.columns.size(), {Storage::boolean, 0, watch});
}

}  // namespace crossfoot::ingest
