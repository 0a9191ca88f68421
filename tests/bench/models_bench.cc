// Every model on a platform with 90 nights of runs, the last of them in progress and with deadlines to meet.

#include <fmt/format.h>

#include <random>

#include "base/json_fwd.h"
#include "models/finding.h"
#include "models/platform.h"
#include "tests/bench/support.h"

namespace steward::bench {
namespace {

constexpr int kNights = 90;
constexpr std::size_t kLayers = 8;
constexpr std::size_t kInACommit = 5'000;
constexpr auto kLayerLength = std::chrono::minutes{30};

Ref named(std::string_view prefix, std::size_t number) {
  return {.name = fmt::format("{}_{}", prefix, number)};
}

// One task in a hundred has each fault.
Command task(std::size_t number, std::size_t width) {
  std::mt19937_64 random(number);
  const std::size_t layer = number / width;
  Command command{.type = EntityType::task,
                  .id = named("task", number),
                  .time = bench_time(-Days{30}),
                  .attrs = {{"owner", json_string(named("team", number % 40).name)},
                            {"schedule", fmt::format(R"("{} {} * * *")", layer % 2 * 30, layer / 2)}},
                  .inputs = std::vector<Ref>{},
                  .outputs = {{named("table", number)}},
                  .depends_on = std::vector<Ref>{}};
  for (int input = 0; input < 3 && layer > 0; ++input) {
    const std::size_t source = (layer - 1) * width + random() % width;
    if (number % 100 != 1 || input > 0) command.inputs->push_back(named("table", source));
    if (number % 100 != 2 || input > 0) command.depends_on->push_back(named("task", source));
  }
  return command;
}

Command run(std::size_t number, std::size_t width, int night) {
  std::minstd_rand random(number * kNights + night + 1);
  random.discard(2);
  const Time due = bench_time(Days{night} + kLayerLength * (number / width));
  const Time started = due + std::chrono::seconds{1 + random() % 5};
  const auto seconds = (200 + number % 200 + random() % 40) * (number % 100 == 3 && night > kNights - 6 ? 4 : 1);
  const Time ended = started + std::chrono::seconds{seconds};
  const int skew = number % 100 == 4 ? 60 : 1;
  const auto quoted = [](Time time) { return json_string(format_time(time)); };
  Command command{.type = EntityType::run, .id = named(fmt::format("run_{}", night), number), .time = ended};
  command.attrs = {
      {"batch", json_string(format_day(day_of(due)))},
      {"cpu_seconds", std::to_string(seconds * (number % 5'000 == 5 ? 4'000 : 8))},
      {"ended", quoted(ended)},
      {"memory_peak_mb", number % 100 == 6 ? "900" : "6100"},
      {"memory_requested_mb", "8192"},
      {"scheduled", quoted(due)},
      {"spill_bytes", "0"},
      {"stages",
       fmt::format(R"([{{"max_records":{},"max_seconds":{},"median_records":100000,"median_seconds":2,"tasks":200}}])",
                   130'000 * skew, 3 * skew)},
      {"started", quoted(started)},
      {"state", R"("success")"},
      {"task", json_string(named("task", number).name)}};
  return command;
}

void fill(LineageStore& store, std::size_t tasks) {
  const std::size_t width = tasks / kLayers;
  const auto send = [&](std::size_t count, const std::function<Command(std::size_t)>& make) {
    apply_all(store, deliveries_of(count, kInACommit, make));
  };
  send(tasks, [&](std::size_t number) { return task(number, width); });
  send(width / 2, [&](std::size_t number) {
    return Command{.type = EntityType::service,
                   .id = named("service", number),
                   .time = bench_time(-Days{30}),
                   .attrs = {{"deadline", R"("03:37")"}},
                   .inputs = {{named("table", tasks - 1 - number)}}};
  });
  send(1, [](std::size_t) {
    return Command{
        .type = EntityType::watch,
        .id = {.name = "*"},
        .time = bench_time(Days{kNights}),
        .attrs = {{"observes", R"(["reads","runs"])"}, {"since", json_string(format_time(bench_time(-Days{30})))}}};
  });
  send(1, [&](std::size_t) {
    return Command{.type = EntityType::pool,
                   .id = {.name = "default"},
                   .time = bench_time({}),
                   .attrs = {{"slots", std::to_string(width)}}};
  });
  for (int night = 0; night < kNights; ++night)
    send(tasks, [&](std::size_t number) { return run(number, width, night); });
}

// From a store that has just been opened, so reading the runs from its file counts.
void all_models(benchmark::State& state) {
  const Path file = fresh_file("models.db");
  {
    LineageStore store(file);
    fill(store, static_cast<std::size_t>(state.range(0)));
  }
  const LineageStore store(file);
  const ModelSettings settings;
  const Time now = bench_time(Days{kNights - 1} + 3 * kLayerLength);
  for ([[maybe_unused]] auto _ : state) {
    const auto snapshot = store.snapshot();
    History history;
    state.counters["reading_s"] =
        seconds_of([&] { history = store.history(*snapshot, now, settings.history_needed()); });
    const ModelInput input{*snapshot, history, settings, now};
    std::set<std::string_view> kinds;
    for (const Finding& finding : run_models(Platform(input))) {
      kinds.insert(finding.kind);
      ++state.counters["findings"].value;
    }
    state.counters["kinds"] = static_cast<double>(kinds.size());
  }
  report_memory(state);
}

BENCHMARK(all_models)->Arg(10'000)->Arg(30'000)->Arg(100'000)->Apply(once);

}  // namespace
}  // namespace steward::bench
