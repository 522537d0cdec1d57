#pragma once

#include "build/action_cache.h"

namespace smartest {

struct ExecutionCounters {
  std::int64_t compiles = 0;
  std::int64_t links = 0;
  std::int64_t cache_hits = 0;
  std::int64_t failures = 0;  // Of compiles.
};

// Runs the actions that miss the cache as one batch of `runner`, and returns a result for each
// action. Each result is stored as soon as its job ends. An action whose dependency failed has that
// dependency's error.
std::vector<ActionResult> execute_graph(const ActionGraph& graph, Runner& runner,
                                        ActionCache& cache, ExecutionCounters& counters);

}  // namespace smartest
