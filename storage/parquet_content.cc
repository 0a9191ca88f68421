#include "storage/parquet_content.h"

#include <fmt/format.h>
#include <parquet/column_reader.h>
#include <parquet/column_writer.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "storage/parquet_reader.h"

namespace steward {
namespace {

using parquet::ParquetException;

constexpr std::size_t kBatchLevels = 1024;
// Row groups are gathered into a stretch until it reaches one of these, and its columns are then shared out.
constexpr std::size_t kStretchGroups = 32;
constexpr std::int64_t kStretchBytes = std::int64_t{8} << 20U;
constexpr std::int64_t kStretchRows = std::int64_t{1} << 17U;

// A piece of one column. Levels that the schema makes needless are 0, and nulls have no value.
template <class Physical>
struct Batch {
  std::span<const std::int16_t> definitions;
  std::span<const std::int16_t> repetitions;
  std::span<const typename Physical::c_type> values;
};

template <class Physical, class Visit>
void read_batches_as(parquet::ColumnReader& column, const Visit& visit) {
  auto& reader = static_cast<parquet::TypedColumnReader<Physical>&>(column);
  std::array<std::int16_t, kBatchLevels> definitions{};
  std::array<std::int16_t, kBatchLevels> repetitions{};
  std::array<typename Physical::c_type, kBatchLevels> values{};
  while (reader.HasNext()) {
    std::int64_t present = 0;
    const auto levels = static_cast<std::size_t>(
        reader.ReadBatch(kBatchLevels, definitions.data(), repetitions.data(), values.data(), &present));
    if (levels == 0) throw ParquetException("a page holds fewer values than it says");
    visit(Batch<Physical>{{definitions.data(), levels},
                          {repetitions.data(), levels},
                          {values.data(), static_cast<std::size_t>(present)}});
  }
}

template <class Visit>
void read_batches(parquet::ColumnReader& column, const Visit& visit) {
  switch (column.type()) {
    case parquet::Type::BOOLEAN:
      return read_batches_as<parquet::BooleanType>(column, visit);
    case parquet::Type::INT32:
      return read_batches_as<parquet::Int32Type>(column, visit);
    case parquet::Type::INT64:
      return read_batches_as<parquet::Int64Type>(column, visit);
    case parquet::Type::INT96:
      return read_batches_as<parquet::Int96Type>(column, visit);
    case parquet::Type::FLOAT:
      return read_batches_as<parquet::FloatType>(column, visit);
    case parquet::Type::DOUBLE:
      return read_batches_as<parquet::DoubleType>(column, visit);
    case parquet::Type::BYTE_ARRAY:
      return read_batches_as<parquet::ByteArrayType>(column, visit);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return read_batches_as<parquet::FLBAType>(column, visit);
    default:
      throw ParquetException("a column has an unknown physical type");
  }
}

class Hash {
 public:
  Hash() { XXH3_64bits_reset(&state_); }
  void add(const void* data, std::size_t bytes) { XXH3_64bits_update(&state_, data, bytes); }
  std::uint64_t value() const { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_{};
};

// Levels and values are hashed apart, so that it does not matter where batches end.
struct ColumnContent {
  Hash definitions;
  Hash repetitions;
  Hash values;
  bool has_nan = false;

  template <class Physical>
  void add(const Batch<Physical>& batch, int fixed_length) {
    using Value = typename Physical::c_type;
    definitions.add(batch.definitions.data(), batch.definitions.size_bytes());
    repetitions.add(batch.repetitions.data(), batch.repetitions.size_bytes());
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
      add_each(batch.values, [](const Value& value) { return XXH3_64bits(value.ptr, value.len); });
    } else if constexpr (std::is_same_v<Value, parquet::FixedLenByteArray>) {
      const auto length = static_cast<std::size_t>(fixed_length);
      add_each(batch.values, [length](const Value& value) { return XXH3_64bits(value.ptr, length); });
    } else {
      values.add(batch.values.data(), batch.values.size_bytes());
    }
    if constexpr (std::is_floating_point_v<Value>) {
      has_nan = has_nan || std::ranges::any_of(batch.values, [](Value value) { return std::isnan(value); });
    }
  }

  // Hashing a short value by itself is much faster than adding it to a running hash.
  template <class Value, class HashOf>
  void add_each(std::span<const Value> each, const HashOf& hash_of) {
    std::array<std::uint64_t, kBatchLevels> hashes{};
    std::ranges::transform(each, hashes.begin(), hash_of);
    values.add(hashes.data(), each.size() * sizeof(std::uint64_t));
  }
};

template <class Physical>
void write_batch(const Batch<Physical>& batch, parquet::ColumnWriter& column) {
  static_cast<parquet::TypedColumnWriter<Physical>&>(column).WriteBatch(
      std::ssize(batch.definitions), batch.definitions.data(), batch.repetitions.data(), batch.values.data());
}

// Readers disagree about a chunk whose counts are wrong, so no copy of it could read the same to all of them.
void read_chunk(parquet::RowGroupReader& group, int column, ColumnContent& content, parquet::ColumnWriter* copy) {
  const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group.metadata()->ColumnChunk(column);
  if (!chunk->file_path().empty()) throw ParquetException("its data lies in another file");
  const parquet::ColumnDescriptor& field = *group.metadata()->schema()->Column(column);
  std::int64_t rows = 0;
  std::int64_t levels = 0;
  const auto take = [&](const auto& batch) {
    if (levels == 0 && batch.repetitions.front() != 0) throw ParquetException("a row group begins inside a row");
    rows +=
        field.max_repetition_level() == 0 ? std::ssize(batch.repetitions) : std::ranges::count(batch.repetitions, 0);
    levels += std::ssize(batch.repetitions);
    content.add(batch, field.type_length());
    if (copy != nullptr) write_batch(batch, *copy);
  };
  if (chunk->num_values() > 0) read_batches(*group.Column(column), take);
  if (rows != group.metadata()->num_rows() || levels != chunk->num_values()) {
    throw ParquetException(fmt::format("column '{}' holds {} rows and {} values where the footer says {} and {}",
                                       field.path()->ToDotString(), rows, levels, group.metadata()->num_rows(),
                                       chunk->num_values()));
  }
}

class ContentReader {
 public:
  ContentReader(const std::string& merge_key, const RowDestination& destination)
      : merge_key_(merge_key), destination_(destination) {}

  void add(const Path& path) {
    const std::shared_ptr<parquet::ParquetFileReader> file = open_parquet(path);
    const ParquetFooter footer = describe(*file->metadata());
    if (!footer.unmergeable.empty()) throw ParquetException(footer.unmergeable);
    if (footer.merge_key != merge_key_) throw ParquetException("its schema or footer keys differ from the others'");
    columns_.resize(static_cast<std::size_t>(file->metadata()->num_columns()));
    for (int index = 0; index < file->metadata()->num_row_groups(); ++index) {
      gather({path, file, file->RowGroup(index)});
      if (stretch_.is_full()) read_stretch();
    }
  }

  ContentSummary finish() {
    read_stretch();
    ContentSummary summary;
    Hash whole;
    whole.add(merge_key_.data(), merge_key_.size());
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const ColumnContent& column = columns_[index];
      const std::array parts{column.definitions.value(), column.repetitions.value(), column.values.value()};
      whole.add(parts.data(), sizeof parts);
      if (column.has_nan) summary.columns_with_nan.insert(static_cast<int>(index));
    }
    summary.content = {rows_, whole.value()};
    return summary;
  }

 private:
  struct Source {
    Path path;
    std::shared_ptr<parquet::ParquetFileReader> file;
    std::shared_ptr<parquet::RowGroupReader> group;
  };

  struct Stretch {
    std::vector<Source> sources;
    std::vector<double> column_bytes;  // Not integers, which a damaged footer could overflow.
    double bytes = 0;
    std::uint64_t rows = 0;

    bool is_full() const { return sources.size() >= kStretchGroups || bytes >= kStretchBytes || rows >= kStretchRows; }
  };

  void gather(Source source) {
    const parquet::RowGroupMetaData& metadata = *source.group->metadata();
    stretch_.column_bytes.resize(columns_.size());
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const auto bytes = static_cast<double>(metadata.ColumnChunk(static_cast<int>(column))->total_compressed_size());
      stretch_.column_bytes[column] += bytes;
      stretch_.bytes += bytes;
    }
    stretch_.rows += static_cast<std::uint64_t>(metadata.num_rows());
    stretch_.sources.push_back(std::move(source));
  }

  void read_stretch() {
    const Stretch stretch = std::exchange(stretch_, {});
    // The largest first, so that the threads end together.
    std::vector<std::size_t> order(stretch.column_bytes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t column) { return stretch.column_bytes[column]; });

    parquet::RowGroupWriter* target = destination_ && stretch.rows > 0 ? &destination_() : nullptr;
    share_out(order.size(), kCompactionThreads, [&](std::size_t task) {
      const int column = static_cast<int>(order[task]);
      parquet::ColumnWriter* copy = target != nullptr ? target->column(column) : nullptr;
      for (const Source& source : stretch.sources) {
        with_parquet_errors(source.path, [&] { read_chunk(*source.group, column, columns_[order[task]], copy); });
      }
    });
    rows_ += stretch.rows;
  }

  const std::string& merge_key_;
  const RowDestination& destination_;
  std::vector<ColumnContent> columns_;
  Stretch stretch_;
  std::uint64_t rows_ = 0;
};

}  // namespace

ContentSummary read_through(std::span<const Path> files, const std::string& merge_key,
                            const RowDestination& destination) {
  ContentReader reader(merge_key, destination);
  for (const Path& path : files) with_parquet_errors(path, [&] { reader.add(path); });
  return reader.finish();
}

ParquetContent read_content(const Path& path) {
  return read_through({&path, 1}, read_footer(path).merge_key).content;
}

}  // namespace steward
