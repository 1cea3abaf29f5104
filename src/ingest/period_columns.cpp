#include "ingest/period_columns.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "core/enums.h"
#include "ingest/period_heading.h"
#include "ingest/vocabulary.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Type;
using sql::quoted_name;

using Period = std::tuple<std::optional<int>, int, int>;  // year, month, day

// For each subject ("" for bare periods), its column in each period.
struct Layout {
  Grain grain = Grain::day;
  std::map<std::string, std::map<Period, Field>> subjects;
  std::set<Period> periods;
  std::vector<Field> summaries;  // "Q1" and "Total" beside months, which would count everything twice
};

std::optional<Layout> layout_of(const Draft& wide) {
  std::map<Grain, Layout> by_grain;
  for (const Field& field : wide.fields) {
    const auto heading = field.is_number() || field.is_empty ? find_period_heading(field.heading) : std::nullopt;
    if (!heading) continue;
    Layout& layout = by_grain[heading->grain];
    layout.grain = heading->grain;
    // The same period twice has a meaning that the headings do not give.
    if (!layout.subjects[heading->subject].emplace(Period{heading->year, heading->month, heading->day}, field).second)
      return std::nullopt;
  }
  for (auto& [grain, layout] : by_grain) {
    // "Q1" to "Q5" are a survey's questions.
    const auto is_question_five = [](const Field& field) { return field.column == "q_5"; };
    if (grain == Grain::quarter && std::ranges::any_of(wide.fields, is_question_five)) continue;
    std::erase_if(layout.subjects, [](const auto& subject) { return subject.second.size() < 2; });
    for (const auto& columns : std::views::values(layout.subjects))
      layout.periods.insert_range(std::views::keys(columns));
    const auto has_year = [](const Period& period) { return std::get<0>(period).has_value(); };
    if (layout.periods.empty() || has_year(*layout.periods.begin()) != has_year(*layout.periods.rbegin())) continue;
    for (const Field& field : wide.fields) {
      const auto heading = find_period_heading(field.heading);
      const bool is_coarser = heading && heading->grain > grain && layout.subjects.contains(heading->subject);
      if (field.is_number() && (is_coarser || cell_words()["total"].contains(field.name)))
        layout.summaries.push_back(field);
    }
    return std::move(layout);
  }
  return std::nullopt;
}

// The one year that the table's name and titles mention.
std::optional<int> stated_year(const Draft& wide) {
  std::set<int> years;
  for (const std::string& word :
       name_words(wide.source_name + " " + (wide.titles.empty() ? "" : wide.titles.front()))) {
    if (const auto period = read_period_heading(word); period && period->year) years.insert(*period->year);
  }
  return years.size() == 1 ? std::optional(*years.begin()) : std::nullopt;
}

// "Sales" for the figures of sales.csv, or under the title "Sales report".
std::string figures_name(const Draft& wide) {
  for (const std::string& word : name_words(wide.source_name + " " + join(wide.titles, " "))) {
    if (Name(word).is("additive") && !Name(word).is("counting")) return word;
  }
  return "value";
}

// How each period is written in the new table.
struct Calendar {
  Type type = Type::date;
  std::string year;  // SQL, where the headings have none

  [[nodiscard]] std::string sql(const Period& period, Grain grain) const {
    const auto& [own_year, month, day] = period;
    if (type == Type::integer) return fmt("{}::BIGINT", *own_year);
    if (type == Type::date)
      return fmt("make_date({}, {}, {})", own_year ? std::to_string(*own_year) : year, month, day);
    return backend::quoted_text(grain == Grain::month ? std::string(month_names.at(month - 1))
                                                      : fmt("Q{}", (month + 2) / 3));
  }
};

Calendar calendar_for(const Layout& layout, const Draft& wide) {
  if (layout.grain == Grain::year) return {Type::integer};
  if (std::get<0>(*layout.periods.begin())) return {};
  // Columns from April to March run into another year, which nothing names.
  const auto& columns = layout.subjects.begin()->second;
  const auto position = [&](const auto& entry) { return std::ranges::find(wide.fields, entry.second.id, &Field::id); };
  if (!std::ranges::is_sorted(columns, {}, position)) return {Type::text};
  const auto year_column = std::ranges::find_if(
      wide.fields, [](const Field& field) { return field.type == Type::integer && field.name == "year"; });
  if (year_column != wide.fields.end()) return {Type::date, quoted_name(year_column->column)};
  const auto year = stated_year(wide);
  return year ? Calendar{Type::date, std::to_string(*year)} : Calendar{Type::text};
}

// What the columns that make up one field say about it together.
void inherit(Field& field, const std::map<Period, Field>& columns) {
  field.type = Type::integer;
  for (const Field& column : std::views::values(columns)) {
    if (column.is_empty) continue;
    field.type = std::max(field.type, column.type);
    if (column.unit != catalog::Unit::none) field.unit = column.unit, field.currency_sign = column.currency_sign;
    if (column.open) field.open = column.open;
    field.misfits.count += column.misfits.count;
    field.misfits.places.append_range(column.misfits.places);
    field.misfits.texts.append_range(column.misfits.texts);
  }
}

}  // namespace

Result<std::optional<Draft>> turn_period_columns(Draft& wide, const std::string& entity, Workspace& workspace) {
  const auto layout = layout_of(wide);
  if (!layout) return std::nullopt;
  const Calendar calendar = calendar_for(*layout, wide);
  const std::string bare_name = figures_name(wide);
  Draft tall{{.id = entity,
              .name = wide.entity.name + " figure",
              .rows = wide.entity.rows * std::ssize(layout->periods),
              .open = wide.entity.open,
              .caveats = wide.entity.caveats}};
  tall.source_name = entity;
  tall.add_field("source row", Type::integer).hidden = true;
  Field& time =
      tall.add_field(calendar.type == Type::date ? "period" : std::string(name_of(layout->grain)), calendar.type);
  time.finest_grain = layout->grain;
  std::set<std::string> taken;
  for (const auto& [subject, columns] : layout->subjects) {
    Field& field = tall.add_field(subject.empty() ? bare_name : subject, Type::integer);
    if (subject.empty()) field.aliases = {"value", "amount"};
    inherit(field, columns);
    for (const Field& column : std::views::values(columns)) taken.insert(column.id);
  }

  Strings selects;
  for (const Period& period : layout->periods) {
    Strings cells{"rowid", calendar.sql(period, layout->grain)};
    for (const auto& columns : std::views::values(layout->subjects)) {
      const auto column = columns.find(period);
      cells.push_back(column == columns.end() || column->second.is_empty ? "NULL::BIGINT"
                                                                         : quoted_name(column->second.column));
    }
    for (auto [cell, field] : std::views::zip(cells, tall.fields)) cell += " AS " + quoted_name(field.column);
    selects.push_back(fmt("SELECT {} FROM {}", join(cells, ", "), wide.table()));
  }
  TRY(workspace.bench.query(fmt("CREATE TABLE {} AS {}", tall.table(), join(selects, " UNION ALL "))));

  wide.entity.changes.push_back(
      fmt("{} that are periods became the rows of \"{}\".", counted(std::ssize(taken), "column"), entity));
  for (const Field& summary : layout->summaries) {
    taken.insert(summary.id);
    wide.entity.changes.push_back(fmt("{}: left out, as it sums up other columns.", summary.heading));
  }
  std::erase_if(wide.fields, [&](const Field& field) { return taken.contains(field.id); });
  Field& key = wide.add_field("source row", Type::integer);
  key.hidden = true;
  TRY(workspace.bench.query(fmt("ALTER TABLE {} ADD COLUMN {} BIGINT", wide.table(), quoted_name(key.column))));
  TRY(workspace.bench.query(fmt("UPDATE {} SET {} = rowid", wide.table(), quoted_name(key.column))));
  tall.joins.push_back({"source row", wide.entity.id, key.column});
  return tall;
}

}  // namespace crossfoot::ingest
