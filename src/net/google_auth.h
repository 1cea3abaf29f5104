// Access to Google Cloud. Tokens are kept, for the whole process, until they are about to expire. Safe to call from
// several threads. No metadata server is ever asked.
#pragma once

#include <memory>

#include "core/error.h"
#include "core/json.h"
#include "net/http.h"

namespace crossfoot::net {

inline constexpr const char* google_credentials_variable = "GOOGLE_APPLICATION_CREDENTIALS";
// The subject of an error that is no fault of the credentials: no reply came.
inline constexpr const char* google_token_service_subject = "token service";

// Errors are `timed_out` for what may pass, `cancelled` and `bad_input`. They quote neither the file nor the server.
class GoogleCredentials {
 public:
  // Reads the file that GOOGLE_APPLICATION_CREDENTIALS names, or else gcloud's application-default file. The error for
  // having neither suggests `token_variable` too.
  static Result<GoogleCredentials> find(const std::string& token_variable = {});

  // Tells one account from another, with no secret.
  [[nodiscard]] std::string account() const;
  // Empty if the file names none.
  [[nodiscard]] std::string project() const;
  // If so, its tokens are not Google's.
  [[nodiscard]] bool has_issuer_on_loopback() const;

  // The headers that authorise a request. The last holds the token.
  [[nodiscard]] Result<std::vector<Header>> authorization(const Transport& transport,
                                                          const Cancellation& cancellation) const;
  // Drops the token of these headers, unless another thread has replaced it already.
  void forget(const std::vector<Header>& refused) const;

 private:
  explicit GoogleCredentials(std::shared_ptr<const Json> file) : file_(std::move(file)) {}

  std::shared_ptr<const Json> file_;
};

// The project of gcloud's active configuration, read without running gcloud. Empty if there is none.
std::string gcloud_project();

// With the value of `token_variable` as the token, if that is named and set, or else with the credentials found.
Result<std::vector<Header>> google_authorization(const std::string& token_variable, const Transport& transport,
                                                 const Cancellation& cancellation);

}  // namespace crossfoot::net
