// A dbt semantic layer in one form, from a manifest or any shape of YAML. Names are in lower case; SQL is as written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "importer/outline.h"

namespace crossfoot::importer::dbt {

// An entity or a dimension.
struct Element {
  std::string name;
  std::string type;
  std::string sql;
  Words words;
  std::string grain;  // of a time dimension
  bool is_partition = false;
  bool bounds_validity = false;

  [[nodiscard]] bool identifies() const { return type == "primary" || type == "unique"; }
};

struct SemanticModel {
  std::string name;
  Strings path;  // of its table
  std::string description;
  std::string time;
  std::string primary_entity;
  std::vector<Element> entities;
  std::vector<Element> dimensions;
};

struct Measure {
  struct NonAdditive {
    std::string dimension;
    std::string choice;
    Strings per;
  };
  std::string model;
  std::string function;
  std::string sql;
  std::string time;  // empty for the model's
  std::string percentile;
  bool is_discrete = false;
  bool is_approximate = false;
  std::optional<NonAdditive> non_additive;
};

// A metric or a measure, as another metric uses it.
struct Input {
  std::string name;
  bool is_measure = false;
  std::string alias;
  Strings filters;
  std::string offset;
  std::string offset_to_grain;
  std::string fill;

  // In a derived metric's expression.
  [[nodiscard]] const std::string& known_as() const { return alias.empty() ? name : alias; }
};

struct Metric {
  std::string name;
  std::string type;
  Words words;
  bool is_hidden = false;
  Strings filters;
  std::string default_grain;
  std::optional<Measure> measure;  // of a simple metric that has no input
  std::string fill;
  std::vector<Input> inputs;  // numerator before denominator, base before conversion
  std::string sql;
  std::string window;
  std::string grain_to_date;
  std::string period_agg;
  std::string entity;
  std::string calculation;
  std::vector<std::pair<std::string, std::string>> constants;
};

struct Project {
  std::vector<SemanticModel> models;
  std::multimap<std::string, Measure> measures;
  std::vector<Metric> metrics;  // with those that stand for measures
};

bool is_document(const Json& document);
Project read_project(const std::vector<Json>& documents, Outline& outline);

}  // namespace crossfoot::importer::dbt
