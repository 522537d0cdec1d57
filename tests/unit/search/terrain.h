// Runs a strategy over a cost function instead of a compiler.
#pragma once

#include "search/strategies.h"

namespace smartest::terrain {

using Terrain = std::function<double(const Candidate&)>;

// The first `switches` options are passes of -Os; the others are parameters with three values.
inline SearchSpace paper_space(std::size_t switches, std::size_t parameters = 0,
                               std::size_t passes = 0) {
  SearchSpace space;
  for (std::size_t i = 0; i < switches + parameters; ++i) {
    Option& option = space.options.emplace_back();
    option.name = "o" + std::to_string(i);
    option.on_by_default = i < switches;
    option.values.resize(1);
    for (int value = 1; value < (option.on_by_default ? 2 : 4); ++value) {
      option.values.push_back({{option.name + "=" + std::to_string(value)}});
    }
  }
  for (std::size_t i = 0; i < passes; ++i) space.passes.push_back("p" + std::to_string(i));
  return space;
}

struct Walk {
  Search search;
  std::vector<std::vector<Candidate>> batches;

  double cost() const { return search.best_score().cost; }
};

inline Walk walk(const Strategy& strategy, SearchProblem problem, const Terrain& cost) {
  problem.start = {.cost = cost({})};
  problem.unoptimised_cost = problem.start.cost + 50;
  std::vector<Search> searches(1, Search(problem));
  std::vector<std::vector<Candidate>> batches;
  run_searches(searches, strategy, [&](const std::vector<Proposal>& proposals) {
    std::vector<Score> scores;
    batches.emplace_back();
    for (const Proposal& proposal : proposals) {
      batches.back().push_back(proposal.candidate);
      scores.push_back({.cost = cost(proposal.candidate)});
    }
    return scores;
  });
  return {std::move(searches[0]), batches};
}

inline Walk walk(std::string_view strategy, const SearchSpace& space, const Terrain& cost,
                 int budget, std::uint64_t seed = 1) {
  return walk(find_strategy(strategy).run,
              {.space = std::make_shared<SearchSpace>(space), .budget = budget, .seed = seed},
              cost);
}

// Where pass 2 directly follows pass 1.
inline auto find_one_then_two(const Candidate& candidate) {
  return std::adjacent_find(candidate.passes.begin(), candidate.passes.end(),
                            [](int first, int second) { return first == 1 && second == 2; });
}

}  // namespace smartest::terrain
