#include "daemon/cli/engine_subcommands.h"

#include <unistd.h>

#include "base/error.h"
#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "daemon/cli/engine_input.h"
#include "daemon/cli/engine_request.h"
#include "daemon/cli/output.h"
#include "daemon/cli/runners.h"
#include "daemon/cli/shell.h"

namespace steward {
namespace {

Parameters parameters_of(const Invocation& invocation) {
  Parameters parameters = invocation.parameters;
  if (invocation.json && !parameters.emplace("output", "json").second) {
    throw Error("give either --json or CSV, not both", Error::Kind::usage);
  }
  parameters.erase("sql");
  return parameters;
}

int run_query(const Invocation& invocation) {
  const std::optional<std::string> sql = invocation.parameter("sql");
  const std::optional<std::string> file = invocation.parameter("file");
  if (sql && file) throw Error("give either SQL or --file, not both", Error::Kind::usage);
  const Config config = invocation.config();
  ApiRequest request{"POST", "query", parameters_of(invocation)};
  if (!sql && !file && ::isatty(STDIN_FILENO) != 0) {
    request.parameters.emplace("output", "timed-table");
    end_progress();
    run_shell(config, request.parameters);
    return 0;
  }
  if (sql && *sql != "-") {
    request.body = *sql;
  } else {
    request.body = read_script(file.value_or("-"));
    request.parameters["source"] = input_name(file.value_or("-"));
  }
  run_on_engine(Client(config), std::move(request));
  return 0;
}

// Input is read before the state is opened, since the command that writes it may need the state too.
int run_load(const Invocation& invocation) {
  const Config config = invocation.config();
  LoadInput input(config.state);
  for (const std::string& file : invocation.files) input.add(file);
  run_on_engine(Client(config), {"POST", "load", parameters_of(invocation), input.request_body()});
  return 0;
}

void render_sql(const Json& reply) {
  print(std::string(trim(reply.at("sql").get<std::string>())) + '\n');
}

}  // namespace

std::vector<Subcommand> engine_subcommands() {
  const Argument timeout{"--timeout", "Cancel a statement that takes longer, such as 30s"};
  const Argument label{"--label", "latency, or throughput for work that gives way to the rest"};
  return {
      {"load",
       "Add CSV, JSON Lines or Parquet files to a table of the engine",
       {{"table", "Made if absent", true},
        {"--format", "csv, jsonl or parquet; this and the others are found from the files by default"},
        {"--separator", "Between the fields of CSV"},
        {"--decimal-mark", "A point or a comma"},
        {"--date-order", "dmy, mdy or ymd"},
        {"--encoding", "Of the text, such as windows-1252"},
        {"--null", "The text that stands for NULL"},
        {"--skip-lines", "Pass over this many lines at the top"},
        {"--cluster-by", "COLUMN,... by which a new table's rows are arranged"},
        timeout,
        label},
       {{"--header", "header", "--header", "The first row names the columns"},
        {"--no-header", "header", "--no-header", "The first row is data"},
        {"--overwrite", "overwrite", "true", "Replace the table's rows"}},
       run_load,
       true},
      {"query",
       "Run SQL on the engine; with none, start a shell",
       {{"sql", "The statements; read from stdin if absent"}, {"--file", "A file of statements"}, timeout, label},
       {{"--csv", "output", "csv", "Rows as CSV that is safe to open in a spreadsheet"},
        {"--exact-csv", "output", "exact-csv", "Rows as CSV, with all text as it is"}},
       run_query},
      {"spark-sql",
       "Print the Spark SQL that reads a table of the engine as it is now",
       {{"table", "The table", true}},
       {},
       query("spark-sql", render_sql)},
  };
}

}  // namespace steward
