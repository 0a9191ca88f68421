// Durable commands a second, and single large commands, each beside bare SQLite.

#include <fmt/format.h>

#include <random>

#include "base/json_fwd.h"
#include "lineage/graph_text.h"
#include "tests/bench/support.h"

namespace steward::bench {
namespace {

const std::size_t kCommands = sized(500'000);
constexpr std::size_t kInACommit = 10'000;  // As the transports do.
constexpr std::size_t kInAGroup = 20'000;   // Four senders' deliveries commit two at a time on average.
constexpr std::size_t kNightlyTasks = 10'000;
const std::size_t kWide = sized(10'000);

constexpr const char* kPeerSchema = R"(
  CREATE TABLE entity (name TEXT PRIMARY KEY, time INTEGER, attrs TEXT);
  CREATE TABLE edge (source TEXT, target TEXT, time INTEGER, PRIMARY KEY (source, target)) WITHOUT ROWID;)";

Ref table(std::size_t number) {
  return {.name = fmt::format("db.table_{}", number)};
}

// A new task with three inputs and an output.
Command task(std::size_t i) {
  std::minstd_rand random(i + 1);
  return {.type = EntityType::task,
          .id = {.name = fmt::format("task_{}", i)},
          .time = bench_time(std::chrono::milliseconds{i}),
          .attrs = {{"owner", R"("trade")"}, {"schedule", R"("30 1 * * *")"}},
          .inputs = {{table(random() % (i + 1)), table(random() % (i + 1)), table(random() % (i + 1))}},
          .outputs = {{table(i + 1)}}};
}

// The next run of 10,000 nightly tasks, with three inputs and an output.
Command nightly_run(std::size_t i) {
  const std::size_t number = i % kNightlyTasks;
  const Time ended = bench_time(Days{i / kNightlyTasks} + std::chrono::seconds{number});
  return {.type = EntityType::run,
          .id = {.name = fmt::format("task_{}/{}", number, format_day(day_of(ended)))},
          .time = ended,
          .attrs = {{"task", fmt::format(R"("task_{}")", number)},
                    {"state", R"("success")"},
                    {"started", json_string(format_time(ended - std::chrono::minutes{5}))},
                    {"ended", json_string(format_time(ended))},
                    {"cpu_seconds", "900"}},
          .inputs = {{table(number / 2), table(number / 3), table(number / 7)}},
          .outputs = {{table(number + 1)}}};
}

void insert_rows(Database& database, const Command& command) {
  std::string attrs;
  for (const Attr& attr : command.attrs) attrs.append(attr.key).append(attr.value);
  const std::int64_t time = to_micros(command.time);
  database.run("INSERT OR REPLACE INTO entity VALUES (?, ?, ?)", command.id.name, time, attrs);
  // A run's edges are its task's, as in the store.
  const std::string_view job = std::string_view(command.id.name).substr(0, command.id.name.find('/'));
  for (const Ref& input : command.inputs.value_or(std::vector<Ref>{})) {
    database.run("INSERT OR REPLACE INTO edge VALUES (?, ?, ?)", input.name, job, time);
  }
  for (const Ref& output : command.outputs.value_or(std::vector<Ref>{})) {
    database.run("INSERT OR REPLACE INTO edge VALUES (?, ?, ?)", job, output.name, time);
  }
}

void report_rate(benchmark::State& state) {
  state.counters["commands_per_s"] = benchmark::Counter(static_cast<double>(kCommands), benchmark::Counter::kIsRate);
}

void ingest(benchmark::State& state, Command (*make)(std::size_t)) {
  const std::vector<Delivery> deliveries = deliveries_of(kCommands, kInACommit, make);
  LineageStore store(fresh_file("ingest.db"));
  while (state.KeepRunning()) apply_all(store, deliveries);
  report_rate(state);
}

// The peer gets its rows ready made, and parses no JSON.
void ingest_sqlite(benchmark::State& state, Command (*make)(std::size_t)) {
  std::vector<Command> commands(kCommands);
  for (std::size_t i = 0; i < kCommands; ++i) commands[i] = make(i);
  Database database = open_peer(fresh_file("ingest-peer.db"), kPeerSchema);
  while (state.KeepRunning()) {
    for (std::size_t begin = 0; begin < kCommands; begin += kInAGroup) {
      database.transact([&] {
        for (std::size_t i = begin; i < std::min(begin + kInAGroup, kCommands); ++i) insert_rows(database, commands[i]);
      });
    }
  }
  report_rate(state);
}

Command wide_table(std::size_t i) {
  std::vector<std::string> columns(kWide);
  for (std::size_t column = 0; column < kWide; ++column) {
    columns[column] = fmt::format(R"({{"description":"Measure {0}","name":"column_{0}","type":"bigint"}})", column);
  }
  return {.id = table(i), .time = bench_time({}), .attrs = {{"columns", fmt::format("[{}]", fmt::join(columns, ","))}}};
}

void write_wide_table(benchmark::State& state) {
  LineageStore store(fresh_file("wide.db"));
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    const std::vector<Delivery> one = deliveries_of(1, 1, [&](std::size_t) { return wide_table(seconds.size()); });
    seconds.push_back(seconds_of([&] { apply_all(store, one); }));
  }
  report_latencies(state, seconds);
}

void write_wide_table_sqlite(benchmark::State& state) {
  Database database = open_peer(fresh_file("wide-peer.db"), kPeerSchema);
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    const Command command = wide_table(seconds.size());
    seconds.push_back(seconds_of([&] { insert_rows(database, command); }));
  }
  report_latencies(state, seconds);
}

Command reader_of_hub(std::size_t i) {
  Command command = task(i);
  command.inputs->push_back({.name = "hub"});
  return command;
}

// From the name to the JSON that the API answers with.
void list_readers(benchmark::State& state) {
  LineageStore store(fresh_file("hub.db"));
  apply_all(store, deliveries_of(kWide, kInACommit, reader_of_hub));
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    seconds.push_back(seconds_of([&] {
      const auto snapshot = store.snapshot();
      const Subgraph readers =
          walk(*snapshot, {{snapshot->find_name("hub").at(0)}}, Direction::downstream, {.depth = 1});
      state.counters["readers"] = static_cast<double>(readers.lines.size());
      benchmark::DoNotOptimize(to_json(*snapshot, readers));
    }));
  }
  report_latencies(state, seconds);
}

void list_readers_sqlite(benchmark::State& state) {
  Database database = open_peer(fresh_file("hub-peer.db"), kPeerSchema);
  database.transact([&] {
    for (std::size_t i = 0; i < kWide; ++i) insert_rows(database, reader_of_hub(i));
  });
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    seconds.push_back(seconds_of([&] {
      Query row = database.query(
          "SELECT count(*), json_group_array(json_object('name', name, 'time', edge.time)) "
          "FROM edge JOIN entity ON name = target WHERE source = 'hub'");
      row.next();
      state.counters["readers"] = static_cast<double>(row.integer(0));
    }));
  }
  report_latencies(state, seconds);
}

// Start-up after `nights` of 10,000 nightly tasks.
void restart_after_nights(benchmark::State& state) {
  const Path file = fresh_file("year.db");
  {
    LineageStore store(file);
    for (std::size_t night = 0; night < static_cast<std::size_t>(state.range(0)); ++night) {
      const auto run = [&](std::size_t i) { return nightly_run(night * kNightlyTasks + i); };
      apply_all(store, deliveries_of(kNightlyTasks, kInACommit, run));
    }
  }
  while (state.KeepRunning()) benchmark::DoNotOptimize(LineageStore(file).snapshot());
  state.counters["file_MB"] = static_cast<double>(std::filesystem::file_size(file)) / 1e6;
}

BENCHMARK_CAPTURE(ingest, tasks, task)->Apply(once);
BENCHMARK_CAPTURE(ingest_sqlite, tasks, task)->Apply(once);
BENCHMARK_CAPTURE(ingest, runs, nightly_run)->Apply(once);
BENCHMARK_CAPTURE(ingest_sqlite, runs, nightly_run)->Apply(once);
BENCHMARK(write_wide_table)->Iterations(100);
BENCHMARK(write_wide_table_sqlite)->Iterations(100);
BENCHMARK(list_readers)->Iterations(200);
BENCHMARK(list_readers_sqlite)->Iterations(200);
BENCHMARK(restart_after_nights)->Arg(36)->Arg(365)->Apply(once);

}  // namespace
}  // namespace steward::bench
