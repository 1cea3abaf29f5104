// The one way to the tools, for the page, the API and MCP alike. Safe to use from several threads.
#pragma once

#include "tools/repeats.h"
#include "tools/tool.h"
#include "tools/uploads.h"

namespace crossfoot::tools {

class Service {
 public:
  static Result<std::unique_ptr<Service>> open(workflow::SessionOptions options, UploadLimits limits = {.bytes = 0});

  // The one who started the program.
  [[nodiscard]] Identity owner() const;
  // Fails if the model has no such role. It also readies that role's view.
  [[nodiscard]] Result<> admit(const Identity& who);

  [[nodiscard]] Result<Json> call(const Tool& tool, Json arguments, const Call& call);
  // The text of what `call` would give, if that is at hand.
  [[nodiscard]] std::optional<std::string> recall(const Tool& tool, const Json& arguments, const Call& call);
  // The bytes of an answer as a file with that extension.
  [[nodiscard]] Result<std::string> download(const std::string& handle, const std::string& extension, const Call& call);
  [[nodiscard]] Uploads& uploads() { return uploads_; }

 private:
  Service(const std::shared_ptr<workflow::SharedSource>& source, UploadLimits limits);
  Result<std::shared_ptr<Desk>> desk_for(const Call& call);

  std::shared_ptr<Desk> served_;
  Uploads uploads_;
  Repeats repeats_;
};

}  // namespace crossfoot::tools
