#include "support/ajv.h"

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "core/text.h"
#include "support/fixtures.h"

namespace crossfoot::test {

std::vector<bool> ajv_verdicts(const Json& schema, const std::vector<Json>& documents) {
  const Sandbox sandbox({{"../schema.json", json_text(schema)}});
  for (std::size_t i = 0; i < documents.size(); ++i) sandbox.write(fmt("{}.json", i), json_text(documents[i]));
  const std::string folder = sandbox.data().string();
  const std::string command =
      fmt("'{0}/scripts/ajv.sh' validate --spec=draft2020 --strict=true -c ajv-formats --errors=no "
          "-s '{1}/../schema.json' -d '{1}/*.json' >'{1}/../out' 2>&1",
          SOURCE_FOLDER, folder);
  // The status is the same for an invalid document as for an invalid schema, so only the output tells.
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  const std::string output = read_file(sandbox.data() / "../out");
  const auto lines = split(output, '\n') | std::ranges::to<std::set>();
  std::vector<bool> verdicts;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    verdicts.push_back(lines.contains(fmt("{}/{}.json valid", folder, i)));
    if (!verdicts.back() && !lines.contains(fmt("{}/{}.json invalid", folder, i)))
      throw std::runtime_error(fmt("Ajv gave no verdict (status {}): {}", status, output.substr(0, 2000)));
  }
  return verdicts;
}

}  // namespace crossfoot::test
