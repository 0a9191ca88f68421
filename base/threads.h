#pragma once

#include <cstddef>
#include <functional>

namespace steward {

// Runs `work` for each task below `count`, begun in order, on the caller's thread and on new ones, up to `threads` in
// all and one for each core. Once a task throws, no other begins, and the earliest task's exception comes out.
void share_out(std::size_t count, std::size_t threads, const std::function<void(std::size_t task)>& work);

}  // namespace steward
