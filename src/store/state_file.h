// state.sqlite: all that Crossfoot keeps for its users. It is created on first write. Copies share one connection, and
// any number of threads and processes may use it at once.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "core/json.h"

namespace crossfoot::store {

class StateFile {
 public:
  // Rows as objects, by column name. Parameters are a JSON array.
  using Run = std::function<Result<Json>(const std::string& statement, const Json& parameters)>;
  // What is `durable` survives a loss of power once it is acknowledged. The rest survives the program's death.
  enum class Keep { durable, quick };

  explicit StateFile(const std::filesystem::path& state_folder);

  // With no file, there are no rows.
  [[nodiscard]] Result<Json> read(const std::string& statement, const Json& parameters = Json::array()) const;
  [[nodiscard]] Result<Json> write(const std::string& statement, const Json& parameters,
                                   Keep keep = Keep::durable) const;
  // All or nothing.
  [[nodiscard]] Result<Json> transact(const std::function<Result<Json>(const Run&)>& work,
                                      Keep keep = Keep::durable) const;
  [[nodiscard]] bool exists() const;
  // Done with others in one quick transaction, within a tenth of a second and before any later use of this connection.
  // If that fails, or the program dies first, it is lost.
  void write_soon(std::function<Result<Json>(const Run&)> work) const;
  // Changes with each durable write, and with any write by another process.
  [[nodiscard]] std::string version() const;

 private:
  class Connection;
  std::shared_ptr<Connection> connection_;
};

}  // namespace crossfoot::store
