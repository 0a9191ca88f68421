#include "daemon/standby/succession.h"

#include <array>

#include "base/error.h"
#include "base/json.h"

namespace steward {
namespace {

using Kind = Utterance::Kind;

constexpr std::int32_t kApplicationId = 0x53545753;  // "STWS"
constexpr std::array<std::string_view, 7> kKindNames{"claim", "beat", "resign", "look", "step", "halt", "resume"};

void create_format_1(Database& database) {
  database.execute(R"(
    CREATE TABLE succession (
      one INTEGER PRIMARY KEY, next_offset INTEGER NOT NULL, term INTEGER NOT NULL, actor TEXT NOT NULL,
      is_halted INTEGER NOT NULL, halt TEXT NOT NULL, origin TEXT NOT NULL, known_origin TEXT NOT NULL,
      has_halt_file INTEGER NOT NULL, has_resigned INTEGER NOT NULL);
  )");
}

Database open_succession(const Path& file) {
  const std::array<std::function<void(Database&)>, 1> migrations{create_format_1};
  return Database::open(file, {kApplicationId, migrations});
}

template <class Enum, class Names>
Enum named(const Names& names, const Json& name) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw Error("this steward knows no " + to_json_text(name));
  return static_cast<Enum>(found - names.begin());
}

// Calls `visit` with the name and the place of each plain field.
void for_each_field(auto& step, const auto& visit) {
  visit("id", step.id);
  visit("policy", step.policy);
  visit("action", step.action);
  visit("finding", step.finding);
  visit("namespace", step.subject.ref.ns);
  visit("name", step.subject.ref.name);
  visit("other", step.other);
  visit("summary", step.summary);
  visit("reason", step.reason);
  visit("evidence", step.evidence);
  visit("intent", step.intent);
  visit("result", step.result);
  visit("predicted", step.predicted);
  visit("measured", step.measured);
  visit("fingerprint", step.fingerprint);
  visit("bytes", step.bytes);
  visit("attempt", step.attempt);
  visit("noticed", step.noticed);
  visit("since", step.since);
  visit("judged", step.judged);
  visit("updated", step.updated);
  visit("approved", step.approved);
  visit("undoable", step.undoable);
  visit("kept_until", step.kept_until);
}

Json json_of_step(const Step& step) {
  Json json{{"type", name_of(step.subject.type)}, {"state", name_of(step.state)}};
  for_each_field(step, [&]<class Field>(const char* name, const Field& field) {
    if constexpr (std::is_same_v<Field, Time>) {
      json[name] = to_micros(field);
    } else {
      json[name] = field;
    }
  });
  return json;
}

Step step_of(const Json& json) {
  Step step;
  step.subject.type = parse_entity_type(json.at("type").get<std::string>());
  step.state = named<StepState>(step_state_names(), json.at("state"));
  for_each_field(step, [&]<class Field>(const char* name, Field& field) {
    if constexpr (std::is_same_v<Field, Time>) {
      field = from_micros(json.at(name).get<std::int64_t>());
    } else {
      json.at(name).get_to(field);
    }
  });
  for (const std::string* text : {&step.evidence, &step.intent, &step.result, &step.predicted, &step.measured}) {
    parse_json(*text);
  }
  return step;
}

// A veto is a person's word, wherever it is said. And one who was replaced in mid-action still tells how that ended.
bool needs_no_term(const Utterance& utterance, Journal& journal) {
  if (utterance.step.state == StepState::vetoed) return true;
  const std::optional<Step> known = journal.find(utterance.step.id);
  return known && known->is_unfinished() && known->actor == utterance.from;
}

}  // namespace

std::string to_record(const Utterance& utterance) {
  Json json{{"kind", kKindNames.at(static_cast<std::size_t>(utterance.kind))},
            {"from", utterance.from},
            {"nonce", utterance.nonce},
            {"term", utterance.term}};
  if (!utterance.text.empty()) json["text"] = utterance.text;
  if (utterance.kind == Kind::step) json["step"] = json_of_step(utterance.step);
  return to_json_text(json);
}

Utterance parse_utterance(std::string_view record) {
  try {
    const Json json = parse_json(record);
    Utterance utterance{.kind = named<Kind>(kKindNames, json.at("kind")),
                        .from = json.at("from").get<std::string>(),
                        .nonce = json.at("nonce").get<std::string>(),
                        .term = json.at("term").get<std::int64_t>(),
                        .text = json.value("text", "")};
    if (utterance.kind == Kind::step) utterance.step = step_of(json.at("step"));
    return utterance;
  } catch (const Json::exception& error) {
    throw Error(error.what());
  }
}

Verdict Succession::take(const Utterance& utterance, Journal& journal) {
  const std::int64_t offset = next_offset++;
  // A later term than any seen was claimed before this daemon's first record.
  if (utterance.kind == Kind::claim || (utterance.term > term && utterance.term < offset)) {
    term = utterance.kind == Kind::claim ? offset : utterance.term;
    // Each keeps its held steps to itself, and those of an earlier turn may have lapsed since.
    if (!actor.empty() && actor != utterance.from) journal.replace_held({});
    actor = utterance.from;
    has_resigned = false;
  }
  const bool is_in_term = utterance.term == term && utterance.from == actor && !has_resigned;
  switch (utterance.kind) {
    case Kind::claim:
    case Kind::look:
      return Verdict::taken;
    case Kind::halt:
    case Kind::resume:
      halt = utterance.kind == Kind::halt ? std::optional(utterance.text) : std::nullopt;
      return Verdict::taken;
    case Kind::resign:
      has_resigned |= is_in_term;
      [[fallthrough]];
    case Kind::beat:
      return is_in_term ? Verdict::taken : Verdict::fenced;
    case Kind::step:
      break;
  }
  if (!is_in_term && !needs_no_term(utterance, journal)) return Verdict::fenced;
  Step step = utterance.step;
  step.actor = utterance.from;
  return journal.record_here(step) ? Verdict::taken : Verdict::too_late;
}

SuccessionFile::SuccessionFile(const Path& file) : database_(open_succession(file)) {}

std::optional<Succession> SuccessionFile::load() {
  Query row = database_.query(
      "SELECT next_offset, term, actor, is_halted, halt, origin, known_origin, has_halt_file, has_resigned FROM "
      "succession");
  if (!row.next()) return std::nullopt;
  return Succession{.next_offset = row.integer(0),
                    .term = row.integer(1),
                    .actor = row.text(2),
                    .has_resigned = row.integer(8) != 0,
                    .halt = row.integer(3) != 0 ? std::optional(row.text(4)) : std::nullopt,
                    .origin = row.text(5),
                    .known_origin = row.text(6),
                    .has_halt_file = row.integer(7) != 0};
}

void SuccessionFile::save(const Succession& succession) {
  const std::string reason = succession.halt.value_or("");
  database_.run("INSERT OR REPLACE INTO succession VALUES (1, ?,?,?,?,?,?,?,?,?)", succession.next_offset,
                succession.term, succession.actor, std::int64_t{succession.halt.has_value()}, reason, succession.origin,
                succession.known_origin, std::int64_t{succession.has_halt_file}, std::int64_t{succession.has_resigned});
}

}  // namespace steward
