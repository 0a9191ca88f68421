#include <arrow/io/file.h>
#include <arrow/util/key_value_metadata.h>
#include <fcntl.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>

#include <algorithm>

#include "storage/listing.h"
#include "storage/parquet_content.h"
#include "storage/parquet_reader.h"
#include "storage/remapping_pool.h"

namespace steward {
namespace {

// A row group is held in memory, compressed, until it reaches either limit.
constexpr std::int64_t kRowGroupBytes = std::int64_t{64} << 20U;
constexpr std::int64_t kRowGroupRows = std::int64_t{1} << 20U;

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
                                                           const std::set<int>& columns_with_nan) {
  parquet::WriterProperties::Builder builder;
  builder.enable_page_checksum();
  builder.memory_pool(remapping_pool());
  if (has_int96_from_java(model))
    builder.created_by(std::string("parquet-mr compatible ") + parquet::DEFAULT_CREATED_BY);
  for (int column = 0; column < model.num_columns(); ++column) {
    const std::shared_ptr<parquet::schema::ColumnPath> path = model.schema()->Column(column)->path();
    if (model.num_row_groups() > 0) builder.compression(path, model.RowGroup(0)->ColumnChunk(column)->compression());
    // Arrow's bounds leave NaN out. Spark ranks it above every number, and would skip its rows by those bounds.
    if (columns_with_nan.contains(column)) builder.disable_statistics(path);
  }
  return builder.build();
}

class MergedFile {
 public:
  // `model` gives the schema, the footer keys and the compression.
  MergedFile(const Path& path, const parquet::FileMetaData& model, const std::set<int>& columns_with_nan) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) throw_file_error("cannot make " + path.string());
    PARQUET_ASSIGN_OR_THROW(output_, arrow::io::FileOutputStream::Open(descriptor));

    const auto keys = std::make_shared<arrow::KeyValueMetadata>();
    for (const auto& [key, value] : keys_for_merged_file(footer_keys(model))) keys->Append(key, value);
    const auto root = std::static_pointer_cast<parquet::schema::GroupNode>(model.schema()->schema_root());
    keep_old_map_annotations(*root);
    writer_ = parquet::ParquetFileWriter::Open(output_, root, properties_like(model, columns_with_nan), keys);
  }

  parquet::RowGroupWriter& group_with_room() {
    if (group_ != nullptr && !is_full()) return *group_;
    group_ = writer_->AppendBufferedRowGroup();
    // The disk works meanwhile, which shortens the sync at the end. That is also what reports a failure.
    ::sync_file_range(output_->file_descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    return *group_;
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

void remove_output(const Path& output) {
  std::error_code ignored;  // If it stays, making it again fails.
  std::filesystem::remove(output, ignored);
}

ContentSummary write_once(const std::vector<Path>& sources, const Path& output, const std::set<int>& columns_with_nan) {
  const auto size = [](const Path& path) { return status_of(path).value_or(FileStatus{}).bytes; };
  const Path& largest = *std::ranges::max_element(sources, {}, size);
  const auto model = with_parquet_errors(largest, [&] { return open_parquet(largest)->metadata(); });
  const std::string merge_key = read_footer(largest).merge_key;
  const auto writing = [&](const auto& work) { return with_parquet_errors(output, work, Error::Kind::unavailable); };

  MergedFile merged = writing([&] { return MergedFile(output, *model, columns_with_nan); });
  ContentSummary summary = read_through(sources, merge_key, [&]() -> parquet::RowGroupWriter& {
    return *writing([&] { return &merged.group_with_room(); });
  });
  writing([&] { merged.close(); });
  return summary;
}

// NaN is rare, and which columns hold it is known only afterwards.
ParquetContent write_merged(const std::vector<Path>& sources, const Path& output) {
  const ContentSummary first = write_once(sources, output, {});
  if (first.columns_with_nan.empty()) return first.content;
  remove_output(output);
  write_once(sources, output, first.columns_with_nan);
  return first.content;
}

std::map<std::size_t, std::string> damaged_among(const std::vector<Path>& sources) {
  std::map<std::size_t, std::string> damaged;
  std::optional<std::string> first_key;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    try {
      const std::string key = first_key ? *first_key : read_footer(sources[index]).merge_key;
      read_through({&sources[index], 1}, key);
      first_key = key;
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::unavailable) throw;
      damaged[index] = error.what();
    }
  }
  return damaged;
}

}  // namespace

ParquetMerge merge_parquet(const std::vector<Path>& sources, const Path& output) {
  ParquetMerge merge;
  try {
    if (sources.size() >= 2) merge.content = write_merged(sources, output);
    return merge;
  } catch (const Error&) {
    merge.left_out = damaged_among(sources);
    if (merge.left_out.empty()) throw;
  }
  remove_output(output);
  std::vector<Path> sound;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (!merge.left_out.contains(index)) sound.push_back(sources[index]);
  }
  if (sound.size() >= 2) merge.content = write_merged(sound, output);
  return merge;
}

}  // namespace steward
