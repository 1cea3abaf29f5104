#include "cli/commands.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/arguments.h"
#include "cli/completions.h"
#include "cli/console.h"
#include "cli/dialogue.h"
#include "cli/doctor.h"
#include "cli/line_editor.h"
#include "cli/options.h"
#include "cli/views.h"
#include "core/cache_folder.h"
#include "mcp/protocol.h"
#include "server/serve.h"
#include "tools/curation.h"
#include "tools/describe.h"
#include "tools/evaluation.h"
#include "tools/exports.h"
#include "tools/library.h"
#include "tools/model_files.h"
#include "tools/records.h"
#include "tools/run_plan.h"
#include "workflow/configuration.h"

namespace crossfoot::cli {
namespace {

using workflow::Session;
using workflow::SessionOptions;

constexpr std::size_t max_json_bytes = std::size_t{64} << 20;

Result<std::string> read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (path != "-" && (!file || std::filesystem::is_directory(path)))
    return fail(ErrorCode::bad_input, fmt("There is no file to read at {}.", path));
  std::string text;
  for (std::istreambuf_iterator<char> next(path == "-" ? std::cin : file), end;
       next != end && text.size() <= max_json_bytes; ++next)
    text += *next;
  if (text.size() > max_json_bytes) return fail(ErrorCode::bad_input, fmt("{} is over 64 MB.", path));
  return text;
}

class Command {
 public:
  Command(const Arguments& arguments, Console& console) : arguments_(arguments), console_(console) {}

  Result<int> run() {
    const std::string& name = arguments_.command;
    if ((name == "ask" || name == "plan") && !arguments_.batch && arguments_.words.empty())
      return fail(ErrorCode::bad_call, "Give a question, or --batch to read them from standard input.");
    if (name == "completions") return std::cout << completion_script(arguments_.subject), answered;
    SessionOptions options = TRY(options_from(arguments_));
    options.progress = [this](std::string_view task, double fraction) { console_.progress().show(task, fraction); };

    if (name == "schema")
      return std::cout << json_text(TRY(tools::schema_of(arguments_.schema_of)), 2) << '\n', answered;
    if (name == "doctor") return console_.report(doctor(options), view_doctor);
    if (name == "init") return console_.report(TRY(tools::init_model(options, arguments_.output)), view_written);
    if (name == "import")
      return console_.report(TRY(tools::import_model(arguments_.imported, arguments_.output)), view_written);
    if (name == "check") return console_.report(TRY(tools::check_model(std::move(options))), view_check);
    if (name == "trace" || name == "metrics" || name == "audit") return show_records(options.folders.state);
    if (name == "cache") return clear_cache(options.folders.cache);
    if (name == "token")
      return console_.tell(TRY(server::new_token({arguments_.user, arguments_.role, true, arguments_.is_curator})));
    if (name == "serve") return serve(std::move(options));
    if (name == "mcp") return serve_mcp(std::move(options));
    if (name == "eval") return evaluate(std::move(options));
    if (name == "verify") return verify(std::move(options));
    if (name == "reports" && arguments_.action != "rerun")
      return keep_library(tools::Library(TRY(workflow::caller_of(options))));
    return run_in_session(std::move(options));
  }

 private:
  Result<int> run_in_session(SessionOptions options) {
    // Before the source is loaded, which may take long.
    if (!arguments_.export_file.empty()) TRY(tools::check_export(arguments_.export_file, options));
    const auto failed = arguments_.repairs.empty() ? std::nullopt : std::optional(TRY(read_file(arguments_.repairs)));
    const std::string plan = arguments_.file.empty() ? "" : TRY(read_file(arguments_.file));

    Dialogue dialogue(TRY(Session::open(std::move(options))), arguments_, console_);
    const Session& session = dialogue.session();
    console_.progress().clear();
    const std::string& name = arguments_.command;
    if (name == "describe") return console_.report(tools::describe(session), view_description);
    if (name == "examples") return console_.tell(TRY(interruptibly([&] { return curate(session); })));

    const auto rerun = [&] {
      return tools::Library(session.caller()).rerun(arguments_.subject, session, interruption);
    };
    const auto run_plan = [&] { return tools::run_plan(plan, session, interruption, failed); };
    if (name == "reports") return dialogue.show(TRY(interruptibly(rerun)));
    if (name == "run") return dialogue.show(TRY(interruptibly(run_plan)));
    return name == "chat" || arguments_.batch ? dialogue.answer_lines() : dialogue.ask_once();
  }

  Result<int> show_records(const std::filesystem::path& state_folder) {
    const store::Operations records{store::StateFile(state_folder)};
    if (arguments_.command == "trace")
      return console_.report(TRY(tools::traces(records, arguments_.subject, arguments_.last)), view_traces);
    if (arguments_.command == "metrics")
      return console_.report(TRY(tools::metrics(records, arguments_.days)), view_metrics);
    return console_.report(TRY(tools::audit_log(records, arguments_.last)), view_audit_log);
  }

  int clear_cache(const std::filesystem::path& folder) {
    const std::uintmax_t bytes = CacheFolder(folder).trim_to(0);
    return console_.tell(
        {{"bytes", bytes},
         {"text", fmt("{:.1f} MB were removed from {}.", static_cast<double>(bytes) / 1e6, folder.string())}});
  }

  Result<int> keep_library(const tools::Library& library) {
    using enum tools::Library::Where;
    using enum tools::Library::Shelf;
    const std::string& action = arguments_.action;
    const std::string words = join(arguments_.words, " ");
    if (action == "list") return console_.tell(TRY(library.list(arguments_.deleted ? deleted : kept)));
    if (action == "search") return console_.tell(TRY(library.search(words, anywhere)));
    if (action == "show") return console_.tell(TRY(library.show(arguments_.subject)));
    if (action == "restore") return console_.tell(TRY(library.restore(arguments_.subject)));

    const Json preview = tools::Library::preview_deletion(
        TRY(arguments_.subject.empty() ? library.search(words, heading) : library.one(arguments_.subject)));
    console_.tell(preview);
    if (preview["reports"].empty()) return not_answered;
    const std::string reply = LineEditor(console_.is_attended(), {}).read("> ").value_or("");
    const Json outcome = TRY(library.confirm_deletion(preview, reply));
    console_.tell(outcome);
    return outcome["deleted"].empty() ? not_answered : answered;
  }

  Result<int> serve(SessionOptions options) {
    server::Flags flags{.hosts = arguments_.hosts, .is_public_demo = arguments_.is_public_demo};
    flags.address = arguments_.address.value_or(flags.address);
    flags.port = arguments_.port.value_or(flags.port);
    TRY(server::serve(std::move(flags), std::move(options), [&](const std::string& url) {
      console_.tell({{"url", url}, {"text", fmt("Crossfoot is at {} (Ctrl-C stops it)", url)}});
    }));
    return answered;
  }

  static Result<int> serve_mcp(SessionOptions options) {
    options.progress = nullptr;
    mcp::serve_stdio(*TRY(tools::Service::open(std::move(options))));
    return answered;
  }

  Result<int> evaluate(SessionOptions options) {
    Json checks = TRY(tools::release_checks(options.folders.cache));
    if (!arguments_.file.empty()) {
      const Json own =
          TRY(interruptibly([&] { return tools::question_checks(arguments_.file, std::move(options), interruption); }));
      checks.insert(checks.end(), own.begin(), own.end());
    }
    return console_.report(tools::evaluation_of(checks));
  }

  Result<int> verify(SessionOptions options) {
    const std::string receipt = TRY(read_file(arguments_.file));
    const tools::Verification verification = TRY(tools::verify(receipt, std::move(options), interruption));
    console_.print([&] { return tools::to_json(verification); }, [&] { return view_verification(verification); });
    return verification.problems.empty() ? answered : not_answered;
  }

  [[nodiscard]] Result<Json> curate(const Session& session) const {
    const std::string& action = arguments_.action;
    if (action == "list") return tools::list_examples(session);
    if (action == "show") return tools::show_example(arguments_.subject, session, interruption);
    if (action == "add")
      return tools::add_example(join(arguments_.words, " "), arguments_.means, session, interruption);
    return tools::set_example(arguments_.subject,
                              action == "promote" ? store::Standing::promoted : store::Standing::quarantined, session);
  }

  const Arguments& arguments_;
  Console& console_;
};

int run_command(int count, const char* const* values) try {
  const auto arguments = parse_arguments(count, values);
  if (!arguments) return arguments.error();
  Console console(*arguments);
  const auto status = Command(*arguments, console).run();
  return status ? *status : console.complain(status.error());
} catch (const std::exception& error) {
  std::cerr << "crossfoot: internal error: " << error.what() << '\n';
  return degraded;
}

}  // namespace

int run(int count, const char* const* values) {
  const int status = run_command(count, values);
  if (std::cout.flush()) return status;
  // Or a script would take a cut-off answer for a whole one.
  std::cerr << "crossfoot: The output could not be written in full. Is the disk full?\n";
  return std::max(status, bad_call);
}

}  // namespace crossfoot::cli
