#include <arrow/io/file.h>
#include <arrow/util/key_value_metadata.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/schema.h>
#include <unistd.h>

#include <array>

#include "storage/listing.h"
#include "storage/parquet_reader.h"

namespace steward {
namespace {

using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::Node;
using parquet::schema::PrimitiveNode;

const GroupNode& as_group(const Node& node) {
  return static_cast<const GroupNode&>(node);
}

std::string physical_type_name(parquet::Type::type type) {
  switch (type) {
    case parquet::Type::BOOLEAN:
      return "boolean";
    case parquet::Type::INT32:
      return "int";
    case parquet::Type::INT64:
      return "bigint";
    case parquet::Type::INT96:
      return "timestamp";
    case parquet::Type::FLOAT:
      return "float";
    case parquet::Type::DOUBLE:
      return "double";
    default:
      return "binary";
  }
}

// Hive has no unsigned types, so each takes the next wider one.
std::string integer_type_name(const parquet::IntLogicalType& type) {
  switch (type.is_signed() ? type.bit_width() : type.bit_width() * 2) {
    case 8:
      return "tinyint";
    case 16:
      return "smallint";
    case 32:
      return "int";
    case 64:
      return "bigint";
    default:
      return "decimal(20,0)";
  }
}

std::string primitive_type_name(const PrimitiveNode& node) {
  const LogicalType& type = *node.logical_type();
  if (type.is_string() || type.is_enum() || type.is_JSON()) return "string";
  if (type.is_date()) return "date";
  if (type.is_time()) return "time";
  if (type.is_null()) return "void";
  if (type.is_int()) return integer_type_name(static_cast<const parquet::IntLogicalType&>(type));
  if (type.is_decimal()) {
    return fmt::format("decimal({},{})", node.decimal_metadata().precision, node.decimal_metadata().scale);
  }
  if (type.is_timestamp()) {
    return static_cast<const parquet::TimestampLogicalType&>(type).is_adjusted_to_utc() ? "timestamp" : "timestamp_ntz";
  }
  return physical_type_name(node.physical_type());
}

std::string field_type_name(const Node& node);
std::string value_type_name(const Node& node);

// In the older two-level layouts, the repeated field is itself the element.
std::string element_type_name(const GroupNode& list) {
  const Node& repeated = *list.field(0);
  const bool is_element = repeated.is_primitive() || as_group(repeated).field_count() != 1 ||
                          repeated.name() == "array" || repeated.name() == list.name() + "_tuple";
  return is_element ? value_type_name(repeated) : field_type_name(*as_group(repeated).field(0));
}

// The type of one value of the field, even if it is repeated.
std::string value_type_name(const Node& node) {
  if (node.is_primitive()) return primitive_type_name(static_cast<const PrimitiveNode&>(node));
  const GroupNode& group = as_group(node);
  if (group.logical_type()->is_variant()) return "variant";
  if (group.field_count() == 1 && group.field(0)->is_repeated()) {
    if (group.logical_type()->is_list()) return fmt::format("array<{}>", element_type_name(group));
    const Node& entry = *group.field(0);
    if (group.logical_type()->is_map() && entry.is_group() && as_group(entry).field_count() == 2) {
      return fmt::format("map<{},{}>", field_type_name(*as_group(entry).field(0)),
                         field_type_name(*as_group(entry).field(1)));
    }
  }
  std::string fields;
  for (int index = 0; index < group.field_count(); ++index) {
    const Node& field = *group.field(index);
    fields += fmt::format("{}{}:{}", index == 0 ? "" : ",", field.name(), field_type_name(field));
  }
  return fmt::format("struct<{}>", fields);
}

std::string field_type_name(const Node& node) {
  return node.is_repeated() ? fmt::format("array<{}>", value_type_name(node)) : value_type_name(node);
}

// Arrow's own comparison overlooks some annotations, and its printed form is not meant to be compared.
void describe_field(const Node& node, ParquetFooter& footer) {
  const LogicalType& type = *node.logical_type();
  if (!type.is_valid()) footer.unmergeable = fmt::format("the type of '{}' is newer than steward", node.name());
  footer.schema += fmt::format("({}:{} {} {} {} {}", node.name().size(), node.name(), node.field_id(),
                               static_cast<int>(node.repetition()), static_cast<int>(node.converted_type()),
                               type.is_valid() ? type.ToString() : "?");
  if (node.is_primitive()) {
    const auto& leaf = static_cast<const PrimitiveNode&>(node);
    const bool has_length = leaf.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY;
    footer.schema += fmt::format(" {} {}", static_cast<int>(leaf.physical_type()), has_length ? leaf.type_length() : 0);
  } else {
    const GroupNode& group = as_group(node);
    for (int index = 0; index < group.field_count(); ++index) describe_field(*group.field(index), footer);
  }
  footer.schema += ')';
}

std::string managed_by_footer(const parquet::FileMetaData& metadata, const FooterKeys& keys) {
  if (keys.contains("iceberg.schema")) return "it is an Iceberg table, by the footers of its files";
  if (metadata.schema()->group_node()->FieldIndex("_hoodie_file_name") >= 0)
    return "it is a Hudi table, by its columns";
  return {};
}

}  // namespace

std::unique_ptr<parquet::ParquetFileReader> open_parquet(const Path& path) {
  const FileDescriptor file = open_unnoticed(path);
  const int arrows_descriptor = ::fcntl(file.get(), F_DUPFD_CLOEXEC, 0);
  if (arrows_descriptor < 0) throw_file_error(path.string());
  PARQUET_ASSIGN_OR_THROW(const auto input, arrow::io::ReadableFile::Open(arrows_descriptor));
  parquet::ReaderProperties properties;
  properties.set_page_checksum_verification(true);
  // Page by page, where the default is to read a column's whole chunk into fresh memory.
  properties.enable_buffered_stream();
  return parquet::ParquetFileReader::Open(input, properties);
}

FooterKeys footer_keys(const parquet::FileMetaData& metadata) {
  FooterKeys keys;
  if (const auto& pairs = metadata.key_value_metadata()) {
    for (std::int64_t index = 0; index < pairs->size(); ++index) keys[pairs->key(index)] = pairs->value(index);
  }
  return keys;
}

bool has_int96_from_java(const parquet::FileMetaData& metadata) {
  if (!metadata.created_by().starts_with("parquet-mr")) return false;
  for (int column = 0; column < metadata.num_columns(); ++column) {
    if (metadata.schema()->Column(column)->physical_type() == parquet::Type::INT96) return true;
  }
  return false;
}

ParquetFooter describe(const parquet::FileMetaData& metadata) {
  ParquetFooter footer;
  const GroupNode& root = *metadata.schema()->group_node();
  for (int index = 0; index < root.field_count(); ++index) {
    footer.columns.push_back({root.field(index)->name(), field_type_name(*root.field(index))});
    describe_field(*root.field(index), footer);
  }
  for (int group = 0; group < metadata.num_row_groups(); ++group) {
    const std::int64_t rows = metadata.RowGroup(group)->num_rows();
    if (rows < 0) throw parquet::ParquetException("a row group has a negative number of rows");
    footer.rows += static_cast<std::uint64_t>(rows);
  }
  const FooterKeys keys = footer_keys(metadata);
  footer.is_from_spark = keys.contains("org.apache.spark.sql.parquet.row.metadata");
  footer.has_int96_from_java = has_int96_from_java(metadata);
  footer.merge_key = fmt::format("{} {} {}", footer.schema, footer.has_int96_from_java, comparable_keys(keys));
  footer.managed_reason = managed_by_footer(metadata, keys);
  if (metadata.num_columns() == 0) footer.unmergeable = "it has no columns";
  if (metadata.is_encryption_algorithm_set()) footer.unmergeable = "it is encrypted";
  if (keys_hold_data(keys)) footer.unmergeable = "its named pandas index exists only in its footer";
  return footer;
}

bool looks_like_parquet(const Path& path) {
  if (path.extension() == ".parquet" || path.extension() == ".parq") return true;
  std::array<char, 4> magic{};
  if (::read(open_unnoticed(path).get(), magic.data(), magic.size()) < 0) throw_file_error(path.string());
  return std::string_view(magic.data(), magic.size()) == "PAR1";
}

ParquetFooter read_footer(const Path& path) {
  return with_parquet_errors(path, [&] { return describe(*open_parquet(path)->metadata()); });
}

}  // namespace steward
