#pragma once

#include "build/executor.h"
#include "driver/tuning_job.h"
#include "optimize/tuning_log.h"
#include "validate/validator.h"

namespace smartest {

// Owns what builds one target's candidates. `scratch` is emptied.
struct BuildEnvironment {
  BuildEnvironment(const TuningJob& job, const fs::path& scratch);

  NinjaRunner runner;
  Cache cache;
  Executor executor;
};

TargetScope get_target_scope(const TuningJob& job);

// Returns the baseline with its link artifacts. Removes from the tuned units of `job` those that
// turn out to be generated from tuned code.
Build build_baseline(TuningJob& job, Executor& executor, TuningLog& log);

// No value without MEASURE.
std::optional<BenchmarkRunner> create_benchmark_runner(const TuningJob& job, Executor& executor);

ValidationSettings get_validation_settings(const Settings& settings, Runner& runner);

// The flags that the generated files applied when this tree was configured.
FlagOverlay get_applied_overlay(const TuningTarget& target);

}  // namespace smartest
