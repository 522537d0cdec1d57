// Bonilla, Williams, Agakov, Cavazos, Thomson and O'Boyle, "Predictive Search Distributions".
#include <algorithm>

#include "search/distribution.h"
#include "search/genes.h"
#include "search/papers.h"
#include "search/predict.h"

namespace smartest::papers {

namespace {

constexpr std::size_t kSampleSize = 20;

// Pass sequences are not learned by file, so the shipped best candidates make one chain for all.
std::vector<Distribution> predict_distributions(const Search& search) {
  constexpr std::size_t kNeighbours = 10;
  const SearchSpace& space = search.space();
  std::vector<std::vector<Candidate>> groups;
  if (space.passes.empty()) {
    const SearchProblem& problem = search.problem();
    const Predictor predictor(problem.model, space, problem.features);
    groups = predictor.get_neighbour_solutions();
    groups.resize(std::min(groups.size(), kNeighbours));
    // So each value that complete_solution() adds to a solution is drawn two times in three.
    for (std::vector<Candidate>& group : groups) {
      for (const Candidate& solution : std::vector(group))
        group.insert(group.end(), 2, predictor.complete_solution(solution));
    }
    // The trees' answer goes first: it does better on average than any one neighbour's best
    // candidate.
    if (!groups.empty())
      groups.insert(groups.begin(), std::vector(1, predictor.predict_by_trees()));
  } else if (!space.sequences.empty()) {
    std::vector<Candidate>& shipped = groups.emplace_back();
    for (const auto& sequence : space.sequences) shipped.emplace_back().passes = sequence;
  }
  std::vector<Distribution> distributions;
  distributions.reserve(groups.size());
  for (const auto& good : groups) distributions.push_back(Distribution::fit(space, good));
  return distributions;
}

}  // namespace

// Population-based incremental learning: the distribution leans towards each generation's best.
Task<> eda(Search& search) {
  constexpr double kLearningRate = 0.1;
  Distribution distribution = Distribution::uniform(search.space());
  while (true) {
    std::vector<Candidate> population(kSampleSize);
    for (Candidate& candidate : population) candidate = distribution.sample(search.random());
    const std::vector<Score> scores = co_await search.score(population);
    const auto best = std::ranges::min_element(scores, is_better);
    if (best->failed()) continue;
    const Candidate& best_candidate = population[best - scores.begin()];
    distribution.move_towards(Distribution::fit(search.space(), {best_candidate}), kLearningRate);
  }
}

// Samples a mixture of the predicted distributions, at 0.8, and the uniform one. They take turns,
// the nearest first, so that a few builds are not spent on one of them by chance.
Task<> psd(Search& search) {
  constexpr std::size_t kSamplesPerUniform = 5;
  const std::vector<Distribution> predicted = predict_distributions(search);
  const Distribution uniform = Distribution::uniform(search.space());
  for (std::size_t turn = 0;;) {
    std::vector<Candidate> samples;
    while (samples.size() < kSampleSize) {
      const bool is_predicted =
          !predicted.empty() && (samples.size() + 1) % kSamplesPerUniform != 0;
      const Distribution& source = is_predicted ? predicted[turn++ % predicted.size()] : uniform;
      samples.push_back(source.sample(search.random()));
    }
    co_await search.score(samples);
  }
}

}  // namespace smartest::papers
