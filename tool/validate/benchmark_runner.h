#pragma once

#include <map>

#include "build/executor.h"
#include "config/tuning_mode.h"
#include "project/tuning_target.h"
#include "validate/user_command.h"

namespace smartest {

// Runs MEASURE. A noisy cost is only taken relative to the baseline, which runs alternately with
// the candidate, so that a drift in the machine's speed favours neither.
class BenchmarkRunner {
 public:
  struct Sample {
    std::int64_t flash = 0;
    double cost = 0;
    bool is_selected = false;
  };

  // Measures the baseline, and throws if `command` fails on it. `enforces_limit` selects more runs
  // for each candidate, as MAX_SLOWDOWN needs.
  BenchmarkRunner(const TuningTarget& target, Executor& executor, UserCommand command,
                  Objective objective, bool enforces_limit);

  double get_baseline_cost() const { return baseline_cost_; }
  bool is_timed() const { return is_timed_; }

  // Infinite if the command fails. Equal images are measured once.
  double measure_cost(const FlagOverlay& overlay, const ActionResult& image);

  // Measures again, and returns whether the cost is significantly below the baseline's.
  bool confirm_gain(const FlagOverlay& overlay, const ActionResult& image);

  // `selected`, and each measured image that no other beats in both size and cost.
  std::vector<Sample> get_pareto_front(const ActionResult& selected) const;

 private:
  double run_once(const Build& build);
  std::vector<double> measure_sorted_ratios(const FlagOverlay& overlay, int pair_count);
  bool prints_cost(const TuningTarget& target, const JobResult& baseline_run);

  Executor& executor_;
  UserCommand command_;
  int pair_count_;
  Build baseline_;
  bool is_timed_ = false;
  bool is_noisy_ = false;
  double baseline_cost_ = 0;
  std::map<Digest, Sample> samples_;
};

}  // namespace smartest
