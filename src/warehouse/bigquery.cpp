// From a bigquery:// address to a connection: which data, and who pays.
#include <algorithm>

#include "net/environment.h"
#include "warehouse/bigquery_catalog.h"
#include "warehouse/bigquery_query.h"
#include "warehouse/connect.h"

namespace crossfoot::warehouse {
namespace bigquery {
namespace {

constexpr const char* billing_option = "billing_project";
constexpr std::size_t max_project_bytes = 63;
constexpr std::size_t max_dataset_bytes = 1024;

bool is_label(std::string_view text) {
  return !text.empty() && text.size() <= max_project_bytes && !text.starts_with('-') && !text.ends_with('-') &&
         std::ranges::all_of(text, [](char c) { return is_lower(c) || is_digit(c) || c == '-'; });
}

// "shop-123", or within a domain "example.com:shop-123".
bool is_project(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return is_label(text);
  const auto domain = split(text.substr(0, colon), '.');
  return domain.size() > 1 && std::ranges::all_of(domain, is_label) && is_label(text.substr(colon + 1));
}

bool is_dataset(std::string_view text) {
  return !text.empty() && text.size() <= max_dataset_bytes &&
         std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

Result<std::string> checked_project(std::string project, std::string_view source) {
  if (is_project(project)) return project;
  return fail(
      ErrorCode::bad_call,
      fmt("The project in {} must be a Google Cloud project's id: lower-case letters, digits and dashes.", source));
}

Result<std::string> billing_project(const Address& address, const Service& service) {
  if (const auto option = address.options.find(billing_option); option != address.options.end())
    return checked_project(option->second, "?billing_project=");
  for (const char* name : {"GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "GOOGLE_CLOUD_QUOTA_PROJECT"}) {
    if (const std::string project = net::variable(name); !project.empty()) return checked_project(project, name);
  }
  const auto credentials = service.credentials();
  // An emulator knows nothing of the user's own projects.
  if (credentials && !*credentials) return address.authority;
  if (const std::string project = credentials ? (*credentials)->project() : ""; !project.empty())
    return checked_project(project, "the Google credentials");
  if (const std::string project = net::gcloud_project(); !project.empty())
    return checked_project(project, "gcloud's configuration");
  if (address.authority != "bigquery-public-data") return address.authority;
  return fail(ErrorCode::bad_call,
              "Queries of public data are billed to a project of your own, and none was found. Add "
              "?billing_project=ID to the URL, set GOOGLE_CLOUD_PROJECT, or run `gcloud config set project ID`.");
}

class BigQuery final : public backend::Warehouse {
 public:
  BigQuery(Service service, Dataset dataset, std::string payer)
      : service_(std::move(service)), dataset_(std::move(dataset)), payer_(std::move(payer)) {}

  [[nodiscard]] backend::Engine engine() const override { return backend::Engine::bigquery; }

  [[nodiscard]] std::string identity() const override {
    const auto credentials = service_.credentials().value_or(std::nullopt);
    return fmt("bigquery://{}/{} as {}{}", dataset_.project, dataset_.name,
               credentials ? credentials->account() : "nobody",
               service_.emulator().empty() ? "" : " at " + service_.emulator());
  }

  [[nodiscard]] Result<backend::Catalog> catalog(const Strings& only, const backend::Errand& errand) const override {
    return read_catalog(service_, dataset_, only, {errand.deadline, errand.cancellation});
  }

  [[nodiscard]] Result<std::vector<Table>> run(std::span<const sql::Statement> statements,
                                               const backend::Errand& errand) const override {
    std::vector<Table> results;
    for (const sql::Statement& statement : statements)
      results.push_back(TRY(run_query({service_, payer_}, statement, errand)));
    return results;
  }

 private:
  Service service_;
  Dataset dataset_;
  std::string payer_;
};

}  // namespace
}  // namespace bigquery

Result<Connection> connect_to_bigquery(const Address& address) {
  using namespace bigquery;
  if (address.path.size() != 1 || !is_project(address.authority) || !is_dataset(address.path[0]))
    return fail(ErrorCode::bad_call,
                "A BigQuery URL is bigquery://project/dataset. A project's id holds lower-case letters, digits and "
                "dashes, and a dataset's name holds letters, digits and underscores.");
  if (address.options.size() > address.options.count(billing_option))
    return fail(ErrorCode::bad_call, "The only options of a BigQuery URL are billing_project and tables.");
  Service service = TRY(Service::find());
  std::string payer = TRY(billing_project(address, service));
  return std::make_shared<const BigQuery>(std::move(service), Dataset{address.authority, address.path[0]},
                                          std::move(payer));
}

}  // namespace crossfoot::warehouse
