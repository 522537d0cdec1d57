#pragma once

#include <expected>

#include "build/executor.h"
#include "config/tuning_config.h"
#include "optimize/search_settings.h"

namespace smartest {

// The assignments that enable LTO on top of `base` for the most units that can have it, or why no
// unit can.
std::expected<TuningConfig, std::string> create_lto_config(const TuningTarget& target,
                                                           const SearchSettings& settings,
                                                           Executor& executor,
                                                           const TuningConfig& base);

// Whether `config` compiles at least one unit for LTO.
bool adds_lto(const TuningConfig& config);

}  // namespace smartest
