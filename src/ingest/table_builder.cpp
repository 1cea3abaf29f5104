#include "ingest/table_builder.h"

#include <algorithm>
#include <ranges>

#include "ingest/coded_labels.h"
#include "ingest/converters.h"
#include "ingest/row_survey.h"
#include "ingest/vocabulary.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Type;

constexpr std::int64_t first_rows = 30'000;

// One attempt to make the table.
class Conversion {
 public:
  Conversion(const RawTable& raw, const std::string& entity, Survey survey, Workspace& workspace)
      : raw_(raw),
        survey_(std::move(survey)),
        workspace_(workspace),
        draft_{{.id = entity, .name = singular(spoken_name(raw.name))},
               {},
               raw.name,
               raw.parts.front().titles,
               raw.primary_key,
               raw.joins},
        converters_(raw, formats_, workspace.bench) {}

  // Empty if the survey was of the first rows only, and they did not speak for the rest.
  Result<std::optional<Draft>> run() {
    TRY(decide_formats());
    const auto is_in_doubt = [](const ColumnFormat& format) {
      return format.open || format.misfits.count > 0 || format.mixed_currencies;
    };
    if (!survey_.complete && (!survey_.regular || std::ranges::any_of(formats_, is_in_doubt) || took_choice_))
      return std::nullopt;

    const LabelCodes codes = label_codes();
    const auto made = workspace_.bench.query_reporting(
        fmt("CREATE TABLE {} AS {}", draft_.table(), codes.over(converted_rows())),
        [&](double fraction) { workspace_.progress("Reading " + raw_.name, fraction); });
    if (!made && survey_.complete) return std::unexpected(unreadable(raw_.parts.front().origin, made.error()));
    draft_.entity.rows = made ? as_count(made->at(0).at(0)) : 0;
    if (!survey_.complete && (!made || converters_.surprised() || !accounts_for_every_line())) {
      TRY(workspace_.bench.query("DROP TABLE IF EXISTS " + draft_.table()));
      return std::nullopt;
    }
    TRY(codes.settle(draft_.table()));
    describe();
    return std::move(draft_);
  }

 private:
  Result<> decide_formats() {
    const Neighbours neighbours = neighbours_of(survey_.tallies, raw_.may_use_decimal_comma);
    for (const auto& [column, tally] : std::views::zip(raw_.columns, survey_.tallies)) {
      Field& field = draft_.add_field(column.heading, Type::text);
      ColumnFormat format = decide_format(tally, column.heading, neighbours, workspace_.offsets_to_utc);
      if (const auto choice = format.open ? TRY(workspace_.chosen(field.id, *format.open)) : std::nullopt) {
        draft_.entity.caveats.push_back(
            fmt("{}: {}, as you chose", field.name, format.open->alternatives[*choice].value));
        format = decide_format(tally, column.heading, neighbours, workspace_.offsets_to_utc,
                               static_cast<Convention>(*choice));
        took_choice_ = true;
      }
      field.type = column.stored.value_or(format.type);
      formats_.push_back(std::move(format));
    }
    return {};
  }

  [[nodiscard]] bool accounts_for_every_line() const {
    std::int64_t lines = 0;
    for (const Part& part : raw_.parts) {
      if (!part.lines)
        return std::ranges::none_of(raw_.parts, [](const Part& other) { return other.lines.has_value(); });
      lines += *part.lines - part.header_lines;
    }
    return lines == draft_.entity.rows + converters_.lines_inside_cells();
  }

  // The part's data rows, in columns c0, c1, ...
  std::string rows_of(std::size_t index) {
    const Part& part = raw_.parts[index];
    Strings cells;
    for (std::size_t i = 0; i < raw_.columns.size(); ++i)
      cells.push_back(fmt(
          "{} AS c{}",
          raw_.laid_out_by_hand || raw_.columns[i].stored ? part.cells[i] : fmt("nullif({}, '')", part.cells[i]), i));
    if (!survey_.complete && !part.quick_relation.empty())
      return fmt("(SELECT {} FROM {})", join(cells, ", "), part.quick_relation);
    if (part.header_rows == 0 && survey_.left_out[index].empty())
      return fmt("(SELECT {} FROM {})", join(cells, ", "), part.relation);
    const std::string is_data = converters_.is_data_row(part.header_rows, survey_.left_out[index]);
    return fmt("(SELECT {} FROM (SELECT *, row_number() OVER () AS position FROM {}) WHERE {}(position::VARCHAR))",
               join(cells, ", "), part.relation, is_data);
  }

  LabelCodes label_codes() {
    Strings columns;
    Strings outputs;
    for (std::size_t i = 0; i < raw_.columns.size(); ++i) {
      if (draft_.fields[i].type != Type::text || survey_.tallies[i].filled < workspace_.fewest_cells_coded) continue;
      columns.push_back(sql::quoted_name(draft_.fields[i].column));
      outputs.push_back(fmt("{}(c{}) AS {}", converters_.for_column(i), i, columns.back()));
    }
    return {columns.empty() ? "" : fmt("SELECT {} FROM {}", join(outputs, ", "), rows_of(0)), columns, workspace_};
  }

  std::string converted_rows() {
    Strings outputs;
    Strings watched;
    std::vector<bool> seen_empty;
    for (std::size_t i = 0; i < raw_.columns.size(); ++i) {
      outputs.push_back(fmt("{}(c{}) AS {}", converters_.for_column(i), i, sql::quoted_name(draft_.fields[i].column)));
      seen_empty.push_back(survey_.tallies[i].filled == 0);
      watched.push_back(raw_.columns[i].stored ? "NULL" : fmt("c{}", i));
    }
    for (std::size_t i = 0; i < raw_.columns.size(); ++i) {
      if (!formats_[i].mixed_currencies) continue;
      const Field& currency = draft_.add_field(raw_.columns[i].heading + " currency", Type::text);
      draft_.fields[i].currency_field = currency.id;
      outputs.push_back(fmt("{}(c{}) AS {}", converters_.currency_of_cell(), i, sql::quoted_name(currency.column)));
    }
    const std::string origin =
        raw_.parts.size() > 1 ? sql::quoted_name(draft_.add_field("source file", Type::text).column) : "";
    const std::string watch =
        survey_.complete ? "" : fmt(" WHERE {}({})", converters_.row_watcher(seen_empty), join(watched, ", "));
    Strings selects;
    for (std::size_t part = 0; part < raw_.parts.size(); ++part) {
      const std::string from_file =
          origin.empty() ? "" : fmt(", {} AS {}", backend::quoted_text(raw_.parts[part].origin), origin);
      selects.push_back(fmt("SELECT {}{} FROM {}{}", join(outputs, ", "), from_file, rows_of(part), watch));
    }
    return join(selects, " UNION ALL ");
  }

  void describe() {
    catalog::Entity& entity = draft_.entity;
    entity.open = survey_.open;
    draft_.subtotals = survey_.named_subtotals;
    if (!survey_.caveat.empty()) entity.caveats.push_back(survey_.caveat);
    entity.changes = raw_.changes;
    entity.changes.append_range(survey_.changes);
    if (raw_.parts.size() > 1)
      entity.caveats.push_back(
          fmt("{} with the same header are read as one table", counted(std::ssize(raw_.parts), "file")));
    for (std::size_t i = 0; i < raw_.columns.size(); ++i) {
      const RawColumn& column = raw_.columns[i];
      const ColumnFormat& format = formats_[i];
      Field& field = draft_.fields[i];
      field.aliases = column.aliases;
      field.open = format.open;
      if (field.open) field.open->subject = field.id;
      field.is_empty = !column.stored && survey_.tallies[i].filled == 0;
      if (field.is_date() && survey_.complete && survey_.tallies[i].whole_months == survey_.tallies[i].dates() &&
          !column.stored && !format.date_code)
        field.finest_grain = Grain::month;
      field.misfits.count = format.misfits.count;
      for (const auto& [place, text] : format.misfits.first) {
        field.misfits.places.push_back(place_words(raw_, place));
        field.misfits.texts.push_back(text);
      }
      if (field.is_number()) set_unit(field, format, column);
      Strings changes = format.changes;
      if (const std::int64_t marks = converters_.missing_marks(i); marks > 0)
        changes.push_back(fmt("{} such as N/A or - read as missing", counted(marks, "mark")));
      if (format.type == Type::text && format.needs_trim) changes.emplace_back("spaces around values are removed");
      if (field.column != slug(column.heading, "column"))
        changes.push_back(fmt("its heading is taken, so it is called \"{}\"", field.name));
      if (!changes.empty()) entity.changes.push_back(fmt("{}: {}.", column.heading, join(changes, "; ")));
    }
  }

  // From the cells, else from a row of units or the end of the heading: "amount (EUR)".
  static void set_unit(Field& field, const ColumnFormat& format, const RawColumn& column) {
    if (format.mark == "%") field.unit = catalog::Unit::percent;
    if (format.is_currency) field.unit = catalog::Unit::currency, field.currency_sign = format.mark;
    const std::string_view written = column.unit.empty() ? column.heading : column.unit;
    const std::size_t end = written.find_last_not_of(")] ") + 1;
    const std::size_t start = written.substr(0, end).find_last_of("([ _") + 1;
    const auto sign =
        start > 0 || !column.unit.empty() ? currency_sign(written.substr(start, end - start)) : std::nullopt;
    const bool is_scaled = std::ranges::any_of(
        name_words(written), [](const std::string& word) { return cell_words()["scale"].contains(word); });
    if (sign && field.unit == catalog::Unit::none && !is_scaled)
      field.unit = catalog::Unit::currency, field.currency_sign = *sign;
  }

  const RawTable& raw_;
  Survey survey_;
  Workspace& workspace_;
  Draft draft_;
  std::vector<ColumnFormat> formats_;
  bool took_choice_ = false;
  Converters converters_;
};

}  // namespace

Result<Draft> build_table(const RawTable& raw, const std::string& entity, Workspace& workspace) {
  const catalog::Settings settings_before = workspace.model.settings;
  std::optional<Draft> draft;
  // Where files differ in their separator, the first cannot speak for the others' decimal mark.
  const bool is_mixed = raw.may_use_decimal_comma && std::ranges::any_of(raw.parts, &Part::is_comma_separated);
  for (std::int64_t rows = is_mixed ? INT64_MAX : first_rows; !draft; rows = INT64_MAX) {
    workspace.model.settings = settings_before;
    Survey survey = TRY(survey_rows(raw, entity, rows, workspace));
    draft = TRY(Conversion(raw, entity, std::move(survey), workspace).run());
  }
  return std::move(*draft);
}

}  // namespace crossfoot::ingest
