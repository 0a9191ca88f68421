#include "lineage/store.h"

#include <condition_variable>

#include "base/error.h"
#include "lineage/facts_table.h"
#include "lineage/logged_query.h"
#include "lineage/part_layer.h"
#include "lineage/schema.h"
#include "lineage/script_history.h"
#include "lineage/script_layer.h"
#include "lineage/transaction.h"
#include "protocol/hop.h"

namespace steward {
namespace {

struct Parsed {
  std::vector<Prepared> commands;
  bool openlineage = false;
  std::int64_t dropped_facets = 0;
  std::optional<std::string> problem;
};

// One call of apply(), on its way to a commit.
struct Pending {
  const Delivery& delivery;
  std::vector<Parsed> parsed;
  NodeId names = 0;  // How many there were once it was parsed.
  Receipt receipt;
  std::exception_ptr failure;
  bool done = false;
};

// Each sender gets its own, so that no two threads handle one object.
std::exception_ptr copy_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return std::make_exception_ptr(Error(error.what(), error.kind()));
  } catch (...) {
    return failure;
  }
}

Parsed parse(const Message& message, NameIndex& names) {
  if (!message.problem.empty()) return {.problem = message.problem};
  try {
    Decoded decoded = decode_message(message.text);
    // The audit has taken every other hop.
    if (!decoded.commands.empty() && decoded.commands.front().type == hop_type()) {
      return {.problem = "the hop's time is over a day in the future; check the sender's clock"};
    }
    if (!decoded.commands.empty() && is_logged_query(decoded.commands.front())) {
      decoded.commands = expand_logged_query(decoded.commands.front());
    }
    if (auto names_in_sql = decoded.commands.size() == 1 ? declaration_of_script(decoded.commands[0]) : std::nullopt) {
      decoded.commands.push_back(std::move(*names_in_sql));
    }
    Parsed parsed{{}, decoded.openlineage, decoded.dropped_facets};
    parsed.commands.reserve(decoded.commands.size());
    for (Command& command : decoded.commands) parsed.commands.push_back(prepare(std::move(command), names));
    return parsed;
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

void write_delivery(Pending& pending, Transaction& transaction, IntakeLog& intake, Time now) {
  Receipt& receipt = pending.receipt;
  for (std::size_t index = 0; index < pending.parsed.size(); ++index) {
    const Parsed& parsed = pending.parsed[index];
    std::optional<std::string> cause = parsed.problem;
    for (const Prepared& each : parsed.commands) {
      if (transaction.is_beyond_horizon(each.command)) ++receipt.beyond_horizon;
      if (!cause) cause = transaction.objection(each.command, parsed.openlineage);
    }
    if (cause) {
      const Message& message = pending.delivery.messages[index];
      intake.keep_rejected(message, *cause, now);
      receipt.refusals.push_back({index, message.place, *cause});
      continue;
    }
    for (const Prepared& each : parsed.commands) transaction.apply(each, pending.names);
    ++receipt.accepted;
    receipt.dropped_facets += parsed.dropped_facets;
  }
  intake.record_progress(pending.delivery, now);
}

}  // namespace

struct LineageStore::Impl {
  Impl(Path path, StoreOptions store_options)
      : file(std::move(path)),
        options(std::move(store_options)),
        database(open_lineage_database(file)),
        folder(options.least_overlay),
        latest(std::make_shared<const Snapshot>(load_facts(database))) {
    if (options.horizon) {
      database.run("UPDATE store SET horizon_days = ?1 WHERE horizon_days != ?1", options.horizon->count());
    }
    horizon = Days{database.scalar("SELECT horizon_days FROM store")};
    Query row = database.query("SELECT id FROM store");
    if (row.next()) id = row.text(0);
  }

  std::shared_ptr<const Snapshot> snapshot() {
    const std::lock_guard lock(latest_mutex);
    return latest;
  }

  void commit(const std::vector<Pending*>& group) {
    const std::lock_guard lock(writer_mutex);
    const std::shared_ptr<const Snapshot> before = snapshot();
    const Time now = options.clock();
    Draft::Result result;
    std::set<Day> summarized_days;
    database.transact([&] {
      Transaction transaction(database, before->facts(), horizon, now);
      IntakeLog intake(database);
      for (Pending* pending : group) write_delivery(*pending, transaction, intake, now);
      result = transaction.finish();
      summarized_days = transaction.days_with_new_summaries();
    });
    summaries.invalidate(summarized_days);
    Facts& facts = result.facts;
    facts.referrers = folder.advance(std::move(facts.referrers), result.references, facts.nodes.size());
    auto after = std::make_shared<const Snapshot>(std::move(facts));
    const std::lock_guard publishing(latest_mutex);
    latest = std::move(after);
  }

  // Whoever finds no commit under way commits for all who wait.
  void commit_in_group(Pending& own) {
    std::unique_lock lock(queue_mutex);
    queue.push_back(&own);
    committed.wait(lock, [&] { return own.done || !committing; });
    if (own.done) return;
    committing = true;
    const std::vector<Pending*> group = std::exchange(queue, {});
    lock.unlock();
    // Held until the next commit can begin, since freeing the nodes that this one replaces takes a while.
    const std::shared_ptr<const Snapshot> replaced = snapshot();
    std::exception_ptr failure;
    try {
      commit(group);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    for (Pending* pending : group) {
      if (failure) pending->failure = copy_of(failure);
      pending->done = true;
    }
    committing = false;
    lock.unlock();
    committed.notify_all();
  }

  const Path file;
  const StoreOptions options;
  std::string id;
  Days horizon{};

  std::mutex parser_mutex;

  std::mutex writer_mutex;
  Database database;
  ReferrerFolder folder;

  std::mutex latest_mutex;
  std::shared_ptr<const Snapshot> latest;

  std::mutex layers_mutex;
  PartLayer parts;
  ScriptLayer scripts;

  SummaryCache summaries;

  std::mutex queue_mutex;
  std::condition_variable committed;
  std::vector<Pending*> queue;
  bool committing = false;
};

LineageStore::LineageStore(const Path& file, StoreOptions options)
    : impl_(std::make_unique<Impl>(file, std::move(options))) {}

LineageStore::~LineageStore() = default;

Receipt LineageStore::apply(const Delivery& delivery) {
  // Parsing happens on the caller's thread, while another's commit is under way.
  Pending pending{delivery};
  pending.parsed.reserve(delivery.messages.size());
  const std::shared_ptr<NameIndex> names = impl_->snapshot()->facts().names;
  {
    // Large deliveries take turns: together they would fight over the name index and crowd out the writer.
    constexpr std::size_t kLargeDelivery = 1'000;
    std::unique_lock turn(impl_->parser_mutex, std::defer_lock);
    if (delivery.messages.size() >= kLargeDelivery) turn.lock();
    for (const Message& message : delivery.messages) pending.parsed.push_back(parse(message, *names));
    pending.names = names->size();
  }
  impl_->commit_in_group(pending);
  if (pending.failure) std::rethrow_exception(pending.failure);
  return std::move(pending.receipt);
}

std::shared_ptr<const Snapshot> LineageStore::snapshot() const {
  // Readers do this work, so that parsing SQL never holds up a commit.
  const std::lock_guard lock(impl_->layers_mutex);
  return impl_->scripts.over(impl_->parts.over(impl_->snapshot()));
}

History LineageStore::history(const Snapshot& snapshot, Time now, Duration span) const {
  return {impl_->summaries.blocks(impl_->file, now, span), snapshot, now};
}

StoreView LineageStore::view() const {
  Database reader = Database::open_read_only(impl_->file);
  const std::lock_guard lock(impl_->writer_mutex);
  // A read transaction takes its picture at its first read.
  reader.execute("BEGIN; SELECT id FROM store");
  return {std::move(reader), impl_->snapshot()};
}

void LineageStore::read_intake(const std::function<void(IntakeLog&)>& read) const {
  Database reader = Database::open_read_only(impl_->file);
  reader.execute("BEGIN");
  IntakeLog intake(reader);
  read(intake);
}

void LineageStore::change_intake(const std::function<void(IntakeLog&)>& change) {
  const std::lock_guard lock(impl_->writer_mutex);
  IntakeLog intake(impl_->database);
  impl_->database.transact([&] { change(intake); });
}

DelayLog::ByAgent LineageStore::delays() const {
  Database reader = Database::open_read_only(impl_->file);
  return DelayLog(reader).recent(impl_->options.clock());
}

const std::string& LineageStore::id() const {
  return impl_->id;
}

Days LineageStore::horizon() const {
  return impl_->horizon;
}

}  // namespace steward
