#include "agents/kit/runner.h"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>

#include "agents/kit/differ.h"
#include "agents/kit/secret_keeper.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace steward {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::size_t kLinesInACommit = 5'000;
constexpr std::size_t kBytesInACommit = std::size_t{8} << 20U;
constexpr std::size_t kMostNotes = 1'000;
constexpr int kRetries = 3;
constexpr Duration kUpdatesRemembered = Days{35};
constexpr auto kProgressInterval = std::chrono::seconds{2};

Path ledger_file(const AgentSettings& settings, const PassOptions& options) {
  return options.folder /
         fmt::format("{}-{:08x}.db", settings.kind->name, digest(settings.name + '\n' + options.outlet.name) >> 32U);
}

// With another target or filter it is another source, so that what the old one listed does not seem to have vanished.
std::string source_of(const AgentSettings& settings) {
  SecretKeeper passwords;
  passwords.add_those_in(settings.target);
  std::string identity = passwords.mask(settings.target);
  for (const auto& [name, value] : settings.options) {
    const auto option = std::ranges::find(settings.kind->options, name, &AgentOption::name);
    const bool is_secret = option != settings.kind->options.end() && option->is_secret;
    if (!is_secret && name != "allow_empty") identity += fmt::format("\n{}={}", name, value);
  }
  return fmt::format("{:016x}", digest(identity));
}

class RunningPass : public Pass {
 public:
  RunningPass(const AgentSettings& settings, const PassOptions& options)
      : settings_(settings),
        options_(options),
        ledger_(ledger_file(settings, options), source_of(settings)),
        differ_(ledger_, changes_, options.now) {
    secrets_.add_those_in(settings.target);
    shown_target_ = secrets_.mask(settings.target);
  }

  PassReport run() {
    if (options_.afresh) ledger_.start_afresh();
    drain();
    scan();
    commit();
    if (may_delete_) delete_vanished();
    add_heartbeats();
    commit();
    ledger_.forget_updates_before(options_.now - kUpdatesRemembered);
    drain();
    report_.spooled = ledger_.spooled_count();
    if (report_.beyond_horizon > 0) {
      report_.warnings.push_back(
          fmt::format("{}: {} runs or accesses are older than the store's horizon and were not recorded", shown_target_,
                      report_.beyond_horizon));
    }
    if (!outlet_failure_.empty()) {
      report_.problems.push_back(
          fmt::format("{}; {} commands are kept for the next pass", outlet_failure_, report_.spooled));
    }
    return std::move(report_);
  }

  const std::string& target() const override { return settings_.target; }
  const std::string& shown_target() const override { return shown_target_; }
  Time now() const override { return options_.now; }

  std::optional<std::string> option(const std::string& name) const override {
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  void list(Command command, const std::string& scope) override { offer(std::move(command), scope); }
  std::vector<std::string> listed_elsewhere(const Command& command) override {
    return differ_.listed_elsewhere(command);
  }
  void keep(const std::string& scope) override { differ_.keep(scope); }
  void update(Command command) override { offer(std::move(command), std::nullopt); }

  void emit(Command command) override {
    if (!complete(command, std::nullopt)) return;
    changes_.lines.push_back(to_json_line(command));
    count_change();
  }

  std::optional<std::string> bookmark(const std::string& key) override {
    const auto pending = changes_.bookmarks.find(key);
    if (pending == changes_.bookmarks.end()) return ledger_.bookmark(key);
    return pending->second.empty() ? std::nullopt : std::optional(pending->second);
  }

  void set_bookmark(const std::string& key, const std::string& value) override {
    changes_.bookmarks[key] = value;
    pending_bytes_ += value.size();
    send_if_due();
  }

  std::vector<std::string> bookmark_keys(const std::string& prefix) override {
    commit();
    return ledger_.bookmark_keys(prefix);
  }

  void problem(const std::string& text, const std::optional<std::string>& scope) override {
    if (scope) differ_.keep(*scope);
    may_delete_ &= scope.has_value();
    note(report_.problems, text);
  }

  void warn(const std::string& text) override { note(report_.warnings, text); }
  void add_secret(const std::string& secret) override { secrets_.add(secret); }

  void observes(const std::string& what, const std::string& ns, const std::string& glob) override {
    watches_[{ns, glob}].insert(what);
  }

  void progress(std::uint64_t done, std::uint64_t total, std::string_view unit) override {
    if (options_.stop.stop_requested()) throw Stopped{};
    if (SteadyClock::now() < last_progress_ + kProgressInterval) return;
    last_progress_ = SteadyClock::now();
    tell(total > 0 ? fmt::format("{} of {} {}", done, total, unit) : fmt::format("{} {}", done, unit));
  }

  void retrying(const std::function<void()>& attempt) override {
    Duration wait = options_.first_pause;
    for (int retries = 0;; ++retries, wait *= 2) {
      try {
        attempt();
        return;
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::unavailable || retries == kRetries) throw;
        tell(fmt::format("{}; trying again in {}", error.what(), format_duration(wait)));
      }
      pause(wait);
    }
  }

  void pause(Duration duration) override {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, options_.stop, duration, [] { return false; });
    if (options_.stop.stop_requested()) throw Stopped{};
  }

 private:
  void tell(const std::string& text) const {
    if (options_.tell) options_.tell(printable(secrets_.mask(text)));
  }

  void note(std::vector<std::string>& notes, const std::string& text) const {
    if (notes.size() <= kMostNotes)
      notes.push_back(notes.size() < kMostNotes ? printable(secrets_.mask(text)) : "and more");
  }

  void scan() {
    try {
      values_ = settings_.options;
      for (const AgentOption& each : settings_.kind->options) {
        const auto value = values_.find(std::string(each.name));
        if (each.is_secret && value != values_.end()) value->second = secrets_.read(value->first, value->second);
      }
      settings_.kind->scan(*this);
    } catch (const Stopped&) {
      problem(
          options_.stop.stop_requested() ? "the pass was stopped" : "the spool is full, so the pass has ended early",
          {});
    } catch (const Error& error) {
      report_.is_misconfigured = error.kind() == Error::Kind::usage;
      problem(error.what(), {});
    } catch (const std::exception& error) {  // Most likely a reply whose shape has changed.
      problem(fmt::format("{}: what it gave was not understood: {}", shown_target_, error.what()), {});
    }
  }

  // Whether the command can be sent.
  bool complete(Command& command, const std::optional<std::string>& scope) {
    if (options_.stop.stop_requested()) throw Stopped{};
    if (command.time == Time{}) command.time = options_.now;
    if (command.agent.empty()) command.agent = settings_.sender();
    try {
      validate(command);
    } catch (const Error& error) {
      problem(fmt::format("the {} {}: {}", name_of(command.type), printable(command.id.name, 200), error.what()),
              scope);
      return false;
    }
    if (is_new_find(command)) ++report_.found[command.type];
    return true;
  }

  // A task or a table may be spoken of many times.
  bool is_new_find(const Command& command) {
    if (command.alias_of) return false;
    if (command.type != EntityType::task && command.type != EntityType::table) return true;
    return found_.emplace(command.type, digest(command.id.ns + '\n' + command.id.name)).second;
  }

  void offer(Command command, const std::optional<std::string>& scope) {
    if (complete(command, scope) && differ_.offer(std::move(command), scope)) count_change();
  }

  void count_change() {
    ++report_.changed;
    pending_bytes_ += changes_.lines.back().size();
    send_if_due();
  }

  void send_if_due() {
    const bool is_full = changes_.lines.size() >= kLinesInACommit || pending_bytes_ >= kBytesInACommit;
    if (!is_full && SteadyClock::now() < last_commit_ + kProgressInterval) return;
    commit();
    drain();
    if (!outlet_failure_.empty() && ledger_.used_bytes() > options_.most_spooled_bytes) throw Stopped{};
  }

  void commit() {
    ledger_.commit(changes_);
    changes_ = {};
    pending_bytes_ = 0;
    last_commit_ = SteadyClock::now();
  }

  // After one failure the outlet is left alone until the next pass, and the spool takes all.
  void drain() {
    while (outlet_failure_.empty()) {
      auto [messages, mark] = ledger_.spooled(shown_target_);
      if (messages.empty()) return;
      const auto count = static_cast<std::int64_t>(messages.size());
      std::vector<std::string> refusals;
      try {
        refusals = options_.outlet.deliver(std::move(messages));
      } catch (const Error& error) {
        outlet_failure_ = secrets_.mask(error.what());
        return;
      }
      ledger_.release(mark);
      for (const std::string& refusal : refusals) count_refusal(refusal);
      report_.accepted += count - static_cast<std::int64_t>(refusals.size());
    }
  }

  void count_refusal(const std::string& refusal) {
    if (refusal.find(kTooOld) != std::string::npos) {
      ++report_.beyond_horizon;
      return;
    }
    ++report_.rejected;
    warn(refusal);
  }

  void delete_vanished() {
    const Differ::Vanished vanished = differ_.vanished();
    if (vanished.remaining == 0 && !vanished.keys.empty() && option("allow_empty") != "true") {
      problem(fmt::format("{} lists nothing, where it listed {} things before. Nothing is deleted; if they are really "
                          "gone, set 'allow_empty' to true",
                          shown_target_, vanished.keys.size()),
              {});
      return;
    }
    for (const std::string& key : vanished.keys) report_.deleted += differ_.remove(key, settings_.sender()) ? 1 : 0;
  }

  void add_heartbeat(Ref id, const Json& attrs) {
    Command heartbeat{
        .type = EntityType::heartbeat, .id = std::move(id), .time = options_.now, .agent = settings_.sender()};
    for (const auto& attr : attrs.items()) heartbeat.set_attr(attr.key(), to_json_text(attr.value()));
    changes_.lines.push_back(to_json_line(heartbeat));
  }

  // The first watch shares the agent's own heartbeat, where their namespaces agree.
  void add_heartbeats() {
    const std::string name = !settings_.name.empty()
                                 ? settings_.name
                                 : fmt::format("{}:{}", settings_.kind->name, printable(shown_target_, 500));
    const bool succeeded = report_.problems.empty();
    Json own{{"kind", settings_.kind->name},
             {"target", shown_target_},
             {"passed", format_time(options_.now)},
             {"problem", succeeded ? Json() : Json(report_.problems.front())},
             {"observes", Json()}};
    if (succeeded) own["succeeded"] = format_time(options_.now);
    if (!succeeded) watches_.clear();
    for (const auto& [where, what] : watches_) {
      const auto& [watched_ns, glob] = where;
      if (watched_ns == ns() && own["observes"].is_null()) {
        own.update({{"observes", what}, {"scope", glob}});
      } else {
        add_heartbeat({watched_ns, fmt::format("{} {}", name, glob)}, {{"observes", what}, {"scope", glob}});
      }
    }
    add_heartbeat({ns(), name}, own);
  }

  const AgentSettings& settings_;
  const PassOptions& options_;
  Ledger ledger_;
  Ledger::Changes changes_;
  Differ differ_;
  SecretKeeper secrets_;
  std::string shown_target_;
  std::map<std::string, std::string> values_;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> watches_;
  std::set<std::pair<EntityType, std::uint64_t>> found_;
  PassReport report_;
  bool may_delete_ = true;
  std::string outlet_failure_;
  std::size_t pending_bytes_ = 0;
  SteadyClock::time_point last_commit_ = SteadyClock::now();
  SteadyClock::time_point last_progress_ = SteadyClock::now();
};

}  // namespace

PassReport run_pass(const AgentSettings& settings, const PassOptions& options) {
  return RunningPass(settings, options).run();
}

}  // namespace steward
