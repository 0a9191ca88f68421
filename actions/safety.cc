#include "actions/safety.h"

#include "base/text.h"
#include "base/yaml.h"

namespace steward {
namespace {

constexpr std::string_view kByConfiguration = "it is protected by 'safety.protect'";

// Under this very name. Deleting or renaming the entity does not take that back.
Attributes said_by_people(const Snapshot& snapshot, const Key& key) {
  std::vector<const Field*> fields;
  const NodeId name = snapshot.facts().names->find(key.type, key.ref);
  if (name >= snapshot.size()) return Attributes(fields);
  for (const Field& field : snapshot.facts().nodes[name].fields) {
    if (field.rank == Rank::person) fields.push_back(&field);
  }
  return Attributes(fields);
}

std::string protection_by(const Attributes& attributes, const Ref& ref, const Safety& safety) {
  static const Selector always{.tags = {"protected", std::string(kLegalHold)}};
  if (const Field* hold = attributes.find(kLegalHold); hold != nullptr && hold->value != "false") {
    const std::string why = attributes.text(kLegalHold).value_or("");
    return "it is under a legal hold" + (why.empty() ? "" : " (" + printable(why, 200) + ")");
  }
  if (always.touches(ref, attributes)) return "it is protected by its tag";
  return std::string(safety.protect.touches(ref, attributes) ? kByConfiguration : "");
}

}  // namespace

void read_safety(const Yaml& section, Safety& safety) {
  const auto read_limit = [&](const Yaml& limit) {
    limit.read({{"per_day", [&](const Yaml& value) { safety.per_day.steps = value.integer(0); }},
                {"bytes_per_day", [&](const Yaml& value) { safety.per_day.bytes = value.bytes(); }}});
  };
  section.read({
      {"protect", [&](const Yaml& value) { safety.protect = read_selector(value); }},
      {"windows", [&](const Yaml& value) { safety.windows = read_windows(value); }},
      {"limit", read_limit},
      {"min_lineage_accuracy", [&](const Yaml& value) { safety.min_lineage_accuracy = value.number(0, 1); }},
      {"max_sandbox_error", [&](const Yaml& value) { safety.max_sandbox_error = value.number(0, 100); }},
      {"notices", [&](const Yaml& value) { safety.notices.emplace(value); }},
  });
}

std::string protection_of(const Snapshot& snapshot, NodeId subject, const Safety& safety) {
  const Key& key = snapshot.key(subject);
  if (std::string why = protection_by(snapshot.attributes(subject), key.ref, safety); !why.empty()) return why;
  if (safety.protect.touches(snapshot, subject)) return std::string(kByConfiguration);
  return protection_by(said_by_people(snapshot, key), key.ref, safety);
}

std::string protection_of(const Snapshot& snapshot, const Key& subject, const Safety& safety) {
  const NodeId id = snapshot.find(subject.type, subject.ref);
  if (id != kNoNode) return protection_of(snapshot, id, safety);
  return protection_by(said_by_people(snapshot, subject), subject.ref, safety);
}

}  // namespace steward
