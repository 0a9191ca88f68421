#include <fmt/format.h>

#include <set>

#include "base/calendar.h"
#include "base/json.h"
#include "daemon/cli/cells.h"
#include "daemon/cli/pages.h"

namespace steward::pages {
namespace {

constexpr std::array<const char*, 3> kMarkKeys{"50", "90", "100"};
constexpr std::size_t kMostRows = 40;

// The first is the baseline.
using Outlooks = std::vector<std::pair<std::string, const Json*>>;

std::string percent(const Json& share, std::string_view format = "{:.0f}%") {
  return share.is_number() ? fmt::format(fmt::runtime(format), 100 * share.get<double>()) : "";
}

std::string difference(double seconds) {
  return std::abs(seconds) < 0.05 ? "0" : (seconds < 0 ? "-" : "+") + format_seconds(std::abs(seconds));
}

std::string interval_text(const Json& range) {
  return seconds_cell(range, "low") + " to " + seconds_cell(range, "high");
}

void add_at_most(Document::Table table, Document& page) {
  const std::size_t hidden = table.rows.size() - std::min(table.rows.size(), kMostRows);
  table.rows.resize(table.rows.size() - hidden);
  page.add(table);
  if (hidden > 0) page.say(fmt::format("{} more rows are in --json.", hidden));
}

void add_marks(const Outlooks& outlooks, Document& page) {
  Document::Table table{{"Night", "Ended", "After", "At", "Change", "On 95% of nights"}};
  Document::Chart chart;
  for (const auto& [name, outlook] : outlooks) {
    chart.curves.push_back({name, outlook->at("curve")});
    const Json& marks = outlook->at("marks");
    for (const char* mark : kMarkKeys) {
      const double change = marks.value(mark, 0.0) - outlooks.front().second->at("marks").value(mark, 0.0);
      table.rows.push_back({mark == kMarkKeys.front() ? name : "", std::string(mark) + '%', seconds_cell(marks, mark),
                            cell(outlook->at("clock"), mark),
                            outlook == outlooks.front().second ? "" : difference(change),
                            interval_text(outlook->at("intervals").at(mark))});
    }
  }
  page.add(table);
  page.blocks.emplace_back(std::move(chart));
}

// The likeliest to be missed in any of the nights come first.
void add_deadlines(const Outlooks& outlooks, Document& page) {
  const Json& goals = outlooks.front().second->at("deadlines");
  if (goals.empty()) return;
  std::vector<std::tuple<double, std::string, std::size_t>> order;
  Document::Table table{{"Service or task", "Grade", "Deadline"}};
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    double worst = 0;
    for (const auto& [name, outlook] : outlooks)
      worst = std::max(worst, outlook->at("deadlines").at(goal).value("miss_chance", 0.0));
    order.emplace_back(-worst, cell(goals[goal], "grade"), goal);
  }
  std::ranges::sort(order);
  for (const auto& [name, outlook] : outlooks) table.headings.push_back(name);
  for (const auto& [worst, grade, goal] : order) {
    auto& row =
        table.rows.emplace_back(std::vector{cell(goals[goal], "name"), grade, cell(goals[goal], "deadline_clock")});
    for (const auto& [name, outlook] : outlooks) {
      const Json& each = outlook->at("deadlines").at(goal);
      const std::string risk =
          each.value("miss_chance", 0.0) > 0 ? fmt::format(" (late: {})", percent(each.at("miss_chance"))) : "";
      row.push_back(each.at("paused") ? "its task is paused" : cell(each, "ready_clock") + risk);
    }
  }
  page.heading("When each is ready");
  add_at_most(std::move(table), page);
}

void add_resources(const Outlooks& outlooks, Document& page) {
  Document::Table hours{{"Night", "Tasks", "CPU hours", "Memory, GiB hours"}};
  Document::Table pools{{"Night", "Pool", "Resource", "Capacity", "Peak", "Busy", "Suffices"}};
  const auto if_any = [](const Json& figure) { return figure > 0 ? fmt::format("{:.1f}", figure.get<double>()) : ""; };
  for (const auto& [name, outlook] : outlooks) {
    hours.rows.push_back({name, cell(*outlook, "task_count"), if_any(outlook->at("cpu_hours")),
                          if_any(outlook->at("memory_gib_hours"))});
    for (const Json& each : outlook->at("pools")) {
      if (each.at("suffices") && each.at("resource") == "max_active_tasks") continue;
      pools.rows.push_back(
          {name, cell(each, "pool"), cell(each, "resource"), cell(each, "capacity"), cell(each, "peak"),
           percent(each.at("busy_share")),
           each.at("suffices") ? "yes" : fmt::format("tasks queue; none would with {}", cell(each, "wanted"))});
    }
  }
  page.heading("Resources");
  page.add(hours);
  add_at_most(std::move(pools), page);
}

void add_comparison(const Outlooks& outlooks, Document& page) {
  const Json& baseline = *outlooks.front().second;
  page.say(fmt::format("The night that starts at {}, learned from {} and simulated {} times.", cell(baseline, "start"),
                       baseline.at("nights") == 1 ? "one night" : cell(baseline, "nights") + " nights",
                       cell(baseline, "runs")));
  add_marks(outlooks, page);
  add_deadlines(outlooks, page);
  add_resources(outlooks, page);
  std::set<std::string> said;
  for (const auto& [name, outlook] : outlooks) {
    for (const std::string note : outlook->at("notes")) {
      if (said.insert(note).second) page.say(fmt::format("Note on {}: {}.", name, note));
    }
  }
}

Document::Table plan_table(const Json& plan) {
  Document::Table table{{"Task", "Namespace", "Start", "Priority", "Must also wait for"}};
  for (const Json& each : plan) {
    const std::string new_start = cell(each, "start") == "when_ready"
                                      ? "when ready"
                                      : seconds_cell(each, "start") + " (" + cell(each, "start_clock") + ")";
    const std::string start =
        fmt::format("{} ({}) → {}", seconds_cell(each, "old_start"), cell(each, "old_start_clock"), new_start);
    table.rows.push_back(
        {cell(each, "task"), namespace_of(each), each.contains("start") ? start : "",
         each.contains("priority") ? cell(each, "old_priority") + " → " + cell(each, "priority") : "",
         fmt::format("{}", fmt::join(each.value("add_dependencies", std::vector<std::string>()), ", "))});
  }
  return table;
}

}  // namespace

Document test_run(const Json& reply) {
  Document page{"Test run"};
  Outlooks outlooks{{"baseline", &reply.at("baseline")}};
  for (const Json& scenario : reply.at("scenarios")) outlooks.emplace_back(cell(scenario, "name"), &scenario);
  add_comparison(outlooks, page);
  return page;
}

Document forecast(const Json& reply) {
  if (reply.at("batch").is_null()) {
    Document page{"No night is in progress; this is the next"};
    add_comparison({{"forecast", &reply}}, page);
    return page;
  }
  Document page{"Forecast for the batch " + cell(reply, "batch")};
  page.say(fmt::format("After {}, {} of its {} tasks have ended, with {} running.", seconds_cell(reply, "elapsed"),
                       cell(reply, "ended"), cell(reply, "task_count"), cell(reply, "running")));
  add_comparison({{"usual", &reply.at("baseline")}, {"forecast", &reply}}, page);
  return page;
}

Document backtest(const Json& reply) {
  Document page{"Each batch, as predicted from the earlier ones"};
  Document::Table table{{"Batch", "Mark", "Actual", "Predicted", "On 95% of nights", "Error", "Same as before"}};
  for (const Json& batch : reply.at("batches")) {
    for (const char* mark : kMarkKeys) {
      const Json& each = batch.at("marks").at(mark);
      table.rows.push_back({mark == kMarkKeys.front() ? cell(batch, "batch") : "", std::string(mark) + '%',
                            seconds_cell(each, "actual"), seconds_cell(each, "predicted"), interval_text(each),
                            percent(each.at("error"), "{:+.1f}%"), percent(each.at("naive_error"), "{:+.1f}%")});
    }
  }
  page.add(table);
  page.say(
      fmt::format("The mean error is {}, and that of \"the same as before\" {}. {} of the marks lay in their interval.",
                  percent(reply.at("mean_error"), "{:.1f}%"), percent(reply.at("mean_naive_error"), "{:.1f}%"),
                  percent(reply.at("inside_interval"))));
  return page;
}

Document capacity(const Json& reply) {
  const std::string load = reply.at("load") == 1 ? "today's" : cell(reply, "load") + " times the";
  Document page{fmt::format("Capacity of the pool '{}' at {} load", cell(reply, "pool"), load)};
  const std::string aim =
      reply.at("deadline").is_null()
          ? "meet every deadline"
          : fmt::format("end {}% of the tasks within {}", cell(reply, "mark"), seconds_cell(reply, "deadline"));
  const std::string nights = percent(reply.at("confidence"));
  const std::string today = reply.at("today").is_null() ? "no limit" : cell(reply, "today");
  if (reply.at("capacity").is_null()) {
    page.say(
        fmt::format("No number of {} is enough to {} on {} of nights. Dependencies, fixed starts or another resource "
                    "stand in the way; see 'steward sandbox optimize'.",
                    cell(reply, "resource"), aim, nights));
  } else {
    page.say(fmt::format("The least number of {} is {}, to {} on {} of nights. Today it has {}.",
                         cell(reply, "resource"), cell(reply, "capacity"), aim, nights, today));
  }
  Document::Table table{{"Capacity", "Nights in time", cell(reply, "mark") + "% ended after"}};
  for (const Json& trial : reply.at("trials")) {
    table.rows.push_back({cell(trial, "capacity"), percent(trial.at("chance")), seconds_cell(trial, "mark")});
  }
  page.add(table);
  return page;
}

Document optimum(const Json& reply) {
  Document page{reply.at("aim").is_number() ? fmt::format("A schedule for the earliest {}% mark", cell(reply, "aim"))
                                            : "A schedule for the deadlines"};
  Document::Table strategies{{"Strategy", "Effect", "Changes", "50%", "90%", "100%"}};
  for (const Json& each : reply.at("strategies")) {
    const Json& marks = each.at("marks");
    strategies.rows.push_back({cell(each, "name"), difference(-each.value("gain_seconds", 0.0)), cell(each, "changes"),
                               seconds_cell(marks, "50"), seconds_cell(marks, "90"), seconds_cell(marks, "100")});
  }
  page.add(strategies);
  page.heading("The plan");
  page.say(reply.at("plan").empty() ? "No change is worth making."
                                    : fmt::format("The strategy '{}', with only the changes that it needs: {}.",
                                                  cell(reply, "strategy"), cell(reply, "changes")));
  add_at_most(plan_table(reply.at("plan")), page);
  page.heading("What it brings");
  add_comparison({{"baseline", &reply.at("baseline")}, {"plan", &reply.at("expected")}}, page);
  return page;
}

}  // namespace steward::pages
