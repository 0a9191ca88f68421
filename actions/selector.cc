#include "actions/selector.h"

#include "base/text.h"
#include "base/yaml.h"
#include "lineage/knowledge.h"

namespace steward {
namespace {

bool any_matches(const std::vector<std::string>& globs, const std::vector<std::string>& texts) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return std::ranges::any_of(texts, [&](const std::string& text) { return glob_matches(glob, text); });
  });
}

std::vector<std::string> tags_in(const Attributes& attributes) {
  const Marking tags = marking_of(attributes, Mark::tag);
  return {tags.on.begin(), tags.on.end()};
}

// An alias may give a table another name at any time, and that must not lift an exception.
std::vector<std::string> every_name_of(const Snapshot& snapshot, NodeId subject) {
  std::vector<std::string> names{snapshot.key(subject).ref.name};
  for (const Ref& alias : snapshot.aliases(subject)) names.push_back(alias.name);
  return names;
}

}  // namespace

Selector read_selector(const Yaml& where) {
  Selector selector;
  // An empty list would select everything, the opposite of what it seems to say.
  const auto into = [](std::vector<std::string>& globs) {
    return [&globs](const Yaml& value) {
      globs = value.texts();
      if (globs.empty()) value.fail("this needs a pattern, such as \"dwd.*\", or a list of them");
    };
  };
  where.read({
      {"name", into(selector.names)},
      {"namespace", into(selector.namespaces)},
      {"owner", into(selector.owners)},
      {"tag", into(selector.tags)},
      {"except", [&](const Yaml& value) { selector.except = value.texts(); }},
  });
  return selector;
}

bool Selector::matches(const Snapshot& snapshot, NodeId subject) const {
  const Ref& ref = snapshot.key(subject).ref;
  const Attributes attributes = snapshot.attributes(subject);
  return (names.empty() || any_matches(names, {ref.name})) &&
         (namespaces.empty() || any_matches(namespaces, {ref.ns})) &&
         (owners.empty() || any_matches(owners, strings_in(attributes, "owner"))) &&
         (tags.empty() || any_matches(tags, tags_in(attributes))) &&
         !any_matches(except, every_name_of(snapshot, subject));
}

bool Selector::touches(const Snapshot& snapshot, NodeId subject) const {
  const Ref& ref = snapshot.key(subject).ref;
  return touches(ref, snapshot.attributes(subject)) ||
         (!any_matches(except, {ref.name}) && any_matches(names, every_name_of(snapshot, subject)));
}

bool Selector::touches(const Ref& ref, const Attributes& attributes) const {
  return !any_matches(except, {ref.name}) &&
         (any_matches(names, {ref.name}) || any_matches(namespaces, {ref.ns}) ||
          any_matches(owners, strings_in(attributes, "owner")) || any_matches(tags, tags_in(attributes)));
}

}  // namespace steward
