#pragma once

namespace arrow {
class MemoryPool;
}  // namespace arrow

namespace steward {

// For buffers that keep doubling, as a row group's do. A large one grows by moving its pages, where Arrow's own pool
// would copy it to fresh ones and keep the old.
arrow::MemoryPool* remapping_pool();

}  // namespace steward
