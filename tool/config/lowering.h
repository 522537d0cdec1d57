// Converts between a TuningConfig and command-line flags. Values that no compiler flag can express
// become launcher directives: the -DSMARTEST_* definitions that cmake/launch.sh reads.
#pragma once

#include "build/flag_overlay.h"
#include "config/tuning_config.h"

namespace smartest {

Arguments lower_assignment(const OptionAssignment& assignment);
FlagOverlay lower_config(const TuningConfig& config);

// The inverse of lower_assignment() for a launcher directive or a kept symbol. `unit` is null for a
// link flag. No value for any other flag.
std::optional<OptionAssignment> parse_lowered_flag(const TranslationUnit* unit,
                                                   const std::string& flag);

}  // namespace smartest
