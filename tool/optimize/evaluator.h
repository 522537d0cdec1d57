// The interface between the search driver and builds. An evaluator has a base configuration, and
// measures changes to it.
#pragma once

#include "config/tuning_config.h"
#include "optimize/budget.h"
#include "search/search.h"

namespace smartest {

// One build.
struct Trial {
  const TranslationUnit* unit = nullptr;  // See Evaluator::get_build_unit().
  TuningConfig changes;
  bool needs_function_sizes = false;
};

struct Metrics {
  Score score;  // Of the whole object or image.
  // For each function of the base configuration's build, with bytes that inlining moved attributed
  // back to it. No value if they were not requested, or the build failed.
  std::optional<FunctionSizes> function_sizes;
};

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // The unit that is compiled to measure `region`, or null if the image is linked. Regions with the
  // same build unit can share a trial.
  virtual const TranslationUnit* get_build_unit(const CodeRegion& region) const = 0;

  // In the order of `trials`, which are also started in that order.
  virtual std::vector<Metrics> evaluate(const std::vector<Trial>& trials) = 0;

  // Builds that would start after `deadline` fail.
  virtual void set_deadline(const Deadline& deadline) = 0;

  virtual std::int64_t get_compile_count() const = 0;

  Metrics evaluate_one(Trial trial) { return std::move(evaluate({std::move(trial)})[0]); }
};

}  // namespace smartest
