// Embecosm's MAGEEC: options predicted from a file's static features, with little or no search.
#include "search/papers.h"
#include "search/predict.h"

namespace smartest::papers {

namespace {

Predictor create_predictor(const Search& search) {
  return {search.problem().model, search.space(), search.problem().features};
}

}  // namespace

// The one build confirms the answer.
Task<> tree(Search& search) {
  const Candidate predicted = create_predictor(search).predict_by_trees();
  co_await search.score_one(predicted);
}

// The budget decides how many neighbours there are. Each best candidate gains the values that help
// on average. One of those may harm this file, so all but the first leave out a random third.
Task<> nearest(Search& search) {
  const Predictor predictor = create_predictor(search);
  std::vector<Candidate> best_candidates;
  for (const auto& good : predictor.get_neighbour_solutions()) {
    const Candidate whole = predictor.complete_solution(good[0]);
    Candidate best_candidate = good[0];
    for (const auto [option, value] : whole.choices()) {
      if (best_candidates.empty() || search.random().chance(2.0 / 3))
        best_candidate.set(option, value);
    }
    best_candidates.push_back(best_candidate);
  }
  co_await search.score(best_candidates);
}

}  // namespace smartest::papers
