// The strategies that start from what other files taught.
#include <doctest/doctest.h>

#include <algorithm>

#include "search/predict.h"
#include "search/sequence_search.h"
#include "terrain.h"

using namespace smartest;
using namespace smartest::terrain;

namespace {

// Files with many loops were helped by options 3 and 70, and the others, fewer, by option 5.
Model two_kinds_of_file() {
  Model model;
  model.effects = {{"o3=1", {0, 0, 0, 0.6F}}, {"o5=1", {0, 0, 0, 0.3F, 0, 0, 0, 0, 0, 0, 0.6F}}};
  for (int i = 0; i < 30; ++i) {
    const bool loopy = i < 18;
    model.files.push_back({.features = {loopy ? 40.0 + i : i % 3, 7, loopy ? 2.0 : 30},
                           .solutions = {{loopy ? std::vector<std::string>{"o3=1", "o70=2"}
                                                : std::vector<std::string>{"o5=1"},
                                          0.05},
                                         {{"o9=1"}, 0.01}}});
  }
  return model;
}

Walk predicted(std::string_view strategy, const std::vector<double>& features, int budget) {
  static const Model kModel = two_kinds_of_file();
  const SearchProblem problem{.space = std::make_shared<SearchSpace>(paper_space(60, 20)),
                              .budget = budget,
                              .model = &kModel,
                              .features = features};
  return walk(find_strategy(strategy).run, problem, [](const Candidate& candidate) {
    if (candidate.get(5) == 1) return 90;
    return candidate.get(3) == 1 && candidate.get(70) == 2 ? 80 : 100;
  });
}

Walk sequenced(const SearchSpace& space, const Terrain& cost, int budget) {
  return walk(sequence_search, {.space = std::make_shared<SearchSpace>(space), .budget = budget},
              cost);
}

}  // namespace

TEST_CASE("prediction follows the features, or the general prior without them") {
  for (const std::string_view strategy : {"tree", "nearest", "psd"}) {
    CAPTURE(strategy);
    const int budget = strategy == "psd" ? 3 : 1;
    CHECK(predicted(strategy, {50, 7, 3}, budget).cost() == 80);
    CHECK(predicted(strategy, {1, 7, 28}, budget).cost() == 90);
    CHECK(predicted(strategy, {}, budget).cost() == 80);
    CHECK(predicted(strategy, {1, 7}, budget).cost() == 80);
  }
}

TEST_CASE("tree takes the value that pays on average, though no best candidate needed it") {
  Model model = two_kinds_of_file();
  model.effects["o70=1"] = {0, 0, 0, 0.1F, 0, 0, 0, 0, 0, 0, 0.5F};
  model.effects["o71=1"] = {0, 0, 0, 0.1F};
  model.effects["o71=3"] = {0, 0, 0, 0.2F};
  model.effects["o72=1"] = {0, 0, 0, 0.1F, 0, 0, 0, 0, 0, 0, 0.2F};
  const SearchSpace space = paper_space(60, 20);
  const Candidate answer = Predictor(&model, space, {50, 7, 3}).predict_by_trees();
  CHECK(answer.get(70) == 2);
  CHECK(answer.get(71) == 3);
  CHECK(answer.get(72) == 0);
}

TEST_CASE("tree builds once, nearest builds the best candidates, and psd keeps sampling") {
  CHECK(predicted("tree", {1, 7, 28}, 50).search.spent() == 1);
  // Two kinds of best candidate, one of them with and without the value that completes it.
  CHECK(predicted("nearest", {1, 7, 28}, 50).search.spent() == 3);
  CHECK(predicted("nearest", {1, 7, 28}, 50).cost() == 80);
  CHECK(predicted("psd", {1, 7, 28}, 50).search.spent() == 50);
}

TEST_CASE("psd follows the shipped sequences' chain of passes") {
  SearchSpace space = paper_space(0, 0, 40);
  space.sequences = {{7, 8, 9, 7}};
  const Terrain opening = [](const Candidate& candidate) {
    return candidate.passes.size() > 4 && candidate.passes[0] == 7 && candidate.passes[4] == 8 ? 1
                                                                                               : 2;
  };
  CHECK(walk("psd", space, opening, 3).cost() == 1);
  CHECK(walk("random", space, opening, 30).cost() == 2);
}

TEST_CASE("the sequence search builds on a shipped sequence, re-tries options, and ends short") {
  SearchSpace space = paper_space(6, 0, 12);
  space.sequences = {{5, 6, 0}, {4, 1, 2, 7, 8, 9, 10, 11}};
  const Terrain cost = [](const Candidate& candidate) {
    const auto pair = find_one_then_two(candidate);
    if (pair == candidate.passes.end()) return 100;
    const bool then_three = std::find(pair, candidate.passes.end(), 3) != candidate.passes.end();
    return 90 - (then_three ? 10 : 0) - (candidate.get(4) == 1 ? 5 : 0);
  };
  const Walk found = sequenced(space, cost, 250);
  CHECK(found.batches[0][0].passes == space.sequences[0]);
  CHECK(found.cost() == 75);
  CHECK(found.search.best().passes == std::vector<std::uint16_t>{1, 2, 3});
}

TEST_CASE("the sequence search keeps the compiler's pipeline when no sequence beats it") {
  const Terrain fragile = [](const Candidate& candidate) {
    return candidate.passes.size() > 2 ? Score::kFailed : 100;
  };
  for (const int budget : {0, 1, 9, 60}) {
    CHECK(sequenced(paper_space(0, 0, 1), fragile, budget).search.best() == Candidate{});
    CHECK(sequenced(paper_space(3, 0, 5), fragile, budget).search.best() == Candidate{});
  }
  CHECK(sequenced(paper_space(3), fragile, 20).search.spent() == 0);
}
