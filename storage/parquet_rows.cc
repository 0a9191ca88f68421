#include "storage/parquet_rows.h"

#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/schema.h>

#include <numeric>

#include "base/json.h"
#include "storage/parquet_reader.h"

namespace steward {
namespace {

// The reader's Error passes through Arrow with its kind, so Arrow must not call this from threads of its own.
class ArrowsView : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowsView(FileReader& file) : file_(file) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(file_.size()); }

  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> Read(std::int64_t bytes, void* out) override {
    const std::span buffer(static_cast<char*>(out), static_cast<std::size_t>(bytes));
    const auto count = static_cast<std::int64_t>(file_.read_at(static_cast<std::uint64_t>(position_), buffer));
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t bytes) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::ResizableBuffer> buffer, arrow::AllocateResizableBuffer(bytes));
    ARROW_ASSIGN_OR_RAISE(const std::int64_t count, Read(bytes, buffer->mutable_data()));
    ARROW_RETURN_NOT_OK(buffer->Resize(count));
    return buffer;
  }

 private:
  FileReader& file_;
  std::int64_t position_ = 0;
};

Json to_json(const arrow::Scalar& value);

Json list_to_json(const arrow::BaseListScalar& list) {
  const bool is_map = list.type->id() == arrow::Type::MAP;
  Json items = is_map ? Json::object() : Json::array();
  for (std::int64_t index = 0; index < list.value->length(); ++index) {
    PARQUET_ASSIGN_OR_THROW(const auto item, list.value->GetScalar(index));
    if (is_map) {
      const arrow::ScalarVector& pair = static_cast<const arrow::StructScalar&>(*item).value;
      items[to_json(*pair.at(0)).get<std::string>()] = to_json(*pair.at(1));
    } else {
      items.push_back(to_json(*item));
    }
  }
  return items;
}

Json to_json(const arrow::Scalar& value) {
  if (!value.is_valid) return {};
  const arrow::Type::type type = value.type->id();
  if (type == arrow::Type::INT32) return static_cast<const arrow::Int32Scalar&>(value).value;
  if (type == arrow::Type::INT64) return static_cast<const arrow::Int64Scalar&>(value).value;
  if (const auto* text = dynamic_cast<const arrow::BaseBinaryScalar*>(&value)) return text->view();
  if (const auto* list = dynamic_cast<const arrow::BaseListScalar*>(&value)) return list_to_json(*list);
  if (type == arrow::Type::DICTIONARY) {
    PARQUET_ASSIGN_OR_THROW(const auto plain, static_cast<const arrow::DictionaryScalar&>(value).GetEncodedValue());
    return to_json(*plain);
  }
  if (type != arrow::Type::STRUCT) return {};
  Json object = Json::object();
  int index = 0;
  for (const auto& field : static_cast<const arrow::StructScalar&>(value).value) {
    if (field->is_valid) object[value.type->field(index)->name()] = to_json(*field);
    ++index;
  }
  return object;
}

std::vector<int> leaves_of(const parquet::SchemaDescriptor& schema, const std::vector<std::string>& fields) {
  std::vector<int> leaves;
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
    const std::string path = schema.Column(leaf)->path()->ToDotString() + ".";
    if (std::ranges::any_of(fields, [&](const std::string& field) { return path.starts_with(field + "."); })) {
      leaves.push_back(leaf);
    }
  }
  return leaves;
}

void visit_batch(const arrow::RecordBatch& batch, const std::function<void(const Json&)>& visit) {
  const arrow::ArrayVector& columns = batch.columns();
  for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
    Json object = Json::object();
    for (int column = 0; column < batch.num_columns(); ++column) {
      if (columns[column]->IsNull(row)) continue;
      PARQUET_ASSIGN_OR_THROW(const auto value, columns[column]->GetScalar(row));
      object[batch.column_name(column)] = to_json(*value);
    }
    visit(object);
  }
}

}  // namespace

ParquetFooter read_footer(FileReader& file, const std::string& location) {
  return with_parquet_errors(location, [&] {
    return describe(*parquet::ParquetFileReader::Open(std::make_shared<ArrowsView>(file))->metadata());
  });
}

void read_parquet_rows(FileReader& file, const std::string& location, const std::vector<std::string>& fields,
                       const std::function<void(const Json&)>& visit) {
  with_parquet_errors(location, [&] {
    parquet::ArrowReaderProperties properties(false);
    properties.set_pre_buffer(false);
    properties.set_batch_size(4096);
    parquet::arrow::FileReaderBuilder builder;
    PARQUET_THROW_NOT_OK(builder.Open(std::make_shared<ArrowsView>(file)));
    PARQUET_ASSIGN_OR_THROW(const auto reader, builder.properties(properties)->Build());
    const std::vector<int> leaves = leaves_of(*reader->parquet_reader()->metadata()->schema(), fields);
    if (leaves.empty()) throw Error(location + ": it has none of the expected columns, such as " + fields.at(0));
    std::vector<int> groups(static_cast<std::size_t>(reader->num_row_groups()));
    std::iota(groups.begin(), groups.end(), 0);
    PARQUET_ASSIGN_OR_THROW(const auto batches, reader->GetRecordBatchReader(groups, leaves));
    while (true) {
      PARQUET_ASSIGN_OR_THROW(const auto batch, batches->Next());
      if (!batch) break;
      visit_batch(*batch, visit);
    }
  });
}

}  // namespace steward
