#pragma once

#include "lineage/snapshot.h"

namespace steward {

class Yaml;

// Lists of globs. Neither test passes a subject that matches one of `except`.
struct Selector {
  std::vector<std::string> names;
  std::vector<std::string> namespaces;
  std::vector<std::string> owners;
  std::vector<std::string> tags;
  std::vector<std::string> except;

  // One glob of every list that is not empty.
  bool matches(const Snapshot& snapshot, NodeId subject) const;
  // Any glob of any list.
  bool touches(const Snapshot& snapshot, NodeId subject) const;
  bool touches(const Ref& ref, const Attributes& attributes) const;
};

Selector read_selector(const Yaml& where);

}  // namespace steward
