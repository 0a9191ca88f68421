#pragma once

#include "lineage/event.h"

namespace steward {

struct PreparedList {
  Role role = Role::input;
  std::uint64_t digest = 0;  // Independent of the list's order, repeats and ids.
  std::vector<NodeId> ids;
};

// A command with all the work done that needs no state. Senders do that on their own threads, since whatever is
// left for the one writer sets the limit on commands a second.
struct Prepared {
  Command command;

  // Of an entity.
  NodeId id = kNoNode;
  std::vector<PreparedList> lists;
  // The part of it that declares edges, as a canonical line; empty if there is none. A node keeps only the latest
  // declarations, so these are what the past is replayed from.
  std::string declaration;

  // Of a run or an access: what this command alone says.
  Event event;
  EventMeaning meaning;
  std::string encoded_event;
  std::string summary;
};

Prepared prepare(Command command, NameIndex& names);

bool is_observed_edge(const Command& command);

}  // namespace steward
