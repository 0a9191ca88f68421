#include <arrow/io/file.h>
#include <arrow/util/key_value_metadata.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <parquet/column_reader.h>
#include <parquet/column_writer.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "storage/listing.h"
#include "storage/parquet_reader.h"

namespace steward {
namespace {

using parquet::ParquetException;

constexpr std::size_t kBatchLevels = 1024;
// A row group is held in memory, compressed, until it reaches either limit.
constexpr std::int64_t kRowGroupBytes = std::int64_t{64} << 20U;
constexpr std::int64_t kRowGroupRows = std::int64_t{1} << 20U;

// A stretch of one column. Levels that the schema makes needless are 0, and nulls have no value.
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
      for (const Value& value : batch.values) {
        values.add(&value.len, sizeof value.len);
        values.add(value.ptr, value.len);
      }
    } else if constexpr (std::is_same_v<Value, parquet::FixedLenByteArray>) {
      for (const Value& value : batch.values) values.add(value.ptr, static_cast<std::size_t>(fixed_length));
    } else {
      values.add(batch.values.data(), batch.values.size_bytes());
    }
    if constexpr (std::is_floating_point_v<Value>) {
      has_nan = has_nan || std::ranges::any_of(batch.values, [](Value value) { return std::isnan(value); });
    }
  }
};

// Reads files to their last value, and sums up what they hold.
class ContentReader {
 public:
  // After a throw, this object holds part of the file.
  void add(const Path& path) {
    with_parquet_errors(path, [&] { add_file(*open_parquet(path)); });
  }

  ParquetContent content() const {
    Hash whole;
    whole.add(merge_key_.data(), merge_key_.size());
    for (const ColumnContent& column : columns_) {
      const std::array parts{column.definitions.value(), column.repetitions.value(), column.values.value()};
      whole.add(parts.data(), sizeof parts);
    }
    return {rows_, whole.value()};
  }

  const std::string& merge_key() const { return merge_key_; }
  bool has_nan(int column) const { return columns_.at(static_cast<std::size_t>(column)).has_nan; }

 private:
  void add_file(parquet::ParquetFileReader& file) {
    const ParquetFooter footer = describe(*file.metadata());
    if (!footer.unmergeable.empty()) throw ParquetException(footer.unmergeable);
    if (merge_key_.empty()) merge_key_ = footer.merge_key;
    if (merge_key_ != footer.merge_key) throw ParquetException("its schema or footer keys differ from the others'");
    columns_.resize(static_cast<std::size_t>(file.metadata()->num_columns()));
    for (int index = 0; index < file.metadata()->num_row_groups(); ++index) {
      const std::shared_ptr<parquet::RowGroupReader> group = file.RowGroup(index);
      for (int column = 0; column < file.metadata()->num_columns(); ++column) add_chunk(*group, column);
      rows_ += static_cast<std::uint64_t>(group->metadata()->num_rows());
    }
  }

  // Readers disagree about a chunk whose counts are wrong, so no copy of it could read the same to all of them.
  void add_chunk(parquet::RowGroupReader& group, int column) {
    const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group.metadata()->ColumnChunk(column);
    if (!chunk->file_path().empty()) throw ParquetException("its data lies in another file");
    const parquet::ColumnDescriptor& field = *group.metadata()->schema()->Column(column);
    std::int64_t rows = 0;
    std::int64_t levels = 0;
    const auto take = [&](const auto& batch) {
      if (levels == 0 && batch.repetitions.front() != 0) throw ParquetException("a row group begins inside a row");
      rows += std::ranges::count(batch.repetitions, 0);
      levels += std::ssize(batch.repetitions);
      columns_[static_cast<std::size_t>(column)].add(batch, field.type_length());
    };
    if (chunk->num_values() > 0) read_batches(*group.Column(column), take);
    if (rows != group.metadata()->num_rows() || levels != chunk->num_values()) {
      throw ParquetException(fmt::format("column '{}' holds {} rows and {} values where the footer says {} and {}",
                                         field.path()->ToDotString(), rows, levels, group.metadata()->num_rows(),
                                         chunk->num_values()));
    }
  }

  std::string merge_key_;
  std::vector<ColumnContent> columns_;
  std::uint64_t rows_ = 0;
};

// Arrow would write the logical type MAP beside an old MAP_KEY_VALUE, which makes a map's entries a map themselves.
// It has no way to build the node without.
void keep_old_map_annotations(const parquet::schema::Node& node) {
  if (node.converted_type() == parquet::ConvertedType::MAP_KEY_VALUE) {
    const_cast<std::shared_ptr<const parquet::LogicalType>&>(node.logical_type()) = parquet::LogicalType::None();
  }
  if (!node.is_group()) return;
  const auto& group = static_cast<const parquet::schema::GroupNode&>(node);
  for (int index = 0; index < group.field_count(); ++index) keep_old_map_annotations(*group.field(index));
}

std::shared_ptr<parquet::WriterProperties> properties_like(const parquet::FileMetaData& model,
                                                           const ContentReader& content) {
  parquet::WriterProperties::Builder builder;
  builder.enable_page_checksum();
  if (has_int96_from_java(model))
    builder.created_by(std::string("parquet-mr compatible ") + parquet::DEFAULT_CREATED_BY);
  for (int column = 0; column < model.num_columns(); ++column) {
    const std::shared_ptr<parquet::schema::ColumnPath> path = model.schema()->Column(column)->path();
    if (model.num_row_groups() > 0) builder.compression(path, model.RowGroup(0)->ColumnChunk(column)->compression());
    // Arrow's bounds leave NaN out. Spark ranks it above every number, and would skip its rows by those bounds.
    if (content.has_nan(column)) builder.disable_statistics(path);
  }
  return builder.build();
}

class MergedFile {
 public:
  // `model` gives the schema, the footer keys and the compression.
  MergedFile(const Path& path, const parquet::FileMetaData& model, const ContentReader& content) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) throw_file_error("cannot make " + path.string());
    PARQUET_ASSIGN_OR_THROW(output_, arrow::io::FileOutputStream::Open(descriptor));

    const auto keys = std::make_shared<arrow::KeyValueMetadata>();
    for (const auto& [key, value] : keys_for_merged_file(footer_keys(model))) keys->Append(key, value);
    const auto root = std::static_pointer_cast<parquet::schema::GroupNode>(model.schema()->schema_root());
    keep_old_map_annotations(*root);
    writer_ = parquet::ParquetFileWriter::Open(output_, root, properties_like(model, content), keys);
  }

  void append(parquet::RowGroupReader& source) {
    if (source.metadata()->num_rows() == 0) return;
    if (group_ == nullptr || is_full()) group_ = writer_->AppendBufferedRowGroup();
    for (int column = 0; column < source.metadata()->num_columns(); ++column) {
      read_batches(*source.Column(column), [&]<class Physical>(const Batch<Physical>& batch) {
        static_cast<parquet::TypedColumnWriter<Physical>*>(group_->column(column))
            ->WriteBatch(std::ssize(batch.definitions), batch.definitions.data(), batch.repetitions.data(),
                         batch.values.data());
      });
    }
  }

  void close() {
    writer_->Close();
    PARQUET_THROW_NOT_OK(output_->Close());
  }

 private:
  bool is_full() const {
    const parquet::RowGroupWriter::BufferedStats pending = group_->estimated_buffered_stats();
    const std::int64_t bytes = group_->total_compressed_bytes_written() + group_->total_compressed_bytes() +
                               pending.value_bytes + pending.dict_bytes;
    return bytes >= kRowGroupBytes || group_->num_rows() >= kRowGroupRows;
  }

  std::shared_ptr<arrow::io::FileOutputStream> output_;
  std::unique_ptr<parquet::ParquetFileWriter> writer_;
  parquet::RowGroupWriter* group_ = nullptr;
};

std::unique_ptr<parquet::ParquetFileReader> reopen(const Path& path, const ContentReader& content) {
  return with_parquet_errors(path, [&] {
    std::unique_ptr<parquet::ParquetFileReader> file = open_parquet(path);
    if (describe(*file->metadata()).merge_key != content.merge_key()) throw ParquetException("a writer replaced it");
    return file;
  });
}

void write_merged(const std::vector<Path>& sources, const Path& model, const ContentReader& content,
                  const Path& output) {
  MergedFile merged(output, *reopen(model, content)->metadata(), content);
  for (const Path& path : sources) {
    const std::unique_ptr<parquet::ParquetFileReader> source = reopen(path, content);
    for (int index = 0; index < source->metadata()->num_row_groups(); ++index) merged.append(*source->RowGroup(index));
  }
  merged.close();
}

}  // namespace

ParquetContent read_content(const Path& path) {
  ContentReader reader;
  reader.add(path);
  return reader.content();
}

ParquetMerge merge_parquet(const std::vector<Path>& sources, const Path& output) {
  ParquetMerge merge;
  ContentReader reader;
  std::vector<Path> sound;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    ContentReader attempt = reader;
    try {
      attempt.add(sources[index]);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::unavailable) throw;
      merge.left_out[index] = error.what();
      continue;
    }
    reader = std::move(attempt);
    sound.push_back(sources[index]);
  }
  if (sound.size() < 2) return merge;

  merge.content = reader.content();
  const auto size = [](const Path& path) { return status_of(path).value_or(FileStatus{}).bytes; };
  const Path& largest = *std::ranges::max_element(sound, {}, size);
  with_parquet_errors(output, [&] { write_merged(sound, largest, reader, output); }, Error::Kind::unavailable);
  return merge;
}

}  // namespace steward
