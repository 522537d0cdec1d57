#include <doctest/doctest.h>

#include <cmath>

#include "search/forest.h"
#include "search/pca.h"
#include "search/tree.h"
#include "support/random.h"

using namespace smartest;

namespace {

std::vector<std::vector<double>> uniform_rows(std::size_t count, std::size_t width) {
  Random random(1);
  std::vector<std::vector<double>> rows(count, std::vector<double>(width));
  for (auto& row : rows) {
    for (double& value : row) value = random.uniform();
  }
  return rows;
}

}  // namespace

TEST_CASE("the forest learns an interaction, and its seed decides it") {
  const auto rows = uniform_rows(150, 4);
  std::vector<double> targets;
  targets.reserve(rows.size());
  for (const auto& row : rows) targets.push_back(row[0] > 0.5 && row[1] > 0.5 ? 100 : 0);
  const Forest forest(rows, targets, 1);
  CHECK(forest.predict({0.9, 0.9, 0.5, 0.5}) > 90);
  CHECK(forest.predict({0.9, 0.1, 0.5, 0.5}) < 10);
  CHECK(forest.out_of_bag_rmse() < 15);
  CHECK(Forest(rows, targets, 1).out_of_bag_rmse() == forest.out_of_bag_rmse());
  CHECK(Forest(rows, targets, 2).out_of_bag_rmse() != forest.out_of_bag_rmse());
}

TEST_CASE("the first principal component is what features share, whatever their units") {
  auto rows = uniform_rows(200, 4);
  for (auto& row : rows) row = {row[0], 1000 * row[0], row[1], 5};
  const Pca pca(rows, 1);
  const double centre = pca.project({0.5, 500, 0.5, 5}).at(0);
  CHECK(std::abs(pca.project({1, 1000, 0.5, 5})[0] - centre) > 2);
  CHECK(std::abs(pca.project({0.5, 500, 1, 9})[0] - centre) < 0.3);
}

TEST_CASE("the tree finds real thresholds and does not fit noise") {
  const auto rows = uniform_rows(200, 5);
  std::vector<DecisionTree::Example> examples;
  for (const auto& row : rows) {
    const bool mislabelled = examples.size() % 25 == 0;
    examples.push_back({&row, mislabelled ? 3U : row[2] < 0.3 ? 1U : row[4] < 0.5 ? 0U : 2U});
  }
  const DecisionTree tree(examples);
  CHECK(tree.classify({0.5, 0.5, 0.1, 0.5, 0.5}) == 1);
  CHECK(tree.classify({0.5, 0.5, 0.8, 0.5, 0.2}) == 0);
  CHECK(tree.classify({0.5, 0.5, 0.8, 0.5, 0.9}) == 2);
  for (const auto& row : rows) CHECK(tree.classify(row) != 3);
  CHECK(DecisionTree({}).classify({1}) == 0);
}
