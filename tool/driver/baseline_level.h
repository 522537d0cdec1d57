// The -O level of the baseline. Units with another level are not tuned.
#pragma once

#include "project/tuning_target.h"

namespace smartest {

// The -O flags of a compile, in order; the last is in force.
Arguments get_unit_levels(const TranslationUnit& unit);

bool is_unoptimised(const Arguments& levels);

// Those of `own_units`, unless they are empty stubs or unoptimised: then the most common among the
// target's libraries. Throws if no unit is optimised.
Arguments find_baseline_levels(const TuningTarget& target, const TranslationUnits& own_units);

// Throws if the target's own units are unoptimised and have more code than the tuned ones.
void require_optimised_baseline(const TuningTarget& target,
                                const UnitMap<std::int64_t>& code_sizes);

}  // namespace smartest
