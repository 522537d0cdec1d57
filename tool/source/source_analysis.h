#pragma once

#include "build/executor.h"
#include "project/tuning_target.h"

namespace smartest {

// The output of smartest-features in `mode` for each unit's preprocessed text, through the cache.
// No value where it fails.
std::vector<std::optional<std::string>> analyze_sources(Executor& executor,
                                                        const TranslationUnits& units,
                                                        const std::string& mode);

}  // namespace smartest
