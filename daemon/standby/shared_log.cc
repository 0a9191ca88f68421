#include "daemon/standby/shared_log.h"

#include <fmt/format.h>

#include <random>

#include "actions/actor.h"
#include "base/error.h"
#include "daemon/instance.h"
#include "daemon/standby/standby.h"

namespace steward {
namespace {

using namespace std::chrono_literals;
using Kind = Utterance::Kind;

KafkaSettings settings_of(KafkaSettings settings, const StandbySettings& standby) {
  settings.topics = {standby.topic};
  const auto patience = std::chrono::ceil<std::chrono::milliseconds>(std::min<Duration>(standby.timeout, 20s));
  settings.properties.try_emplace("message.timeout.ms", std::to_string(patience.count()));
  return settings;
}

}  // namespace

SharedLog::SharedLog(Instance& instance, const StandbySettings& settings, KafkaSettings kafka, std::string identity)
    : instance_(instance),
      identity_(std::move(identity)),
      timeout_(settings.timeout),
      settings_(settings_of(std::move(kafka), settings)),
      process_(fmt::format("{:08x}", std::random_device()())),
      log_(settings_),
      file_(instance.config()->state / kStandbyFile) {
  const bool has_a_past = instance.store().snapshot()->size() > 0;
  succession_ = file_.load().value_or(Succession{.origin = has_a_past ? instance.store().id() : ""});
  file_.save(succession_);
  follower_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

SharedLog::~SharedLog() = default;

SharedLog::View SharedLog::view() const {
  const std::lock_guard lock(mutex_);
  return {succession_, own_term_ == succession_.term && succession_.actor == identity_ && !succession_.has_resigned,
          std::chrono::floor<Duration>(SteadyClock::now() - heard_)};
}

Verdict SharedLog::say(Utterance utterance) {
  std::unique_lock lock(mutex_);
  utterance.from = identity_;
  utterance.nonce = fmt::format("{}-{}", process_, ++said_);
  if (utterance.kind == Kind::claim) utterance.text = succession_.origin;
  const auto awaited = awaited_.try_emplace(utterance.nonce).first;
  lock.unlock();
  std::string problem = fmt::format("Kafka topic {}: a record was not read back in time", settings_.topics.front());
  bool is_appended = false;
  try {
    log_.append(to_record(utterance));
    is_appended = true;
  } catch (const Error& error) {
    problem = error.what();
  }
  lock.lock();
  if (is_appended) changed_.wait_for(lock, timeout_, [&] { return awaited->second.has_value(); });
  const std::optional<Verdict> verdict = awaited->second;
  awaited_.erase(awaited);
  if (!verdict) throw Error(problem, Error::Kind::unavailable);
  return *verdict;
}

bool SharedLog::is_read_to_its_end() {
  try {
    const std::int64_t end = log_.view().end;
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, 500ms, [&] { return succession_.next_offset >= end; });
  } catch (const Error&) {
    const std::lock_guard lock(mutex_);
    if (own_term_ != succession_.term) heard_ = SteadyClock::now();
    throw;
  }
}

void SharedLog::note_halt_file(bool is_there) {
  const std::lock_guard lock(mutex_);
  succession_.has_halt_file = is_there;
  file_.save(succession_);
}

void SharedLog::follow(const std::stop_token& stop) {
  std::string last_problem;
  while (!stop.stop_requested()) {
    try {
      PartitionReader reader(settings_, find_place());
      while (!stop.stop_requested()) {
        if (const std::optional<std::string> record = reader.next(100ms)) take(*record);
      }
    } catch (const Error& error) {
      if (std::exchange(last_problem, error.what()) != error.what()) {
        log(LogLevel::warning, "the standby's topic cannot be followed", {{"cause", error.what()}});
      }
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, stop, 500ms, [] { return false; });
    }
  }
}

// A gap holds every action until a person has looked at it.
void SharedLog::record_gap(std::int64_t expected, std::int64_t resumed, const std::string& cause) {
  const std::string advice = cause + "; restore this state from a backup of the daemon that acts";
  instance_.deliver_here({.gaps = {{settings_.topics.front(), 0, expected, resumed, advice}}});
  log(LogLevel::error, "this daemon lacks what another knows", {{"cause", advice}});
}

std::int64_t SharedLog::find_place() {
  const LogView bounds = log_.view();
  const std::lock_guard lock(mutex_);
  const std::int64_t expected = succession_.next_offset;
  if (bounds.start <= expected && expected <= bounds.end) return expected;
  record_gap(expected, bounds.start, "the topic no longer holds all actions, vetoes and halts");
  succession_.next_offset = bounds.start;
  succession_.term = own_term_ = -1;
  succession_.actor = "another daemon";
  succession_.has_resigned = false;  // So that a claim waits for silence.
  file_.save(succession_);
  return bounds.start;
}

void SharedLog::take(const std::string& record) {
  const std::lock_guard lock(mutex_);
  Succession next = succession_;
  Utterance utterance;
  try {
    utterance = parse_utterance(record);
  } catch (const Error& error) {
    record_gap(next.next_offset, next.next_offset + 1, fmt::format("a record is not understood ({})", error.what()));
  }
  const bool is_claim = utterance.kind == Kind::claim;
  const std::string& origin = utterance.text;
  if (is_claim && !origin.empty() && origin != instance_.store().id() && origin != next.known_origin) {
    record_gap(next.next_offset, next.next_offset,
               name_in(utterance.from) + " knows things from before it had a standby");
    next.known_origin = origin;
  }
  const Verdict verdict = next.take(utterance, instance_.journal());
  file_.save(next);
  succession_ = std::move(next);

  if (is_claim && utterance.nonce.starts_with(process_)) own_term_ = succession_.term;
  if (is_claim || (utterance.kind == Kind::beat && verdict == Verdict::taken)) heard_ = SteadyClock::now();
  if (const auto awaited = awaited_.find(utterance.nonce); awaited != awaited_.end()) awaited->second = verdict;
  changed_.notify_all();
}

}  // namespace steward
