#include "lineage/prepared.h"

#include <utility>

#include "base/sorted.h"
#include "base/text.h"
#include "lineage/codec.h"

namespace steward {
namespace {

// Sorts `refs`, and leaves each once.
PreparedList prepare_list(Role role, std::vector<Ref>& refs, NameIndex& names) {
  sort_unique(refs);
  PreparedList list{role};
  list.ids.reserve(refs.size());
  for (const Ref& ref : refs) {
    list.digest += digest(ref.ns) * 31 + digest(ref.name);
    list.ids.push_back(names.intern(role == Role::dependency ? EntityType::task : EntityType::table, ref));
  }
  return list;
}

// Takes the lists out of the command, which has no more use for them.
std::string take_declaration(Command& command) {
  return to_json_line({.op = command.op,
                       .type = command.type,
                       .id = command.id,
                       .time = command.time,
                       .agent = command.agent,
                       .inputs = std::exchange(command.inputs, {}),
                       .outputs = std::exchange(command.outputs, {}),
                       .depends_on = std::exchange(command.depends_on, {}),
                       .from = command.from,
                       .to = command.to});
}

void prepare_entity(Prepared& prepared, NameIndex& names) {
  Command& command = prepared.command;
  prepared.id = names.intern(command.type, command.id);
  if (command.inputs) prepared.lists.push_back(prepare_list(Role::input, *command.inputs, names));
  if (command.outputs) prepared.lists.push_back(prepare_list(Role::output, *command.outputs, names));
  if (command.depends_on) prepared.lists.push_back(prepare_list(Role::dependency, *command.depends_on, names));
  if (!prepared.lists.empty()) prepared.declaration = take_declaration(command);
}

}  // namespace

bool is_observed_edge(const Command& command) {
  const std::string* origin = command.attr("origin");
  return command.op == Op::upsert && origin != nullptr && *origin == R"("observed")";
}

Prepared prepare(Command command, NameIndex& names) {
  Prepared prepared{std::move(command)};
  Command& own = prepared.command;
  if (is_event(own.type)) {
    prepared.event = Event::of(own, names);
    prepared.meaning = meaning_of(own.type, own.id, prepared.event, names);
    prepared.encoded_event = encode_event(prepared.event);
    prepared.summary = summarize(own.type, prepared.event, prepared.meaning.subject);
  } else if (own.type == EntityType::edge) {
    if (own.from.column.empty() && !is_observed_edge(own)) prepared.declaration = take_declaration(own);
  } else if (own.type != EntityType::watch) {
    prepare_entity(prepared, names);
  }
  return prepared;
}

}  // namespace steward
