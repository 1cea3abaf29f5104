#include "modelfile/model_file.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <tuple>

#include "core/sha256.h"
#include "core/url_like.h"
#include "modelfile/keys.h"
#include "modelfile/sections.h"

namespace crossfoot::modelfile {
namespace {

namespace fs = std::filesystem;

const std::chrono::time_zone* zone_named(std::string_view name) {
  try {
    return std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

void check_zone(const Node& zone, std::vector<Mistake>& mistakes) {
  if (trim(zone.text).empty() || zone_named(zone.text) != nullptr) return;
  Strings names;
  for (const std::chrono::time_zone& known : std::chrono::get_tzdb().zones) names.emplace_back(known.name());
  const std::string hint = did_you_mean(zone.text, names);
  mistakes.push_back(zone.mistake(fmt("There is no time zone {}.", cited(zone.text)),
                                  hint.empty() ? "Use an IANA name, such as Europe/Madrid." : hint));
}

catalog::Calendar calendar_of(const Node& node) {
  catalog::Calendar calendar{.zone_name = node["time_zone"].text};
  if (node["time_zone"]) {
    calendar.zone = zone_named(calendar.zone_name);
    calendar.stores_utc = node["timestamps"].text == "utc";
  }
  if (node["week_start"]) calendar.week_start = weekday_named(node["week_start"].text).value();
  if (const Node& fiscal = node["fiscal"]) {
    calendar.fiscal = {.start_month = month_named(fiscal["start_month"].text).value(),
                       .named_by_start = fiscal["named_by"].text == "start",
                       .ends_nearest = fiscal["ends"].text == "nearest"};
    if (const std::string& weeks = fiscal["weeks"].text; !weeks.empty())
      calendar.fiscal->weeks = {weeks[0] - '0', weeks[2] - '0', weeks[4] - '0'};
  }
  return calendar;
}

// One text for all ways of writing the same thing. Empty where nothing is said.
std::string meaning_of(const Node& node, const Shape& shape, Builder& builder) {
  using Kind = Shape::Kind;
  if (shape.kind == Kind::remark) return "";
  std::string inside;
  if (shape.kind == Kind::list) {
    for (const Node* item : node.items()) inside += meaning_of(*item, shape.inner.front(), builder);
    return fmt("[{}]", inside);
  }
  if (node.kind == Node::Kind::scalar) {
    const auto syntax = shape.kind == Kind::expression ? builder.syntax_of(node) : already_reported();
    return syntax ? to_text(**syntax) : fmt("{:?}", node.text);
  }
  for (const Node* entry : node.entries()) {
    // They choose a plan, and change the meaning of none.
    if (&shape == &file_shape() && entry->key == "headlines") continue;
    const Shape& inner =
        shape.kind == Kind::map ? shape.inner.front() : std::ranges::find(shape.keys, entry->key, &Key::name)->shape;
    const std::string value = meaning_of(*entry, inner, builder);
    if (!value.empty()) inside += fmt("{:?}:{}", entry->key, value);
  }
  // A bare role, or `cumulative: {}`, says something by being there. A bare table or column does not.
  const bool only_describes = shape.kind == Kind::map || (!shape.keys.empty() && shape.keys.front().name == "name");
  return inside.empty() && only_describes ? "" : fmt("{{{}}}", inside);
}

void put_in_order(std::vector<Mistake>& mistakes) {
  std::ranges::sort(mistakes, {}, [](const Mistake& one) { return std::tie(one.file, one.line, one.message); });
  mistakes.erase(std::ranges::unique(mistakes).begin(), mistakes.end());
}

}  // namespace

ModelFile ModelFile::read(const fs::path& path) {
  ModelFile file;
  file.root_ = std::make_shared<const Node>(read_document(path, file.mistakes_, file.paths_));
  if (file.root()) check_keys(file.root(), file.mistakes_);
  check_zone(file.root()["calendar"]["time_zone"], file.mistakes_);
  put_in_order(file.mistakes_);
  return file;
}

fs::path ModelFile::source() const {
  const Node& named = root()["source"];
  if (is_url(named.text)) return named.text;
  const fs::path folder = (named ? fs::path(*named.file) : paths_.front()).parent_path();
  const fs::path source = named.text.empty() ? folder : (folder / named.text).lexically_normal();
  return source.empty() ? "." : source;
}

catalog::Settings ModelFile::settings() const {
  catalog::Settings settings;
  for (const Node& setting : root()["settings"].children) settings[setting.key] = setting.text;
  return settings;
}

bool ModelFile::stores_utc() const { return root()["calendar"]["timestamps"].text == "utc"; }

Applied apply(const ModelFile& file, catalog::Model inferred, const sql::Parser& parser) {
  inferred.seal();
  if (has_errors(file.mistakes())) return {std::move(inferred), file.mistakes()};
  const Node& root = file.root();
  Builder builder(std::move(inferred), parser);
  builder.model.calendar = calendar_of(root["calendar"]);
  apply_entities(builder, root["entities"]);
  apply_metrics(builder, root["metrics"]);
  apply_headlines(builder, root["headlines"], root["metrics"]);
  apply_policy(builder, root["policy"], root["metrics"]);
  // In an order that does not depend on which of them the data would have shown anyway.
  std::ranges::sort(builder.model.joins, {}, &catalog::Join::from);
  builder.model.declarations = sha256(meaning_of(root, file_shape(), builder));
  builder.model.seal();
  put_in_order(builder.mistakes);
  return {std::move(builder.model), std::move(builder.mistakes), std::move(builder.expectations)};
}

}  // namespace crossfoot::modelfile
