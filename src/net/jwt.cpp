#include "net/jwt.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include <memory>

#include "core/text.h"
#include "net/base64.h"

namespace crossfoot::net {
namespace {

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string base64url(std::string_view bytes) {
  return replaced(replaced(replaced(base64(bytes), "+", "-"), "/", "_"), "=", "");
}

}  // namespace

std::optional<std::string> signed_jwt(const Json& claims, const std::string& private_key) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(private_key.data(), static_cast<int>(private_key.size())), BIO_free);
  // Left to itself, OpenSSL would ask the terminal for a passphrase.
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(source.get(), nullptr, no_passphrase, nullptr), EVP_PKEY_free);
  if (!key || EVP_PKEY_is_a(key.get(), "RSA") != 1) return std::nullopt;

  const std::string content = base64url(R"({"alg":"RS256","typ":"JWT"})") + "." + base64url(json_text(claims));
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> signer(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key.get()), '\0');
  std::size_t size = signature.size();
  if (EVP_DigestSignInit(signer.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1 ||
      EVP_DigestSign(signer.get(), room_in(signature), &size, bytes_of(content), content.size()) != 1)
    return std::nullopt;
  return content + "." + base64url(signature.substr(0, size));
}

}  // namespace crossfoot::net
