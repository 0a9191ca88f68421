#include "models/sandbox/simulator.h"

namespace steward {

Simulator::Simulator(const Batch& batch)
    : batch_(batch), waiters_(waiters_in(batch)), dispatcher_(batch), timeline_(batch.jobs.size()) {
  profiles_.reserve(batch.jobs.size());
  for (const Job& job : batch.jobs) {
    profiles_.push_back({job.lag, job.dispatch, job.duration, in_millis(job.fixed_start),
                         static_cast<std::uint32_t>(job.awaited.size()), job.duration.seconds > 0,
                         job.retries.chance > 0, is_known(job.began)});
  }
}

const Timeline& Simulator::run(std::uint64_t seed) {
  begin(seed);
  while (true) {
    while (!events_.empty() && events_.front().time <= now_) {
      std::pop_heap(events_.begin(), events_.end());
      const Event event = events_.back();
      events_.pop_back();
      if (event.is_end) {
        finish(event.job);
      } else {
        dispatcher_.enqueue(event.job, now_);
      }
    }
    for (JobIndex job = dispatcher_.next(); job != kNoJob; job = dispatcher_.next()) start(job);
    if (events_.empty()) return timeline_;
    now_ = events_.front().time;
  }
}

void Simulator::begin(std::uint64_t seed) {
  dice_ = Dice(seed, batch_.echoes);
  pace_ = dice_.draw({1, batch_.shared_spread}, 0, Dice::Purpose::night);
  now_ = in_millis(batch_.elapsed);
  dispatcher_.reset();
  failures_.assign(profiles_.size(), 0);
  waits_left_.resize(profiles_.size());
  for (JobIndex job = 0; job < profiles_.size(); ++job) {
    waits_left_[job] = profiles_[job].awaited;
    if (profiles_[job].has_begun) {
      resume(job);
    } else if (waits_left_[job] == 0) {
      release_from_waits(job);
    }
  }
}

// A job that has outlasted its time is taken to need about as long again as it is overdue.
void Simulator::resume(JobIndex job) {
  const Job& known = batch_.jobs[job];
  double end = known.ended;
  if (!is_known(end)) end = known.began + pace_ * dice_.draw(known.duration, job, Dice::Purpose::duration);
  if (!is_known(known.ended) && end < batch_.elapsed) {
    const double overdue = batch_.elapsed - known.began - known.duration.seconds;
    const Varying rest{std::max(overdue, known.duration.spread * known.duration.seconds / 2), 0.7};
    end = batch_.elapsed + dice_.draw(rest, job, Dice::Purpose::overrun);
  }
  const Millis began = in_millis(known.began);
  timeline_[job] = {began, began, began, in_millis(end)};
  if (profiles_[job].takes_time) dispatcher_.seize(job);
  schedule({timeline_[job].ended, job, true});
}

void Simulator::schedule(Event event) {
  events_.push_back(event);
  std::push_heap(events_.begin(), events_.end());
}

void Simulator::release_from_waits(JobIndex job) {
  const Profile& profile = profiles_[job];
  const Millis ready =
      std::max(now_, profile.fixed_start) + in_millis(dice_.draw(profile.lag, job, Dice::Purpose::lag));
  timeline_[job] = {ready, ready, ready, ready};
  if (!profile.takes_time || ready > now_) {
    schedule({ready, job, !profile.takes_time});
  } else {
    dispatcher_.enqueue(job, now_);
  }
}

bool Simulator::will_fail(JobIndex job) const {
  if (!profiles_[job].may_fail || profiles_[job].has_begun) return false;
  const Retries& retries = batch_.jobs[job].retries;
  return failures_[job] < retries.most && dice_.fails(retries.chance, job, failures_[job]);
}

void Simulator::start(JobIndex job) {
  const double seconds = will_fail(job) ? batch_.jobs[job].retries.failed_seconds
                                        : pace_ * dice_.draw(profiles_[job].duration, job, Dice::Purpose::duration);
  Passage& passage = timeline_[job];
  passage.dispatched = now_;
  passage.started = now_ + in_millis(dice_.draw(profiles_[job].dispatch, job, Dice::Purpose::dispatch));
  passage.ended = passage.started + in_millis(seconds);
  schedule({passage.ended, job, true});
}

void Simulator::finish(JobIndex job) {
  if (profiles_[job].takes_time) dispatcher_.release(job);
  if (profiles_[job].takes_time && will_fail(job)) {
    ++failures_[job];
    timeline_[job].ready = now_ + in_millis(batch_.jobs[job].retries.pause_seconds);
    schedule({timeline_[job].ready, job, false});
    return;
  }
  for (const JobIndex waiter : waiters_[job]) {
    if (--waits_left_[waiter] == 0 && !profiles_[waiter].has_begun) release_from_waits(waiter);
  }
}

std::vector<double> ends_in(const Batch& batch, const Timeline& timeline) {
  std::vector<double> ends;
  ends.reserve(timeline.size());
  for (JobIndex job = 0; job < timeline.size(); ++job) {
    if (batch.jobs[job].runs) ends.push_back(in_seconds(timeline[job].ended));
  }
  return ends;
}

double end_of(const Goal& goal, const Timeline& timeline) {
  Millis end = std::numeric_limits<Millis>::min();
  for (const JobIndex job : goal.jobs) end = std::max(end, timeline[job].ended);
  return in_seconds(end);
}

}  // namespace steward
