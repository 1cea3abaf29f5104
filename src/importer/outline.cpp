#include "importer/outline.h"

#include <algorithm>
#include <ranges>

#include "importer/documents.h"
#include "importer/model_text.h"

namespace crossfoot::importer {
namespace {

constexpr std::size_t max_model_bytes = 2'000'000;
constexpr std::size_t max_route_length = 6;
constexpr int max_route_steps = 100'000;

std::string first_free(const std::string& wanted, const std::function<bool(const std::string&)>& is_free) {
  std::string id = wanted;
  for (int repeat = 2; !is_free(id); ++repeat) id = fmt("{}_{}", wanted, repeat);
  return id;
}

std::string one_line(const std::string& text) {
  Strings words;
  const std::string plain = printable(text);
  for (const std::string_view word : split(plain, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return join(words, " ");
}

void add_once(std::vector<Remark>& remarks, Remark remark) {
  remark = {one_line(remark.subject), one_line(remark.reason)};
  if (!std::ranges::contains(remarks, remark)) remarks.push_back(std::move(remark));
}

}  // namespace

void describe(Json& item, const std::string& id, const Words& words) {
  const auto is_news = [&](const std::string& text) { return !slug(text).empty() && slug(text) != slug(id); };
  if (is_news(words.description) && !item.contains("description")) item["description"] = one_line(words.description);
  for (const std::string& given : words.synonyms) {
    const std::string synonym = one_line(replaced(given, "_", " "));
    if (is_news(synonym) && !std::ranges::contains(texts_at(item, "synonyms"), slug(synonym), slug))
      item["synonyms"].push_back(synonym);
  }
}

Result<std::string> Outline::add_table(const Strings& path) {
  std::string id = path.empty() ? "" : slug(path.back());
  if (id.empty()) return cannot("it names no table");
  const Strings& known = tables_.try_emplace(id, Table{path}).first->second.path;
  if (fold(join(known, ".")) == fold(join(path, "."))) return id;
  return cannot(fmt("its table {} would have the same id as {}", join(path, "."), join(known, ".")));
}

void Outline::expect_sql(const std::string& table, const std::string& sql) {
  const std::vector<Token> tokens = tokens_of(sql).value_or(std::vector<Token>());
  std::set<std::string> columns;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const bool is_name = tokens[i].kind == Token::Kind::word || tokens[i].kind == Token::Kind::quoted_name;
    if (is_name && tokens[i + 1].text != "(") columns.insert(slug(tokens[i].text));
  }
  for (const std::string& column : columns) tables_.at(table).readers[column].push_back(sql);
}

Names Outline::no_names() {
  return {.differs = [this](Remark remark) { differs(std::move(remark)); }};
}

Names Outline::columns_of(const std::string& table, const std::string& source, bool qualified) {
  Names names = no_names();
  names.column = [=](const Strings& dotted) -> Result<Term> {
    const std::string column = slug(dotted.back());
    if (column.empty() || dotted.size() > 2 ||
        (dotted.size() == 2 && !is_among(slug(dotted[0]), {table, slug(source)})))
      return cannot(fmt("it reads {}, which is not a column of its table", join(dotted, ".")));
    return Term{qualified ? spelled(table, column) : spelled(column), Term::Kind::name};
  };
  return names;
}

Result<std::string> Outline::add_field(const std::string& table, const std::string& source, const std::string& name,
                                       const std::string& sql, Words words) {
  const Term term = TRY(row_expression(sql, columns_of(table, source, false)));
  if (slug(name).empty()) return cannot("it has no name");
  Table& owner = tables_.at(table);
  const auto is_free = [&](const std::string& id) {
    return !owner.fields.contains(id) && (!owner.readers.contains(id) || owner.readers.at(id) == Strings{sql});
  };
  std::string id = slug(term.kind == Term::Kind::name ? term.text : name);
  if (term.kind != Term::Kind::name) {
    if (!is_free(id) && text_at(at(owner.fields, id), "expression") != term.text) {
      id = first_free("derived_" + id, is_free);
      differs({fmt("field {}.{}", source, name), fmt("is called {}, because its name is in use", id)});
    }
    owner.fields[id]["expression"] = term.text;
  }
  words.synonyms.push_back(name);
  describe(owner.fields[id], id, words);
  return id;
}

bool Outline::Table::is_free_for(const std::string& id, const std::string& expression) const {
  if (!fields.contains(id)) return !readers.contains(id);
  return text_at(fields[id], "expression") == expression;
}

std::string Outline::add_hidden_fields(const std::string& wanted,
                                       const std::map<std::string, std::string>& expressions) {
  std::string id = first_free(slug(wanted), [&](const std::string& candidate) {
    return std::ranges::all_of(
        expressions, [&](const auto& entry) { return tables_.at(entry.first).is_free_for(candidate, entry.second); });
  });
  for (const auto& [table, expression] : expressions)
    tables_.at(table).fields.emplace(id, Json{{"expression", expression}, {"hidden", true}});
  return id;
}

std::string Outline::add_hidden_field(const std::string& table, const std::string& wanted,
                                      const std::string& expression) {
  return add_hidden_fields(wanted, {{table, expression}});
}

std::string Outline::combined(const std::string& table, const Strings& fields) {
  if (fields.size() == 1) return fields[0];
  differs({"joins on several columns", "compare their values as one text, with | between them"});
  Strings texts;
  for (const std::string& field : fields) texts.push_back(fmt("CAST({} AS TEXT)", spelled(field)));
  return add_hidden_field(table, join(fields, "_and_"), join(texts, " || '|' || "));
}

Result<std::string> Outline::add_join(const std::string& from, const Strings& fields, const std::string& to,
                                      const Strings& keys) {
  if (from == to) return cannot("a table cannot be joined to itself");
  if (fields.empty() || fields.size() != keys.size()) return cannot("its columns do not pair up");
  Table& child = tables_.at(from);
  std::string field = combined(from, fields);
  while (child.joins.contains(field)) field = add_hidden_field(from, fmt("{}_to_{}", field, to), spelled(field));
  child.parents.push_back(to);
  child.joins[field] = to + "." + combined(to, keys);
  return field;
}

std::string Outline::name_join(const std::string& from, const std::string& field, const Strings& wanted) {
  Json& link = tables_.at(from).joins.at(field);
  if (link.is_string()) {
    const auto is_free = [&](const std::string& id) {
      return !id.empty() && !roles_.contains(id) && !tables_.contains(id);
    };
    const auto free = std::ranges::find_if(wanted, is_free, slug);
    const std::string role = free == wanted.end() ? first_free(slug(from + " " + wanted[0]), is_free) : slug(*free);
    link = Json{{"to", link}, {"role", *roles_.insert(role).first}};
  }
  return text_at(link, "role");
}

bool Outline::has_one_route(const std::string& from, const std::string& to) const {
  Strings passed;
  int routes = 0;
  int steps = 0;
  const std::function<void(const std::string&)> walk = [&](const std::string& table) {
    if (table == to) return void(++routes);
    if (routes > 1 || ++steps > max_route_steps) return;
    if (passed.size() == max_route_length || std::ranges::contains(passed, table)) return;
    passed.push_back(table);
    for (const std::string& parent : tables_.at(table).parents) walk(parent);
    passed.pop_back();
  };
  walk(from);
  return routes == 1 && steps <= max_route_steps;
}

std::string Outline::metric_id(const std::string& name) {
  const bool is_id = !name.empty() && is_lower(name[0]) &&
                     std::ranges::all_of(name, [](char c) { return is_lower(c) || is_digit(c) || c == '_'; });
  std::string wanted = is_id ? name : slug(name);
  if (wanted.empty() || spelled(wanted) != wanted) wanted = "metric_" + wanted;
  return first_free(wanted,
                    [&](const std::string& id) { return metric_names_.try_emplace(id, name).first->second == name; });
}

void Outline::leave_out(std::string subject, std::string reason) {
  add_once(imported_.left_out, {std::move(subject), std::move(reason)});
}

void Outline::differs(Remark remark) { add_once(imported_.differences, std::move(remark)); }

Result<Imported> Outline::finish(const std::string& format) && {
  if (tables_.empty()) {
    std::string message = "There is no table to import.";
    for (const Remark& remark : imported_.left_out | std::views::take(3))
      message += fmt(" Left out {}: {}.", remark.subject, remark.reason);
    return fail(ErrorCode::bad_input, message);
  }
  Json model = {{"version", 1}};
  for (auto& [id, table] : tables_) {
    Json& keys = model["entities"][id] = std::move(table.keys);
    for (const std::string& field : table.settled) table.joins.emplace(field, "none");
    if (!table.joins.empty()) keys["joins"] = std::move(table.joins);
    for (const auto& [name, field] : table.fields.items()) {
      if (!field.empty()) keys["fields"][name] = field;
    }
  }
  for (const auto& [id, metric] : metrics_.items()) {
    if (!metric.contains("hidden")) imported_.metrics.push_back(id);
  }
  if (!metrics_.empty()) {
    differs({"sums and counts", "are 0 where there are no rows, rather than null or absent, and series have no gaps"});
    model["metrics"] = std::move(metrics_);
  }
  for (std::vector<Remark>* remarks : {&imported_.left_out, &imported_.differences})
    std::ranges::stable_sort(*remarks, {}, &Remark::subject);
  imported_.format = format;
  imported_.text = model_text(model, imported_);
  if (imported_.text.size() > max_model_bytes)
    return fail(ErrorCode::bad_input, "The model file would be larger than the 2 MB that one may have.");
  return std::move(imported_);
}

}  // namespace crossfoot::importer
