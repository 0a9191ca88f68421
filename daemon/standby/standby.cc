#include "daemon/standby/standby.h"

#include <fmt/format.h>

#include <condition_variable>
#include <random>

#include "actions/actor.h"
#include "agents/engine/catalog.h"
#include "base/error.h"
#include "base/text.h"
#include "daemon/governor.h"
#include "daemon/outlets.h"
#include "daemon/standby/shared_log.h"
#include "protocol/kafka/log_ends.h"

namespace steward {
namespace {

using Kind = Utterance::Kind;

constexpr Duration kTick = std::chrono::milliseconds{250};
constexpr std::string_view kOutdated = "another daemon has acted since this run began";
constexpr int kBeatsInATimeout = 5;

// A backup leaves this file out, so neither a copied configuration nor a restored state passes for the original.
std::string mark_of(const Path& state) {
  const Path file = state / "standby.mark";
  if (!std::filesystem::exists(file)) write_file(file, fmt::format("{:08x}", std::random_device()()));
  return std::string(trim(read_file(file)));
}

}  // namespace

Standby::Standby(Instance& instance, StandbySettings settings, const KafkaSettings& kafka)
    : instance_(instance), settings_(std::move(settings)), kafka_(kafka), commands_(kafka_outlet(kafka)) {
  instance_.journal().record_through([this](const Step& step) { return record(step); });
}

Standby::~Standby() = default;

void Standby::start() {
  identity_ = actor_of(settings_.name, mark_of(instance_.config()->state));
  ends_ = std::make_unique<LogEnds>(kafka_);
  log_ = std::make_unique<SharedLog>(instance_, settings_, kafka_, identity_);
  ticker_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Standby::stop() {
  ticker_ = {};
  try {
    share_the_switch();
    if (status().acts) log_->say({.kind = Kind::resign, .term = log_->view().succession.term});
  } catch (const Error& error) {
    log(LogLevel::warning, "could not hand over; the standby will notice by itself", {{"cause", error.what()}});
  }
}

StandbyStatus Standby::status() const {
  if (!log_) return {.name = settings_.name, .reason = "with a 'standby', only a running daemon acts"};
  const SharedLog::View view = log_->view();
  const std::string actor = view.succession.has_resigned ? "" : view.succession.actor;
  StandbyStatus status{settings_.name, name_in(actor), view.is_mine && view.silence < settings_.timeout};
  if (status.acts) return status;
  if (view.is_mine) {
    status.reason = "this daemon cannot reach Kafka, and so cannot know that it alone acts";
  } else if (actor.empty() || actor == identity_) {
    status.reason = "this daemon stands by until it has read its topics to their end";
  } else {
    status.reason = fmt::format("this daemon stands by; {} acts", printable(status.actor, 80));
  }
  return status;
}

void Standby::begin_work() {
  if (!log_) return;
  const SharedLog::View view = log_->view();
  term_of_work_ = view.is_mine ? view.succession.term : -1;
}

std::string Standby::objection() {
  if (const StandbyStatus now = status(); !now.acts) return now.reason;
  if (log_->view().succession.term != term_of_work_) return std::string(kOutdated);
  try {
    return has_read_all_commands(settings_.timeout) ? "" : "the Kafka consumer has not caught up";
  } catch (const Error& error) {
    return error.what();
  }
}

// What is still in the topics may be a legal hold.
bool Standby::has_read_all_commands(Duration patience) {
  std::vector<LogPosition> unread = ends_->ask();
  for (const auto deadline = SteadyClock::now() + patience;;
       std::this_thread::sleep_for(std::chrono::milliseconds{20})) {
    std::vector<LogPosition> saved;
    instance_.store().read_intake([&](IntakeLog& intake) { saved = intake.positions(); });
    for (const LogPosition& position : saved) {
      std::erase_if(unread, [&](const LogPosition& end) {
        return end.topic == position.topic && end.partition == position.partition &&
               end.next_offset <= position.next_offset;
      });
    }
    if (unread.empty() || SteadyClock::now() >= deadline) return unread.empty();
  }
}

bool Standby::catch_up() {
  try {
    return log_ && log_->say({Kind::look}) == Verdict::taken;
  } catch (const Error&) {
    return false;
  }
}

void Standby::pass_on(const Delivery& delivery, const Receipt& receipt) {
  std::vector<Message> accepted;
  for (std::size_t index = 0; index < delivery.messages.size(); ++index) {
    const bool is_refused = std::ranges::binary_search(receipt.refusals, index, {}, &Refusal::index);
    if (!is_refused) accepted.push_back(delivery.messages[index]);
  }
  if (accepted.empty()) return;
  const std::lock_guard lock(passing_);
  const std::vector<std::string> failures = commands_.deliver(accepted);
  if (!failures.empty()) throw Error("the standby cannot be told: " + failures.front());
}

bool Standby::record(const Step& step) {
  // The engine's tables are this daemon's alone.
  if (step.subject.ref.ns == engine_agent::kActivityNamespace) return instance_.journal().record_here(step);
  const Verdict verdict = log_ ? log_->say({.kind = Kind::step, .term = term_of_work_, .step = step}) : Verdict::fenced;
  if (verdict != Verdict::fenced) return verdict == Verdict::taken;
  const StandbyStatus now = status();
  throw Error(now.acts ? std::string(kOutdated) : now.reason, Error::Kind::unavailable);
}

void Standby::run(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  std::string last_problem;
  for (bool acted = false; !stop.stop_requested(); never.wait_for(lock, stop, kTick, [] { return false; })) {
    try {
      tick();
      last_problem.clear();
    } catch (const std::exception& error) {
      if (std::exchange(last_problem, error.what()) != error.what()) {
        log(LogLevel::warning, "the standby cannot be reached", {{"cause", error.what()}});
      }
    }
    const StandbyStatus now = status();
    if (std::exchange(acted, now.acts) == now.acts) continue;
    log(LogLevel::info, now.acts ? "this daemon acts" : now.reason, {{"name", now.name}});
  }
}

void Standby::tick() {
  if (const SharedLog::View view = log_->view(); view.is_mine) {
    if (view.silence >= settings_.timeout / kBeatsInATimeout)
      log_->say({.kind = Kind::beat, .term = view.succession.term});
    share_the_switch();
    return;
  }
  if (!log_->is_read_to_its_end()) return;
  share_the_switch();
  // The second look is for what was said during the wait.
  if (!should_claim() || !has_read_all_commands(4 * kTick) || !log_->is_read_to_its_end() || !should_claim()) return;
  share_the_switch();
  log_->say({Kind::claim});
  has_claimed_ = true;
}

// A change of the file here goes to the others, and else theirs comes here.
void Standby::share_the_switch() {
  if (!log_) throw Error("no daemon serves this state", Error::Kind::unavailable);
  const std::lock_guard lock(switching_);
  const Succession known = log_->view().succession;
  const Path file = halt_file(instance_.config()->state);
  const bool is_there = std::filesystem::exists(file);
  if (is_there != known.has_halt_file) {
    log_->say(is_there ? Utterance{.kind = Kind::halt, .text = printable(trim(read_file(file)), 200)}
                       : Utterance{Kind::resume});
    log_->note_halt_file(is_there);
  } else if (is_there != known.halt.has_value()) {
    if (known.halt) write_file(file, *known.halt + '\n');
    if (!known.halt) std::filesystem::remove(file);
    log_->note_halt_file(!is_there);
  }
}

bool Standby::should_claim() {
  const SharedLog::View view = log_->view();
  const bool has_restarted = view.succession.actor == identity_ && !has_claimed_;
  return view.succession.has_resigned || has_restarted || view.silence >= settings_.timeout;
}

}  // namespace steward
