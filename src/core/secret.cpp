#include "core/secret.h"

#include <openssl/rand.h>

#include <stdexcept>

#include "core/text.h"

namespace crossfoot {

std::string random_hex(std::size_t bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(bytes)) != 1)
    throw std::runtime_error("no source of randomness");
  return hexadecimal(random);
}

}  // namespace crossfoot
