#include <fmt/format.h>

#include "base/json.h"
#include "models/tasks/measures.h"
#include "models/tasks/models.h"

namespace steward {
namespace {

constexpr std::size_t kFewestEarlierRuns = 5;
constexpr std::size_t kLastingStreak = 3;
// A single run must be this much further beyond `slow_ratio`.
constexpr double kSingleRunMargin = 1.5;

struct Timing {
  Time started;
  double seconds = 0;
};

struct Slowness {
  std::string_view reason;
  double seconds = 0;
  double expected = 0;  // The limit, or its usual time.
  std::size_t runs = 0;
};

std::vector<double> lengths_of(std::span<const Timing> timings) {
  std::vector<double> lengths(timings.size());
  std::ranges::transform(timings, lengths.begin(), &Timing::seconds);
  return lengths;
}

class Clocker {
 public:
  Clocker(const Platform& platform, const Task& task)
      : platform_(platform), settings_(platform.settings()), task_(task) {
    for (const Run& run : task.runs) {
      if (run.state == RunState::success && run.is_timed()) timings_.push_back({run.started, seconds_of(run)});
    }
  }

  std::optional<Finding> judge() const {
    std::optional<Slowness> slowness = beyond_history();
    if (!slowness) slowness = beyond_limit();
    if (!slowness) slowness = stuck();
    return slowness ? std::optional(describe(*slowness)) : std::nullopt;
  }

 private:
  double limit() const {
    const std::optional<Duration> own =
        parse_duration(platform_.snapshot().attributes(task_.id).text("slow_after").value_or(""));
    return in_seconds(own.value_or(settings_.slow_after));
  }

  std::optional<Slowness> beyond_limit() const {
    const auto recent = std::span(timings_).last(std::min<std::size_t>(timings_.size(), settings_.recent_runs));
    const double most = limit();
    std::vector<bool> shown;
    std::vector<double> over;
    for (const Timing& timing : recent) {
      shown.push_back(timing.seconds > most);
      if (shown.back()) over.push_back(timing.seconds);
    }
    if (!is_lasting(shown)) return std::nullopt;
    return Slowness{"limit", median(over), most, over.size()};
  }

  // Whether it was about as slow a week or a month before, and fast in between.
  bool has_precedent(std::size_t streak, double usual) const {
    const Timing& last = timings_.back();
    const auto earlier = std::span(timings_).first(timings_.size() - streak);
    std::size_t alike = 0;
    for (const Timing& timing : earlier) {
      if (timing.seconds - usual < (last.seconds - usual) / 2) continue;
      const double days = in_seconds(last.started - timing.started) / in_seconds(Days{1});
      if (days > 27.5 && days < 31.5 && streak <= 5) return true;
      if (std::abs(days - 7) < 0.5 && streak < kLastingStreak) return true;
      ++alike;
    }
    return streak < kLastingStreak && alike >= 2;
  }

  std::optional<Slowness> beyond_history() const {
    if (timings_.size() <= kFewestEarlierRuns) return std::nullopt;
    // The older runs set the standard, so that a slowdown does not soon become it.
    const auto older = std::span(timings_).first(std::max(kFewestEarlierRuns, timings_.size() * 2 / 3));
    const std::vector<double> lengths = lengths_of(older.last(std::min<std::size_t>(older.size(), 30)));
    const double usual = median(lengths);
    const auto is_slow = [&](double seconds, double ratio) {
      return seconds >= ratio * usual && seconds - usual >= in_seconds(settings_.min_slowdown);
    };
    if (!is_slow(timings_.back().seconds, settings_.slow_ratio)) return std::nullopt;
    const auto fast = std::find_if(timings_.rbegin(), timings_.rend(), [&](const Timing& timing) {
      return !is_slow(timing.seconds, settings_.slow_ratio);
    });
    const auto streak = static_cast<std::size_t>(fast - timings_.rbegin());
    const double seconds = median(lengths_of(std::span(timings_).last(streak)));
    const bool is_lasting_change = streak >= kLastingStreak && seconds - usual > 3 * robust_spread(lengths);
    const bool is_far_out = (streak > 1 || is_slow(seconds, kSingleRunMargin * settings_.slow_ratio)) &&
                            seconds - usual > 8 * robust_spread(lengths);
    if ((!is_lasting_change && !is_far_out) || has_precedent(streak, usual)) return std::nullopt;
    return Slowness{"history", seconds, usual, streak};
  }

  // After a day it is likelier that the run's end was never reported.
  std::optional<Slowness> stuck() const {
    const Run& run = task_.runs.back();
    if (run.state != RunState::running || run.started == kNever || platform_.latest() - run.reported > Days{1})
      return std::nullopt;
    const double seconds = in_seconds(std::max(platform_.latest(), run.reported) - run.started);
    const double usual = known_or(median(lengths_of(timings_)), 0);
    if (seconds <= limit() || seconds < settings_.slow_ratio * usual) return std::nullopt;
    return Slowness{"running", seconds, limit(), 1};
  }

  Cost cost_beyond(const Slowness& slowness) const {
    Cost cost;
    if (slowness.reason == "running") cost.delay_minutes = (slowness.seconds - slowness.expected) / 60;
    const Time since = slowness.reason == "history" ? timings_[timings_.size() - slowness.runs].started : kNever;
    for (const Run& run : costed_runs(platform_, task_)) {
      const double excess = seconds_of(run) - slowness.expected;
      if (excess > 0 && run.started >= since) cost.delay_minutes += excess / 60;
    }
    return cost;
  }

  Finding describe(const Slowness& slowness) const {
    Json evidence{{"reason", slowness.reason}, {"seconds", rounded(slowness.seconds)}, {"runs", slowness.runs}};
    Finding finding{.kind = kSlowTask, .subject = task_.id, .cost = cost_beyond(slowness)};
    const std::string takes = format_seconds(slowness.seconds);
    const std::string expected = format_seconds(slowness.expected);
    if (slowness.reason == "history") {
      const std::string since = format_day(settings_.zone.day_at(timings_[timings_.size() - slowness.runs].started));
      evidence.update({{"usual_seconds", rounded(slowness.expected)}, {"since", since}});
      finding.summary = fmt::format("takes {} since {}, against its usual {}", takes, since, expected);
      finding.remedy = fmt::format("look at what changed in its code or its inputs on {}", since);
    } else if (slowness.reason == "limit") {
      evidence["limit_seconds"] = slowness.expected;
      finding.summary = fmt::format("takes {}, beyond the limit of {}", takes, expected);
      finding.remedy = "split it or make it incremental; if it must take so long, give it its own 'slow_after'";
    } else {
      evidence["limit_seconds"] = slowness.expected;
      finding.summary = fmt::format("has been running for {}, beyond the limit of {}", takes, expected);
      finding.remedy = "see whether the run is stuck";
    }
    finding.evidence = to_json_text(evidence);
    return finding;
  }

  const Platform& platform_;
  const ModelSettings& settings_;
  const Task& task_;
  std::vector<Timing> timings_;
};

}  // namespace

std::vector<Finding> find_slow_tasks(const Platform& platform) {
  std::vector<Finding> findings;
  for (const Task& task : platform.tasks()) {
    if (!task.is_current || !task.is_batch || task.sensor != Sensor::none) continue;
    if (std::optional<Finding> finding = Clocker(platform, task).judge()) findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace steward
