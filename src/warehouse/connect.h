// The warehouse stage. Nothing is sent until a connection is first used; an error is a mistake in the address.
#pragma once

#include <memory>

#include "warehouse/address.h"

namespace crossfoot::warehouse {

using Connection = std::shared_ptr<const backend::Warehouse>;

// postgresql://[user[:password]@][host][:port][/database][?schema=S&any of libpq's options]
Result<Connection> connect_to_postgresql(const Address& address);
// trino://[user[:password]@]host[:port]/catalog/schema
Result<Connection> connect_to_trino(const Address& address);
// bigquery://project/dataset[?billing_project=P]
Result<Connection> connect_to_bigquery(const Address& address);

inline Result<Connection> connect(const Address& address) {
  switch (address.engine) {
    case backend::Engine::postgresql: return connect_to_postgresql(address);
    case backend::Engine::trino: return connect_to_trino(address);
    case backend::Engine::bigquery: return connect_to_bigquery(address);
  }
  std::unreachable();
}

}  // namespace crossfoot::warehouse
