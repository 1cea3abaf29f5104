#include "importer/ossie.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "importer/documents.h"

namespace crossfoot::importer {
namespace {

Words words_of(const Json& item) {
  return {text_at(item, "description"), texts_at(at(item, "ai_context"), "synonyms")};
}

Result<std::string> sql_of(const Json& item) {
  const Json& expression = at(item, "expression");
  if (expression.is_string()) return text_of(expression);
  for (const char* dialect : {"ansi_sql", "snowflake", "databricks", "bigquery"}) {
    for (const Json& version : list_at(expression, "dialects")) {
      if (word_at(version, "dialect") == dialect) return text_at(version, "expression");
    }
  }
  return cannot("it has no expression in SQL");
}

Result<Strings> path_of(const std::string& source) {
  Strings path;
  const std::string bare = replaced(replaced(source, "`", ""), "\"", "");
  const bool is_quoted = source.starts_with('"') || source.starts_with('`');
  if (source.contains('(') || (!is_quoted && std::ranges::any_of(source, is_space)))
    return cannot("its source is a query");
  for (const std::string_view part : split(bare, '.')) path.emplace_back(part);
  return path;
}

struct Dataset {
  std::string name;
  std::string table;
  std::map<std::string, Result<std::string>> fields;  // by the slug of the name

  // What the dataset does not list is a column of its table.
  [[nodiscard]] Result<std::string> field(const std::string& wanted) const {
    const auto found = fields.find(slug(wanted));
    if (slug(wanted).empty()) return cannot("it names no column");
    if (found == fields.end()) return slug(wanted);
    return found->second ? found->second : cannot(fmt("it needs {}.{}, which is left out", name, wanted));
  }

  [[nodiscard]] Result<Strings> fields_at(const Json& item, std::string_view key) const {
    Strings ids;
    for (const std::string& wanted : texts_at(item, key)) ids.push_back(TRY(field(wanted)));
    return ids;
  }
};

class OssieImport {
 public:
  OssieImport(const Json& model, Outline& outline) : model_(model), outline_(outline) {}

  void run() && {
    note_extras(model_, "model " + text_at(model_, "name"));
    each("datasets", "dataset", &OssieImport::add_dataset);
    for (auto& [dataset, source] : sources_) add_fields(*dataset, *source);
    each("relationships", "relationship", &OssieImport::add_relationship);
    each("metrics", "metric", &OssieImport::add_metric);
  }

 private:
  void each(std::string_view key, std::string_view noun, Result<> (OssieImport::*add)(const Json&)) {
    std::set<std::string> seen;
    for (const Json& item : list_at(model_, key)) {
      const std::string name = word_at(item, "name");
      const std::string subject = fmt("{} {}", noun, text_at(item, "name"));
      const Result<> added =
          name.empty() || !seen.insert(name).second ? cannot("it has no name of its own") : (this->*add)(item);
      added ? note_extras(item, subject) : outline_.leave_out(subject, added.error().message);
    }
  }

  void note_extras(const Json& item, const std::string& subject) {
    for (const Json& extension : list_at(item, "custom_extensions"))
      outline_.leave_out(fmt("{} extension of {}", text_at(extension, "vendor_name"), subject),
                         "it is for that vendor");
    const Json& context = at(item, "ai_context");
    if (context.is_string() || context.contains("instructions") || context.contains("examples"))
      outline_.leave_out("ai_context of " + subject, "only synonyms carry over");
  }

  Result<> add_dataset(const Json& source) {
    const std::string table = TRY(outline_.add_table(TRY(path_of(text_at(source, "source")))));
    Dataset& dataset = datasets_[word_at(source, "name")] = {text_at(source, "name"), table};
    sources_.emplace_back(&dataset, &source);
    Words words = words_of(source);
    words.synonyms.push_back(dataset.name);
    describe(outline_.entity(table), table, words);
    for (const Json& field : list_at(source, "fields")) outline_.expect_sql(table, sql_of(field).value_or(""));
    return {};
  }

  void add_fields(Dataset& dataset, const Json& source) {
    for (const Json& field : list_at(source, "fields")) {
      const std::string name = text_at(field, "name");
      const std::string subject = fmt("field {}.{}", dataset.name, name);
      const Result<std::string> id = sql_of(field).and_then([&](const std::string& sql) {
        return outline_.add_field(dataset.table, dataset.name, name, sql, words_of(field));
      });
      id ? note_extras(field, subject) : outline_.leave_out(subject, id.error().message);
      dataset.fields.emplace(slug(name), id);
    }
    const Strings key = dataset.fields_at(source, "primary_key").value_or(Strings());
    if (!key.empty()) outline_.entity(dataset.table).emplace("key", key.size() == 1 ? Json(key[0]) : Json(key));
  }

  Result<const Dataset*> dataset_named(const std::string& name) const {
    const auto found = datasets_.find(lowercase(name));
    if (found == datasets_.end()) return cannot(fmt("it needs the dataset {}, which is missing or left out", name));
    return &found->second;
  }

  bool shares_table(const Dataset& dataset) const {
    return std::ranges::count(datasets_ | std::views::values, dataset.table, &Dataset::table) > 1;
  }

  Result<> add_relationship(const Json& link) {
    const Dataset& from = *TRY(dataset_named(text_at(link, "from")));
    const Dataset& to = *TRY(dataset_named(text_at(link, "to")));
    const auto alike = std::ranges::count_if(list_at(model_, "relationships"), [&](const Json& other) {
      return at(other, "from") == at(link, "from") && at(other, "to") == at(link, "to");
    });
    const Strings fields = TRY(from.fields_at(link, "from_columns"));
    const std::string field =
        TRY(outline_.add_join(from.table, fields, to.table, TRY(to.fields_at(link, "to_columns"))));
    if (alike > 1 || shares_table(to))
      outline_.name_join(from.table, field, {alike > 1 ? text_at(link, "name") : to.name});
    return {};
  }

  Result<const Dataset*> owner_of(const Strings& dotted) const {
    if (dotted.size() == 2) return dataset_named(dotted[0]);
    std::vector<const Dataset*> owners;
    for (const Dataset& dataset : datasets_ | std::views::values) {
      if (has_one_dataset() || dataset.fields.contains(slug(dotted[0]))) owners.push_back(&dataset);
    }
    // One that is left out might have the field too.
    if (dotted.size() == 1 && owners.size() == 1 && datasets_.size() == list_at(model_, "datasets").size())
      return owners[0];
    return cannot(fmt("it does not say which dataset has {}", join(dotted, ".")));
  }

  bool has_one_dataset() const { return list_at(model_, "datasets").size() == 1; }

  // The one of an aggregate's datasets from whose rows all the others are reached.
  Result<std::string> grain_of(const std::set<const Dataset*>& read) const {
    if (read.empty()) return cannot("it does not say which dataset's rows to aggregate");
    Strings grains;
    for (const Dataset* candidate : read) {
      if (read.size() > 1 && shares_table(*candidate))
        return cannot(fmt("it combines {} with another dataset, and that table has several roles", candidate->name));
      if (std::ranges::all_of(read,
                              [&](auto* other) { return outline_.has_one_route(candidate->table, other->table); }))
        grains.push_back(candidate->table);
    }
    if (grains.size() != 1) return cannot("one aggregate combines datasets that have no single route between them");
    return grains[0];
  }

  Result<> add_metric(const Json& metric) {
    std::set<const Dataset*> read;
    std::set<std::string> grains;
    Names names = outline_.no_names();
    names.column = [&](const Strings& dotted) -> Result<Term> {
      const Dataset* owner = TRY(owner_of(dotted));
      read.insert(owner);
      return Term{spelled(owner->table, TRY(owner->field(dotted.back()))), Term::Kind::name};
    };
    names.aggregate = [&](const std::string& starred) -> Result<> {
      read.clear();
      if (!starred.empty()) read.insert(TRY(dataset_named(starred)));
      if (has_one_dataset() && !datasets_.empty()) read.insert(&datasets_.begin()->second);
      return {};
    };
    names.grain = [&] -> Result<std::string> { return *grains.insert(TRY(grain_of(read))).first; };
    const Term formula = TRY(metric_expression(TRY(sql_of(metric)), names));
    if (grains.empty()) return cannot("it has no aggregate");
    const std::string id = outline_.metric_id(text_at(metric, "name"));
    if (grains.size() > 1) {
      outline_.differs({"metric " + id, fmt("{} are each aggregated over their own rows, matched or not; a join would "
                                            "repeat or drop some",
                                            listed({grains.begin(), grains.end()}))});
    }
    Json keys;
    describe(keys, id, words_of(metric));
    keys["expression"] = formula.text;
    outline_.add_metric(id, std::move(keys));
    return {};
  }

  const Json& model_;
  Outline& outline_;
  std::map<std::string, Dataset> datasets_;  // by name, in lower case
  std::vector<std::pair<Dataset*, const Json*>> sources_;
};

}  // namespace

std::vector<Json> ossie_models(const Json& document) {
  std::vector<Json> models = list_at(document, "semantic_model");
  if (document.contains("version") && document.contains("datasets")) models.push_back(document);
  std::erase_if(models, [](const Json& model) { return list_at(model, "datasets").empty(); });
  return models;
}

void import_ossie(const Json& model, Outline& outline) { OssieImport(model, outline).run(); }

}  // namespace crossfoot::importer
