#include "agents/spark/data_flow.h"

#include "protocol/openlineage_names.h"

namespace steward::spark {

void DataFlow::add(const Effects& effects, bool is_committed, std::optional<Written> written) {
  unresolved_.insert(effects.unresolved_reads.begin(), effects.unresolved_reads.end());
  unresolved_.insert(effects.unresolved_writes.begin(), effects.unresolved_writes.end());
  has_unresolved_reads_ |= !effects.unresolved_reads.empty();
  for (const Dataset& read : effects.reads) {
    learn(read);
    inputs_.insert(read.ref);
    if (!effects.target) loose_inputs_.insert(read.ref);
  }
  if (is_committed && effects.dropped) drop(*effects.dropped);
  if (is_committed && effects.renamed) rename(effects.renamed->from, effects.renamed->to);
  if (!effects.target) return;
  learn(*effects.target);
  if (is_committed && effects.creates_target) create(effects.target->ref);
  Output& output = outputs_[effects.target->ref];
  for (const Dataset& read : effects.reads) output.sources.insert(read.ref);
  output.is_committed |= is_committed;
  output.exists |= is_committed || !effects.creates_target;
  output.reads_unseen |= effects.reads_unseen;
  if (!is_committed || !written) return;
  const Written before = output.written.value_or(Written{});
  output.written = {before.files + written->files, before.bytes + written->bytes};
}

void DataFlow::create(const Ref& table) {
  origins_[table] = std::nullopt;
}

void DataFlow::drop(const Ref& table) {
  datasets_.erase(table);
  auto output = outputs_.extract(table);
  if (const std::optional<Ref> origin = take_origin(table)) {
    dropped_.insert(*origin);
    return;
  }
  dropped_.insert(table);  // An earlier pass may have seen it.
  // What went through a table of the application's own came from that table's sources.
  const std::set<Ref> sources = output ? output.mapped().sources : std::set<Ref>();
  inputs_.erase(table);
  replace_source(table, sources);
}

void DataFlow::rename(const Ref& from, const Ref& to) {
  const std::optional<Ref> origin = take_origin(from);
  origins_[to] = origin;
  datasets_.erase(from);  // A managed table's folder moves with it.
  auto moved = outputs_.extract(from);
  Output& output = outputs_[to];
  if (moved) output = std::move(moved.mapped());
  output.is_committed = output.exists = true;
  if (origin) return;
  dropped_.insert(from);
  if (inputs_.erase(from) == 0) return;
  inputs_.insert(to);
  replace_source(from, {to});
}

void DataFlow::finish() {
  // To infer a schema, Spark scans single files of the folder that it is about to read.
  std::set<Ref> locations;
  for (const auto& [ref, dataset] : datasets_) {
    if (dataset.location && inputs_.contains(ref)) locations.insert(*dataset.location);
  }
  std::set<Ref> sources;
  for (const auto& [ref, output] : outputs_) sources.insert(output.sources.begin(), output.sources.end());
  for (const Ref& input : std::set(loose_inputs_)) {
    if (sources.contains(input) || !is_path(input) || !lies_in_an_input(input, locations)) continue;
    inputs_.erase(input);
    loose_inputs_.erase(input);
    if (!outputs_.contains(input)) datasets_.erase(input);
  }
  for (auto& [ref, output] : outputs_) {
    if (output.reads_unseen) output.sources.insert(loose_inputs_.begin(), loose_inputs_.end());
  }
}

// A name that another table has taken was only rebuilt, and keeps its readers.
std::vector<Ref> DataFlow::drops() const {
  std::vector<Ref> drops;
  for (const Ref& table : dropped_) {
    if (!origins_.contains(table)) drops.push_back(table);
  }
  return drops;
}

std::vector<Rename> DataFlow::renames() const {
  std::vector<Rename> renames;
  for (const auto& [table, origin] : origins_) {
    if (origin && *origin != table && !origins_.contains(*origin)) renames.push_back({*origin, table});
  }
  return renames;
}

void DataFlow::learn(const Dataset& dataset) {
  Dataset& known = datasets_[dataset.ref];
  known.ref = dataset.ref;
  if (dataset.location) known.location = dataset.location;
  known.other_names.insert(dataset.other_names.begin(), dataset.other_names.end());
}

std::optional<Ref> DataFlow::take_origin(const Ref& table) {
  const auto entry = origins_.extract(table);
  return entry ? entry.mapped() : table;
}

void DataFlow::replace_source(const Ref& table, const std::set<Ref>& sources) {
  const auto replace_in = [&](std::set<Ref>& refs) {
    if (!refs.contains(table)) return;
    refs.insert(sources.begin(), sources.end());
    refs.erase(table);
  };
  replace_in(loose_inputs_);
  for (auto& [ref, output] : outputs_) replace_in(output.sources);
}

bool DataFlow::lies_in_an_input(Ref path, const std::set<Ref>& locations) const {
  for (std::size_t slash = path.name.rfind('/'); slash != std::string::npos; slash = path.name.rfind('/')) {
    path.name.resize(slash);
    if (inputs_.contains(path) || locations.contains(path)) return true;
  }
  return false;
}

}  // namespace steward::spark
