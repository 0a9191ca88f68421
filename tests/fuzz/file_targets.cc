// Parsers that are reached through a file: agents' passes, YAML, and the engine.

#include <algorithm>
#include <array>

#include "agents/kit/runner.h"
#include "agents/monitors/objectives.h"
#include "agents/registry.h"
#include "base/temp_dir.h"
#include "base/text.h"
#include "daemon/task_files.h"
#include "models/sandbox/scenario.h"
#include "protocol/types.h"
#include "storage/move_record.h"
#include "storage/swap_record.h"
#include "tests/fuzz/targets.h"

namespace steward::fuzz {
namespace {

using Options = std::map<std::string, std::string>;

// An input holds several files, with this between them.
constexpr std::string_view kFileBreak = "\n=8<=\n";

// No input may lead a reader to another host, by a location that it spells out or escapes.
bool may_name_a_host(std::string_view bytes) {
  const std::string lower = to_lower(bytes);
  return std::ranges::any_of(std::array{"s3", "hdfs", "\\u"},
                             [&](const char* part) { return lower.find(part) != std::string::npos; });
}

void scan(std::string_view kind, const std::vector<std::string>& names, const Options& options,
          std::string_view bytes) {
  const Path folder = fresh_folder();
  for (const std::string& name : names) {
    const std::size_t end = name == names.back() ? bytes.size() : std::min(bytes.find(kFileBreak), bytes.size());
    put(folder / "files" / name, bytes.substr(0, end));
    bytes.remove_prefix(std::min(end + kFileBreak.size(), bytes.size()));
  }
  AgentSettings settings{.kind = &agent_kind_named(kind)};
  set_agent_target(settings, "files", folder);
  for (const auto& [name, value] : options) set_agent_option(settings, name, value, folder);
  const auto take = [](const std::vector<Message>& messages) {
    for (const Message& message : messages) may_refuse([&] { decode_message(message.text); });
    return std::vector<std::string>();
  };
  run_pass(settings, {.folder = folder / "ledgers", .outlet = {"fuzz", take}, .now = system_now(), .first_pause = {}});
}

Target agent(std::string_view kind, const std::vector<std::string>& names, const Options& options = {}) {
  return [=](std::string_view bytes) {
    if (kind != "warehouse" || !may_name_a_host(bytes)) scan(kind, names, options, bytes);
  };
}

void read_yaml(std::string_view bytes) {
  const Path file = put(fresh_folder() / "input.yaml", bytes);
  const Path naming = put(file.parent_path() / "naming.yaml", "task_files: input.yaml");
  may_refuse([&] { load_config(file); });
  may_refuse([&] { read_tasks(load_config(naming)); });
  may_refuse([&] { monitors::read_objectives(file); });
  may_refuse([&] { read_scenarios(Yaml::load(file)); });
  may_refuse([&] { Types().add_package(Yaml::load(file)); });
}

void read_work_record(std::string_view bytes) {
  const Path file = put(fresh_folder() / "record", bytes);
  may_refuse([&] { read_swap_record(file); });
  may_refuse([&] { read_move_record(file); });
}

engine::Warehouse& warehouse() {
  static const TempDir folder;
  static engine::Warehouse only(folder.path(), {.threads = 1, .query_memory = std::uint64_t{256} << 20U});
  return only;
}

void run(const std::string& sql) {
  for (const engine::Result& result : warehouse().run(sql, {.timeout = std::chrono::seconds{1}})) {
    for (std::size_t column = 0; result.rows() > 0 && column < result.columns().size(); ++column)
      result.text(0, column);
  }
}

Target load(const std::string& name) {
  return [name](std::string_view bytes) {
    may_refuse([&] {
      warehouse().load("t", {{put(fresh_folder() / name, bytes), name}});
      run("DROP TABLE t");
    });
  };
}

// One query, which can write nothing.
void run_query(std::string_view text) {
  if (text.find(';') != std::string_view::npos || may_name_a_host(text)) return;
  may_refuse([&] { run("SELECT " + std::string(text)); });
}

}  // namespace

Targets targets_of_files() {
  return {
      {"spark-logs", agent("spark-logs", {"app-1"})},
      {"query-log", agent("query-log", {"log"})},
      {"trino-log", agent("trino-log", {"log"})},
      {"hdfs-audit", agent("hdfs-audit", {"log"})},
      {"s3-access", agent("s3-access", {"log"})},
      {"dbt",
       agent("dbt", {"dbt_project.yml", "target/manifest.json", "target/catalog.json", "target/run_results.json"})},
      {"delta", agent("warehouse", {"t/_delta_log/00000000000000000000.json"})},
      {"iceberg", agent("warehouse", {"t/metadata/v1.metadata.json"})},
      {"protobuf", agent("files", {"types.proto", "dump.pb"}, {{"descriptors", "files/types.proto"}})},
      {"yaml", read_yaml},
      {"work-record", read_work_record},
      {"csv", load("input.csv")},
      {"jsonl", load("input.jsonl")},
      {"query", run_query},
  };
}

}  // namespace steward::fuzz
