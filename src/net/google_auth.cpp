#include "net/google_auth.h"

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/date.h"
#include "core/enums.h"
#include "core/sha256.h"
#include "core/yaml.h"
#include "net/environment.h"
#include "net/jwt.h"
#include "net/lenient_json.h"
#include "net/url.h"

namespace crossfoot::net {
namespace {

constexpr const char* token_service = "https://oauth2.googleapis.com/token";
constexpr const char* scope = "https://www.googleapis.com/auth/cloud-platform";
constexpr int assertion_seconds = 3600;
constexpr int renewal_margin_seconds = 225;

struct Token {
  std::string text;
  double renew_at = 0;
};

struct KeptTokens {
  std::mutex mutex;
  std::map<std::string, Token> by_credentials;
};

KeptTokens& kept_tokens() {
  static KeptTokens kept;
  return kept;
}

Header bearer(const std::string& token) { return {"Authorization", "Bearer " + token}; }

std::string gcloud_folder() {
  const std::string named = variable("CLOUDSDK_CONFIG");
  return named.empty() ? variable("HOME") + "/.config/gcloud" : named;
}

Result<Json> read_credentials(const std::string& token_variable) {
  const std::string named = variable(google_credentials_variable);
  const auto text = read_text(named.empty() ? gcloud_folder() + "/application_default_credentials.json" : named);
  if (text) return json_or_null(*text);
  // The variable's value is not shown: people put the credentials themselves in it.
  if (!named.empty())
    return fail(ErrorCode::bad_input, fmt("What {} names is {}.", google_credentials_variable, text.error().message));
  return fail(ErrorCode::bad_input,
              fmt("There are no Google credentials. Set {}{}, or run `gcloud auth application-default login`.",
                  token_variable.empty() ? "" : token_variable + " or ", google_credentials_variable));
}

Result<std::string> grant_form(const Json& credentials) {
  const auto field = [&](const std::string& name) { return text_at(credentials, "/" + name); };
  if (field("type") == "authorized_user") {
    std::string form = "grant_type=refresh_token";
    for (const char* name : {"client_id", "client_secret", "refresh_token"})
      form += fmt("&{}={}", name, url_encoded(field(name)));
    return form;
  }
  if (field("type") != "service_account")
    return fail(ErrorCode::bad_input, "The Google credentials must be of type service_account or authorized_user.");
  const std::int64_t now = epoch_seconds();
  const auto assertion = signed_jwt({{"iss", field("client_email")},
                                     {"scope", scope},
                                     {"aud", token_service},
                                     {"iat", now},
                                     {"exp", now + assertion_seconds}},
                                    field("private_key"));
  if (!assertion) return fail(ErrorCode::bad_input, "The Google credentials hold no RSA private key that can be used.");
  return fmt("grant_type={}&assertion={}", url_encoded("urn:ietf:params:oauth:grant-type:jwt-bearer"), *assertion);
}

Result<Token> exchange(const Json& credentials, const Transport& transport, const Cancellation& cancellation) {
  const std::string named = text_at(credentials, "/token_uri");
  const Request request{.url = named.empty() ? token_service : named,
                        .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                        .body = TRY(grant_form(credentials))};
  const auto no_token = [](bool may_pass, std::string_view cause) {
    return fail(may_pass ? ErrorCode::timed_out : ErrorCode::bad_input,
                fmt("Google gave no access token ({}).", cause));
  };
  const auto asked_at = static_cast<double>(epoch_seconds());
  const auto response = send(request, transport, cancellation);
  if (cancellation.requested()) return fail(ErrorCode::cancelled, "Cancelled.");
  if (!response) {
    auto failed = no_token(is_passing(response.error()), name_of(response.error()));
    failed.error().subject = google_token_service_subject;
    return failed;
  }
  if (response->status != 200) return no_token(is_passing(response->status), fmt("HTTP {}", response->status));
  const Json reply = json_or_null(response->body);
  Token token{text_at(reply, "/access_token"),
              asked_at + amount_at(reply, "/expires_in").value_or(0) - renewal_margin_seconds};
  if (token.text.empty() || !fits_header(token.text)) return no_token(true, "malformed");
  return token;
}

// The lock is not held over the exchange, so that no caller waits, past its cancellation, on another's.
Result<std::string> token_for(const Json& credentials, const Transport& transport, const Cancellation& cancellation) {
  auto& [mutex, tokens] = kept_tokens();
  const std::string owner = json_text(credentials);
  if (const std::scoped_lock lock(mutex); static_cast<double>(epoch_seconds()) < tokens[owner].renew_at)
    return tokens[owner].text;
  const Token token = TRY(exchange(credentials, transport, cancellation));
  const std::scoped_lock lock(mutex);
  tokens[owner] = token;
  return token.text;
}

}  // namespace

Result<GoogleCredentials> GoogleCredentials::find(const std::string& token_variable) {
  return GoogleCredentials(std::make_shared<const Json>(TRY(read_credentials(token_variable))));
}

// gcloud seldom writes a user's name into the file, so the login stands for it.
std::string GoogleCredentials::account() const {
  if (text_at(*file_, "/type") == "service_account") return text_at(*file_, "/client_email");
  return "user-" + sha256(text_at(*file_, "/refresh_token")).substr(0, 16);
}

std::string GoogleCredentials::project() const {
  const std::string own = text_at(*file_, "/project_id");
  return own.empty() ? text_at(*file_, "/quota_project_id") : own;
}

bool GoogleCredentials::has_issuer_on_loopback() const {
  const auto issuer = inspect_url(text_at(*file_, "/token_uri"));
  return issuer && issuer->is_loopback;
}

Result<std::vector<Header>> GoogleCredentials::authorization(const Transport& transport,
                                                             const Cancellation& cancellation) const {
  const std::string token = TRY(token_for(*file_, transport, cancellation));
  std::vector<Header> headers;
  if (const std::string payer = text_at(*file_, "/quota_project_id"); !payer.empty())
    headers.push_back({"x-goog-user-project", payer});
  headers.push_back(bearer(token));
  return headers;
}

void GoogleCredentials::forget(const std::vector<Header>& refused) const {
  auto& [mutex, tokens] = kept_tokens();
  const std::scoped_lock lock(mutex);
  Token& kept = tokens[json_text(*file_)];
  if (bearer(kept.text).value == refused.back().value) kept = {};
}

std::string gcloud_project() {
  if (std::string named = variable("CLOUDSDK_CORE_PROJECT"); !named.empty()) return named;
  std::string active = variable("CLOUDSDK_ACTIVE_CONFIG_NAME");
  if (active.empty()) active = trim(read_text(gcloud_folder() + "/active_config").value_or("default"));
  const std::string settings = read_text(gcloud_folder() + "/configurations/config_" + active).value_or("");
  bool is_in_core = false;
  for (const std::string_view line : split(settings, '\n')) {
    if (line.starts_with('[')) is_in_core = trim(line) == "[core]";
    const std::size_t equals = line.find('=');
    if (is_in_core && equals != std::string_view::npos && trim(line.substr(0, equals)) == "project")
      return std::string(trim(line.substr(equals + 1)));
  }
  return {};
}

Result<std::vector<Header>> google_authorization(const std::string& token_variable, const Transport& transport,
                                                 const Cancellation& cancellation) {
  if (const std::string token = variable(token_variable); !token.empty()) return std::vector{bearer(token)};
  return TRY(GoogleCredentials::find(token_variable)).authorization(transport, cancellation);
}

}  // namespace crossfoot::net
