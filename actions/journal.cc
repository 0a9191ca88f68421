#include "actions/journal.h"

#include <fmt/format.h>

#include <array>

#include "actions/actor.h"
#include "base/json.h"

namespace steward {
namespace {

constexpr std::int32_t kApplicationId = 0x5354574A;  // "STWJ"

constexpr std::string_view kColumns =
    "id, policy, action, finding, type, namespace, name, state, summary, reason, evidence, intent, result, "
    "fingerprint, since, judged, updated, approved, undoable, kept_until, other, predicted, measured, bytes, "
    "attempt, noticed, actor";

void create_format_1(Database& database) {
  database.execute(R"(
    CREATE TABLE step (
      position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, policy TEXT NOT NULL, action TEXT NOT NULL,
      finding TEXT NOT NULL, type TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL, state TEXT NOT NULL,
      summary TEXT NOT NULL, reason TEXT NOT NULL, evidence TEXT NOT NULL, intent TEXT NOT NULL, result TEXT NOT NULL,
      fingerprint INTEGER NOT NULL, since INTEGER NOT NULL, judged INTEGER NOT NULL, updated INTEGER NOT NULL,
      approved INTEGER NOT NULL, undoable INTEGER NOT NULL, kept_until INTEGER NOT NULL);
    CREATE INDEX step_by_subject ON step (policy, type, namespace, name);
  )");
}

void create_format_2(Database& database) {
  database.execute("ALTER TABLE step ADD COLUMN other TEXT NOT NULL DEFAULT ''");
}

void create_format_3(Database& database) {
  database.execute(fmt::format(R"(
    ALTER TABLE step ADD COLUMN predicted TEXT NOT NULL DEFAULT '{{}}';
    ALTER TABLE step ADD COLUMN measured TEXT NOT NULL DEFAULT '{{}}';
    ALTER TABLE step ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE step ADD COLUMN attempt INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE step ADD COLUMN noticed INTEGER NOT NULL DEFAULT {};
  )",
                               to_micros(kNever)));
}

void create_format_4(Database& database) {
  database.execute("ALTER TABLE step ADD COLUMN actor TEXT NOT NULL DEFAULT ''");
}

Database open_journal(const Path& file) {
  const std::array<std::function<void(Database&)>, 4> migrations{create_format_1, create_format_2, create_format_3,
                                                                 create_format_4};
  return Database::open(file, {kApplicationId, migrations});
}

Step read_step(const Query& row) {
  const std::vector<std::string_view>& states = step_state_names();
  return {.id = row.text(0),
          .policy = row.text(1),
          .action = row.text(2),
          .finding = row.text(3),
          .subject = {parse_entity_type(row.bytes(4)), {row.text(5), row.text(6)}},
          .other = row.text(20),
          .state = static_cast<StepState>(std::ranges::find(states, row.bytes(7)) - states.begin()),
          .summary = row.text(8),
          .reason = row.text(9),
          .evidence = row.text(10),
          .intent = row.text(11),
          .result = row.text(12),
          .predicted = row.text(21),
          .measured = row.text(22),
          .fingerprint = static_cast<std::uint64_t>(row.integer(13)),
          .bytes = static_cast<std::uint64_t>(row.integer(23)),
          .attempt = row.integer(24),
          .noticed = from_micros(row.integer(25)),
          .since = from_micros(row.integer(14)),
          .judged = from_micros(row.integer(15)),
          .updated = from_micros(row.integer(16)),
          .approved = row.integer(17) != 0,
          .undoable = row.integer(18) != 0,
          .kept_until = from_micros(row.integer(19)),
          .actor = row.text(26)};
}

}  // namespace

const std::vector<std::string_view>& step_state_names() {
  static const std::vector<std::string_view> names{"planned", "held",    "running", "done",
                                                   "failed",  "undoing", "undone",  "vetoed"};
  return names;
}

std::string_view name_of(StepState state) {
  return step_state_names().at(static_cast<std::size_t>(state));
}

std::string to_json(const Step& step) {
  Json json{{"id", step.id},
            {"action", step.action},
            {"subject", step.subject.ref.name},
            {"type", name_of(step.subject.type)},
            {"namespace", step.subject.ref.ns},
            {"approved", step.approved},
            {"state", name_of(step.state)},
            {"policy", step.policy},
            {"finding", step.finding},
            {"summary", step.summary},
            {"evidence", parse_json(step.evidence)},
            {"result", parse_json(step.result)},
            {"predicted", parse_json(step.predicted)},
            {"measured", parse_json(step.measured)},
            {"now", format_time(step.judged)},
            {"time", format_time(step.updated)},
            {"undoable", step.undoable && step.state == StepState::done}};
  if (step.undoable && step.kept_until != kForever) json["undo_until"] = format_time(step.kept_until);
  if (!step.details.empty()) json["details"] = step.details;
  if (!step.patch.empty()) json["patch"] = step.patch;
  if (!step.actor.empty()) json["daemon"] = name_in(step.actor);
  if (!step.reason.empty()) json["reason"] = step.reason;
  return to_json_text(json);
}

Journal::Journal(const Path& file) : database_(open_journal(file)) {}

bool Journal::write(const Step& step) {
  if (Query row = database_.query("SELECT state FROM step WHERE id = ?", step.id); row.next()) {
    const bool was_vetoed = row.bytes(0) == name_of(StepState::vetoed);
    if (row.bytes(0) != name_of(StepState::held) && was_vetoed != (step.state == StepState::vetoed)) return false;
  }
  // A step takes its place in the order when it stops being held.
  static const std::string sql = fmt::format(
      "INSERT OR REPLACE INTO step (position, {}) VALUES ((SELECT position FROM step WHERE id = ?1 AND state != "
      "'held'), ?1, ?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
      kColumns);
  database_.run(sql, step.id, step.policy, step.action, step.finding, name_of(step.subject.type), step.subject.ref.ns,
                step.subject.ref.name, name_of(step.state), step.summary, step.reason, step.evidence, step.intent,
                step.result, static_cast<std::int64_t>(step.fingerprint), to_micros(step.since), to_micros(step.judged),
                to_micros(step.updated), std::int64_t{step.approved}, std::int64_t{step.undoable},
                to_micros(step.kept_until), step.other, step.predicted, step.measured,
                static_cast<std::int64_t>(step.bytes), step.attempt, to_micros(step.noticed), step.actor);
  return true;
}

bool Journal::record(const Step& step) {
  return share_ ? share_(step) : record_here(step);
}

bool Journal::record_here(const Step& step) {
  const std::lock_guard lock(mutex_);
  return write(step);
}

void Journal::replace_held(const std::vector<Step>& held) {
  const std::lock_guard lock(mutex_);
  database_.transact([&] {
    database_.run("DELETE FROM step WHERE state = 'held'");
    for (const Step& step : held) write(step);
  });
}

std::vector<Step> Journal::select(std::string_view condition, const std::string& parameter) {
  const std::string sql = fmt::format("SELECT {} FROM step WHERE {} ORDER BY position", kColumns, condition);
  const std::lock_guard lock(mutex_);
  std::vector<Step> steps;
  Query row = parameter.empty() ? database_.query(sql) : database_.query(sql, parameter);
  while (row.next()) steps.push_back(read_step(row));
  return steps;
}

std::vector<Step> Journal::all() {
  return select("TRUE");
}

std::optional<Step> Journal::find(const std::string& id) {
  if (id.empty()) return std::nullopt;
  std::vector<Step> steps = select("id = ?", id);
  if (steps.empty()) return std::nullopt;
  return std::move(steps.front());
}

std::vector<Step> Journal::latest() {
  return select(
      "position IN (SELECT max(position) FROM step "
      "GROUP BY policy, action, type, namespace, name, other, state = 'held', state = 'vetoed')");
}

std::vector<Step> Journal::unsettled() {
  return select("undoable OR state IN ('running', 'undoing')");
}

Spending Journal::spent_since(Time time) {
  const std::lock_guard lock(mutex_);
  Query row = database_.query(
      "SELECT count(*), coalesce(sum(bytes), 0) FROM step "
      "WHERE updated > ? AND action != 'notify' AND state NOT IN ('held', 'vetoed')",
      to_micros(time));
  row.next();
  return {row.integer(0), static_cast<std::uint64_t>(row.integer(1))};
}

std::vector<Journal::Tally> Journal::tally() {
  const std::lock_guard lock(mutex_);
  std::vector<Tally> tallies;
  for (Query row = database_.query("SELECT action, state, count(*) FROM step GROUP BY 1, 2"); row.next();) {
    tallies.push_back({row.text(0), row.text(1), row.integer(2)});
  }
  return tallies;
}

}  // namespace steward
