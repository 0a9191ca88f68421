#include "models/batch/review.h"

namespace steward {
namespace {

class Reviewer {
 public:
  Reviewer(const Platform& platform, const Night& night)
      : platform_(platform), night_(night), waits_(waits_in(platform, night)) {
    std::vector<Arc> arcs;
    for (const Turn& turn : night.turns) {
      for (const TaskIndex awaited : platform.tasks()[turn.task].awaited) {
        const Turn* upstream = night.turn_of(awaited);
        if (upstream != nullptr && was_awaited(platform, *upstream, turn))
          arcs.emplace_back(place(turn), place(*upstream));
      }
    }
    upstream_ = Adjacency(size(), arcs);
  }

  NightReview review() {
    split_lateness();
    find_slack();
    trace_critical_path();
    find_congestion();
    find_levers();
    return std::move(review_);
  }

 private:
  NodeId size() const { return static_cast<NodeId>(night_.turns.size()); }
  NodeId place(const Turn& turn) const { return static_cast<NodeId>(&turn - night_.turns.data()); }

  void split_lateness() {
    review_.turns.reserve(size());
    for (const Turn& turn : night_.turns) {
      const Wait& wait = waits_[place(turn)];
      const Time started = std::max(turn.started, wait.ready);
      const Time ended = std::max(started, turn.has_ended() ? turn.ended : platform_.latest());
      Lateness lateness{night_.offset(wait.due), in_seconds(wait.ready - wait.due), in_seconds(started - wait.ready),
                        in_seconds(ended - started)};
      // Nothing shows that a task without a due time or a wait was ready before it started.
      if (turn.due == kNever && wait.upstream == nullptr) lateness.clock += std::exchange(lateness.slot, 0);
      // All that a time sensor does is wait for the clock.
      if (platform_.tasks()[turn.task].sensor == Sensor::time) lateness.clock += std::exchange(lateness.running, 0);
      review_.turns.push_back({&turn, lateness});
      ends_.push_back(night_.offset(ended));
    }
  }

  double own_seconds(NodeId turn) const {
    return review_.turns[turn].lateness.slot + review_.turns[turn].lateness.running;
  }

  void find_slack() {
    std::vector<double> latest_ends(size(), std::ranges::max(ends_));
    for (NodeId turn = size(); turn-- > 0;) {
      review_.turns[turn].slack = std::max(0.0, latest_ends[turn] - ends_[turn]);
      for (const NodeId upstream : upstream_[turn]) {
        latest_ends[upstream] = std::min(latest_ends[upstream], latest_ends[turn] - own_seconds(turn));
      }
    }
  }

  void trace_critical_path() {
    // Of several that end together, the last in order is furthest downstream.
    auto turn = static_cast<NodeId>(ends_.rend() - std::max_element(ends_.rbegin(), ends_.rend()) - 1);
    for (;; turn = place(*waits_[turn].upstream)) {
      const Lateness& own = review_.turns[turn].lateness;
      review_.critical_path.push_back(turn);
      review_.lateness.slot += own.slot;
      review_.lateness.running += own.running;
      if (waits_[turn].upstream == nullptr || platform_.tasks()[night_.turns[turn].task].sensor == Sensor::time) break;
    }
    review_.lateness.clock = ends_[turn] - own_seconds(turn);
    std::ranges::reverse(review_.critical_path);
  }

  void find_congestion() {
    std::map<const Resource*, Congestion> by_resource;
    for (NodeId turn = 0; turn < size(); ++turn) {
      const Wait& wait = waits_[turn];
      if (wait.queued == nullptr || review_.turns[turn].lateness.slot == 0) continue;
      Congestion& congestion = by_resource.try_emplace(wait.queued, Congestion{wait.queued}).first->second;
      congestion.waited_seconds += review_.turns[turn].lateness.slot;
      ++congestion.tasks;
      congestion.periods.push_back({wait.ready, night_.turns[turn].started});
    }
    for (const std::size_t turn : review_.critical_path) {
      const auto queue = by_resource.find(waits_[turn].queued);
      if (queue != by_resource.end()) queue->second.critical_seconds += review_.turns[turn].lateness.slot;
    }
    for (auto& [resource, congestion] : by_resource) {
      join_spans(congestion.periods, from_seconds(std::ranges::max(ends_) / 100));
      review_.congestion.push_back(std::move(congestion));
    }
    std::ranges::sort(review_.congestion, {}, [](const Congestion& each) {
      return std::tuple(-each.critical_seconds, -each.waited_seconds, each.resource);
    });
  }

  double end_if_faster(NodeId faster) const {
    std::vector<double> ends = ends_;
    ends[faster] -= review_.turns[faster].lateness.running / 2;
    for (NodeId turn = faster + 1; turn < size(); ++turn) {
      double ready = review_.turns[turn].lateness.clock;
      for (const NodeId upstream : upstream_[turn]) ready = std::max(ready, ends[upstream]);
      ends[turn] = std::min(ends[turn], ready + own_seconds(turn));
    }
    return std::ranges::max(ends);
  }

  // Only a task on the critical path can move the end by itself.
  void find_levers() {
    constexpr std::size_t kMostTried = 12;
    constexpr std::size_t kMostShown = 5;
    std::vector<std::size_t> longest = review_.critical_path;
    std::ranges::sort(longest, {},
                      [&](std::size_t turn) { return std::pair(-review_.turns[turn].lateness.running, turn); });
    longest.resize(std::min(longest.size(), kMostTried));
    const double end = std::ranges::max(ends_);
    for (const std::size_t turn : longest) {
      const double gain = rounded(end - end_if_faster(static_cast<NodeId>(turn)));
      if (gain > 0) review_.levers.push_back({night_.turns[turn].task, gain});
    }
    std::ranges::sort(review_.levers, {},
                      [](const Lever& lever) { return std::pair(-lever.gain_seconds, lever.task); });
    review_.levers.resize(std::min(review_.levers.size(), kMostShown));
  }

  const Platform& platform_;
  const Night& night_;
  const std::vector<Wait> waits_;
  Adjacency upstream_;
  std::vector<double> ends_;
  NightReview review_;
};

}  // namespace

NightReview review_night(const Platform& platform, const Night& night) {
  return Reviewer(platform, night).review();
}

}  // namespace steward
