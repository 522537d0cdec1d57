#include <algorithm>
#include <set>

#include "search/auto.h"
#include "search/surrogate_model.h"

namespace smartest {
namespace {

// Few functions show any one change, so neighbouring sizes of one sign share their counts.
Effect smooth_counts(const Effect& counts) {
  Effect smooth = counts;
  for (std::size_t i = 0; i + 1 < counts.size(); ++i) {
    if (kChanges[i] * kChanges[i + 1] < 0) continue;
    const float flow = 0.05F * (counts[i] - counts[i + 1]);
    smooth[i] -= flow;
    smooth[i + 1] += flow;
  }
  return smooth;
}

}  // namespace

// Expectation maximisation: each round averages the posteriors of all functions into the next
// prior.
std::map<std::string, Effect> fit_effects(const std::vector<const Search*>& searches,
                                          const Model& known) {
  Model model{known.effects};
  for (int round = 0; round < 8; ++round) {
    std::map<std::string, EffectCounts> counts;
    for (const Search* search : searches) {
      SurrogateModel(search->space(), &model).count_effects(*search, counts);
    }
    for (const auto& [name, count] : counts) {
      const bool is_known = known.effects.contains(name);
      const Effect& start = is_known ? known.effects.at(name) : get_default_effect();
      const float weight = is_known ? 100 : 15;  // In functions.
      const Effect found = smooth_counts(count.found);
      for (std::size_t i = 0; i < found.size(); ++i) {
        model.effects[name][i] = (found[i] + weight * start[i]) / (count.exposure + weight);
      }
    }
  }
  return model.effects;
}

std::vector<Solution> select_good_solutions(const Search& search) {
  constexpr std::size_t kMaxSolutions = 3;
  const double baseline = search.problem().start.cost;
  std::map<double, const Candidate*> lightest;
  for (const auto& [candidate, score] : search.seen()) {
    if (score.cost >= baseline) continue;
    const Candidate*& kept = lightest[score.cost];
    if (kept == nullptr || candidate.weight() < kept->weight()) kept = &candidate;
  }
  std::vector<Solution> solutions;
  for (const auto& [cost, candidate] : lightest) {
    const bool is_leaner =
        solutions.empty() || candidate->weight() < solutions.back().values.size();
    if (!is_leaner || solutions.size() == kMaxSolutions) continue;
    solutions.push_back({get_value_names(search.space(), *candidate), 1 - cost / baseline});
  }
  return solutions;
}

}  // namespace smartest
