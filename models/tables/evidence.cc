#include "models/tables/evidence.h"

#include <fmt/format.h>

#include "base/sorted.h"
#include "models/unclear_lineage.h"

namespace steward {
namespace {

std::string unwatched(const ModelInput& input, Watched what, std::span<const Ref> names) {
  const Duration gap = input.settings.max_watch_gap;
  const Span stretch = input.snapshot.watches().latest_stretch(what, names, input.now, gap);
  const std::string subject = fmt::format("{} in the namespace '{}'", name_of(what), names.front().ns);
  if (stretch.empty()) return fmt::format("no agent reports {}", subject);
  if (input.now - stretch.last > gap) {
    return fmt::format("no agent has reported {} since {}", subject, format_time(stretch.last));
  }
  if (stretch.first <= input.now - input.settings.cold_after) return {};
  return fmt::format("{} have been watched without a break only since {}, less than {}", subject,
                     format_day(day_of(stretch.first)), format_duration(input.settings.cold_after));
}

std::vector<NodeId> tasks_around(const Snapshot& snapshot, NodeId table) {
  std::vector<NodeId> tasks;
  for (const Direction direction : {Direction::upstream, Direction::downstream}) {
    for (const Edge& edge : snapshot.edges(table, direction)) {
      if (snapshot.key(edge.far_end(direction)).type == EntityType::task) tasks.push_back(edge.far_end(direction));
    }
  }
  sort_unique(tasks);
  snapshot.sort_by_key(tasks);
  return tasks;
}

// Jobs and datasets often have namespaces of their own, so runs count as watched in those of the table's tasks.
std::string unwatched_runs(const ModelInput& input, NodeId table, std::span<const Ref> names) {
  const std::vector<NodeId> tasks = tasks_around(input.snapshot, table);
  if (tasks.empty()) return unwatched(input, Watched::runs, names);
  for (const NodeId task : tasks) {
    const Ref& ref = input.snapshot.key(task).ref;
    const std::array<Ref, 2> by_either_name{ref, Ref{ref.ns, names.front().name}};
    if (std::string missing = unwatched(input, Watched::runs, by_either_name); !missing.empty()) return missing;
  }
  return {};
}

}  // namespace

std::string missing_evidence(const ModelInput& input, NodeId table) {
  const Snapshot& snapshot = input.snapshot;
  if (!input.doubt.empty()) return input.doubt;
  if (std::string unclear = unclear_lineage(input, table); !unclear.empty()) return unclear;
  std::vector<Ref> names = snapshot.aliases(table);
  names.insert(names.begin(), snapshot.key(table).ref);
  if (std::string missing = unwatched(input, Watched::reads, names); !missing.empty()) return missing;
  if (std::string missing = unwatched_runs(input, table, names); !missing.empty()) return missing;
  const Time born = std::min(snapshot.first_seen(table), snapshot.attributes(table).time("created").value_or(kForever));
  if (born <= input.now - input.settings.cold_after) return {};
  return fmt::format("it has been known for less than {}", format_duration(input.settings.cold_after));
}

}  // namespace steward
