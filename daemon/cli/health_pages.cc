#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "daemon/cli/cells.h"
#include "daemon/cli/pages.h"

namespace steward::pages {
namespace {

std::string lateness_text(const Json& lateness) {
  std::vector<std::string> parts;
  const auto add = [&](const char* key, std::string_view what) {
    if (lateness.at(key) > 0) parts.push_back(fmt::format("{} {}", seconds_cell(lateness, key), what));
  };
  add("clock", "waiting for the clock");
  add("upstream", "waiting for upstream");
  add("slot", "waiting for a slot or the scheduler");
  add("running", "running");
  return parts.empty() ? "no time" : fmt::format("{}", fmt::join(parts, ", "));
}

Document::Table turns_table(const Json& turns) {
  Document::Table table{{"Task", "Started", "Ended", "Clock", "Upstream", "Slot", "Running", "Slack"}};
  for (const Json& turn : turns) {
    const Json& lateness = turn.at("lateness");
    table.rows.push_back({cell(turn, "task"), seconds_cell(turn, "started"), seconds_cell(turn, "ended"),
                          seconds_cell(lateness, "clock"), seconds_cell(lateness, "upstream"),
                          seconds_cell(lateness, "slot"), seconds_cell(lateness, "running"),
                          seconds_cell(turn, "slack")});
  }
  return table;
}

void add_bottlenecks(const Json& night, Document& page) {
  constexpr std::size_t kMostShown = 5;
  Document::Table table{{"Pool", "Short of", "Tasks that queued", "For", "On the critical path", "When"}};
  for (const Json& each : night.at("bottlenecks")) {
    std::vector<std::string> periods;
    for (const Json& period : each.at("periods")) periods.push_back(cell(period, "clock"));
    periods.erase(std::unique(periods.begin(), periods.end()), periods.end());
    if (periods.size() > kMostShown) {
      periods.resize(kMostShown);
      periods.back() = "…";
    }
    table.rows.push_back({cell(each, "pool"), fmt::format("{} ({})", cell(each, "resource"), cell(each, "capacity")),
                          cell(each, "tasks"), seconds_cell(each, "waited_seconds"),
                          seconds_cell(each, "critical_seconds"), fmt::format("{}", fmt::join(periods, ", "))});
    if (table.rows.size() == kMostShown) break;
  }
  if (table.rows.empty()) page.say("No task had to queue for a pool.");
  page.add(table);
}

void add_night_overview(const Json& night, Document& page) {
  const Json& marks = night.at("marks");
  if (night.at("running") > 0) {
    page.say(fmt::format("{} tasks have started since {}, and {} still run.", cell(night, "task_count"),
                         cell(night, "start_clock"), cell(night, "running")));
  } else {
    page.say(
        fmt::format("{} tasks from {}, of which {} failed. 50% had ended after {}, 90% after {}, and all after {}.",
                    cell(night, "task_count"), cell(night, "start_clock"), cell(night, "failed"),
                    seconds_cell(marks, "50"), seconds_cell(marks, "90"), seconds_cell(marks, "100")));
  }
  page.blocks.emplace_back(Document::Chart{{{cell(night, "batch"), night.at("curve")}}});
  page.say(fmt::format("The critical path spent {}.", lateness_text(night.at("lateness"))));
  add_bottlenecks(night, page);
  Document::Table levers{{"If this ran twice as fast", "The night would end sooner by"}};
  for (const Json& lever : night.at("levers"))
    levers.rows.push_back({cell(lever, "task"), seconds_cell(lever, "gain_seconds")});
  page.add(levers);
}

bool is_list_of_records(const Json& value) {
  return value.is_array() && !value.empty() && value.front().is_object();
}

Document::Table records_table(const Json& records) {
  Document::Table table;
  for (const auto& item : records.front().items()) table.headings.push_back(item.key());
  for (const Json& record : records) {
    std::vector<std::string>& row = table.rows.emplace_back(table.headings);
    for (std::string& text : row) text = cell(record, text.c_str());
  }
  return table;
}

void add_finding(const Json& finding, Document& page) {
  constexpr std::size_t kLongestValue = 400;
  page.heading(fmt::format("{} {} ({})", cell(finding, "kind"), cell(finding, "subject"), cell(finding, "id")));
  page.say(cell(finding, "summary"));
  Document::Table table{{"What", "Detail"}};
  const auto add = [&](const std::string& label, const std::string& text) {
    if (!text.empty() && text != "[]" && text != "{}") table.rows.push_back({label, printable(text, kLongestValue)});
  };
  for (const char* key : {"remedy", "owner", "status", "until", "by", "note", "blocked", "hold"})
    add(key, cell(finding, key));
  add("cost in " + cell(finding.at("cost"), "days") + " days", cost_text(finding.at("cost")));
  const Json& evidence = finding.at("evidence");
  for (const auto& item : evidence.items()) {
    if (!is_list_of_records(item.value())) add(item.key(), cell(evidence, item.key().c_str()));
  }
  page.add(table);
  for (const auto& item : evidence.items()) {
    if (!is_list_of_records(item.value())) continue;
    page.say(item.key() + ':');
    page.add(records_table(item.value()));
  }
}

void add_runs(const Json& reply, Document& page) {
  const Json& runs = reply.at("runs");
  std::string text = fmt::format("Runs in {} days: {}, of which {} failed.", cell(runs, "days"), cell(runs, "count"),
                                 cell(runs, "failed"));
  if (runs.at("median_seconds").is_number())
    text += fmt::format(" It usually takes {}.", seconds_cell(runs, "median_seconds"));
  if (runs.at("with_metrics") > 0) {
    text += fmt::format(" They held {} CPU hours and {} GiB hours.", cell(runs, "cpu_hours"),
                        cell(runs, "memory_gib_hours"));
  } else {
    text += " None has metrics, so its cost, settings and skew cannot be judged.";
  }
  page.say(text);
  const Json& turn = reply.at("last_night");
  if (turn.is_null()) return;
  page.say(fmt::format(
      "In the batch {} it spent {}. {}", cell(turn, "batch"), lateness_text(turn.at("lateness")),
      turn.at("critical") ? "It was on the critical path." : "Its slack was " + seconds_cell(turn, "slack") + "."));
}

void add_lifecycle(const Json& lifecycle, Document& page) {
  page.say(fmt::format("It is {}: {}.", cell(lifecycle, "heat"), cell(lifecycle, "reason")));
  std::map<std::string, std::vector<const Json*>> by_heat;
  for (const Json& partition : lifecycle.at("partitions")) by_heat[cell(partition, "heat")].push_back(&partition);
  Document::Table table{{"Partitions", "Heat", "Such as", "Why"}};
  for (const auto& [heat, partitions] : by_heat) {
    table.rows.push_back({std::to_string(partitions.size()), heat, cell(*partitions.back(), "name"),
                          cell(*partitions.back(), "reason")});
  }
  page.add(table);
}

std::string owner_name(const Json& group) {
  return cell(group, "owner").empty() ? "No owner" : cell(group, "owner");
}

}  // namespace

Document explanation(const Json& reply) {
  const std::string ns = namespace_of(reply);
  Document page{fmt::format("The {} {}{}", cell(reply, "type"), cell(reply, "name"), ns.empty() ? "" : " in " + ns)};
  const std::string owner = cell(reply, "owner");
  page.say(fmt::format("{} Grade {}: {}.", owner.empty() ? "It has no owner." : "Owned by " + owner + ".",
                       cell(reply, "grade"), cell(reply, "grade_reason")));
  if (reply.contains("runs")) add_runs(reply, page);
  if (reply.contains("lifecycle")) add_lifecycle(reply.at("lifecycle"), page);
  if (reply.at("findings").empty()) page.say("No findings.");
  for (const Json& finding : reply.at("findings")) add_finding(finding, page);
  Document::Table history{{"Time", "Finding", "Status", "By", "Note"}};
  for (const Json& event : reply.at("history")) {
    history.rows.push_back(
        {cell(event, "time"), cell(event, "kind"), cell(event, "status"), cell(event, "by"), cell(event, "note")});
  }
  if (!history.rows.empty()) page.heading("History");
  page.add(history);
  return page;
}

Document report(const Json& reply) {
  Document page{"Platform health at " + cell(reply, "now")};
  const std::string cost = cost_text(reply.at("cost"));
  page.say(fmt::format(
      "Findings: {}.{}", cell(reply, "count"),
      cost.empty() ? "" : fmt::format(" Their cost in {} days: {}.", cell(reply.at("cost"), "days"), cost)));
  Document::Table owners{{"Owner", "Findings", "Cost"}};
  for (const Json& group : reply.at("owners")) {
    owners.rows.push_back(
        {owner_name(group), std::to_string(group.at("findings").size()), cost_text(group.at("cost"))});
  }
  page.add(owners);
  if (const Json& last = reply.at("night"); !last.is_null()) {
    page.heading("The batch " + cell(last, "batch"));
    add_night_overview(last, page);
  }
  for (const Json& group : reply.at("owners")) {
    page.heading(owner_name(group));
    Document::Table table{{"Finding", "Subject", "Namespace", "Evidence", "Cost", "Remedy", "Status", "Id"}};
    for (const Json& each : group.at("findings")) {
      table.rows.push_back({cell(each, "kind"), cell(each, "subject"), namespace_of(each), cell(each, "summary"),
                            cost_text(each.at("cost")), cell(each, "remedy"),
                            each.at("status") == "open" ? "" : cell(each, "status"), cell(each, "id")});
    }
    page.add(table);
  }
  return page;
}

Document nights(const Json& reply) {
  Document page{reply.empty() ? "No run has 'started' and 'ended'."
                              : "Batches, and when each share of their tasks had ended"};
  Document::Table table{{"Batch", "Start", "Tasks", "Failed", "Running", "50%", "90%", "100%"}};
  for (const Json& each : reply) {
    const Json& marks = each.at("marks");
    table.rows.push_back({cell(each, "batch"), cell(each, "start"), cell(each, "task_count"), cell(each, "failed"),
                          each.at("running") > 0 ? cell(each, "running") : "", seconds_cell(marks, "50"),
                          seconds_cell(marks, "90"), seconds_cell(marks, "100")});
  }
  page.add(table);
  return page;
}

Document night(const Json& reply, bool with_tasks) {
  Document page{"The batch " + cell(reply, "batch")};
  add_night_overview(reply, page);
  page.heading("The critical path");
  page.add(turns_table(reply.at("critical_path")));
  if (!with_tasks) return page;
  page.heading("Every task");
  page.add(turns_table(reply.at("tasks")));
  return page;
}

}  // namespace steward::pages
