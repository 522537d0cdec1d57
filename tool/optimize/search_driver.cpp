#include "optimize/search_driver.h"

#include <algorithm>
#include <ranges>

#include "optimize/confirmation.h"
#include "optimize/evaluation_budgets.h"
#include "optimize/merge_gains.h"
#include "search/strategies.h"

namespace smartest {
namespace {

double get_cost_after(const Search& search, int builds) {
  const std::vector<Search::Improvement>& steps = search.improvements();
  const auto later = std::ranges::upper_bound(steps, builds, {}, &Search::Improvement::builds);
  return later == steps.begin() ? search.problem().start.cost : later[-1].cost;
}

// The regions' errors are independent, so their squares add up.
std::optional<double> combine_surrogate_errors(const std::vector<Search>& searches) {
  std::optional<double> total;
  for (const Search& search : searches) {
    if (search.surrogate_rmse) total = std::hypot(total.value_or(0), *search.surrogate_rmse);
  }
  return total;
}

void collect_function_candidates(const RegionProblem& region, const Search& search,
                                 FunctionCandidates& collected) {
  constexpr std::size_t kMaxCandidatesPerFunction = 16;
  for (const auto& [index, function] : std::views::enumerate(region.functions)) {
    std::multimap<std::pair<float, std::size_t>, const Candidate*> ranked;
    for (const auto& [candidate, score] : search.seen()) {
      const float size = score.failed() ? 0 : score.cost_by_function[index];
      if (size > 0 && size < search.best_score().cost_by_function[index])
        ranked.emplace(std::pair(size, candidate.weight()), &candidate);
    }
    for (const auto& [rank, candidate] : ranked | std::views::take(kMaxCandidatesPerFunction))
      collected[function].push_back(region.assign(*candidate));
  }
}

std::size_t round_up(double builds) {
  return static_cast<std::size_t>(std::ceil(builds - 1e-6));
}

}  // namespace

int get_search_builds(const PlannedPass& planned, std::size_t region_count) {
  if (planned.pass.merge_share == 0) return planned.builds;
  const auto merge_builds = static_cast<int>(planned.builds * planned.pass.merge_share);
  return planned.builds - std::max(1, std::min(merge_builds, 2 * static_cast<int>(region_count)));
}

PassResult SearchDriver::run_pass(const PlannedPass& planned, PassInput input) {
  const SearchPass& pass = planned.pass;
  const int search_builds = get_search_builds(planned, input.regions.size());
  if (input.regions.empty() || search_builds + input.free_evaluation_count <= 0) return {};
  // Only the regions of the inlining pass overlap, and so may need more builds than any one has.
  const bool has_overlap = pass.regions == SearchPass::Regions::kInlining;
  RegionSearches searches(std::move(input.regions), *input.evaluator,
                          has_overlap ? std::optional(search_builds) : std::nullopt);
  run_strategy(planned, input, input.strategy, searches);
  if (input.refinement) {
    searches.start_refinement();
    run_strategy(planned, input, input.refinement, searches);
  }
  if (const auto error = combine_surrogate_errors(searches.get_searches()))
    log_.surrogate_rmse = error;
  if (!pass.is_exhaustive()) prune_results(searches);
  budget_.spend_builds(planned.builds - search_builds);

  PassResult result{merge_results(planned, input, searches)};
  if (input.collects_function_candidates) {
    for (const auto& [region, search] :
         std::views::zip(searches.get_regions(), searches.get_searches()))
      collect_function_candidates(region, search, result.function_candidates);
  }
  return result;
}

void SearchDriver::run_strategy(const PlannedPass& planned, const PassInput& input,
                                const Strategy& strategy, RegionSearches& searches) {
  // The last tenth of the time is for pruning. The image-wide options have a rule of their own.
  Deadline deadline = budget_.get_deadline(0.9).transform([&](auto end) {
    const auto now = std::chrono::steady_clock::now();
    return now + std::chrono::ceil<std::chrono::nanoseconds>((end - now) * planned.time_share);
  });
  if (planned.pass.regions == SearchPass::Regions::kImageWideOptions) deadline.reset();

  EvaluationBudgets budgets(searches, input.prior_saving);
  if (input.seconds_per_build > 0 && searches.get_build_count() == 0) {
    const double seconds =
        budgets.estimate_total_builds() * input.seconds_per_build + budget_.get_reserved_seconds();
    observer_.report_expected_duration(
        std::min(seconds, budget_.get_time_limit().value_or(seconds)));
  }
  observer_.start_stage(std::string(planned.pass.name), round_up(budgets.estimate_total_builds()));

  const std::int64_t compiles_before = input.evaluator->get_compile_count();
  const int builds_before = searches.get_build_count();
  const auto get_charge = [&](int builds) {
    return std::max(0, builds - builds_before - input.free_evaluation_count);
  };
  int plotted_builds = builds_before;
  const auto extend_curve = [&] {
    const int last_build = searches.get_build_count();
    for (int builds = std::exchange(plotted_builds, last_build); builds <= last_build; ++builds) {
      double cost = input.base_cost;
      for (const Search& search : searches.get_searches())
        cost += get_cost_after(search, builds) - search.problem().start.cost;
      log_.add_curve_point(budget_.get_spent_builds() + get_charge(builds), cost);
    }
    observer_.report_best_cost(log_.curve.front().cost, log_.curve.back().cost);
  };
  searches.run(strategy, deadline, [&](const auto& proposals, const auto& scores) {
    extend_curve();
    const std::size_t steps_before = round_up(budgets.get_completed_builds());
    budgets.record_batch(proposals, scores);
    observer_.revise_stage(round_up(budgets.estimate_total_builds()),
                           budget_.get_reserved_seconds());
    observer_.advance_stage(round_up(budgets.get_completed_builds()) - steps_before);
  });
  extend_curve();
  budget_.spend_builds(get_charge(searches.get_build_count()));
  log_.search_compile_count += input.evaluator->get_compile_count() - compiles_before;
  if (has_passed(deadline))
    log_.add_note("TIME_LIMIT ended the search, so another run may choose other flags.");
}

void SearchDriver::prune_results(RegionSearches& searches) {
  observer_.start_stage("pruning", 0);
  for (Search& search : searches.get_searches())
    search.set_budget(search.spent() + get_pruning_budget(search.spent()));
  searches.run(prune_and_measure, budget_.get_deadline());
}

TuningConfig SearchDriver::merge_results(const PlannedPass& planned, const PassInput& input,
                                         const RegionSearches& searches) {
  const std::size_t region_count = searches.get_regions().size();
  std::vector<ConfigChange> changes;
  if (input.exact_evaluator != nullptr) {
    observer_.start_stage("confirming on the real sources", 0);
    changes = confirm_results(searches, *input.exact_evaluator, input.strategy, budget_);
  } else {
    for (std::size_t i = 0; i < region_count; ++i) changes.push_back(searches.get_best_change(i));
  }
  std::erase_if(changes, [](const ConfigChange& change) { return change.config.empty(); });
  if (input.image_evaluator == nullptr) return concatenate_changes(changes);

  // Most of the run's bisection links are kept for validation.
  int max_links = budget_.is_expired() ? 0 : budget_.get_remaining_bisection_links() / 3;
  if (planned.pass.merge_share > 0)
    max_links = std::min(max_links, planned.builds - get_search_builds(planned, region_count) - 1);
  BisectionLimit limit(budget_, observer_, "merging the gains", max_links);
  TuningConfig merged = merge_gains(std::move(changes), *input.image_evaluator, limit);
  const auto& [shared_changes, shared_score] = searches.get_best_shared_build();
  if (!shared_score.failed() &&
      shared_score.cost < input.image_evaluator->evaluate_one({nullptr, merged}).score.cost)
    return shared_changes;
  return merged;
}

}  // namespace smartest
