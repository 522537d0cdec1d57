#include "optimize/region_searches.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace smartest {
namespace {

Score score_region(const RegionProblem& region, const Metrics& metrics) {
  if (!region.shares_builds) return metrics.score;
  if (!metrics.function_sizes) return {};
  Score score{0};
  Hasher fingerprint;
  for (const FunctionId& function : region.functions) {
    const std::int64_t size = metrics.function_sizes->at(function);
    score.cost += static_cast<double>(size);
    score.cost_by_function.push_back(static_cast<float>(size));
    fingerprint.add(size);
  }
  score.cost_by_function.push_back(0);
  score.fingerprint = fingerprint.digest().low;
  return score;
}

}  // namespace

RegionSearches::RegionSearches(std::vector<RegionProblem> regions, Evaluator& evaluator,
                               std::optional<int> max_builds)
    : regions_(std::move(regions)), evaluator_(evaluator), max_builds_(max_builds) {
  std::vector<Trial> trials;
  UnitMap<std::size_t> base_trial_by_unit;
  std::map<const RegionProblem*, std::size_t> unoptimised_trials;
  for (const RegionProblem& region : regions_) {
    const TranslationUnit* unit = evaluator.get_build_unit(region.region);
    if (base_trial_by_unit.emplace(unit, trials.size()).second)
      trials.push_back({unit, {}, region.shares_builds});
    if (!region.unoptimised) continue;
    unoptimised_trials[&region] = trials.size();
    trials.push_back({unit, *region.unoptimised});
  }
  const std::vector<Metrics> metrics = evaluator.evaluate(trials);
  for (const RegionProblem& region : regions_) {
    SearchProblem problem = region.problem;
    problem.start = score_region(
        region, metrics[base_trial_by_unit.at(evaluator.get_build_unit(region.region))]);
    if (region.unoptimised) {
      const Score& score = metrics[unoptimised_trials.at(&region)].score;
      problem.unoptimised_cost = score.failed() ? 2 * problem.start.cost : score.cost;
    }
    searches_.emplace_back(std::move(problem));
  }
}

void RegionSearches::run(const Strategy& strategy, const Deadline& deadline,
                         const BatchObserver& observer) {
  const bool is_first_run = !std::exchange(has_run_, true);
  const Strategy with_initial_candidates = [&](Search& search) -> Task<> {
    if (is_first_run)
      co_await search.score(regions_[&search - searches_.data()].initial_candidates);
    co_await strategy(search);
  };
  evaluator_.set_deadline(deadline);
  run_searches(searches_, with_initial_candidates, [&](const std::vector<Proposal>& proposals) {
    if (has_passed(deadline)) return std::vector<Score>{};
    std::vector<Score> scores = evaluate_proposals(proposals);
    if (observer) observer(proposals, scores);
    return scores;
  });
  evaluator_.set_deadline({});
}

void RegionSearches::start_refinement() {
  for (const auto& [region, search] : std::views::zip(regions_, searches_)) {
    region.gain_estimate.reset();
    search.set_budget(std::max(region.refinement_budget, search.spent()));
  }
}

// First fit. The packs are ordered so that every region's first candidate precedes any region's
// second, in case time runs out.
std::vector<RegionSearches::Pack> RegionSearches::pack_proposals(
    const std::vector<Proposal>& proposals) const {
  struct Slot {
    Pack pack;
    std::set<FunctionId> functions;
  };
  UnitMap<std::vector<Slot>> slots_by_unit;
  std::size_t rank = 0;
  for (std::size_t i = 0; i < proposals.size(); ++i) {
    const RegionProblem& region = regions_[proposals[i].search];
    std::vector<Slot>& slots = slots_by_unit[evaluator_.get_build_unit(region.region)];
    rank = i > 0 && proposals[i].search == proposals[i - 1].search ? rank + 1 : 0;
    const auto is_taken = [&](const FunctionId& id) { return slots[rank].functions.contains(id); };
    while (rank < slots.size() &&
           (!region.shares_builds || std::ranges::any_of(region.functions, is_taken)))
      ++rank;
    if (max_builds_ && std::cmp_greater_equal(rank, *max_builds_ - trial_count_)) continue;
    if (rank == slots.size()) slots.emplace_back();
    slots[rank].pack.push_back(i);
    if (region.shares_builds) slots[rank].functions.insert_range(region.functions);
  }
  std::set<std::pair<std::size_t, Pack>> by_rank;
  for (auto& [unit, slots] : slots_by_unit) {
    for (auto [index, slot] : std::views::enumerate(slots))
      by_rank.emplace(index, std::move(slot.pack));
  }
  return {std::from_range, by_rank | std::views::values};
}

std::vector<Score> RegionSearches::evaluate_proposals(const std::vector<Proposal>& proposals) {
  // Bounds the configurations, measurements and job files that exist at one time.
  constexpr std::size_t kMaxTrialsAtOnce = 1024;
  std::vector<Score> scores(proposals.size());
  std::vector<Pack> packs = pack_proposals(proposals);
  trial_count_ += static_cast<int>(packs.size());
  for (std::size_t next = 0; next < packs.size();) {
    std::vector<Trial> trials;
    for (const Pack& pack : packs | std::views::drop(next) | std::views::take(kMaxTrialsAtOnce)) {
      const RegionProblem& first = regions_[proposals[pack[0]].search];
      Trial trial{evaluator_.get_build_unit(first.region), {}, first.shares_builds};
      for (const std::size_t i : pack)
        trial.changes.add(regions_[proposals[i].search].assign(proposals[i].candidate));
      trials.push_back(std::move(trial));
    }
    const std::vector<Metrics> results = evaluator_.evaluate(trials);
    for (const auto& [trial, metrics] : std::views::zip(trials, results)) {
      const Pack pack = std::move(packs[next++]);
      for (const std::size_t i : pack)
        scores[i] = score_region(regions_[proposals[i].search], metrics);
      if (!trial.needs_function_sizes) continue;
      if (trial.unit == nullptr && is_better(metrics.score, best_shared_build_.second))
        best_shared_build_ = {std::move(trial.changes), metrics.score};
      if (!metrics.function_sizes && pack.size() > 1 && trial_count_ + 2 <= max_builds_) {
        const auto middle = pack.begin() + std::ssize(pack) / 2;
        packs.insert(packs.end(), {{pack.begin(), middle}, {middle, pack.end()}});
        trial_count_ += 2;
      }
    }
  }
  return scores;
}

int RegionSearches::get_build_count() const {
  if (max_builds_) return trial_count_;
  int count = 0;
  for (const Search& search : searches_) count = std::max(count, search.spent());
  return count;
}

ConfigChange RegionSearches::get_best_change(std::size_t index) const {
  const Search& search = searches_[index];
  const RegionProblem& region = regions_[index];
  if (search.best() == Candidate{}) return {};
  ConfigChange change{region.assign(search.best()), get_saving(search)};
  if (region.region.is_function()) {
    change.config.begin()->marginal_saving = change.expected_saving;
    return change;
  }
  const std::vector<Option>& options = search.space().options;
  for (const auto& [option, saving] : get_marginal_savings(search)) {
    for (OptionAssignment& assignment : change.config) {
      const bool is_match = option < options.size()
                                ? assignment.option == options[option].name
                                : std::holds_alternative<PassSequence>(assignment.value);
      if (!is_match) continue;
      assignment.marginal_saving = saving;
      if (!assignment.is_shared) break;  // The other units of the region must not count it again.
    }
  }
  return change;
}

double get_saving(const Search& search) {
  return search.problem().start.cost - search.best_score().cost;
}

std::map<std::size_t, double> get_marginal_savings(const Search& search) {
  std::map<std::size_t, double> savings;
  const auto record_difference = [&](std::size_t option, const Candidate& with,
                                     const Candidate& without) {
    const auto better = search.seen().find(with);
    const auto worse = search.seen().find(without);
    if (better != search.seen().end() && worse != search.seen().end() && !better->second.failed() &&
        !worse->second.failed())
      savings.emplace(option, worse->second.cost - better->second.cost);
  };
  const Candidate& best = search.best();
  Candidate prefix;
  for (const auto [option, value] : best.choices()) {
    record_difference(option, best, best.with(option, 0));
    // A greedy search has measured each choice only on top of the choices before it.
    const Candidate previous = std::exchange(prefix, prefix.with(option, value));
    record_difference(option, prefix, previous);
  }
  if (!best.passes.empty()) record_difference(search.space().options.size(), best, prefix);
  return savings;
}

}  // namespace smartest
