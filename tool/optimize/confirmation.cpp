#include "optimize/confirmation.h"

#include <ranges>

#include "search/strategies.h"

namespace smartest {
namespace {

// The best candidate, then the best of each other code, as the start of another search.
std::vector<Candidate> get_top_candidates(const Search& search, std::size_t max_count) {
  std::map<std::pair<double, std::uint64_t>, Candidate> by_code;
  for (const auto& [candidate, score] : search.seen()) {
    if (score.cost < search.problem().start.cost)
      by_code.emplace(std::pair(score.cost, score.fingerprint), candidate);
  }
  std::vector<Candidate> candidates{search.best()};
  candidates.append_range(by_code | std::views::values | std::views::take(max_count - 1));
  return candidates;
}

// A real source gives clearly less than its reduced source, or fails under -Werror, in few units.
std::vector<ConfigChange> confirm_units(const RegionSearches& searches, Evaluator& evaluator,
                                        const Strategy& strategy, const Budget& budget) {
  constexpr double kMinRealisedShare = 0.8;
  constexpr int kMinResumedBuilds = 3;
  const std::vector<RegionProblem>& regions = searches.get_regions();
  std::vector<ConfigChange> changes;
  std::vector<Trial> trials;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const TranslationUnit* unit = evaluator.get_build_unit(regions[i].region);
    changes.push_back(searches.get_best_change(i));
    trials.insert(trials.end(), {{unit}, {unit, changes[i].config}});
  }
  const std::vector<Metrics> metrics = evaluator.evaluate(trials);
  std::vector<RegionProblem> resumed;
  std::vector<std::size_t> resumed_indices;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const Search& search = searches.get_searches()[i];
    const double saving = metrics[2 * i].score.cost - metrics[2 * i + 1].score.cost;
    changes[i].expected_saving = saving;
    if (saving >= std::max(0.0, kMinRealisedShare * get_saving(search) - 4)) continue;
    const int builds = budget.is_expired() ? 1 : std::max(kMinResumedBuilds, search.spent() / 8);
    RegionProblem& region = resumed.emplace_back(regions[i]);
    region.problem.budget = builds;
    region.initial_candidates = get_top_candidates(search, 1 + builds / 4);
    resumed_indices.push_back(i);
  }
  RegionSearches on_sources(std::move(resumed), evaluator);
  on_sources.run(strategy);
  for (const auto [position, index] : std::views::enumerate(resumed_indices))
    changes[index] = on_sources.get_best_change(position);
  return changes;
}

// The gains of a unit's functions need not add up, since callers depend on a callee's registers.
// So each unit gets a search whose options are those gains.
std::vector<ConfigChange> confirm_functions(const RegionSearches& searches, Evaluator& evaluator) {
  UnitMap<std::vector<ConfigChange>> gains_by_unit;
  TranslationUnits units;
  for (const auto& [index, region] : std::views::enumerate(searches.get_regions())) {
    ConfigChange change = searches.get_best_change(index);
    if (change.config.empty()) continue;
    const TranslationUnit* unit = evaluator.get_build_unit(region.region);
    if (!gains_by_unit.contains(unit)) units.push_back(unit);
    gains_by_unit[unit].push_back(std::move(change));
  }
  std::vector<RegionProblem> regions;
  for (const TranslationUnit* unit : units) {
    const std::vector<ConfigChange>& gains = gains_by_unit[unit];
    const auto space = std::make_shared<SearchSpace>();
    space->options.resize(gains.size(), {.values = {{}, {}}});
    const auto assign = [&gains](const Candidate& candidate) {
      TuningConfig config;
      for (const Candidate::Choice choice : candidate.choices())
        config.add(gains[choice.option].config);
      return config;
    };
    regions.push_back({CodeRegion::from_unit(*unit),
                       {.space = space, .budget = static_cast<int>(gains.size()) + 1},
                       assign});
  }
  RegionSearches subsets(std::move(regions), evaluator);
  subsets.run(select_subset);
  std::vector<ConfigChange> changes;
  for (const auto& [unit, region, search] :
       std::views::zip(units, subsets.get_regions(), subsets.get_searches())) {
    for (const auto& [option, saving] : get_marginal_savings(search))
      gains_by_unit[unit][option].config.begin()->marginal_saving = saving;
    changes.push_back({region.assign(search.best()), get_saving(search)});
  }
  return changes;
}

}  // namespace

std::vector<ConfigChange> confirm_results(const RegionSearches& searches,
                                          Evaluator& exact_evaluator, const Strategy& strategy,
                                          const Budget& budget) {
  return searches.get_regions()[0].shares_builds
             ? confirm_functions(searches, exact_evaluator)
             : confirm_units(searches, exact_evaluator, strategy, budget);
}

}  // namespace smartest
