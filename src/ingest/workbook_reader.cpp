#include <algorithm>
#include <ranges>

#include "ingest/header.h"
#include "ingest/readers.h"
#include "ingest/xlsx_file.h"

namespace crossfoot::ingest {
namespace {

Result<RawTable> read_sheet(const Sheet& sheet, const std::string& origin, Workspace& workspace) {
  // A table need not start in column A.
  std::size_t first = SIZE_MAX;
  std::size_t end = 0;
  auto numbers = std::make_shared<std::vector<std::int64_t>>();
  for (const SheetRow& row : sheet.rows) {
    first = std::min<std::size_t>(first, std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin());
    end = std::max(end, row.cells.size());
    numbers->push_back(row.number);
  }
  std::vector<HeadRow> head;
  Part part = TRY(workspace.stage(end - first, [&](const auto& append) -> Result<> {
    for (const SheetRow& row : sheet.rows) {
      std::vector<std::string_view> cells(row.cells.begin() + static_cast<std::ptrdiff_t>(first), row.cells.end());
      cells.resize(end - first);
      append(cells);
      if (head.size() < head_rows) head.push_back(head_row(cells, row.number));
    }
    return {};
  }));
  const Header header = find_header(head, "row");
  part.origin = origin;
  part.header_rows = static_cast<std::int64_t>(header.rows);
  part.titles = header.titles;
  part.number_of = [numbers](std::int64_t nth) { return numbers->at(nth - 1); };
  return RawTable{.name = sheet.name,
                  .columns = columns_to_width(header, head, end - first),
                  .parts = {std::move(part)},
                  .laid_out_by_hand = true,
                  .changes = header.changes};
}

bool has_default_name(const RawTable& table) {
  const Strings words = name_words(table.name);
  return words.empty() || (words.size() <= 2 && all_digits(words.back())) || words == Strings{"sheet"} ||
         words == Strings{"data"};
}

}  // namespace

RawTables read_workbook(const std::filesystem::path& file, Workspace& workspace) {
  const std::string origin = file.filename().string();
  std::vector<RawTable> tables;
  TRY(for_each_sheet(file, [&](const Sheet& sheet) -> Result<> {
    const auto has_text = [](const SheetRow& row) {
      return std::ranges::any_of(row.cells, [](const std::string& cell) { return !trim(cell).empty(); });
    };
    if (sheet.hidden || std::ranges::none_of(sheet.rows | std::views::take(head_rows), has_text)) {
      workspace.model.skipped.push_back(
          fmt("Sheet \"{}\" of {} is {}.", sheet.name, origin, sheet.hidden ? "hidden" : "empty"));
    } else {
      tables.push_back(TRY(read_sheet(sheet, origin, workspace)));
    }
    return {};
  }));
  if (tables.empty()) return fail(ErrorCode::bad_input, fmt("{} is empty: no visible sheet has a value.", origin));
  if (tables.size() == 1 && has_default_name(tables.front())) tables.front().name = table_name(file);
  return tables;
}

}  // namespace crossfoot::ingest
