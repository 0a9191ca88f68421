// A graph of 1M nodes and 10M edges: 500,000 tasks that each read 19 random earlier tables and write one.
// graph_build makes the file that the others open.

#include <fmt/format.h>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/page_rank.hpp>
#include <random>
#include <thread>

#include "lineage/graph_text.h"
#include "models/grading.h"
#include "tests/bench/support.h"

namespace steward::bench {
namespace {

const std::size_t kTasks = sized(500'000);
constexpr std::size_t kInputs = 19;
constexpr std::size_t kSourceTables = 5'000;
constexpr std::size_t kInACommit = 5'000;
constexpr int kQueries = 20'000;

std::string table_name(std::size_t number) {
  return fmt::format("db.table_{}", number);
}

// Reading from a window of earlier tables gives each table 19 readers on average.
std::vector<std::size_t> inputs_of(std::size_t task) {
  constexpr std::size_t kWindow = 100'000;
  std::mt19937_64 random(task);
  const std::size_t own = task + kSourceTables;
  std::vector<std::size_t> inputs;
  while (inputs.size() < kInputs) {
    const std::size_t input = own - 1 - random() % std::min(own, kWindow);
    if (std::ranges::find(inputs, input) == inputs.end()) inputs.push_back(input);
  }
  return inputs;
}

Command task(std::size_t i) {
  Command command{.type = EntityType::task,
                  .id = {.name = fmt::format("task_{}", i)},
                  .time = bench_time(std::chrono::milliseconds{i}),
                  .attrs = {{"owner", R"("trade")"}, {"schedule", R"("30 1 * * *")"}},
                  .inputs = std::vector<Ref>{},
                  .outputs = {{{.name = table_name(i + kSourceTables)}}}};
  for (const std::size_t input : inputs_of(i)) command.inputs->push_back({.name = table_name(input)});
  return command;
}

Command service(std::size_t i) {
  return {.type = EntityType::service,
          .id = {.name = fmt::format("service_{}", i)},
          .time = bench_time({}),
          .attrs = {{"grade", i % 10 == 0 ? R"("P0")" : R"("P1")"}},
          .inputs = {{{.name = table_name(i * (kTasks / 1'000 - 1))}}}};
}

void graph_build(benchmark::State& state) {
  constexpr std::size_t kAtATime = 10 * kInACommit;
  LineageStore store(fresh_file("graph.db"));
  while (state.KeepRunning()) {
    for (std::size_t begin = 0; begin < kTasks; begin += kAtATime) {
      apply_all(store, deliveries_of(kAtATime, kInACommit, [&](std::size_t i) { return task(begin + i); }));
    }
    apply_all(store, deliveries_of(1'000, kInACommit, service));
  }
  report_memory(state);
  state.counters["nodes"] = store.snapshot()->size();
  state.counters["edges"] = static_cast<double>(store.snapshot()->arcs().size());
}

void graph_restart(benchmark::State& state) {
  std::optional<LineageStore> store;
  while (state.KeepRunning()) store.emplace(bench_file("graph.db"));
  state.counters["nodes"] = store->snapshot()->size();
  report_memory(state);
}

void graph_grading(benchmark::State& state) {
  const auto snapshot = LineageStore(bench_file("graph.db")).snapshot();
  while (state.KeepRunning()) benchmark::DoNotOptimize(Grading(*snapshot).grade(0));
  report_memory(state);
}

// Thirty rounds of plain PageRank on a ready graph, with no marks, floors or resolving of names.
void graph_grading_boost(benchmark::State& state) {
  const auto snapshot = LineageStore(bench_file("graph.db")).snapshot();
  const std::vector<Arc> arcs = snapshot->arcs();
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                                                   snapshot->size());
  std::vector<double> ranks(snapshot->size());
  while (state.KeepRunning()) {
    boost::graph::page_rank(graph, boost::make_iterator_property_map(ranks.begin(), get(boost::vertex_index, graph)),
                            boost::graph::n_iterations(30));
  }
}

// From a random table's name to the API's JSON, in either direction, while another thread ingests at full speed.
void graph_three_hops(benchmark::State& state) {
  const Path copy = fresh_file("graph-copy.db");
  std::filesystem::copy_file(bench_file("graph.db"), copy);
  LineageStore store(copy);
  std::atomic<std::size_t> ingested = 0;
  const std::jthread writer([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ingested += kInACommit) {
      store.apply(deliveries_of(kInACommit, kInACommit, [&](std::size_t i) { return task(kTasks + ingested + i); })[0]);
    }
  });
  std::mt19937_64 random(1);
  std::vector<double> seconds;
  std::size_t nodes = 0;
  while (state.KeepRunning()) {
    const std::string name = table_name(random() % kTasks);
    seconds.push_back(seconds_of([&] {
      const auto snapshot = store.snapshot();
      const auto direction = static_cast<Direction>(seconds.size() % 2);
      const Subgraph found = walk(*snapshot, {{snapshot->find_name(name).at(0)}}, direction, {.depth = 3});
      nodes += found.vertices.size();
      benchmark::DoNotOptimize(to_json(*snapshot, found));
    }));
  }
  report_latencies(state, seconds);
  report_memory(state);
  state.counters["nodes_per_answer"] = static_cast<double>(nodes) / kQueries;
  state.counters["ingested"] = static_cast<double>(ingested);
}

// The same walk as a recursive query over integer edges indexed both ways, with no writer, names or JSON.
void graph_three_hops_sqlite(benchmark::State& state) {
  Database database = open_peer(fresh_file("graph-peer.db"), "CREATE TABLE edge (source INTEGER, target INTEGER)");
  database.transact([&] {
    for (std::size_t i = 0; i < kTasks; ++i) {
      const std::int64_t job = -1 - static_cast<std::int64_t>(i);
      database.run("INSERT INTO edge VALUES (?, ?)", job, static_cast<std::int64_t>(i + kSourceTables));
      for (const std::size_t input : inputs_of(i)) {
        database.run("INSERT INTO edge VALUES (?, ?)", static_cast<std::int64_t>(input), job);
      }
    }
    database.execute("CREATE INDEX down ON edge (source, target); CREATE INDEX up ON edge (target, source)");
  });
  constexpr std::string_view kWalk =
      "WITH RECURSIVE reached (id, depth) AS (VALUES (?, 0) UNION SELECT {}, depth + 1 FROM reached JOIN edge "
      "ON {} = id WHERE depth < 3) SELECT count(DISTINCT id) FROM reached";
  const std::array<std::string, 2> walks{fmt::format(kWalk, "source", "target"),
                                         fmt::format(kWalk, "target", "source")};
  std::mt19937_64 random(1);
  std::vector<double> seconds;
  std::int64_t nodes = 0;
  while (state.KeepRunning()) {
    const auto start = static_cast<std::int64_t>(random() % kTasks);
    seconds.push_back(seconds_of([&] { nodes += database.scalar(walks.at(seconds.size() % 2), start); }));
  }
  report_latencies(state, seconds);
  state.counters["nodes_per_answer"] = static_cast<double>(nodes) / kQueries;
}

BENCHMARK(graph_build)->Apply(once);
BENCHMARK(graph_restart)->Apply(once);
BENCHMARK(graph_grading)->Apply(once);
BENCHMARK(graph_grading_boost)->Apply(once);
BENCHMARK(graph_three_hops)->Iterations(kQueries);
BENCHMARK(graph_three_hops_sqlite)->Iterations(kQueries);

}  // namespace
}  // namespace steward::bench
