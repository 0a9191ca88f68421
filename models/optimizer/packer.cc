#include "models/optimizer/packer.h"

namespace steward {
namespace {

constexpr Millis kEndOfTime = std::numeric_limits<Millis>::max();
constexpr double kRoundingError = 1e-7;

}  // namespace

Packer::Packer(const Batch& batch)
    : waiters_(waiters_in(batch)), ends_(batch.jobs.size()), end_periods_(batch.jobs.size()) {
  std::vector<Arc> arcs;
  std::vector<double> demands(batch.resources.size());
  for (const Job& job : batch.jobs) {
    for (const JobIndex awaited : job.awaited) arcs.emplace_back(lengths_.size(), awaited);
    for (const Need& need : job.needs) demands[need.resource] += need.amount;
    lengths_.push_back(job.duration.seconds > 0 ? in_millis(job.dispatch.seconds) + in_millis(job.duration.seconds)
                                                : 0);
    lags_.push_back(in_millis(job.lag.seconds));
    fixed_starts_.push_back(in_millis(job.fixed_start));
  }
  awaited_ = Adjacency(static_cast<NodeId>(batch.jobs.size()), arcs);
  std::map<std::uint32_t, std::size_t> columns;
  for (std::uint32_t resource = 0; resource < demands.size(); ++resource) {
    if (demands[resource] <= batch.resources[resource].capacity) continue;
    columns[resource] = capacities_.size();
    capacities_.push_back(batch.resources[resource].capacity + kRoundingError);
  }
  needs_.resize(batch.jobs.size() * columns.size());
  for (JobIndex job = 0; job < batch.jobs.size(); ++job) {
    for (const Need& need : batch.jobs[job].needs) {
      if (columns.contains(need.resource)) needs_[job * columns.size() + columns[need.resource]] = need.amount;
    }
  }
  free_.resize((2 * batch.jobs.size() + 2) * columns.size());
}

bool Packer::fits(JobIndex job, std::uint32_t period) const {
  const std::size_t width = capacities_.size();
  bool is_short = false;
  for (std::size_t i = 0; i < width; ++i) is_short |= needs_[job * width + i] > free_[period * width + i];
  return !is_short;
}

// Gives the period that begins at that moment, which lies within this one or at its end.
std::uint32_t Packer::split(std::uint32_t period, Millis at) {
  if (periods_[period].from == at) return period;
  if (periods_[periods_[period].next].from == at) return periods_[period].next;
  const auto later = static_cast<std::uint32_t>(periods_.size());
  periods_.push_back({at, periods_[period].next});
  periods_[period].next = later;
  const std::size_t width = capacities_.size();
  std::copy_n(free_.data() + period * width, width, free_.data() + later * width);
  return later;
}

// The search begins at `period`, which is no later than `earliest`. Gives the period at the job's end.
std::uint32_t Packer::place(JobIndex job, Millis earliest, std::uint32_t period) {
  const auto end_of_period = [&](std::uint32_t each) { return periods_[periods_[each].next].from; };
  while (end_of_period(period) <= earliest) period = periods_[period].next;
  ends_[job] = earliest + lengths_[job];
  if (lengths_[job] == 0) return period;
  std::uint32_t last = period;
  for (std::uint32_t each = period; periods_[each].from < ends_[job]; each = periods_[each].next) {
    last = each;
    if (fits(job, each)) continue;
    period = periods_[each].next;
    ends_[job] = periods_[period].from + lengths_[job];
  }
  const std::uint32_t after = split(last, ends_[job]);
  const std::size_t width = capacities_.size();
  for (period = split(period, ends_[job] - lengths_[job]); period != after; period = periods_[period].next) {
    for (std::size_t i = 0; i < width; ++i) free_[period * width + i] -= needs_[job * width + i];
  }
  return after;
}

// Backward, time runs from the end, and fixed starts play no part.
template <bool Backward>
void Packer::place_all(const std::vector<JobIndex>& order) {
  periods_ = {{0, 1}, {kEndOfTime, 1}};
  std::ranges::copy(capacities_, free_.begin());
  for (const JobIndex job : order) {
    Millis earliest = 0;
    std::uint32_t period = 0;
    for (const JobIndex other : Backward ? waiters_[job] : awaited_[job]) {
      const Millis after = ends_[other] + (Backward ? lags_[other] : 0);
      if (after <= earliest) continue;
      earliest = after;
      period = end_periods_[other];
    }
    if (!Backward) earliest = std::max(earliest, fixed_starts_[job]) + lags_[job];
    end_periods_[job] = place(job, earliest, period);
  }
}

const std::vector<Millis>& Packer::pack(const std::vector<JobIndex>& order) {
  place_all<false>(order);
  return ends_;
}

// By insertion, since it must be stable and the order is nearly right.
void Packer::reverse_by_end(std::vector<JobIndex>& order) {
  std::ranges::reverse(order);
  for (std::size_t next = 1; next < order.size(); ++next) {
    const JobIndex job = order[next];
    std::size_t place = next;
    for (; place > 0 && ends_[order[place - 1]] < ends_[job]; --place) order[place] = order[place - 1];
    order[place] = job;
  }
}

const std::vector<Millis>& Packer::tighten(std::vector<JobIndex>& order) {
  reverse_by_end(order);
  place_all<true>(order);
  reverse_by_end(order);
  return pack(order);
}

}  // namespace steward
