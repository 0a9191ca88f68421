#include "models/tables/spellings.h"

#include <fmt/format.h>

#include "base/text.h"
#include "lineage/script_trace.h"

namespace steward {
namespace {

// A name that is in use, and that no agent has described.
struct Spelling {
  Verdict verdict;
  bool is_from_sql = false;  // Else it is an agent's own name, which cannot mean a table in another namespace.
};

std::optional<Spelling> spelling_of(const Snapshot& snapshot, const Verdict& verdict) {
  if (verdict.heat != Heat::hot && verdict.heat != Heat::warm) return std::nullopt;
  const Node& node = snapshot.facts().nodes[verdict.table];
  const auto is_from_sql = [](const auto& fact) { return fact.agent.text() == kSqlAgent; };
  if (!std::ranges::all_of(node.fields, is_from_sql) || (node.fields.empty() && !node.upserted.empty()))
    return std::nullopt;
  return Spelling{verdict, !node.fields.empty() ||
                               std::ranges::any_of(snapshot.edges(verdict.table, Direction::downstream), is_from_sql)};
}

std::string folder_of(const Snapshot& snapshot, NodeId table) {
  std::string location = snapshot.attributes(table).text("location").value_or("");
  for (const std::string_view scheme : {"file://", "file:"}) {
    if (location.starts_with(scheme)) location.erase(0, scheme.size());
  }
  return location.empty() || location.ends_with('/') ? location : location + '/';
}

}  // namespace

void doubt_other_spellings(const Snapshot& snapshot, std::vector<Verdict>& verdicts) {
  std::multimap<std::string, Spelling> by_word;  // Those with a wildcard stand under "*".
  for (const Verdict& verdict : verdicts) {
    std::optional<Spelling> spelling = spelling_of(snapshot, verdict);
    const std::string& name = snapshot.key(verdict.table).ref.name;
    if (spelling) by_word.emplace(name.ends_with('*') ? "*" : last_word(name), std::move(*spelling));
  }
  for (Verdict& verdict : verdicts) {
    if (verdict.heat != Heat::cold) continue;
    const Ref& name = snapshot.key(verdict.table).ref;
    for (const std::string& word : {last_word(name.name), std::string("*")}) {
      for (auto [entry, end] = by_word.equal_range(word); entry != end; ++entry) {
        const auto& [used, is_from_sql] = entry->second;
        const Ref& other = snapshot.key(used.table).ref;
        if ((other.ns != name.ns && !is_from_sql) || !may_be_same_table(to_lower(other.name), to_lower(name.name)))
          continue;
        verdict.heat = Heat::unknown;
        verdict.reason = fmt::format("it may be the table that is used as {}: {}", other.name, used.reason);
      }
    }
  }
}

void share_verdicts_by_location(const Snapshot& snapshot, std::vector<Verdict>& verdicts) {
  std::multimap<std::string, Verdict> not_cold;
  for (const Verdict& verdict : verdicts) {
    std::string folder = verdict.heat == Heat::cold ? "" : folder_of(snapshot, verdict.table);
    if (!folder.empty()) not_cold.emplace(std::move(folder), verdict);
  }
  for (Verdict& verdict : verdicts) {
    const std::string folder = verdict.heat == Heat::cold ? folder_of(snapshot, verdict.table) : "";
    const auto within = not_cold.lower_bound(folder);
    if (folder.empty() || within == not_cold.end() || !within->first.starts_with(folder)) continue;
    const Verdict& other = within->second;
    const Ref& name = snapshot.key(other.table).ref;
    verdict.heat = std::max(other.heat, Heat::warm);
    verdict.reason = fmt::format("it holds the files of {} ({}): {}", name.name, name.ns, other.reason);
  }
}

}  // namespace steward
