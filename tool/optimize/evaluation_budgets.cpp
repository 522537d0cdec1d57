#include "optimize/evaluation_budgets.h"

#include <ranges>

namespace smartest {

EvaluationBudgets::EvaluationBudgets(RegionSearches& searches, std::optional<double> prior_saving)
    : prior_saving_(prior_saving) {
  double total_weight = 0;
  for (const auto& [region, search] :
       std::views::zip(searches.get_regions(), searches.get_searches())) {
    const double weight = region.gain_estimate ? region.gain_estimate->milliseconds : 1;
    entries_.push_back(
        {&search, region.gain_estimate, search.problem().budget, search.best_score().cost, weight});
    total_weight += weight;
  }
  for (Entry& entry : entries_) entry.weight /= total_weight;
  revise_budgets();
}

void EvaluationBudgets::record_batch(const std::vector<Proposal>& proposals,
                                     const std::vector<Score>& scores) {
  for (const auto& [proposal, score] : std::views::zip(proposals, scores)) {
    Entry& entry = entries_[proposal.search];
    entry.best_cost = std::min(entry.best_cost, score.cost);
    completed_builds_ += entry.weight;
  }
  revise_budgets();
}

double EvaluationBudgets::estimate_total_builds() const {
  constexpr double kTypicalSaving = 0.04;
  double builds = 0;
  for (const Entry& entry : entries_) {
    const bool is_too_early = entry.estimate && entry.search->spent() <= entry.max_builds / 10;
    builds += entry.weight *
              (is_too_early ? entry.estimate->get_evaluation_budget(
                                  entry.max_builds, kTypicalSaving * entry.estimate->live_bytes)
                            : entry.search->problem().budget);
  }
  return builds;
}

void EvaluationBudgets::revise_budgets() {
  const auto get_own_saving = [](const Entry& entry) {
    return entry.search->problem().start.cost - entry.best_cost;
  };
  double total_saving = prior_saving_.value_or(0);
  for (const Entry& entry : entries_) total_saving += get_own_saving(entry);
  for (const Entry& entry : entries_) {
    if (!entry.estimate) continue;
    entry.search->set_budget(entry.estimate->get_evaluation_budget(
        entry.max_builds, prior_saving_ ? total_saving : get_own_saving(entry)));
  }
}

}  // namespace smartest
