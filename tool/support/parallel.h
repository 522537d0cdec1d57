#pragma once

#include <cstddef>
#include <functional>

namespace smartest {

unsigned get_core_count();

// Calls `work` for each index below `count`, on all cores, and rethrows the first failure.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace smartest
