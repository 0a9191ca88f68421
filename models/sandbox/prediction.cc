#include "models/sandbox/prediction.h"

#include "base/error.h"

namespace steward {
namespace {

constexpr std::size_t kPercents = 100;

// The first value is the typical night's. Under three nights the noise is only assumed, and must not move the figure.
Range range_of(std::vector<double> values, const Batch& batch) {
  const double typical = values.front();
  values.erase(values.begin());
  const double figure = batch.nights < 3 ? typical : median(values);
  return {figure, std::min(figure, quantile(values, 0.025)), std::max(figure, quantile(values, 0.975))};
}

// The model knows only part of what varies, so an interval is at least as wide as real nights have been.
Range widened(Range range, const Batch& batch) {
  // Beyond this it is retries or stalls that differ, which only add time, and which the plays themselves show.
  constexpr double kWidestMargin = 0.2;
  const double margin = std::min(batch.mark_margin, kWidestMargin) * std::max(0.0, range.median - batch.elapsed);
  return {range.median, std::min(range.low, range.median - margin), std::max(range.high, range.median + margin)};
}

std::vector<double> peaks_in(const Batch& batch, const Timeline& timeline) {
  std::vector<std::tuple<Millis, double, std::uint32_t>> changes;
  for (JobIndex job = 0; job < timeline.size(); ++job) {
    for (const Need& need : batch.jobs[job].needs) {
      changes.emplace_back(timeline[job].dispatched, need.amount, need.resource);
      changes.emplace_back(timeline[job].ended, -need.amount, need.resource);
    }
  }
  std::ranges::sort(changes);
  std::vector<double> held(batch.resources.size());
  std::vector<double> peaks(batch.resources.size());
  for (const auto& [time, amount, resource] : changes)
    peaks[resource] = std::max(peaks[resource], held[resource] += amount);
  return peaks;
}

}  // namespace

Prediction predict(const Batch& batch, const Trials& trials) {
  if (const std::string flaw = flaw_of(batch); !flaw.empty()) throw Error(flaw);
  if (std::ranges::none_of(batch.jobs, &Job::runs)) throw Error("no task runs in that night");
  Prediction prediction{trials.runs.value_or(std::clamp<std::size_t>(1'000'000 / batch.jobs.size(), 20, 1000))};
  std::vector<std::vector<double>> marks(kPercents);
  std::vector<std::vector<double>> readies(batch.goals.size());
  Simulator simulator(batch);
  for (std::size_t run = 0; run <= prediction.runs; ++run) {
    const Timeline& timeline = simulator.run(run == 0 ? 0 : (trials.seed << 32U) + run);
    std::vector<double> ends = ends_in(batch, timeline);
    std::ranges::sort(ends);
    for (std::size_t percent = 1; percent <= kPercents; ++percent) {
      marks[percent - 1].push_back(ends[(ends.size() * percent + kPercents - 1) / kPercents - 1]);
    }
    for (std::size_t goal = 0; goal < readies.size(); ++goal)
      readies[goal].push_back(end_of(batch.goals[goal], timeline));
  }
  std::ranges::transform(kMarks, prediction.marks.begin(),
                         [&](int percent) { return widened(range_of(marks[percent - 1], batch), batch); });
  for (const std::vector<double>& mark : marks) prediction.curve.push_back(range_of(mark, batch).median);
  for (std::size_t goal = 0; goal < readies.size(); ++goal) {
    const auto misses = std::ranges::count_if(std::span(readies[goal]).subspan(1),
                                              [&](double ready) { return ready > batch.goals[goal].deadline; });
    prediction.goals.push_back(
        {range_of(readies[goal], batch), static_cast<double>(misses) / static_cast<double>(prediction.runs)});
  }
  return prediction;
}

std::vector<ResourceUse> use_of_resources(const Batch& batch) {
  const Timeline timeline = Simulator(batch).run(0);
  Batch unlimited = batch;
  for (Resource& resource : unlimited.resources) resource.capacity = std::numeric_limits<double>::infinity();
  const std::vector<double> peaks = peaks_in(batch, timeline);
  const std::vector<double> wanted = peaks_in(unlimited, Simulator(unlimited).run(0));
  const double length = mark_of(ends_in(batch, timeline), 100);
  std::vector<ResourceUse> uses(peaks.size());
  for (std::size_t resource = 0; resource < uses.size(); ++resource)
    uses[resource] = {peaks[resource], wanted[resource]};
  for (JobIndex job = 0; job < timeline.size() && length > 0; ++job) {
    const double share = in_seconds(timeline[job].ended - timeline[job].dispatched) / length;
    for (const Need& need : batch.jobs[job].needs) {
      uses[need.resource].busy_share += share * need.amount / batch.resources[need.resource].capacity;
    }
  }
  return uses;
}

}  // namespace steward
