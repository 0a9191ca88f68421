#include "models/sandbox/lessons.h"

namespace steward {
namespace {

constexpr std::size_t kNightsOfDues = 3;
constexpr double kWidestSpread = 0.7;
constexpr double kStallRatio = 4;  // A wait that exceeds the median by this many times it is an accident.

// One job on the recent nights, in seconds from each night's start.
struct Habits {
  std::vector<double> dues;
  std::vector<double> starts;
  std::vector<double> ends;
  std::vector<double> waits;  // Once it was ready, where nothing that it needed was scarce.
  std::vector<std::uint32_t> wait_nights;
  Time last_start = kNever;

  void add_wait(Duration length, std::uint32_t night) {
    waits.push_back(in_seconds(length));
    wait_nights.push_back(night);
  }
};

// The mean of those within their spread of the median, or within `reach` times it.
Varying varying(const std::vector<double>& lengths, double reach, double less = 0) {
  if (lengths.size() < 3) return {std::max(0.0, known_or(usual_length(lengths), 0) - less)};
  const Estimate usual = summary_of(lengths, median(lengths) * reach / 4);
  const double seconds = rounded(usual.value - less);
  return seconds > 0 ? Varying{seconds, std::min(usual.spread / seconds, kWidestSpread)} : Varying();
}

// Waits are often of two kinds, a turn of the scheduler or several, so it is their mean that adds up along a path.
Varying usual_wait(const Habits& habits, double less = 0) {
  return varying(habits.waits, kStallRatio, less);
}

void note_times(const Night& night, const Turn& turn, const Wait& wait, Habits& habits) {
  habits.last_start = turn.started;
  habits.starts.push_back(night.offset(turn.started));
  if (turn.has_ended()) habits.ends.push_back(night.offset(turn.ended));
  // Some schedulers call a task due when what it waits for has ended, which is no clock.
  const bool follows_upstream = wait.upstream != nullptr && wait.upstream->ended == turn.due;
  if (turn.due != kNever) habits.dues.push_back(follows_upstream ? 0 : night.offset(wait.due));
}

// The scheduler's own delay for each turn: since the last event that could have let it start.
std::vector<double> reactions_in(const Night& night, const std::vector<Wait>& waits) {
  std::vector<double> ends = ends_in(night);
  std::ranges::sort(ends);
  std::vector<double> reactions(waits.size(), kUnknown);
  for (std::size_t i = 0; i < waits.size(); ++i) {
    const double ready = night.offset(waits[i].ready);
    const double started = night.offset(night.turns[i].started);
    const auto after = std::ranges::upper_bound(ends, started);
    if (started >= ready) reactions[i] = started - (after == ends.begin() ? ready : std::max(ready, *std::prev(after)));
  }
  return reactions;
}

// Then the tasks that waited did so for room, under a limit that nobody has reported, and have no delay of their own.
bool starts_only_at_ends(const Night& night, const std::vector<Wait>& waits, const std::vector<double>& reactions) {
  std::size_t waited = 0;
  std::size_t at_an_end = 0;
  for (std::size_t i = 0; i < waits.size(); ++i) {
    if (night.turns[i].started <= waits[i].ready) continue;
    ++waited;
    if (reactions[i] == 0) ++at_an_end;
  }
  return 10 * at_an_end >= 9 * waited;
}

class StartLearner {
 public:
  StartLearner(const Past& past, Batch& batch)
      : past_(past),
        platform_(past.platform),
        batch_(batch),
        job_of_(jobs_by_node(batch, platform_.snapshot().size())),
        habits_(batch.jobs.size()) {}

  void watch(const Night& night, const std::vector<Wait>& waits) {
    const std::vector<double> reactions = reactions_in(night, waits);
    const bool has_hidden_queue = starts_only_at_ends(night, waits, reactions);
    for (std::size_t i = 0; i < waits.size(); ++i) {
      const Turn& turn = night.turns[i];
      const Task& task = platform_.tasks()[turn.task];
      if (job_of_[task.id] == kNoJob) continue;
      Habits& habits = habits_[job_of_[task.id]];
      note_times(night, turn, waits[i], habits);
      if (task.sensor != Sensor::none) {
        if (waits[i].upstream != nullptr && turn.has_ended()) habits.add_wait(turn.ended - waits[i].ready, nights_);
      } else if (is_known(reactions[i])) {
        reactions_.push_back(reactions[i]);
        const bool was_queued = waits[i].queued != nullptr || (has_hidden_queue && turn.started > waits[i].ready);
        if (!was_queued) habits.add_wait(turn.started - waits[i].ready, nights_);
      }
    }
    ++nights_;
  }

  void conclude() {
    batch_.usual_dispatch = varying(reactions_, 0);
    std::vector<double> lags;
    for (JobIndex job = 0; job < habits_.size(); ++job) {
      if (!batch_.jobs[job].runs) continue;
      learn_start(batch_.jobs[job], habits_[job]);
      learn_delays(batch_.jobs[job], habits_[job]);
      note_echoes(job);
      if (!habits_[job].waits.empty()) lags.push_back(batch_.jobs[job].lag.seconds);
    }
    const double usual_lag = known_or(median(std::move(lags)), 0);
    for (JobIndex job = 0; job < habits_.size(); ++job) {
      if (batch_.jobs[job].duration.seconds > 0 && habits_[job].waits.empty()) batch_.jobs[job].lag = {usual_lag};
    }
    rank_by_usual_start();
  }

 private:
  void note_echoes(JobIndex job) {
    const Varying& lag = batch_.jobs[job].lag;
    const Habits& habits = habits_[job];
    const double usual = usual_wait(habits).seconds;
    for (std::size_t i = 0; i < habits.waits.size() && lag.spread > 0; ++i) {
      if (habits.waits[i] > (1 + kStallRatio) * usual) continue;
      batch_.echoes[habits.wait_nights[i]][job].lag =
          static_cast<float>(std::max(0.0, 1 + (habits.waits[i] - usual) / lag.seconds));
    }
  }

  // The firing nearest to where the task has been, or without that the night's first.
  double due_by_calendar(const Task& task, double usual) const {
    if (!past_.is_daily() || !task.schedule || !task.schedule->cron) return kUnknown;
    const Duration margin = is_known(usual) ? std::min<Duration>(*task.period, Days{1}) / 2 : std::chrono::hours{2};
    const Time from = past_.start + from_seconds(known_or(usual, 0)) - margin;
    const std::optional<Time> next = task.schedule->cron->next(from, task.schedule->zone);
    return next && *next < from + Days{1} ? in_seconds(*next - past_.start) : kUnknown;
  }

  bool do_clocks_change_before(const Task& task, double due) const {
    if (!task.schedule) return false;
    const Duration length = from_seconds(due) + std::chrono::hours{1};
    const Zone& zone = task.schedule->zone;
    return (zone.time_of_day(past_.start + length) - zone.time_of_day(past_.start) - length) % Days{1} != Duration();
  }

  // Runs tell when a task was due. Its cron speaks where they do not, where it has been set since the last, and on a
  // night in which the clocks change.
  double due_of(const Task& task, const Habits& habits) const {
    const auto recent = std::span(habits.dues).last(std::min(habits.dues.size(), kNightsOfDues));
    const double learned = recent.size() == 2 ? recent.back() : median({recent.begin(), recent.end()});
    const Field* schedule = platform_.snapshot().attributes(task.id).find("schedule");
    const bool is_newer = schedule != nullptr && schedule->time > habits.last_start && past_.start > platform_.latest();
    if (is_known(learned) && !is_newer && !do_clocks_change_before(task, learned)) return learned;
    return known_or(due_by_calendar(task, known_or(learned, median(habits.starts))), learned);
  }

  void learn_start(Job& job, Habits& habits) const {
    const Task& task = platform_.tasks()[platform_.index_of(job.task)];
    job.fixed_start = due_of(task, habits);
    if (task.sensor == Sensor::time || task.sensor == Sensor::other) {
      job.fixed_start = known_or(usual_length(habits.ends), known_or(job.fixed_start, 0));
      job.waits_for_outside = task.sensor == Sensor::other;
      habits.waits.clear();
      return;
    }
    // With no word of a clock, a start that is steadier than the wait before it betrays one.
    const bool keeps_time = job.awaited.empty() || (habits.waits.size() >= 3 &&
                                                    2 * robust_spread(habits.starts) < robust_spread(habits.waits));
    if (habits.dues.empty() && keeps_time && !habits.waits.empty() && !is_known(job.fixed_start)) {
      job.fixed_start = std::max(0.0, usual_length(habits.starts) - batch_.usual_dispatch.seconds);
      habits.waits.clear();
    } else if (habits.dues.empty() && job.fixed_start > 0) {
      // Those waits were counted from the night's start, or from upstream, and not from the cron's time.
      for (double& wait : habits.waits) wait = std::min(wait, std::max(0.0, median(habits.starts) - job.fixed_start));
    }
    job.fixed_start = known_or(job.fixed_start, 0);
  }

  // Its usual wait is the scheduler's reaction, during which it holds its slots, and a lag of its own before that.
  void learn_delays(Job& job, const Habits& habits) const {
    if (platform_.tasks()[platform_.index_of(job.task)].sensor == Sensor::none) job.dispatch = batch_.usual_dispatch;
    if (habits.waits.empty()) return;
    job.dispatch.seconds = std::min(job.dispatch.seconds, usual_wait(habits).seconds);
    job.lag = usual_wait(habits, job.dispatch.seconds);
    // A sizeable lag has all the variation that was seen in the job's waits.
    if (job.lag.seconds > job.dispatch.seconds / 2) job.dispatch.spread = 0;
  }

  void rank_by_usual_start() {
    std::vector<std::pair<double, JobIndex>> order;
    order.reserve(habits_.size());
    for (JobIndex job = 0; job < habits_.size(); ++job) {
      order.emplace_back(known_or(median(habits_[job].starts), std::numeric_limits<double>::max()), job);
    }
    std::ranges::sort(order);
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) batch_.jobs[order[rank].second].rank = rank;
  }

  const Past& past_;
  const Platform& platform_;
  Batch& batch_;
  const std::vector<JobIndex> job_of_;
  std::vector<Habits> habits_;
  std::vector<double> reactions_;
  std::uint32_t nights_ = 0;
};

}  // namespace

void learn_starts_and_delays(const Past& past, std::span<const std::vector<Wait>> waits, Batch& batch) {
  StartLearner learner(past, batch);
  const auto nights = past.nights.last(waits.size());
  for (std::size_t night = 0; night < waits.size(); ++night) learner.watch(*nights[night], waits[night]);
  learner.conclude();
}

}  // namespace steward
