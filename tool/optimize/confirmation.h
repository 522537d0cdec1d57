#pragma once

#include "optimize/region_searches.h"

namespace smartest {

// The results of searches on reduced sources, measured again on the real sources: one change for
// each unit that gains. `strategy` continues a unit's search where the reduced source misled it.
std::vector<ConfigChange> confirm_results(const RegionSearches& searches,
                                          Evaluator& exact_evaluator, const Strategy& strategy,
                                          const Budget& budget);

}  // namespace smartest
