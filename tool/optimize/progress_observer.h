#pragma once

#include <cstddef>
#include <string>

namespace smartest {

// Receives the optimizer's progress. This base class ignores it.
class ProgressObserver {
 public:
  virtual ~ProgressObserver() = default;

  // A `step_count` of 0 means that the length is unknown.
  virtual void start_stage(const std::string& /*name*/, std::size_t /*step_count*/) {}
  virtual void advance_stage(std::size_t /*step_count*/) {}
  virtual void revise_stage(std::size_t /*step_count*/, double /*seconds_after_stage*/) {}
  virtual void report_best_cost(double /*baseline*/, double /*best*/) {}
  virtual void report_expected_duration(double /*seconds*/) {}
};

}  // namespace smartest
