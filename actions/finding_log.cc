#include "actions/finding_log.h"

#include <fmt/format.h>

#include "base/json.h"

namespace steward {
namespace {

constexpr std::int32_t kApplicationId = 0x53545746;  // "STWF"
constexpr Duration kKeptAfterResolving = Days{400};
constexpr std::string_view kSelect =
    "SELECT id, kind, type, namespace, name, status, time, summary, by, note FROM event";

void create_format_1(Database& database) {
  database.execute(R"(
    CREATE TABLE event (
      position INTEGER PRIMARY KEY, id TEXT NOT NULL, kind TEXT NOT NULL, type TEXT NOT NULL, namespace TEXT NOT NULL,
      name TEXT NOT NULL, status TEXT NOT NULL, time INTEGER NOT NULL, summary TEXT NOT NULL, by TEXT NOT NULL,
      note TEXT NOT NULL, is_last INTEGER NOT NULL);
    CREATE INDEX event_by_id ON event (id);
    CREATE INDEX event_by_state ON event (is_last, status, time);
  )");
}

Database open_log(const Path& file) {
  const std::array<std::function<void(Database&)>, 1> migrations{create_format_1};
  return Database::open(file, {kApplicationId, migrations});
}

std::vector<FindingEvent> read_events(Query row) {
  std::vector<FindingEvent> events;
  while (row.next()) {
    events.push_back({row.text(0),
                      row.text(1),
                      {parse_entity_type(row.bytes(2)), {row.text(3), row.text(4)}},
                      row.text(5),
                      from_micros(row.integer(6)),
                      row.text(7),
                      row.text(8),
                      row.text(9)});
  }
  return events;
}

}  // namespace

std::string to_json(const FindingEvent& event) {
  Json json{{"id", event.id},
            {"kind", event.kind},
            {"subject", event.subject.ref.name},
            {"namespace", event.subject.ref.ns},
            {"status", event.status},
            {"time", format_time(event.time)},
            {"summary", event.summary}};
  if (!event.by.empty()) json["by"] = event.by;
  if (!event.note.empty()) json["note"] = event.note;
  return to_json_text(json);
}

FindingLog::FindingLog(const Path& file) : database_(open_log(file)) {}

void FindingLog::add(const FindingEvent& event) {
  database_.run("UPDATE event SET is_last = 0 WHERE id = ?", event.id);
  database_.run("INSERT INTO event VALUES (NULL, ?,?,?,?,?,?,?,?,?,?, 1)", event.id, event.kind,
                name_of(event.subject.type), event.subject.ref.ns, event.subject.ref.name, event.status,
                to_micros(event.time), event.summary, event.by, event.note);
}

void FindingLog::record(const Snapshot& snapshot, const std::vector<Finding>& findings, Time now) {
  const std::lock_guard lock(mutex_);
  std::map<std::string, FindingEvent> standing;
  for (FindingEvent& event :
       read_events(database_.query(fmt::format("{} WHERE is_last = 1 AND status != 'resolved'", kSelect)))) {
    const std::string id = event.id;
    standing.emplace(id, std::move(event));
  }
  std::vector<FindingEvent> changes;
  for (const Finding& finding : findings) {
    const auto known = standing.extract(finding.id);
    const Remark& remark = finding.remark;
    if (known && known.mapped().status == name_of(remark.status) && known.mapped().note == remark.note) continue;
    changes.push_back({finding.id, std::string(finding.kind), snapshot.key(finding.subject),
                       std::string(name_of(remark.status)), now, finding.summary, remark.by, remark.note});
  }
  for (const auto& [id, gone] : standing)
    changes.push_back({id, gone.kind, gone.subject, "resolved", now, gone.summary});
  if (changes.empty()) return;
  database_.transact([&] {
    for (const FindingEvent& change : changes) add(change);
    database_.run(
        "DELETE FROM event WHERE id IN (SELECT id FROM event WHERE is_last = 1 AND status = 'resolved' AND time < ?)",
        to_micros(now - kKeptAfterResolving));
  });
}

std::vector<FindingEvent> FindingLog::events(const std::optional<std::string>& id_or_name) {
  const std::lock_guard lock(mutex_);
  if (!id_or_name) return read_events(database_.query(fmt::format("{} ORDER BY position", kSelect)));
  return read_events(
      database_.query(fmt::format("{} WHERE id = ?1 OR name = ?1 ORDER BY position", kSelect), *id_or_name));
}

}  // namespace steward
