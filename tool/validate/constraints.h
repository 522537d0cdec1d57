#pragma once

#include "build/executor.h"
#include "project/tuning_target.h"

namespace smartest {

// From the SourceFacts of the tuned units that have symbols in `baseline`.
Constraints find_constraints(const TuningTarget& target, Executor& executor, const Build& baseline);

}  // namespace smartest
