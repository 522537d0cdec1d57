// One search for each region, advancing together. Candidates of regions that do not affect each
// other are packed into the same build.
#pragma once

#include "optimize/bisect.h"
#include "optimize/evaluator.h"

namespace smartest {

struct RegionProblem {
  CodeRegion region;
  SearchProblem problem;  // RegionSearches fills in `start` and `unoptimised_cost`.
  std::function<TuningConfig(const Candidate&)> assign;

  std::vector<FunctionId> functions;  // In the order of Score::cost_by_function.
  // The region is scored by the sizes of `functions`, and not by its whole object or image.
  bool shares_builds = false;

  std::vector<Candidate> initial_candidates;  // Evaluated before the strategy starts.
  std::optional<TuningConfig> unoptimised;    // For strategies that need the cost at -O0.
  std::optional<GainEstimate> gain_estimate;
  int refinement_budget = 0;  // The total budget during PassInput::refinement, if that applies.
};

class RegionSearches {
 public:
  // Called with each batch and its scores.
  using BatchObserver =
      std::function<void(const std::vector<Proposal>&, const std::vector<Score>&)>;

  // With `max_builds`, candidates that fit in none of that many builds fail, and spare builds are
  // used to isolate a candidate that fails a shared one.
  RegionSearches(std::vector<RegionProblem> regions, Evaluator& evaluator,
                 std::optional<int> max_builds = {});

  // Runs the initial candidates on the first call, then `strategy`, until the searches end or
  // `deadline` passes.
  void run(const Strategy& strategy, const Deadline& deadline = {},
           const BatchObserver& observer = {});

  // Replaces each budget, and its GainEstimate, with the region's `refinement_budget`.
  void start_refinement();

  // The best candidate of one region, with its marginal savings.
  ConfigChange get_best_change(std::size_t index) const;

  // Regions disturb each other through inlining, so one shared build may beat their merged results.
  const std::pair<TuningConfig, Score>& get_best_shared_build() const { return best_shared_build_; }

  // The builds that count against BUDGET.
  int get_build_count() const;

  const std::vector<RegionProblem>& get_regions() const { return regions_; }
  std::vector<Search>& get_searches() { return searches_; }
  const std::vector<Search>& get_searches() const { return searches_; }

 private:
  using Pack = std::vector<std::size_t>;  // Indices of the proposals that share one build.

  std::vector<Pack> pack_proposals(const std::vector<Proposal>& proposals) const;
  std::vector<Score> evaluate_proposals(const std::vector<Proposal>& proposals);

  std::vector<RegionProblem> regions_;
  Evaluator& evaluator_;
  std::optional<int> max_builds_;
  std::vector<Search> searches_;
  std::pair<TuningConfig, Score> best_shared_build_;
  int trial_count_ = 0;
  bool has_run_ = false;
};

double get_saving(const Search& search);

// By option index, the cost increase without each choice of the best candidate, where the search
// has measured it. The index of the pass sequence is the option count.
std::map<std::size_t, double> get_marginal_savings(const Search& search);

}  // namespace smartest
