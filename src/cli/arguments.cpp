#include "cli/arguments.h"

#include <CLI/CLI.hpp>

namespace crossfoot::cli {

std::expected<Arguments, int> parse_arguments(int count, const char* const* values) {
  Arguments arguments;
  CLI::App app("Ask a business question in plain English, and get a number that you can check.", "crossfoot");
  app.set_version_flag("--version", CROSSFOOT_VERSION);
  app.require_subcommand(1);
  app.footer("Example: crossfoot ask --data sales.csv \"top 5 products by revenue last quarter\"");

  const auto add_command = [&](const char* name, const char* description) {
    CLI::App* command = app.add_subcommand(name, description);
    command->add_option("--data", arguments.data, "A data file, a folder of them, or a SQLite or DuckDB file")
        ->required()
        ->type_name("SOURCE");
    command->add_flag("--json", arguments.json, "Print JSON");
    command->add_option("--mode", arguments.mode, "governed (the default) or deterministic")->type_name("MODE");
    command->add_option("--today", arguments.today, "The day that relative periods count from")
        ->type_name("YYYY-MM-DD");
    command->add_flag("--show-personal", arguments.show_personal,
                      "Allow personal columns, if the data is yours to show");
    command->add_option("--set", arguments.settings, "Settle an ambiguous file, as in dates=day-first or decimal=comma")
        ->allow_extra_args(false)
        ->type_name("KEY=VALUE");
    command->add_flag("--forget", arguments.forget, "Forget the choices remembered for this source");
    command->add_option("--time-limit", arguments.time_limit, "For a query (default 60)")->type_name("SECONDS");
    command
        ->add_option("--memory-limit", arguments.memory_limit,
                     "Such as 4GB (default 80% of memory); the rest goes to disk")
        ->type_name("SIZE");
    return command;
  };
  const auto takes_questions = [&](CLI::App* command) {
    CLI::Option* question = command->add_option("question", arguments.words, "In plain English");
    command->add_flag("--batch", arguments.batch, "Read independent questions from standard input, one a line")
        ->excludes(question);
    return command;
  };
  const auto shows_sql = [&](CLI::App* command) {
    command->add_flag("--sql", arguments.show_sql, "Show the SQL that ran");
    return command;
  };
  shows_sql(takes_questions(add_command("ask", "Answer a question")));
  shows_sql(add_command("chat", "Answer one question after another; a number picks an option"));
  add_command("describe", "Show the tables, roles and joins, and all that was done in reading the source");
  takes_questions(add_command("plan", "Resolve and compile a question without running it"));
  shows_sql(add_command("run", "Validate and run a plan"))
      ->add_option("plan", arguments.file, "A JSON file, or - for standard input")
      ->required();
  add_command("verify", "Replay an answer's JSON against the data")
      ->add_option("receipt", arguments.file, "A JSON file, or - for standard input")
      ->required();

  try {
    app.parse(count, values);
  } catch (const CLI::ParseError& error) {
    if (count == 1) std::cerr << app.help();
    return std::unexpected(count > 1 && app.exit(error) == 0 ? 0 : 2);
  }
  arguments.command = app.get_subcommands().front()->get_name();
  return arguments;
}

}  // namespace crossfoot::cli
