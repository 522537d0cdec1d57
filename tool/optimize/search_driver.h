// Runs one SearchPass: a search for each region, pruning, confirmation on the real sources, and
// merging in the image. It sees builds only through Evaluator.
#pragma once

#include "optimize/region_searches.h"
#include "optimize/search_pass.h"
#include "optimize/tuning_log.h"

namespace smartest {

// For each function, changes to its unit under which it was smaller than under the unit's best
// candidate, the best first. A loss elsewhere in the unit hid those gains.
using FunctionCandidates = std::map<FunctionId, std::vector<TuningConfig>>;

// The evaluators share one base configuration.
struct PassInput {
  std::vector<RegionProblem> regions;  // The most promising first.
  Strategy strategy;
  Strategy refinement;  // Optional; continues the regions that have a `refinement_budget`.

  Evaluator* evaluator = nullptr;
  Evaluator* exact_evaluator = nullptr;  // Only if `evaluator` compiles reduced sources.
  Evaluator* image_evaluator = nullptr;  // Null if the regions' gains need no merging.

  double base_cost = 0;                // Of the image.
  int free_evaluation_count = 0;       // Candidates that do not count against BUDGET.
  std::optional<double> prior_saving;  // See EvaluationBudgets.
  double seconds_per_build = 0;        // If positive, the expected duration is reported.
  bool collects_function_candidates = false;
};

struct PassResult {
  TuningConfig changes;  // Not validated.
  FunctionCandidates function_candidates;
};

// The builds that each region's search may use; the others are for merging.
int get_search_builds(const PlannedPass& planned, std::size_t region_count);

class SearchDriver {
 public:
  SearchDriver(Budget& budget, TuningLog& log, ProgressObserver& observer)
      : budget_(budget), log_(log), observer_(observer) {}

  PassResult run_pass(const PlannedPass& planned, PassInput input);

 private:
  void run_strategy(const PlannedPass& planned, const PassInput& input, const Strategy& strategy,
                    RegionSearches& searches);
  void prune_results(RegionSearches& searches);
  TuningConfig merge_results(const PlannedPass& planned, const PassInput& input,
                             const RegionSearches& searches);

  Budget& budget_;
  TuningLog& log_;
  ProgressObserver& observer_;
};

}  // namespace smartest
