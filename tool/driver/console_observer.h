#pragma once

#include <format>

#include "optimize/progress_observer.h"
#include "report/progress.h"
#include "report/wording.h"

namespace smartest {

// Shows the optimizer's progress on standard output.
class ConsoleObserver : public ProgressObserver {
 public:
  ConsoleObserver(const std::string& target_name, std::string unit)
      : progress_(target_name), cost_unit_(std::move(unit)) {}

  void start_stage(const std::string& name, std::size_t step_count) override {
    progress_.start_stage(name, step_count);
  }
  void advance_stage(std::size_t step_count) override { progress_.advance(step_count); }
  void revise_stage(std::size_t step_count, double seconds_after_stage) override {
    progress_.set_estimate(step_count, seconds_after_stage);
  }
  void report_best_cost(double baseline, double best) override {
    progress_.set_best_cost(baseline, best, cost_unit_);
  }
  void report_expected_duration(double seconds) override {
    progress_.print_line(
        std::format("This should take about {}, or less where the cache has the answers.",
                    format_duration(seconds)));
  }

 private:
  Progress progress_;
  std::string cost_unit_;
};

}  // namespace smartest
