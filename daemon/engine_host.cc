#include "daemon/engine_host.h"

#include <condition_variable>

#include "agents/engine/agent.h"
#include "base/text.h"
#include "daemon/instance.h"

namespace steward {
namespace {

// A request begins only if fewer are running. Each holds one of the server's 16 workers, and intake must find some.
std::size_t most_running(engine::Label label) {
  if (label == engine::Label::none) return 8;
  return label == engine::Label::latency ? 11 : 6;
}

Path warehouse_folder(const Path& state) {
  return state / "warehouse";
}

std::vector<std::string> engine_tables(const Snapshot& snapshot) {
  std::vector<std::string> names;
  for (const NodeId id : snapshot.all(EntityType::table)) {
    const Ref& table = snapshot.key(id).ref;
    const bool is_marked = snapshot.attributes(id).text(engine_agent::kFormAttribute).has_value();
    if (is_marked && table.ns == kDefaultNamespace) names.push_back(table.name);
  }
  return names;
}

}  // namespace

bool names_table(std::string_view script, std::string_view table) {
  std::string plain = to_lower(script);
  std::erase_if(plain, [](char letter) { return letter == '"' || letter == '`' || letter == ' '; });
  return plain.find(table) != std::string::npos;
}

Path incoming_folder(const Path& state) {
  return std::filesystem::canonical(state) / "incoming";
}

EngineHost::EngineHost(Instance& instance, Path state)
    : instance_(instance), state_(std::move(state)), metadata_(instance), usage_(instance) {}

// A daemon compacts in the background. A command has to do that before it ends.
EngineHost::~EngineHost() {
  if (usage_timer_.joinable() || !changed_versions_) return;
  try {
    warehouse_->settle();
  } catch (const std::exception& error) {
    log(LogLevel::warning, "an aggregate table could not be compacted", {{"cause", error.what()}});
  }
}

engine::Warehouse& EngineHost::warehouse() {
  const std::lock_guard lock(opening_);
  if (warehouse_) return *warehouse_;
  const std::shared_ptr<const Config> config = instance_.config();
  engine::Surroundings surroundings;
  if (config->replication) surroundings.replication = replication_of(*config->replication);
  auto opened = std::make_unique<engine::Warehouse>(
      warehouse_folder(state_), config->engine, [this](const engine::Report& report) { observe(report); },
      surroundings);
  const auto deliver = [this](const std::vector<Command>& commands) {
    log_refusals(instance_.deliver_here({as_messages(commands, "the engine")}));
  };
  const auto recorded = [this] { return engine_tables(*instance_.store().snapshot()); };
  agent_ = std::make_unique<engine_agent::Agent>(engine_agent::Surroundings{state_ / "agents", deliver, recorded},
                                                 opened->tables());
  warehouse_ = std::move(opened);
  return *warehouse_;
}

void EngineHost::observe(const engine::Report& report) {
  const auto is_versioned = [](const engine::TableWrite& write) { return write.table.form == "aggregate"; };
  if (std::ranges::any_of(report.writes, is_versioned)) changed_versions_ = true;
  if (report.task == kOwnStatements) return;
  // The copy of a pipe's content is no dataset.
  const auto is_copy = [this](const engine::TableRead& read) {
    return read.is_path && is_within(read.table, incoming_folder(state_));
  };
  if (std::ranges::none_of(report.reads, is_copy)) {
    agent_->observe(report);
    return;
  }
  engine::Report lasting = report;
  std::erase_if(lasting.reads, is_copy);
  agent_->observe(lasting);
}

void EngineHost::update_own_tables(std::string_view script, const std::stop_token& stop) {
  if (!names_table(script, "steward.")) return;
  if (UsageTable::is_named_in(script)) update_usage(stop);
  flush_reads();
  metadata_.update_for(script, warehouse(), incoming_folder(state_), stop);
}

void EngineHost::update_usage(const std::stop_token& stop) {
  usage_.update(warehouse(), incoming_folder(state_), stop);
}

// A table's size is known only on the day itself, so no day may pass unrecorded.
void EngineHost::keep_usage_current(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stopped.wait_for(lock, stop, std::chrono::hours{1}, [&] { return stop.stop_requested(); })) {
    try {
      if (std::filesystem::exists(warehouse_folder(state_)) && UsageTable::exists_in(warehouse())) update_usage(stop);
    } catch (const std::exception& error) {
      log(LogLevel::warning, "the daily usage could not be recorded", {{"cause", error.what()}});
    }
  }
}

void EngineHost::open_if_present() {
  usage_timer_ = std::jthread([this](const std::stop_token& stop) { keep_usage_current(stop); });
  try {
    if (std::filesystem::exists(warehouse_folder(state_)) || instance_.config()->replication) warehouse();
  } catch (const std::exception& error) {
    log(LogLevel::error, "the warehouse cannot be opened", {{"cause", error.what()}});
  }
}

void EngineHost::flush_reads() {
  std::unique_lock lock(opening_);
  engine_agent::Agent* agent = agent_.get();
  lock.unlock();
  if (agent != nullptr) agent->flush();
}

EngineHost::Turn::~Turn() {
  const std::lock_guard lock(host_.turns_);
  host_.running_.erase(id_);
}

std::unique_ptr<EngineHost::Turn> EngineHost::take_turn(std::stop_source stop, engine::Label label) {
  const std::lock_guard lock(turns_);
  if (running_.size() >= most_running(label)) return nullptr;
  running_.emplace(++last_id_, std::move(stop));
  return std::make_unique<Turn>(*this, last_id_);
}

void EngineHost::cancel(std::int64_t id) {
  const std::lock_guard lock(turns_);
  if (const auto found = running_.find(id); found != running_.end()) found->second.request_stop();
}

}  // namespace steward
