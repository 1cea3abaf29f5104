#include <map>

#include "core/sha256.h"
#include "net/url.h"
#include "warehouse/connect.h"
#include "warehouse/limits.h"
#include "warehouse/postgresql_catalog.h"
#include "warehouse/postgresql_pool.h"

namespace crossfoot::warehouse {
namespace {

using backend::Errand;
using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

// All are local to the transaction, so they work behind PgBouncer. A shorter time limit of the server's own is kept.
// The search path cannot be trusted until this has run.
constexpr const char* settings = R"(
SELECT pg_catalog.set_config('crossfoot.schema', name, true),
  pg_catalog.set_config('search_path', pg_catalog.format('pg_catalog, %I, pg_temp', name), true),
  pg_catalog.set_config('statement_timeout', least($2, (
    SELECT milliseconds FROM pg_catalog.int8(pg_catalog.float8mul(1000, pg_catalog.date_part('epoch',
      pg_catalog.current_setting('statement_timeout')::interval))) AS milliseconds
    WHERE pg_catalog.int8gt(milliseconds, 0)))::pg_catalog.text, true),
  pg_catalog.set_config('TimeZone', 'UTC', true),
  pg_catalog.set_config('DateStyle', 'ISO, YMD', true),
  pg_catalog.set_config('extra_float_digits', '3', true),
  pg_catalog.set_config('standard_conforming_strings', 'on', true),
  pg_catalog.set_config('jit', 'off', true)
FROM (SELECT coalesce($1, pg_catalog.current_schema()::pg_catalog.text, '') AS name OFFSET 0) AS chosen)";

// A snapshot does not cover a table that is truncated and refilled, or replaced, before the transaction first reads it:
// the table just looks empty. Its row in pg_class, as the snapshot has it, then names another file or is missing.
constexpr const char* replaced_tables = R"(
SELECT 1 FROM pg_locks held LEFT JOIN pg_class seen ON seen.oid = held.relation
WHERE held.pid = pg_backend_pid() AND held.locktype = 'relation' AND (seen.oid IS NULL
  OR (seen.relkind IN ('r', 'm') AND seen.relfilenode <> 0 AND seen.relfilenode <> pg_relation_filenode(seen.oid))))";

class Postgresql final : public backend::Warehouse {
 public:
  Postgresql(std::string uri, std::string identity, Value schema)
      : identity_(std::move(identity)), schema_(std::move(schema)), pool_(std::move(uri)) {}

  [[nodiscard]] backend::Engine engine() const override { return backend::Engine::postgresql; }
  [[nodiscard]] std::string identity() const override { return identity_; }

  [[nodiscard]] Result<backend::Catalog> catalog(const Strings& only, const Errand& errand) const override {
    return postgresql::read_catalog(*this, only, errand);
  }

  [[nodiscard]] Result<std::vector<Table>> run(std::span<const sql::Statement> statements,
                                               const Errand& errand) const override {
    constexpr int max_attempts = 3;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
      std::vector<sql::Statement> batch = {{"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"},
                                           {settings, {schema_, whole(milliseconds_left(errand))}}};
      batch.append_range(statements);
      batch.push_back({replaced_tables});
      batch.push_back({"ROLLBACK"});
      std::vector<Table> tables = TRY(pool_.exchange(batch, errand));
      if (tables[tables.size() - 2].empty())
        return std::vector(std::move_iterator(tables.begin() + 2), std::move_iterator(tables.end() - 2));
    }
    return fail(ErrorCode::warehouse_unavailable, "A table in PostgreSQL is being reloaded. Ask again in a moment.");
  }

 private:
  std::string identity_;
  Value schema_;  // null for the user's default
  mutable postgresql::Pool pool_;
};

std::string uri_of(const Address& address) {
  Strings options;
  for (const auto& [name, value] : address.options) {
    if (name != "schema") options.push_back(fmt("{}={}", net::url_encoded(name), net::url_encoded(value)));
  }
  return fmt("postgresql://{}/{}?{}", address.authority, address.path.empty() ? "" : net::url_encoded(address.path[0]),
             join(options, "&"));
}

// With what the environment adds to the URL. `options` can set a role, but also anything else, so it is hashed.
std::string identity_of(const Options& given, const std::string& schema) {
  const Options defaults(PQconndefaults(), PQconninfoFree);
  std::map<std::string, std::string> values;
  for (const PQconninfoOption* option : {defaults.get(), given.get()}) {
    for (; option != nullptr && option->keyword != nullptr; ++option) {
      if (option->val != nullptr) values[option->keyword] = option->val;
    }
  }
  if (!values["options"].empty()) values["options"] = sha256(values["options"]);
  values["schema"] = schema;
  std::string identity = "postgresql";
  for (const char* name : {"service", "host", "hostaddr", "port", "dbname", "user", "options", "schema"}) {
    if (!values[name].empty()) identity += fmt(" {}={}", name, net::url_encoded(values[name]));
  }
  return identity;
}

}  // namespace

Result<Connection> connect_to_postgresql(const Address& address) {
  if (address.path.size() > 1)
    return fail(ErrorCode::bad_call, "A PostgreSQL URL names only a database. Give the schema as ?schema=NAME.");
  const std::string uri = uri_of(address);
  const Options given(PQconninfoParse(uri.c_str(), nullptr), PQconninfoFree);
  if (!given)
    return fail(ErrorCode::bad_call,
                "The PostgreSQL URL cannot be read. Its options may be schema, tables and those of libpq, and a % in "
                "a name or a password is written %25.");
  const std::string schema = address.options.contains("schema") ? address.options.at("schema") : "";
  return std::make_shared<Postgresql>(uri, identity_of(given, schema), schema.empty() ? Value() : Value(schema));
}

}  // namespace crossfoot::warehouse
