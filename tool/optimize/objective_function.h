#pragma once

#include "config/tuning_config.h"
#include "search/search.h"
#include "validate/benchmark_runner.h"

namespace smartest {

// Scores linked images by OBJECTIVE.
class ObjectiveFunction {
 public:
  // `benchmark` is needed unless the objective is a size.
  ObjectiveFunction(Executor& executor, Objective objective, BenchmarkRunner* benchmark)
      : executor_(executor), objective_(objective), benchmark_(benchmark) {}

  // An image that fails check_memory_usage() scores as failed.
  Score score(const FlagOverlay& overlay, const ActionResult& image) const;
  Score score_config(const TuningConfig& config) const;
  Score score(const FlagOverlay& overlay) const {
    return score(overlay, executor_.measure(overlay));
  }

  bool is_better(const TuningConfig& config, const TuningConfig& than) const;
  Objective get_objective() const { return objective_; }

 private:
  Executor& executor_;
  Objective objective_;
  BenchmarkRunner* benchmark_;
};

// The size that MAX_FLASH limits: the image as it is flashed, gaps included.
std::int64_t measure_flashed_size(Executor& executor, const FlagOverlay& overlay);

}  // namespace smartest
