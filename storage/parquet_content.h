#pragma once

#include <functional>
#include <set>
#include <span>

#include "storage/parquet_file.h"

namespace parquet {
class RowGroupWriter;
}  // namespace parquet

namespace steward {

inline constexpr std::size_t kCompactionThreads = 4;

// Gives the buffered row group that is to take the next rows.
using RowDestination = std::function<parquet::RowGroupWriter&()>;

struct ContentSummary {
  ParquetContent content;
  std::set<int> columns_with_nan;
};

// Reads the files to their last value, several columns at a time, and copies levels and values to `destination` if it
// is set. Throws Error if a file is damaged or has another merge key than `merge_key`.
ContentSummary read_through(std::span<const Path> files, const std::string& merge_key,
                            const RowDestination& destination = {});

}  // namespace steward
