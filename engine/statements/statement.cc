#include "engine/statements/statement.h"

#include <algorithm>

#include "engine/data/parallel.h"
#include "engine/files/deltas.h"
#include "engine/plan/optimize.h"
#include "engine/run/batch_keeper.h"
#include "engine/run/explain.h"
#include "engine/scan/facts.h"
#include "engine/statements/rewriting.h"

namespace steward::engine {
namespace {

void describe_files(const Table& table, TableInfo& info) {
  std::map<Partition, DataFiles> partitions;
  std::set<Path> folders;
  for (const auto& file : table.files) {
    partitions[file->partition].push_back(file);
    folders.insert(is_packed(*file) ? file->path.parent_path() : table.location);
    if (is_packed(*file)) info.packed_bytes += file->bytes;
  }
  if (folders.size() == 1) info.location = *folders.begin();
  if (table.partition_by.empty()) return;
  info.partitions.reserve(partitions.size());
  for (const auto& [values, files] : partitions) {
    info.partitions.push_back({partition_name(table, values), files.size(), bytes_in(files)});
  }
}

}  // namespace

Stores::Stores(const Path& folder, const Settings& settings, Clock given_clock)
    : clock(std::move(given_clock)),
      manifest(folder, clock),
      cache(settings.cache_memory),
      pins(manifest, cache),
      memory(std::make_shared<MemoryBudget>(settings.query_memory)),
      memory_for_throughput(std::make_shared<MemoryBudget>(settings.query_memory - settings.query_memory / 8, memory)),
      pool(settings.threads - 1) {}

std::shared_ptr<MemoryBudget> Stores::share(bool gives_way) const {
  const std::shared_ptr<MemoryBudget>& whole = gives_way ? memory_for_throughput : memory;
  return std::make_shared<MemoryBudget>(whole->limit(), whole);
}

Statement::Statement(Stores& stores, const Path& folder, Report& report, Explain explain)
    : stores_(stores),
      report_(report),
      explain_(explain),
      context_{stores.manifest.snapshot(), folder, to_micros(stores.clock())} {}

std::shared_ptr<const Table> Statement::table_named(const std::string& name) const {
  const auto found = catalog().find(name);
  return found == catalog().end() ? nullptr : found->second;
}

Kept Statement::rows_of(Plan plan) {
  BatchKeeper keeper;
  run(std::move(plan), keeper.flow());
  return keeper.drain();
}

void Statement::stream(Plan plan, const std::function<void(const Batch&)>& take) {
  BatchKeeper keeper;
  Flow flow = keeper.flow();
  flow.after_wave = [&] {
    const Kept wave = keeper.drain();
    for (const Batch& batch : wave.batches) take(batch);
    return true;
  };
  run(std::move(plan), flow);
}

void Statement::run(Plan plan, const Flow& flow) {
  plan = optimize(std::move(plan), facts_from_indexes(stores_.cache), context_.maker);
  if (explain_ == Explain::plan) return append(explanation_, explain(plan, nullptr));
  Execution execution(stores_.cache, explain_ == Explain::analyze);
  try {
    execution.run(plan, flow);
  } catch (...) {
    note_reads(plan, execution);
    throw;
  }
  note_reads(plan, execution);
  if (explain_ == Explain::analyze) append(explanation_, explain(plan, &execution));
}

TableRead& Statement::read_of(const std::string& table, bool is_path) {
  const auto found = std::ranges::find(report_.reads, table, &TableRead::table);
  return found != report_.reads.end() ? *found : report_.reads.emplace_back(TableRead{table, is_path});
}

void Statement::note_reads(const Plan& plan, const Execution& execution) {
  for (const std::string& view : context_.views_read) read_of(view, false);
  for (const std::string& table : context_.tables_named) read_of(table, false);
  for_each_operator(plan, [&](const Plan& part) {
    const auto* scan = part.as<Scan>();
    if (scan == nullptr) return;
    TableRead& read = read_of(scan->table->name, scan->is_path);
    for (const std::string& column : columns_read(*scan)) {
      if (std::ranges::find(read.columns, column) == read.columns.end()) read.columns.push_back(column);
    }
    const OperatorCounts* counts = execution.counts_of(part);
    if (counts == nullptr) return;
    read.rows += counts->scan.rows;
    read.bytes += counts->scan.bytes;
    read.chunks += counts->scan.chunks;
    read.chunks_skipped += counts->scan.skipped;
    read.chunks_cached += counts->scan.cached;
  });
  const std::size_t leaves = execution.leaf_rows().size();
  report_.leaf_seconds.resize(leaves);
  report_.leaf_rows.resize(leaves);
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    report_.leaf_seconds[leaf] += execution.leaf_seconds()[leaf];
    report_.leaf_rows[leaf] += execution.leaf_rows()[leaf];
  }
}

TableWriter Statement::writer(const Table& table, const TableWriter::Options& options) const {
  // While it writes a file, a writer needs some three times the bytes of the rows.
  constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30U;
  return {table, stores_.manifest, std::min(kMostBytes, stores_.memory->limit() / 8), options};
}

void Statement::commit(const std::vector<TableChange>& changes, std::uint64_t rows) {
  if (explain_ == Explain::plan || changes.empty()) return;
  check_interrupt();
  stores_.manifest.commit(changes);
  stores_.pins.release(changes);
  refresh();
  for (const TableChange& change : changes) note_write(change, rows);
}

void Statement::note_write(const TableChange& change, std::uint64_t rows) {
  stores_.pins.follow(change.name);
  const bool is_dropped = change.drops && !change.creates;
  // Another statement may have dropped it since.
  const TablePtr now = is_dropped ? change.before : table_named(change.name);
  report_.writes.push_back({now ? info_of(*now) : TableInfo{change.name}, is_dropped, rows, bytes_in(change.added)});
}

void Statement::note_loaded(const std::vector<InputFile>& files) {
  for (const InputFile& file : files) {
    std::error_code unknown;
    const std::uintmax_t bytes = std::filesystem::file_size(file.path, unknown);
    report_.reads.push_back({.table = file.path.string(), .is_path = true, .bytes = unknown ? 0 : bytes});
  }
}

TableInfo info_of(const Table& table) {
  constexpr std::array<const char*, 5> kForms{"table", "external", "view", "aggregate", "materialized"};
  TableInfo info{table.name, kForms[static_cast<std::size_t>(table.form)], table.location.string(), table.view_query};
  info.columns.reserve(table.schema.size());
  for (std::size_t field = 0; field < table.schema.size(); ++field) {
    const bool is_sketch = table.is_versioned() && table.roles[field].measure == Measure::sketch;
    info.columns.push_back({table.schema[field].name, (is_sketch ? Kind::bigint : table.schema[field].type).name()});
  }
  info.partition_by = table.partition_by;
  // Earlier versions take room, but no part in a query.
  const DataFiles current = table.deltas.empty()
                                ? table.files
                                : files_in(cover(table.deltas, 1, table.deltas.back()->last).value_or(Deltas()));
  info.rows = rows_in(current);
  info.bytes = bytes_in(table.files);
  info.files = current.size();
  if (table.form == Table::Form::stored) describe_files(table, info);
  return info;
}

Answer text_answer(const Schema& columns, const TextRows& rows) {
  Answer answer;
  Batch batch{{}, rows.size()};
  for (const Field& column : columns) {
    VectorBuilder texts(Kind::varchar);
    for (const std::vector<std::string>& row : rows) {
      const std::string& text = row[batch.columns.size()];
      if (text.empty() && column.type.kind() != Kind::varchar) {
        texts.push_null();
      } else {
        texts.push<std::string_view>(text);
      }
    }
    batch.columns.push_back(cast(texts.finish(), column.type));
    answer.columns.push_back({column.name, column.type.name()});
  }
  answer.rows.batches.push_back(std::move(batch));
  return answer;
}

Answer count_answer(std::uint64_t rows) {
  return {{{"rows", "BIGINT"}}, {{Batch{{Vector::single(Kind::bigint, static_cast<std::int64_t>(rows))}, 1}}}};
}

}  // namespace steward::engine
