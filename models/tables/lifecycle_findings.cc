#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "models/tables/lifecycle.h"
#include "models/tables/partitions.h"
#include "models/tables/reads.h"
#include "models/tasks/measures.h"

namespace steward {
namespace {

std::int64_t in_days(Duration window) {
  return std::chrono::floor<Days>(window).count();
}

class Reporter {
 public:
  explicit Reporter(const Platform& platform)
      : platform_(platform), snapshot_(platform.snapshot()), lifecycle_(judge_lifecycle(platform)) {
    for (const Task& task : platform.tasks()) {
      const Field* unresolved = snapshot_.attributes(task.id).find("unresolved_reads");
      if (unresolved == nullptr || unresolved->value != "true" || !task.is_current) continue;
      blind_spot_ = fmt::format("the task {} reads something that could not be named", platform.name(task));
    }
  }

  std::vector<Finding> findings() const {
    std::vector<Finding> found;
    for (const Verdict& verdict : lifecycle_.tables) {
      if (verdict.heat == Heat::hot) found.push_back(hot_table(verdict));
      if (verdict.heat == Heat::cold) found.push_back(cold_table(verdict));
      if (verdict.heat == Heat::cold || !is_read_in_part(platform_, verdict.table)) continue;
      if (std::optional<Finding> finding = cold_partitions(verdict)) found.push_back(std::move(*finding));
    }
    for (const Task& task : platform_.tasks()) {
      if (is_cold(task.id)) found.push_back(cold_task(task));
    }
    return found;
  }

 private:
  bool is_cold(NodeId id) const {
    return lifecycle_.is_idle[id] && platform_.tasks()[platform_.index_of(id)].is_current;
  }

  Json evidence_of(const Verdict& verdict, Duration window) const {
    Json evidence{{"window_days", in_days(window)},
                  {"reads", verdict.recent_reads},
                  {"last_read", verdict.last_read ? Json(format_day(*verdict.last_read)) : Json()}};
    if (const Field* bytes = snapshot_.attributes(verdict.table).find("bytes")) {
      evidence["bytes"] = parse_json(bytes->value);
    }
    return evidence;
  }

  double bytes_of(NodeId table) const {
    return std::clamp(snapshot_.attributes(table).number("bytes").value_or(0), 0.0, 1e18);
  }

  std::set<std::string> cold_readers(NodeId table) const {
    std::set<std::string> names;
    for (const Reader& reader : readers_of(snapshot_, table)) {
      if (is_cold(reader.id)) names.insert(platform_.name(reader.id));
    }
    return names;
  }

  // A cold task would fail, or write nonsense, if its input went first.
  std::string hold_on(NodeId table) const {
    const std::set<std::string> readers = cold_readers(table);
    return readers.empty() ? blind_spot_
                           : fmt::format("the cold task {} still reads it; pause that first", *readers.begin());
  }

  Finding hot_table(const Verdict& verdict) const {
    return {.kind = kHotTable,
            .subject = verdict.table,
            .summary = verdict.reason,
            .evidence = to_json_text(evidence_of(verdict, platform_.settings().hot_window)),
            .remedy = "cache it, or keep it on the fastest storage"};
  }

  Finding cold_table(const Verdict& verdict) const {
    Json evidence = evidence_of(verdict, platform_.settings().cold_after);
    evidence["cold_readers"] = cold_readers(verdict.table);
    return {.kind = kColdTable,
            .subject = verdict.table,
            .summary = verdict.reason,
            .evidence = to_json_text(evidence),
            .remedy = "stop whatever still writes it, then archive or drop it",
            .cost = {.bytes = bytes_of(verdict.table)},
            .hold = hold_on(verdict.table)};
  }

  std::optional<Finding> cold_partitions(const Verdict& table) const {
    const std::vector<PartitionVerdict> all = judge_partitions(platform_, lifecycle_, table);
    std::vector<std::string> names;
    double bytes = 0;
    for (const PartitionVerdict& partition : all) {
      if (partition.heat != Heat::cold) continue;
      names.push_back(partition.name);
      bytes += std::clamp(partition.bytes, 0.0, 1e15);
    }
    if (names.empty()) return std::nullopt;
    const Duration window = platform_.settings().cold_after;
    const Json evidence{
        {"window_days", in_days(window)}, {"partitions", names}, {"of", all.size()}, {"bytes", std::llround(bytes)}};
    return Finding{.kind = kColdPartitions,
                   .subject = table.table,
                   .summary = fmt::format("{} of {} partitions have had no read in at least {}", names.size(),
                                          all.size(), format_duration(window)),
                   .evidence = to_json_text(evidence),
                   .remedy = "archive those partitions",
                   .cost = {.bytes = bytes},
                   .hold = hold_on(table.table)};
  }

  Finding cold_task(const Task& task) const {
    std::set<std::string> outputs;
    std::set<std::string> readers;
    for (const NodeId table : task.outputs) {
      outputs.insert(platform_.name(table));
      readers.merge(cold_readers(table));
    }
    for (const TaskIndex fed : task.feeds) readers.insert(platform_.name(platform_.tasks()[fed]));
    readers.erase(platform_.name(task));
    const std::span<const Run> runs = costed_runs(platform_, task);
    const Duration window = platform_.settings().cold_after;
    const Json evidence{{"window_days", in_days(window)},
                        {"outputs", outputs},
                        {"cold_readers", readers},
                        {"runs", runs.size()},
                        {"last_run", format_time(task.runs.back().began())}};
    return {
        .kind = kColdTask,
        .subject = task.id,
        .summary =
            fmt::format("still runs, and nothing that it writes has reached a reader in {}", format_duration(window)),
        .evidence = to_json_text(evidence),
        .remedy = readers.empty() ? "pause it" : fmt::format("pause it, after {}, which is cold too", *readers.begin()),
        .cost = cost_of(runs),
        .hold = blind_spot_};
  }

  const Platform& platform_;
  const Snapshot& snapshot_;
  const Lifecycle lifecycle_;
  std::string blind_spot_;
};

}  // namespace

std::vector<Finding> find_hot_and_cold(const Platform& platform) {
  return Reporter(platform).findings();
}

}  // namespace steward
