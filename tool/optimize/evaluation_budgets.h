#pragma once

#include "optimize/region_searches.h"

namespace smartest {

// Limits each search that has a GainEstimate to the builds that its saving so far justifies, and
// measures the progress of all searches in builds of the whole target.
class EvaluationBudgets {
 public:
  // With `prior_saving`, the searches share each link, so they stop together: by that saving plus
  // all of theirs.
  EvaluationBudgets(RegionSearches& searches, std::optional<double> prior_saving);

  void record_batch(const std::vector<Proposal>& proposals, const std::vector<Score>& scores);

  double get_completed_builds() const { return completed_builds_; }
  double estimate_total_builds() const;

 private:
  void revise_budgets();

  struct Entry {
    Search* search;
    std::optional<GainEstimate> estimate;
    int max_builds;
    double best_cost;
    double weight;  // Its share of the cost of building all regions.
  };

  std::vector<Entry> entries_;
  std::optional<double> prior_saving_;
  double completed_builds_ = 0;
};

}  // namespace smartest
