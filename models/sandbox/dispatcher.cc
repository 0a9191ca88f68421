#include "models/sandbox/dispatcher.h"

namespace steward {
namespace {

constexpr double kRoundingError = 1e-6;

}  // namespace

Dispatcher::Dispatcher(const Batch& batch) {
  for (const Resource& resource : batch.resources) capacities_.push_back(resource.capacity + kRoundingError);
  std::map<std::vector<Need>, std::uint32_t> queue_by_needs;
  tickets_.reserve(batch.jobs.size());
  queue_of_.reserve(batch.jobs.size());
  for (const Job& job : batch.jobs) {
    const auto [entry, is_new] = queue_by_needs.try_emplace(job.needs, queues_.size());
    if (is_new) queues_.push_back({job.needs});
    queue_of_.push_back(entry->second);
    tickets_.push_back({job.priority, 0, job.rank, static_cast<JobIndex>(tickets_.size())});
  }
  group_queues();
  reset();
}

void Dispatcher::group_queues() {
  const auto nothing = static_cast<NodeId>(capacities_.size());
  std::vector<Arc> links;
  for (const Queue& queue : queues_) {
    for (const Need& need : queue.needs) {
      links.emplace_back(queue.needs.front().resource, need.resource);
      links.emplace_back(need.resource, queue.needs.front().resource);
    }
  }
  const std::vector<NodeId> group_of = Adjacency(nothing + 1, links).components();
  for (Queue& queue : queues_) queue.group = group_of[queue.needs.empty() ? nothing : queue.needs.front().resource];
  groups_.resize(nothing + 1);
}

void Dispatcher::reset() {
  free_ = capacities_;
}

void Dispatcher::note_change(std::uint32_t group) {
  if (!std::exchange(groups_[group].has_changed, true)) changed_.push_back(group);
}

void Dispatcher::enqueue(JobIndex job, Millis ready) {
  Queue& queue = queues_[queue_of_[job]];
  if (queue.tickets.empty()) groups_[queue.group].waiting.push_back(queue_of_[job]);
  queue.tickets.push_back(tickets_[job]);
  queue.tickets.back().ready = ready;
  std::push_heap(queue.tickets.begin(), queue.tickets.end());
  if (fits(queue)) note_change(queue.group);
}

void Dispatcher::seize(JobIndex job) {
  for (const Need& need : queues_[queue_of_[job]].needs) free_[need.resource] -= need.amount;
}

void Dispatcher::release(JobIndex job) {
  const Queue& queue = queues_[queue_of_[job]];
  for (const Need& need : queue.needs) free_[need.resource] += need.amount;
  note_change(queue.group);
}

bool Dispatcher::fits(const Queue& queue) const {
  return std::ranges::all_of(queue.needs, [&](const Need& need) { return need.amount <= free_[need.resource]; });
}

JobIndex Dispatcher::next_in(Group& group) {
  std::uint32_t* best = nullptr;
  for (std::uint32_t& each : group.waiting) {
    const Queue& queue = queues_[each];
    if (fits(queue) && (best == nullptr || queues_[*best].tickets.front() < queue.tickets.front())) best = &each;
  }
  if (best == nullptr) return kNoJob;
  std::vector<Ticket>& tickets = queues_[*best].tickets;
  const JobIndex job = tickets.front().job;
  std::pop_heap(tickets.begin(), tickets.end());
  tickets.pop_back();
  if (tickets.empty()) {
    *best = group.waiting.back();
    group.waiting.pop_back();
  }
  seize(job);
  return job;
}

JobIndex Dispatcher::next() {
  for (; !changed_.empty(); changed_.pop_back()) {
    Group& group = groups_[changed_.back()];
    if (const JobIndex job = next_in(group); job != kNoJob) return job;
    group.has_changed = false;
  }
  return kNoJob;
}

}  // namespace steward
