#include "daemon/cli/action_subcommands.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "daemon/cli/cells.h"
#include "daemon/cli/client.h"
#include "daemon/cli/output.h"
#include "daemon/cli/runners.h"
#include "daemon/governor.h"
#include "daemon/standby/standby.h"

namespace steward {
namespace {

// Such as "1439 files, 1.2 MiB".
std::string savings_text(const Json& savings) {
  std::vector<std::string> parts;
  for (const auto& each : savings.items()) {
    if (!each.value().is_number()) continue;
    std::string figure = each.key();
    std::ranges::replace(figure, '_', ' ');
    parts.push_back(figure.ends_with("bytes") ? figure.substr(0, figure.rfind("bytes")) + format_bytes(each.value())
                                              : fmt::format("{} {}", each.value().get<double>(), figure));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void print_steps(const Json& reply) {
  TextTable table({"ID", "STATE", "ACTION", "SUBJECT", "NAMESPACE", "POLICY", "PREDICTED GAIN", "MEASURED", "DETAIL"});
  for (const Json& each : reply) {
    const std::string summary = cell(each, "summary");
    const std::string reason = cell(each, "reason");
    table.add({cell(each, "id"), cell(each, "state"), cell(each, "action"), cell(each, "subject"), namespace_of(each),
               cell(each, "policy"), savings_text(each.at("predicted")), savings_text(each.at("measured")),
               fmt::format("{}{}{}", summary, summary.empty() || reason.empty() ? "" : ": ", reason)});
  }
  table.print_or("No actions.");
}

void print_whole_step(const Json& reply) {
  print_steps(reply);
  for (const Json& line : reply.at(0).value("details", Json::array()))
    print("  " + printable(line.get<std::string>()) + '\n');
}

void print_hold(const Json& reply) {
  print(fmt::format("The {} {} is {} under a legal hold.\n", cell(reply, "type"), printable(cell(reply, "name")),
                    reply.at("legal_hold").is_null() ? "no longer" : "now"));
}

bool any_step_failed(const Json& steps) {
  return std::ranges::any_of(
      steps, [](const Json& step) { return step.at("state") == "failed" || step.at("state") == "running"; });
}

void print_patch(const Json& reply) {
  if (!reply.at(0).contains("patch")) throw Error("only a change to Airflow's tasks can be printed as a patch");
  print(reply.at(0).at("patch").get<std::string>());
}

void print_creation(const Json& reply) {
  for (const Json& statement : reply.at("statements")) print(printable(statement.get<std::string>()) + ";\n");
  print_note(fmt::format("{} on {}.", reply.at("ran") == true ? "Done" : "These would run", cell(reply, "on")));
}

int run_plan(const Invocation& invocation) {
  if (!invocation.parameter("patch"))
    return query("plan", invocation.parameter("id") ? print_whole_step : print_steps)(invocation);
  if (!invocation.parameter("id")) throw Error("--patch needs a step's id", Error::Kind::usage);
  return query("plan", print_patch)(invocation);
}

// The switch is a file, and so works even if the daemon hangs.
Runner set_halt(bool halts) {
  return [halts](const Invocation& invocation) {
    const Path state = invocation.config().state;
    if (!std::filesystem::is_directory(state))
      throw Error(state.string() + " holds no state; give --state or --config", Error::Kind::usage);
    if (halts) {
      write_file(halt_file(state), invocation.parameter("reason").value_or("") + '\n');
    } else {
      std::filesystem::remove(halt_file(state));
    }
    const char* text = halts ? "Halted. An action under way ends, and no other begins.\n" : "Policies may act again.\n";
    bool is_taken_up = false;
    try {
      is_taken_up = record_switch(state, halts ? "halt" : "resume", invocation.parameters);
    } catch (const Error& error) {
      print_note(std::string("The audit may not have this: ") + error.what());
    }
    if (!is_taken_up && std::filesystem::exists(state / kStandbyFile)) {
      throw Error("the switch is set here, but the other daemons have not been told; run this on one of them too");
    }
    print(invocation.json ? to_json_text({{"halted", halts}}) + '\n' : text);
    return 0;
  };
}

}  // namespace

std::vector<Subcommand> action_subcommands() {
  const Argument planned{"id", "From plan", true};
  const Argument by{"--by", "Who says so; the login name by default"};
  const Argument name{"name", "A table or a task", true};
  const Argument ns{"--namespace", "That name's namespace"};
  const Argument on{"--on", "engine or spark; spark if there is that target"};
  const Switch dry_run{"--dry-run", "dry_run", "true", "Only print the statements"};
  return {
      {"plan",
       "Show what the policies call for, and change nothing",
       {{"id", "Show this step's exact files or changes"}},
       {{"--patch", "patch", "true", "Print a change to Airflow as a patch for its DAG folder"}},
       run_plan},
      {"apply", "Carry out the plan", {}, {}, change("apply", print_steps, any_step_failed)},
      {"approve", "Let the next run carry out a step", {planned}, {}, change("approve", print_steps)},
      {"veto",
       "Keep a step's action from its subject",
       {planned, {"--until", "A date, or a length such as 30d; for good by default"}, {"--note", "Why"}, by},
       {},
       signed_change("veto", print_steps)},
      {"actions", "List the journal, with what each action brought", {}, {}, query("actions", print_steps)},
      {"undo", "Reverse an action, or lift a veto", {{"id", "From actions", true}}, {}, change("undo", print_steps)},
      {"hold", "Work on legal holds", {}, {}, nullptr},
      {"hold place",
       "Keep every policy from a table or a task",
       {name, {"--reason", "Such as the case", true}, ns, by},
       {},
       signed_change("hold", print_hold)},
      {"hold lift", "Take that back", {name, ns, by}, {}, signed_change("hold/lift", print_hold)},
      {"create", "Make what the catalog describes", {}, {}, nullptr},
      {"create table",
       "Make a table, unless it exists",
       {{"name", "A table with columns", true}, ns, on},
       {dry_run},
       change("create/table", print_creation)},
      {"create database",
       "Make a database and its tables, unless they exist",
       {{"name", "The database", true}, ns, on},
       {dry_run},
       change("create/database", print_creation)},
      {"halt", "The kill switch: no policy changes anything", {{"--reason", "Why"}}, {}, set_halt(true)},
      {"resume", "Take that back", {}, {}, set_halt(false)},
  };
}

}  // namespace steward
