#pragma once

#include <memory>

#include "base/error.h"
#include "storage/footer_keys.h"
#include "storage/parquet_file.h"

// Declared here, since Arrow's headers are slow to compile.
namespace parquet {
class FileMetaData;
class ParquetFileReader;
}  // namespace parquet

namespace steward {

// The reader checks page checksums. Call it within with_parquet_errors.
std::unique_ptr<parquet::ParquetFileReader> open_parquet(const Path& path);

ParquetFooter describe(const parquet::FileMetaData& metadata);
FooterKeys footer_keys(const parquet::FileMetaData& metadata);

// Hive, Impala and Spark can shift INT96 timestamps by a time zone, depending on whether parquet-mr wrote them.
bool has_int96_from_java(const parquet::FileMetaData& metadata);

// Runs `work`, and turns whatever Arrow throws into Error.
template <class Work>
auto with_parquet_errors(const Path& path, const Work& work, Error::Kind kind = Error::Kind::failed) {
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    std::string_view cause = error.what();
    if (cause.starts_with("Invalid: ")) cause.remove_prefix(cause.find(' ') + 1);
    throw Error(path.string() + ": " + std::string(cause.substr(0, cause.find('\n'))), kind);
  }
}

}  // namespace steward
