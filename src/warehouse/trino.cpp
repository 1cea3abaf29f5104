#include <pwd.h>
#include <unistd.h>

#include <array>
#include <map>
#include <ranges>

#include "core/sha256.h"
#include "net/base64.h"
#include "net/environment.h"
#include "net/url.h"
#include "warehouse/connect.h"
#include "warehouse/limits.h"
#include "warehouse/trino_errors.h"
#include "warehouse/trino_query.h"

namespace crossfoot::warehouse {
namespace {

using backend::Errand;

class Trino final : public backend::Warehouse {
 public:
  Trino(trino::Endpoint endpoint, std::string identity, std::string catalog, std::string schema)
      : endpoint_(std::move(endpoint)),
        identity_(std::move(identity)),
        catalog_(std::move(catalog)),
        schema_(std::move(schema)) {}

  [[nodiscard]] backend::Engine engine() const override { return backend::Engine::trino; }
  [[nodiscard]] std::string identity() const override { return identity_; }

  // Names come first, because listing columns opens every table.
  [[nodiscard]] Result<backend::Catalog> catalog(const Strings& only, const Errand& errand) const override {
    const Strings wanted(std::from_range, only | std::views::transform(lowercase));
    Strings names;
    for (const Row& row : TRY(look_up("table_name", "tables", wanted, fmt("LIMIT {}", tables_to_list(wanted)), errand)))
      names.push_back(to_text(row[0]));
    TRY(check_listing(names, wanted, schema_));

    std::map<std::string, backend::WarehouseTable> tables;
    for (const Row& row :
         TRY(look_up("table_name, column_name, data_type", "columns", wanted, "ORDER BY ordinal_position", errand))) {
      backend::WarehouseTable& table = tables[to_text(row[0])];
      table.path = {catalog_, schema_, to_text(row[0])};
      const auto [type, reading] = trino::reading_of(to_text(row[2]));
      table.columns.push_back({{to_text(row[1])}, to_text(row[2]), type, reading});
    }
    TRY(check_listing({std::from_range, std::views::keys(tables)}, wanted, schema_));
    return backend::Catalog{{std::from_range, std::views::values(tables)}};
  }

  [[nodiscard]] Result<std::vector<Table>> run(std::span<const sql::Statement> statements,
                                               const Errand& errand) const override {
    std::vector<Table> tables;
    for (const sql::Statement& statement : statements)
      tables.push_back(TRY(trino::run_query(endpoint_, statement, errand)));
    return tables;
  }

 private:
  [[nodiscard]] Result<Table> look_up(std::string_view columns, std::string_view view, const Strings& only,
                                      std::string_view ending, const Errand& errand) const {
    const std::string choice =
        only.empty() ? "" : fmt(" AND table_name IN ({})", join(Strings(only.size(), "?"), ", "));
    sql::Statement statement{
        fmt("SELECT {} FROM information_schema.{} WHERE table_schema = ?{} {}", columns, view, choice, ending),
        {schema_}};
    statement.parameters.append_range(only);
    Table rows = TRY(trino::run_query(endpoint_, statement, errand));
    if (!rows.empty() && rows[0].size() != split(columns, ',').size()) return trino::malformed_page();
    return rows;
  }

  trino::Endpoint endpoint_;
  std::string identity_;
  std::string catalog_;
  std::string schema_;
};

std::string login_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> room{};
  getpwuid_r(geteuid(), &entry, room.data(), room.size(), &found);
  return found != nullptr ? found->pw_name : "crossfoot";
}

struct Credentials {
  std::string user;  // empty where the token says who it is
  std::string password;
  std::string token;
};

Credentials credentials_of(std::string_view written) {
  const std::size_t colon = written.find(':');
  Credentials found{net::url_decoded(written.substr(0, colon)),
                    colon == std::string_view::npos ? "" : net::url_decoded(written.substr(colon + 1))};
  if (found.password.empty()) found.password = net::variable("TRINO_PASSWORD");
  if (found.password.empty()) found.token = net::variable("TRINO_TOKEN");
  if (found.user.empty()) found.user = net::variable("TRINO_USER");
  // To name anyone but a token's owner is to ask to impersonate them.
  if (found.user.empty() && found.token.empty()) found.user = login_name();
  return found;
}

// Trino takes a password only over https, even on this machine.
Result<std::string> origin_for(const std::string& place, bool has_password) {
  const auto url = net::inspect_url("https://" + place + "/");
  if (place.empty() || !url || url->has_query)
    return fail(ErrorCode::bad_call, "A Trino URL needs a host, as in trino://host:8443/catalog/schema.");
  if (!url->is_loopback || has_password) return net::origin_of("https://" + place);
  const bool has_port = place.contains(':') && !place.ends_with(']');
  return net::origin_of(fmt("http://{}{}", place, has_port ? "" : ":8080"));
}

}  // namespace

Result<Connection> connect_to_trino(const Address& address) {
  if (address.path.size() != 2 || address.path[0].empty() || address.path[1].empty())
    return fail(ErrorCode::bad_call, "A Trino URL names a catalog and a schema: trino://host:8443/catalog/schema.");
  if (!address.options.empty())
    return fail(
        ErrorCode::bad_call,
        "The only option of a Trino URL is tables. Credentials go in TRINO_USER, and TRINO_PASSWORD or TRINO_TOKEN.");
  const std::size_t at = address.authority.rfind('@');
  const auto [user, password, token] = credentials_of(at == std::string::npos ? "" : address.authority.substr(0, at));
  // Trino knows every name in lower case.
  const std::string catalog = lowercase(address.path[0]);
  const std::string schema = lowercase(address.path[1]);
  trino::Endpoint endpoint{TRY(origin_for(address.authority.substr(at + 1), !password.empty())),
                           {{"X-Trino-Source", "crossfoot"},
                            {"X-Trino-Catalog", catalog},
                            {"X-Trino-Schema", schema},
                            {"X-Trino-Time-Zone", "UTC"},
                            {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"}}};
  if (!user.empty()) endpoint.headers.push_back({"X-Trino-User", user});
  if (!password.empty()) endpoint.headers.push_back({"Authorization", "Basic " + net::base64(user + ":" + password)});
  if (!token.empty()) endpoint.headers.push_back({"Authorization", "Bearer " + token});
  if (!std::ranges::all_of(endpoint.headers, net::fits_header, &net::Header::value))
    return fail(ErrorCode::bad_call, "Trino's user, token, catalog and schema cannot hold a control character.");
  std::string identity = fmt("trino {} {}/{} {}", endpoint.origin, net::url_encoded(catalog), net::url_encoded(schema),
                             user.empty() ? "token:" + sha256(token).substr(0, 16) : net::url_encoded(user));
  return std::make_shared<Trino>(std::move(endpoint), std::move(identity), catalog, schema);
}

}  // namespace crossfoot::warehouse
