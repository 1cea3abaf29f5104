#include "warehouse/address.h"

#include <ranges>

#include "core/enums.h"
#include "net/url.h"

namespace crossfoot::warehouse {
namespace {

// Gives what stands before the mark, and leaves what follows it.
std::string_view cut_at(std::string_view& text, char mark) {
  const std::string_view before = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), before.size() + 1));
  return before;
}

}  // namespace

std::string Address::shown() const {
  const std::size_t at = authority.rfind('@');
  std::string text = fmt("{}://", name_of(engine));
  if (at != std::string::npos) text += authority.substr(0, std::min(at, authority.find(':'))) + "@";
  text += authority.substr(at + 1);
  for (const std::string& part : path) text += "/" + net::url_encoded(part);
  Strings kept;
  for (const char* name : {"service", "host", "port", "dbname", "user", "schema", "sslmode", "billing_project"}) {
    if (options.contains(name)) kept.push_back(fmt("{}={}", name, net::url_encoded(options.at(name))));
  }
  if (!tables.empty())
    kept.push_back("tables=" + join({std::from_range, tables | std::views::transform(net::url_encoded)}, ","));
  return kept.empty() ? text : text + "?" + join(kept, "&");
}

// libcurl's parser refuses what libpq allows: no host, several hosts, or a socket's folder as the host.
Result<Address> parse_address(std::string_view text) {
  const std::string scheme = lowercase(cut_at(text, ':'));
  const auto engine = enum_named<backend::Engine>(scheme == "postgres" ? "postgresql" : scheme);
  if (!engine || !text.starts_with("//"))
    return fail(ErrorCode::bad_call, "A warehouse's URL starts with postgresql://, trino:// or bigquery://.");
  text.remove_prefix(2);
  // Part of a password with a bare / or ? would be taken for a name, and shown.
  if (net::url_decoded(text).contains('\0') ||
      text.substr(std::min(text.find_first_of("/?"), text.size())).contains('@'))
    return fail(ErrorCode::bad_call,
                "In a warehouse's URL, write @, / and ? within a name or a password as %40, %2F and %3F.");
  std::string_view place = cut_at(text, '?');
  Address address{*engine, std::string(cut_at(place, '/'))};
  while (!place.empty()) address.path.push_back(net::url_decoded(cut_at(place, '/')));
  while (!text.empty()) {
    std::string_view value = cut_at(text, '&');
    const std::string name = net::url_decoded(cut_at(value, '='));
    if (name != "tables") address.options[name] = net::url_decoded(value);
    while (name == "tables" && !value.empty()) address.tables.push_back(net::url_decoded(cut_at(value, ',')));
  }
  return address;
}

}  // namespace crossfoot::warehouse
