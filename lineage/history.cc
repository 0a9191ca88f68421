#include "lineage/history.h"

#include <numeric>

#include "lineage/codec.h"

namespace steward {
namespace {

// Whether the run had begun by `now`. One that had not ended is put back to how it then stood.
bool rewind(Summary& run, Time now) {
  const Time due = run.scheduled != kNever && run.ended == kNever ? run.scheduled : run.reported;
  if ((run.started != kNever ? run.started : due) > now) return false;
  const bool has_ended = run.state != RunState::running && run.state != RunState::unknown;
  if (run.ended > now || (has_ended && run.ended == kNever && run.reported > now)) {
    if (run.started == kNever) return false;
    run.state = RunState::running;
    run.ended = kNever;
    run.details = {};
  }
  if (run.state == RunState::unknown && run.started != kNever) {
    run.state = run.ended != kNever ? RunState::success : RunState::running;
  }
  run.reported = std::min(run.reported, now);
  return true;
}

// Calls `visit` with each summary that counts, and with the node that its subject means today.
template <class Visit>
void for_each_summary(std::span<const SummaryBlock> blocks, const Snapshot& snapshot, Time now, const Visit& visit) {
  enum class Name : std::uint8_t { plain, resolved, uncounted };
  std::vector<Name> names(snapshot.size());
  for (NodeId id = 0; id < snapshot.size(); ++id) {
    const Node& node = snapshot.facts().nodes[id];
    // A part of another task has no days: its runs would count twice.
    if (node.days.empty()) names[id] = Name::uncounted;
    if (!node.days.empty() && !node.is_plain()) names[id] = Name::resolved;
  }
  for (const SummaryBlock& block : blocks) {
    for (std::string_view rest = *block; !rest.empty();) {
      Summary summary = take_summary(rest);
      if (summary.subject >= names.size() || names[summary.subject] == Name::uncounted) continue;
      if (names[summary.subject] == Name::resolved) {
        summary.subject = snapshot.resolver().resolve(summary.subject, summary.reported, Use::read);
      }
      if (summary.subject != kNoNode && (!summary.is_run || rewind(summary, now))) visit(summary);
    }
  }
}

// Nothing that depends on the order of arrival may decide.
bool is_earlier(const Run& left, const Run& right) {
  if (left.began() != right.began()) return left.began() < right.began();
  const auto rest = [](const Run& run) {
    return std::tie(run.ended, run.reported, run.scheduled, run.batch, run.state, run.tries, run.encoded_metrics);
  };
  return rest(left) < rest(right);
}

}  // namespace

History::History(std::vector<SummaryBlock> blocks, const Snapshot& snapshot, Time now)
    : blocks_(std::move(blocks)), first_run_(snapshot.size() + 1) {
  for_each_summary(blocks_, snapshot, now, [&](const Summary& each) {
    if (each.is_run) {
      ++first_run_[each.subject + 1];
    } else {
      reads_.push_back({each.subject, day_of(each.reported), each.details});
    }
  });
  std::ranges::sort(reads_, {}, [](const PartitionRead& read) { return std::pair(read.table, read.day); });
  std::partial_sum(first_run_.begin(), first_run_.end(), first_run_.begin());

  runs_.resize(first_run_.back());
  std::vector<std::size_t> next = first_run_;
  Symbol batch;
  for_each_summary(blocks_, snapshot, now, [&](const Summary& each) {
    if (!each.is_run) return;
    if (each.batch != batch.text()) batch = Symbol(each.batch);
    Run& run = runs_[next[each.subject]++];
    run = {each.scheduled, each.started, each.ended, each.reported, batch, each.details, each.tries, each.state};
    latest_ = std::max({latest_, run.began(), run.ended});
  });
  for (NodeId id = 0; id < snapshot.size(); ++id) {
    const std::span<Run> own(runs_.data() + first_run_[id], runs_.data() + first_run_[id + 1]);
    if (!std::ranges::is_sorted(own, is_earlier)) std::ranges::sort(own, is_earlier);
  }
}

std::span<const Run> History::runs(NodeId task) const {
  if (std::size_t{task} + 1 >= first_run_.size()) return {};
  return {runs_.data() + first_run_[task], runs_.data() + first_run_[task + 1]};
}

std::span<const PartitionRead> History::partition_reads(NodeId table) const {
  return std::ranges::equal_range(reads_, table, {}, &PartitionRead::table);
}

void SummaryCache::invalidate(const std::set<Day>& days) {
  const std::lock_guard lock(stale_mutex_);
  stale_.insert(days.begin(), days.end());
}

std::vector<SummaryBlock> SummaryCache::blocks(const Path& file, Time now, Duration span) {
  const std::lock_guard reading(reading_mutex_);
  {
    const std::lock_guard lock(stale_mutex_);
    for (const Day day : std::exchange(stale_, {})) held_.erase(day);
  }
  Database database = Database::open_read_only(file);
  database.execute("BEGIN");
  std::vector<SummaryBlock> found;
  if (database.scalar("SELECT EXISTS (SELECT 1 FROM summary)") == 0) return found;
  const auto newest = static_cast<Day>(database.scalar("SELECT max(day) FROM summary"));
  const Day first = day_of(std::min(now, start_of(newest)) - span);
  held_.erase(held_.begin(), held_.lower_bound(first));
  // A run is filed under the day of its latest command, which may be any day after it began.
  const auto oldest = static_cast<Day>(database.scalar("SELECT min(day) FROM summary"));
  std::string bytes;  // Grows once: fresh pages cost more than the reading does.
  for (Day day = std::max(first, oldest); day <= newest; ++day) {
    if (!held_.contains(day)) {
      bytes.clear();
      for (Query row = database.query("SELECT facts FROM summary WHERE day = ?", day); row.next();)
        bytes += row.bytes(0);
      held_[day] = std::make_shared<const std::string>(bytes);
    }
    found.push_back(held_[day]);
  }
  return found;
}

}  // namespace steward
