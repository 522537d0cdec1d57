#pragma once

#include "optimize/bisect.h"
#include "optimize/evaluator.h"

namespace smartest {

// The changes that also make the whole image smaller. Each was measured on its own object or
// functions, which misses padding, merged strings and bytes that moved elsewhere. A group is
// divided only if the image saves much less than its changes' expected savings.
TuningConfig merge_gains(std::vector<ConfigChange> changes, Evaluator& image_evaluator,
                         BisectionLimit& limit);

}  // namespace smartest
