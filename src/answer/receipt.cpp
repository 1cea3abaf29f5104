#include "answer/receipt.h"

#include <nlohmann/json.hpp>

#include "answer/chart.h"
#include "core/enums.h"

namespace crossfoot::answer {
namespace {

void add_unit(Json& object, const plan::Column& column) {
  if (column.unit != catalog::Unit::none) object["unit"] = name_of(column.unit);
  if (column.is_points) object["points"] = true;
  if (!column.unit_name.empty()) object["unit"] = column.unit_name;
  if (column.decimals) object["decimals"] = *column.decimals;
  if (!column.currency_sign.empty()) object["currency"] = column.currency_sign;
}

Json table_of(const Exhibit& exhibit) {
  Json columns = Json::array();
  for (const plan::Column& column : exhibit.columns) {
    columns.push_back({{"name", column.name}, {"role", column.is_measure ? "measure" : "dimension"}});
    add_unit(columns.back(), column);
    if (column.grain) columns.back()["grain"] = name_of(*column.grain);
    if (column.fiscal != nullptr) columns.back()["fiscal"] = true;
    if (column.bin_width) columns.back()["bin_width"] = crossfoot::to_json(*column.bin_width);
  }
  Json rows = Json::array();
  for (const Row& row : exhibit.rows) rows.push_back(crossfoot::to_json(row));
  Json table = {{"columns", std::move(columns)}, {"rows", std::move(rows)}};
  if (!exhibit.partial_rows.empty()) table["partial_rows"] = exhibit.partial_rows;
  for (const std::vector<plan::Column>& formats : exhibit.formats) {
    Json& units = table["units"].emplace_back();
    for (const plan::Column& format : formats) add_unit(units.emplace_back(Json::object()), format);
  }
  return table;
}

Json exhibits_of(const Published& answer) {
  Json all = Json::array();
  for (const Exhibit& exhibit : answer->exhibits) {
    if (&exhibit == &answer->drawn()) continue;
    all.push_back({{"title", exhibit.title}});
    if (!exhibit.section.empty()) all.back()["section"] = exhibit.section;
    all.back().update(table_of(exhibit));
    all.back()["chart"] = chart_of(exhibit);
  }
  return all;
}

Json sentences_of(const std::vector<Sentence>& sentences, bool are_claims) {
  Json all = Json::array();
  for (const Sentence& sentence : sentences) {
    Json& json = all.emplace_back(Json{{"text", sentence.text()}, {are_claims ? "cells" : "facts", Json::array()}});
    for (const Piece& piece : sentence.pieces) {
      for (const Piece& cited : piece.kind == Piece::Kind::comparison ? std::span(piece.by) : std::span(&piece, 1)) {
        if (cited.kind == Piece::Kind::fact) json["facts"].push_back(cited.cell.row);
        if (cited.kind == Piece::Kind::label || cited.kind == Piece::Kind::figure)
          json["cells"].push_back({cited.cell.row, cited.cell.column});
      }
    }
    if (!sentence.section.empty()) json["section"] = sentence.section;
    if (sentence.follows_from) json["follows_from"] = *sentence.follows_from;
  }
  return all;
}

}  // namespace

Json to_json(const Published& answer) {
  Json facts = Json::array();
  for (const auto& [column, value] : answer->facts) {
    facts.push_back({{"name", column.name}, {"value", crossfoot::to_json(value)}});
    add_unit(facts.back(), column);
  }
  Json checks = Json::array();
  for (const std::string& name : answer.checks()) checks.push_back({{"name", name}, {"passed", true}});
  Json json = {{"result", table_of(*answer)},
               {"text", answer.text()},
               {"claims", sentences_of(answer->claims, true)},
               {"notes", sentences_of(answer->notes, false)},
               {"facts", std::move(facts)},
               {"checks", std::move(checks)},
               {"chart", chart_of(answer->drawn(), answer->drawing)}};
  json["result"]["complete"] = answer->complete;
  if (Json exhibits = exhibits_of(answer); !exhibits.empty()) json["exhibits"] = std::move(exhibits);
  if (answer->drawing != plan::Drawing::any) json["drawing"] = name_of(answer->drawing);
  return json;
}

Json to_json(const std::vector<plan::Query>& queries) {
  Json all = Json::array();
  for (const auto& [purpose, sql, parameters, rollups] : queries)
    all.push_back({{"purpose", purpose}, {"sql", sql}, {"parameters", crossfoot::to_json(parameters)}});
  return all;
}

}  // namespace crossfoot::answer
