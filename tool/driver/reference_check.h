// The reference-build check: the project's own rules, given the generated files, must build the
// image that was validated.
#pragma once

#include "driver/tuning_job.h"
#include "optimize/search_context.h"

namespace smartest {

// The reference build differs from the executor's even without tuned flags.
struct BaselineMismatch {
  std::string description;
};

// As much of `config` as passes. Throws BaselineMismatch.
TuningConfig verify_with_reference_build(const TuningJob& job, const SearchContext& context,
                                         const TuningConfig& config);

// Builds the committed files in a fresh tree, which must give the image of `overlay`.
CheckResult check_committed_files(const TuningJob& job, Executor& executor,
                                  const FlagOverlay& overlay);

}  // namespace smartest
