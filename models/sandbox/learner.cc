#include "models/sandbox/learner.h"

#include <fmt/format.h>

#include "base/error.h"
#include "models/sandbox/lessons.h"

namespace steward {
namespace {

constexpr std::size_t kMostNights = 100;
constexpr std::size_t kNightsOfWaits = 20;

double priority_of(const Platform& platform, const Task& task) {
  return platform.snapshot().attributes(task.id).number("priority").value_or(1);
}

std::vector<Job> jobs_of(const Platform& platform, const std::vector<bool>& members) {
  std::vector<Job> jobs;
  std::vector<JobIndex> job_of(members.size(), kNoJob);
  for (const Task& task : platform.tasks()) {
    const bool runs = members[platform.index_of(task)];
    if (!runs && (task.awaited.empty() || task.waiters.empty())) continue;
    job_of[platform.index_of(task)] = static_cast<JobIndex>(jobs.size());
    jobs.push_back({.name = platform.name(task),
                    .task = task.id,
                    .grade = platform.grading().grade(task.id),
                    .runs = runs,
                    .priority = priority_of(platform, task),
                    .needs = runs ? task.needs : std::vector<Need>()});
  }
  for (Job& job : jobs) {
    for (const TaskIndex awaited : platform.tasks()[platform.index_of(job.task)].awaited) {
      if (job_of[awaited] != kNoJob) job.awaited.push_back(job_of[awaited]);
    }
  }
  return jobs;
}

// From the widest of the marks' spreads, allowing for how little a few nights tell (about as Student's t does).
double margin_of_marks(const Past& past) {
  constexpr double kAssumedMargin = 0.06;
  std::array<std::vector<Sample>, kMarks.size()> series;
  for (std::size_t night = past.nights.size() - std::min(past.nights.size(), kNightsOfWaits);
       night < past.nights.size(); ++night) {
    const Marks marks = marks_of(ends_in(*past.nights[night]));
    for (std::size_t mark = 0; mark < kMarks.size() && marks.front() > 0; ++mark) {
      series.at(mark).push_back({past.occurrences[night], std::log(marks.at(mark))});
    }
  }
  const auto nights = static_cast<double>(series.front().size());
  if (nights < 3) return kAssumedMargin;
  double spread = 0;
  for (const std::vector<Sample>& samples : series) spread = std::max(spread, estimate(samples, past.target).spread);
  return spread * (2 + 3 / (nights - 2));
}

// Days are not all equally long.
Time start_after(Time start, const Series& series, const Zone& zone) {
  if (series.cadence != Days{1}) return start + series.cadence;
  return zone.next(zone.time_of_day(start), start + std::chrono::hours{12});
}

}  // namespace

Learner::Learner(const Platform& platform)
    : platform_(platform), series_(main_series(platform)), waits_(series_.finished.size()) {}

Time Learner::next_start() const {
  if (series_.in_progress != nullptr) return series_.in_progress->start;
  return start_after(series_.finished.back()->start, series_, platform_.settings().zone);
}

Batch Learner::next_night(std::optional<Day> day) const {
  if (series_.finished.empty()) {
    throw Error(
        "there is no history to learn from: the sandbox needs one finished batch of runs with 'started' and 'ended'");
  }
  const Zone& zone = platform_.settings().zone;
  Time start = next_start();
  if (day && *day < zone.day_at(series_.finished.back()->start)) {
    throw Error(
        fmt::format("{} is before the last finished batch; 'sandbox backtest' shows past ones", format_day(*day)),
        Error::Kind::usage);
  }
  if (day > zone.day_at(start)) start = zone.at(*day, zone.time_of_day(start));
  return learn(series_.finished.size(), start);
}

Batch Learner::past_night(std::size_t position) const {
  return learn(position, series_.finished[position]->start);
}

Batch Learner::learn(std::size_t nights, Time start) const {
  const ModelSettings& settings = platform_.settings();
  const std::size_t first = nights - std::min(nights, kMostNights);
  Past past{platform_, std::span(series_.finished).subspan(first, nights - first), {}, start, {}, series_.cadence};
  const auto occurrence_of = [&](Time time, std::size_t position) {
    return past.is_daily() ? Occurrence::on(settings.zone.day_at(time)) : Occurrence{static_cast<double>(position)};
  };
  for (const Night* night : past.nights)
    past.occurrences.push_back(occurrence_of(night->start, past.occurrences.size()));
  past.target = occurrence_of(start, past.nights.size());

  const std::size_t first_wait = nights - std::min(nights, kNightsOfWaits);
  for (std::size_t night = first_wait; night < nights; ++night) {
    if (waits_[night].empty()) waits_[night] = waits_in(platform_, *series_.finished[night]);
  }
  Batch batch{.start = start,
              .nights = past.nights.size(),
              .jobs = jobs_of(platform_, members_of(past)),
              .resources = platform_.resources()};
  batch.echoes.assign(nights - first_wait, std::vector<Echo>(batch.jobs.size()));
  learn_durations(past, batch);
  learn_retries_and_costs(past, batch);
  learn_starts_and_delays(past, std::span(waits_).subspan(first_wait, nights - first_wait), batch);
  batch.mark_margin = margin_of_marks(past);
  batch.move_start_to_first_job();
  batch.goals = goals_of(platform_, batch);
  return batch;
}

}  // namespace steward
