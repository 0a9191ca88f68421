#include "storage/remapping_pool.h"

#include <arrow/memory_pool.h>
#include <sys/mman.h>

#include <algorithm>

namespace steward {
namespace {

bool is_large(std::int64_t size) {
  return size > (std::int64_t{2} << 20U);
}

arrow::Status take_mapping(void* mapping, std::int64_t size, std::uint8_t** block) {
  if (mapping == MAP_FAILED) return arrow::Status::OutOfMemory("cannot map ", size, " bytes");
  ::madvise(mapping, static_cast<std::size_t>(size), MADV_HUGEPAGE);
  *block = static_cast<std::uint8_t*>(mapping);
  return arrow::Status::OK();
}

// Its counts are those of the small blocks alone.
class RemappingPool final : public arrow::ProxyMemoryPool {
 public:
  RemappingPool() : ProxyMemoryPool(arrow::default_memory_pool()) {}

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    if (!is_large(size)) return ProxyMemoryPool::Allocate(size, alignment, out);
    const auto bytes = static_cast<std::size_t>(size);
    return take_mapping(::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size, out);
  }

  arrow::Status Reallocate(std::int64_t old_size, std::int64_t new_size, std::int64_t alignment,
                           std::uint8_t** ptr) override {
    if (is_large(old_size) && is_large(new_size)) {
      void* moved =
          ::mremap(*ptr, static_cast<std::size_t>(old_size), static_cast<std::size_t>(new_size), MREMAP_MAYMOVE);
      return take_mapping(moved, new_size, ptr);
    }
    std::uint8_t* fresh = nullptr;
    ARROW_RETURN_NOT_OK(Allocate(new_size, alignment, &fresh));
    std::copy_n(*ptr, std::min(old_size, new_size), fresh);
    Free(std::exchange(*ptr, fresh), old_size, alignment);
    return arrow::Status::OK();
  }

  void Free(std::uint8_t* buffer, std::int64_t size, std::int64_t alignment) override {
    if (is_large(size)) {
      ::munmap(buffer, static_cast<std::size_t>(size));
    } else {
      ProxyMemoryPool::Free(buffer, size, alignment);
    }
  }
};

}  // namespace

arrow::MemoryPool* remapping_pool() {
  static RemappingPool pool;
  return &pool;
}

}  // namespace steward
