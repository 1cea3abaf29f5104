// A web server on 127.0.0.1, and what a test needs around one. It is defined in fake_provider.cpp, since httplib.h is
// too slow to compile twice.
#pragma once

#include <arpa/inet.h>
#include <unistd.h>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/text.h"

namespace crossfoot::test {

using Fields = std::map<std::string, std::string>;

struct Received {
  std::string method;
  std::string target;  // the path and any query
  Fields headers;      // by lower-case name
  std::string body;
  Fields form;

  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
  // Split at each slash, so the first part is empty.
  [[nodiscard]] std::vector<std::string_view> path() const {
    return split(std::string_view(target).substr(0, target.find('?')), '/');
  }
};

struct Served {
  enum class Delivery { whole, cut, never };

  int status = 200;
  std::string body;
  Fields headers;
  Delivery delivery = Delivery::whole;
};

// In PEM.
struct Identity {
  std::string certificate;
  std::string private_key;
};

class LoopbackServer {
 public:
  // `serve` is called on the server's threads, one call at a time. With an identity, the server speaks TLS.
  explicit LoopbackServer(std::function<Served(const Received&)> serve, const std::optional<Identity>& identity = {});
  ~LoopbackServer();

  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::vector<Received> received() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// A port of 127.0.0.1 that is held, so that nobody listens on it.
class ClosedPort {
 public:
  ClosedPort() {
    socklen_t size = sizeof address_;
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    if (bind(socket_, address, size) != 0 || getsockname(socket_, address, &size) != 0)
      throw std::runtime_error("no port is free");
  }
  ClosedPort(const ClosedPort&) = delete;
  ~ClosedPort() { close(socket_); }

  [[nodiscard]] std::string host() const { return "127.0.0.1:" + std::to_string(ntohs(address_.sin_port)); }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

// Sets an environment variable, or with no value unsets it, until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value) : name_(std::move(name)) {
    if (const char* before = std::getenv(name_.c_str())) before_ = before;
    set(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(before_); }

  void set(const std::optional<std::string>& value) const {
    value ? setenv(name_.c_str(), value->c_str(), 1) : unsetenv(name_.c_str());
  }

 private:
  std::string name_;
  std::optional<std::string> before_;
};

}  // namespace crossfoot::test
