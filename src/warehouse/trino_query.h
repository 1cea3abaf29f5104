// One statement over Trino's client protocol. Safe to call from several threads.
#pragma once

#include <string>
#include <vector>

#include "backend/warehouse.h"
#include "net/http.h"

namespace crossfoot::warehouse::trino {

struct Endpoint {
  std::string origin;  // as `net::origin_of` gives it
  std::vector<net::Header> headers;
};

// Of a type as Trino writes it, such as "timestamp(6) with time zone".
std::pair<sql::Type, sql::Reading> reading_of(std::string_view type);

// Every row, or an error and a query that no longer runs.
Result<Table> run_query(const Endpoint& endpoint, const sql::Statement& statement, const backend::Errand& errand);

}  // namespace crossfoot::warehouse::trino
