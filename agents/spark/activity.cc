#include "agents/spark/activity.h"

#include <algorithm>

#include "protocol/openlineage_names.h"

namespace steward::spark {
namespace {

// Adaptive execution and limits cancel jobs that are no longer needed, and so does stopping a stream.
bool is_mere_cancellation(const std::string& error) {
  const std::string_view start = std::string_view(error).substr(0, 100);
  return start.find(" cancelled") != std::string_view::npos && start.find("shut down") == std::string_view::npos;
}

std::optional<Written> written_by(const Execution& execution, std::optional<Written> total) {
  for (const auto& [id, count] : execution.counts) {
    if (!total) total.emplace();
    (execution.counters.at(id) == Execution::Counter::files ? total->files : total->bytes) += count;
  }
  return total;
}

void add_reads(Effects& whole, const Effects& part) {
  whole.reads.insert(part.reads.begin(), part.reads.end());
  whole.reads_unseen |= part.reads_unseen;
}

// The inner write of CREATE TABLE AS names only the folder.
void add_location(Dataset& table, const Dataset& inner) {
  if (is_path(table.ref) || table.location) return;
  table.location = is_path(inner.ref) ? inner.ref : inner.location;
}

}  // namespace

Execution& Activity::start_execution(Id id, std::optional<Id> root) {
  Running started;
  started.root = root.value_or(id);
  for (auto open = executions_.rbegin(); open != executions_.rend() && root != id; ++open) {
    const Running& other = open->second;
    const bool may_nest = other.effects.is_wrapper || !other.stream.empty();
    if (open->first == id || (root ? other.root != *root : !may_nest || other.open_jobs > 0 || other.awaits_jobs)) {
      continue;
    }
    started.parent = open->first;
    started.stream = other.stream;
    break;
  }
  return executions_[id] = std::move(started);
}

Activity::Running* Activity::running(std::optional<Id> id) {
  const auto found = id ? executions_.find(*id) : executions_.end();
  return found == executions_.end() ? nullptr : &found->second;
}

Execution* Activity::execution(Id id) {
  return running(id);
}

Execution* Activity::execution_of_stage(Id stage) {
  for (const auto& [id, job] : jobs_) {
    if (std::ranges::find(job.stages, stage) != job.stages.end()) return running(job.execution);
  }
  return nullptr;
}

void Activity::end_execution(Id id, const std::optional<std::string>& error) {
  Running* ended = running(id);
  if (ended == nullptr) return;
  // A failed job's end may be logged after its execution's.
  ended->awaits_jobs = !error && ended->open_jobs > 0;
  if (ended->awaits_jobs) return;
  const std::optional<std::string> failure = !error ? ended->job_failure : error->empty() ? std::nullopt : error;
  close(id, !failure, failure);
}

void Activity::close(Id id, bool is_committed, const std::optional<std::string>& error) {
  Running closed = std::move(executions_.extract(id).mapped());
  Effects& effects = closed.effects;
  if (effects.reads.empty()) {
    effects.reads = std::move(closed.described.reads);
    effects.unresolved_reads.merge(closed.described.unresolved_reads);
  }
  const std::optional<Written> written = written_by(closed, closed.written_below);
  Running* parent = running(closed.parent);
  if (parent != nullptr && error) parent->job_failure = error;
  if (parent != nullptr && parent->effects.target && (parent->effects.is_wrapper || !effects.target)) {
    add_reads(parent->effects, effects);
    if (effects.target) add_location(*parent->effects.target, *effects.target);
    // The wrapper has named the target, so no write is left unresolved.
    parent->effects.unresolved_reads.merge(effects.unresolved_reads);
    if (written) parent->written_below = written;
    return;
  }
  if (!closed.stream.empty()) {
    Stream& stream = streams_[closed.stream];
    if (effects.target && is_committed) stream.batch_targets.insert(*effects.target);
    if (!effects.target) add_reads(stream.effects, effects);
  } else if (error) {
    fail(*error);
    if (effects.target) failed_writes_[effects.target->ref] = *error;
  } else if (effects.target && is_committed) {
    failed_writes_.erase(effects.target->ref);
  }
  data_.add(effects, is_committed, written);
}

void Activity::start_job(Id id, std::optional<Id> execution, std::vector<Id> stages) {
  if (Running* owner = running(execution)) ++owner->open_jobs;
  jobs_[id] = {execution, std::move(stages), failures_};
}

void Activity::end_job(Id id, const std::optional<std::string>& error) {
  const auto entry = jobs_.extract(id);
  if (!entry) return;
  const Job& job = entry.mapped();
  const bool has_failed = error && !is_mere_cancellation(*error);
  // Work that began after a failure shows that the application handled it.
  if (!error && job.failures_before == failures_) last_failure_.reset();
  if (has_failed && !job.execution) fail(*error);
  Running* owner = running(job.execution);
  if (owner == nullptr) return;
  if (has_failed) owner->job_failure = error;
  if (--owner->open_jobs == 0 && owner->awaits_jobs) end_execution(*job.execution, std::nullopt);
}

void Activity::fail(const std::string& error) {
  ++failures_;
  last_failure_ = error;
}

void Activity::finish(bool has_ended) {
  while (!executions_.empty()) {
    const auto& [id, open] = *executions_.rbegin();
    std::optional<std::string> error = open.job_failure;
    if (!error && has_ended && open.effects.target && !open.awaits_jobs) error = "it ended during a write";
    close(id, open.awaits_jobs && !error, error);
  }
  for (auto& [run, stream] : streams_) {
    data_.add(stream.effects, stream.has_committed);
    for (const Dataset& target : stream.batch_targets) {
      stream.effects.target = target;
      data_.add(stream.effects, true);
    }
  }
  data_.finish();
}

std::optional<std::string> Activity::failure() const {
  if (!failed_writes_.empty()) return failed_writes_.begin()->second;
  return last_failure_ ? last_failure_ : stream_failure_;
}

}  // namespace steward::spark
