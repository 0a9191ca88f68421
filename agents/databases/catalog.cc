#include "agents/databases/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/databases/read_counts.h"
#include "agents/kit/lasting_key.h"
#include "base/error.h"
#include "base/json.h"
#include "base/sorted.h"
#include "base/text.h"
#include "protocol/message.h"
#include "protocol/openlineage_names.h"

namespace steward {
namespace {

// Aliases are never ended, since each name would then be a table of its own, outliving the one that was dropped.
constexpr const char* kAliasScope = "/aliases";
// The rest of the message is for the columns.
constexpr std::size_t kPartitionListBytes = kMaxMessageBytes / 2;

std::string known_tables_key(const std::string& database) {
  return lasting_key("tables/" + database);
}

void put(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

void put_figures(Json& object, const CatalogFigures& figures) {
  if (figures.bytes) object["bytes"] = *figures.bytes;
  if (figures.rows) object["rows"] = *figures.rows;
  if (figures.files) object["files"] = *figures.files;
  if (figures.created) object["created"] = format_time(*figures.created);
  if (figures.modified) object["modified"] = format_time(*figures.modified);
}

void set_attrs(Command& command, const Json& attrs) {
  for (const auto& attr : attrs.items()) command.set_attr(attr.key(), to_json_text(attr.value()));
}

// The name that OpenLineage gives the folder at this URI.
std::optional<DatasetName> dataset_at(std::string_view uri) {
  if (uri.starts_with('/')) return normalize_dataset("file", uri);
  const std::size_t colon = uri.find(":/");
  if (colon == std::string_view::npos) return std::nullopt;
  const std::size_t authority = uri.substr(colon).starts_with("://") ? colon + 3 : colon + 1;
  const std::size_t path = std::min(uri.find('/', authority), uri.size());
  DatasetName name = normalize_dataset(uri.substr(0, path), uri.substr(path));
  return is_path(name.table) ? std::optional(std::move(name)) : std::nullopt;
}

// As other agents spell it.
std::string plain_location(const std::string& uri) {
  const std::optional<DatasetName> name = dataset_at(uri);
  if (name && !name->is_partition) return location_of(name->table).value_or(uri);
  if (!uri.starts_with("file:/") || !name || name->table.ns != "file") return uri;
  return uri.substr(uri.starts_with("file:///") ? 7 : 5);
}

void put_partitions(Json& attrs, const char* key, const CatalogTable& table) {
  Json list = Json::array();
  std::size_t bytes = 0;
  for (const CatalogPartition& partition : table.partitions) {
    Json entry{{"name", partition.name}};
    put(entry, "bounds", partition.bounds);
    put(entry, "location", plain_location(partition.location));
    put_figures(entry, partition.figures);
    bytes += to_json_text(entry).size() + 1;
    if (bytes > kPartitionListBytes) break;
    list.push_back(std::move(entry));
  }
  attrs["partition_count"] = table.partitions.size();
  attrs[key] = std::move(list);
}

}  // namespace

Catalog::Catalog(Pass& pass, const Server& server, Platform platform)
    : pass_(pass),
      server_(server),
      platform_(std::move(platform)),
      lineage_ns_(fmt::format("{}://{}", platform_.name, server.address())),
      ns_(platform_.is_over_files ? pass.ns() : pass.option("namespace").value_or(lineage_ns_)) {}

std::vector<std::string> Catalog::choose(std::vector<std::string> names) const {
  if (!server_.database.empty() && std::ranges::find(names, server_.database) == names.end()) {
    throw Error(fmt::format("{}: it has no database '{}' that this user may see", server_.address(), server_.database));
  }
  std::erase_if(names, [&](const std::string& name) { return !server_.wants(name); });
  if (names.empty()) pass_.warn(server_.address() + ": no database is visible to this user and fits the options");
  sort_unique(names);
  return names;
}

void Catalog::list_table(const CatalogTable& table, const std::string& scope) {
  Json attrs{{"kind", table.kind}};
  put(attrs, "description", table.description);
  put(attrs, "owner", table.owner);
  put(attrs, "engine", table.engine);
  put(attrs, "format", table.format);
  put(attrs, "location", plain_location(table.location));
  put_figures(attrs, table.figures);
  for (const CatalogColumn& column : table.columns) {
    Json entry{{"name", column.name}, {"type", column.type}};
    put(entry, "description", column.description);
    attrs["columns"].push_back(std::move(entry));
  }
  if (!table.partition_keys.empty()) attrs["partition_keys"] = table.partition_keys;
  // A crawler's `partitions` decide on compaction, and a catalog's stale figures must not take their place.
  if (!table.partition_keys.empty() || !table.partitions.empty())
    put_partitions(attrs, platform_.is_over_files ? "catalog_partitions" : "partitions", table);
  if (!table.sql.empty()) {
    attrs.update({{"sql", table.sql}, {"sql_dialect", table.sql_dialect}, {"sql_namespace", ns_}});
    put(attrs, "sql_schema", table.sql_schema);
  }
  Command command{.id = {ns_, table.name}, .inputs = std::vector<Ref>()};
  set_attrs(command, attrs);
  command.inputs->reserve(table.inputs.size());
  for (const std::string& input : table.inputs) command.inputs->push_back({ns_, input});
  pass_.list(std::move(command), scope);
}

void Catalog::list_aliases(const CatalogTable& table) {
  const Ref id{ns_, table.name};
  if (ns_ != lineage_ns_)
    pass_.list({.id = normalize_dataset(lineage_ns_, table.name).table, .alias_of = id}, kAliasScope);
  const std::optional<DatasetName> folder = dataset_at(table.location);
  if (folder && !folder->is_partition) pass_.list({.id = folder->table, .alias_of = id}, kAliasScope);
  std::set<Ref> elsewhere;
  for (const CatalogPartition& partition : table.partitions) {
    const std::optional<DatasetName> place = dataset_at(partition.location);
    if (place && (!folder || place->table != folder->table)) elsewhere.insert(place->table);
  }
  for (const Ref& place : elsewhere) partition_aliases_.push_back({.id = place, .alias_of = id});
}

// The bookmark maps each table that was listed, and not seen to be dropped since, to whether it was seen whole.
std::set<std::string> Catalog::keep_hidden(const CatalogDatabase& database) {
  const std::string key = known_tables_key(database.name);
  const std::string before = pass_.bookmark(key).value_or("");
  const Json earlier = before.empty() ? Json::object() : parse_json(before);
  Json known = Json::object();
  std::set<std::string> hidden;
  for (const CatalogTable& table : database.tables) {
    const bool was_whole = earlier.value(table.name, false);
    known[table.name] = was_whole || !table.hides_definition;
    if (was_whole && table.hides_definition) hidden.insert(table.name);
  }
  for (const auto& entry : earlier.items()) {
    const std::string& name = entry.key();
    if (known.contains(name) || platform_.is_dropped(database.name, name.substr(database.name.size() + 1))) continue;
    known[name] = entry.value();
    hidden.insert(name);
  }
  for (const std::string& name : hidden) pass_.keep(name);
  if (!hidden.empty()) {
    pass_.warn(fmt::format("{}: this user may no longer see {}{}; what was known is kept", server_.address(),
                           *hidden.begin(), hidden.size() > 1 ? fmt::format(" and {} more", hidden.size() - 1) : ""));
  }
  const std::string after = known.empty() ? "" : to_json_text(known);
  if (after != before) pass_.set_bookmark(key, after);
  return hidden;
}

void Catalog::list(CatalogDatabase database) {
  std::ranges::sort(database.tables, {}, &CatalogTable::name);
  listed_.insert(database.name);
  const std::set<std::string> hidden = platform_.is_dropped ? keep_hidden(database) : std::set<std::string>();
  std::set<std::string> outputs = hidden;
  outputs.insert(database.unread.begin(), database.unread.end());
  for (const CatalogTable& table : database.tables) {
    if (!outputs.insert(table.name).second) continue;
    list_table(table, platform_.is_dropped ? table.name : database.name);
    list_aliases(table);
  }

  Json attrs{{"platform", platform_.name}, {"address", server_.address()}};
  put(attrs, "description", database.description);
  put(attrs, "owner", database.owner);
  for (const char* option : {"service", "maintainer"}) put(attrs, option, pass_.option(option).value_or(""));
  Command source{.type = EntityType::source, .id = {ns_, database.name}, .outputs = std::vector<Ref>()};
  set_attrs(source, attrs);
  source.outputs->reserve(outputs.size());
  for (const std::string& name : outputs) source.outputs->push_back({ns_, name});
  pass_.list(std::move(source), database.name);

  database.unlisted.insert(hidden.begin(), hidden.end());
  if (database.counting) report_reads(pass_, ns_, database);
}

void Catalog::keep(const std::string& database) {
  listed_.insert(database);
  pass_.keep(database);
}

void Catalog::finish() {
  // These come last, so that a partition which lies in another table's folder does not take that table's alias.
  for (Command& alias : partition_aliases_) pass_.list(std::move(alias), kAliasScope);
  const std::string prefix = known_tables_key("");
  for (const std::string& key : pass_.bookmark_keys(prefix)) {
    const std::string name = key.substr(prefix.size());
    if (!listed_.contains(name) && !keep_hidden({.name = name}).empty()) keep(name);
  }
  // A server that lists nothing must still look empty to the kit.
  if (!listed_.empty()) pass_.keep(kAliasScope);
}

}  // namespace steward
