#include "search/predict.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "search/pca.h"
#include "search/tree.h"

namespace smartest {

namespace {

// Counts span orders of magnitude, and ten loops are more like twenty than like none.
std::vector<double> apply_log_scale(std::vector<double> counts) {
  for (double& count : counts) count = std::log1p(std::max(count, 0.0));
  return counts;
}

std::vector<Candidate> select_good_solutions(const TrainingFile& file, const ValueNames& names) {
  constexpr double kShareOfBest = 0.95;
  std::vector<Candidate> good;
  for (const Solution& solution : file.solutions) {
    if (solution.gain < kShareOfBest * file.solutions[0].gain) break;
    good.push_back(names.candidate(solution.values));
  }
  return good;
}

}  // namespace

Predictor::Predictor(const Model* model, const SearchSpace& space,
                     const std::vector<double>& features)
    : model_(model), space_(space) {
  if (model == nullptr) return;
  const auto is_comparable = [&](const TrainingFile& file) {
    return file.features.size() == features.size();
  };
  if (std::ranges::any_of(model->files, is_comparable)) features_ = apply_log_scale(features);
  for (std::size_t option = 0; option < space.options.size(); ++option)
    best_on_average_.set(option, find_best_value(option, 1));
  const ValueNames names(space);
  for (const TrainingFile& file : model->files) {
    if (features_.empty()) {
      known_.push_back({{}, select_good_solutions(file, names)});
    } else if (is_comparable(file)) {
      known_.push_back({apply_log_scale(file.features), select_good_solutions(file, names)});
    }
  }
}

const Effect* Predictor::find_effect(const Value& value) const {
  if (model_ == nullptr) return nullptr;
  const auto found = model_->effects.find(get_model_value_name(value));
  return found == model_->effects.end() ? nullptr : &found->second;
}

// What a value alone did to the average training file.
double Predictor::get_expected_gain(const Value& value, double weight_of_loss) const {
  const Effect* effect = find_effect(value);
  return effect == nullptr ? 0 : get_mean_gain(*effect) - weight_of_loss * get_mean_loss(*effect);
}

double Predictor::get_expected_gain(const Candidate& candidate) const {
  double total = 0;
  for (const auto [option, value] : candidate.choices())
    total += get_expected_gain(space_.options[option].values[value], 1);
  return total;
}

// The value with the highest expected gain; 0 if none gains.
std::size_t Predictor::find_best_value(std::size_t option, double weight_of_loss) const {
  const std::vector<Value>& values = space_.options[option].values;
  const auto get_gain = [&](const Value& value) {
    return get_expected_gain(value, weight_of_loss);
  };
  return std::ranges::max_element(values, {}, get_gain) - values.begin();
}

std::vector<double> Predictor::get_distances() const {
  std::vector<double> distances;
  if (features_.empty()) {
    for (const Known& file : known_)
      distances.push_back(file.good.empty() ? 0 : -get_expected_gain(file.good[0]));
    return distances;
  }
  constexpr std::size_t kComponents = 5;
  std::vector<Pca::Row> rows;
  rows.reserve(known_.size());
  for (const Known& file : known_) rows.push_back(file.features);
  const Pca pca(rows, kComponents);
  const Pca::Row here = pca.project(features_);
  for (const Pca::Row& row : rows) {
    const Pca::Row there = pca.project(row);
    double& distance = distances.emplace_back();
    for (std::size_t i = 0; i < here.size(); ++i) distance += std::pow(here[i] - there[i], 2);
  }
  return distances;
}

std::vector<std::vector<Candidate>> Predictor::get_neighbour_solutions() const {
  const std::vector<double> distance = get_distances();
  std::vector<std::size_t> order(known_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return distance[i]; });
  std::vector<std::vector<Candidate>> solutions;
  for (const std::size_t i : order) {
    if (!known_[i].good.empty()) solutions.push_back(known_[i].good);
  }
  return solutions;
}

Candidate Predictor::complete_solution(Candidate solution) const {
  for (const auto [option, value] : best_on_average_.choices()) {
    if (solution.get(option) == 0) solution.set(option, value);
  }
  return solution;
}

// A pruned best candidate lacks an option that was idle just as it lacks one that did harm, and no
// option is in most best candidates. So the files that chose a value together weigh its usual gain,
// and the others its usual loss: the root takes what pays on average, and a branch what pays for
// its kind of file.
std::size_t Predictor::predict_option(std::size_t option) const {
  constexpr double kMinSupport = 0.08;
  constexpr double kTrace = 1e-6;
  // The confirming build refuses a loss, so a loss costs less than a gain brings.
  constexpr double kWeightOfLoss = 0.75;

  const std::vector<Value>& values = space_.options[option].values;
  std::vector<DecisionTree::Example> examples;
  std::vector<double> support(values.size());
  for (const Known& file : known_) {
    examples.push_back({&file.features, file.good.empty() ? 0 : file.good[0].get(option)});
    support[examples.back().label] += 1.0 / static_cast<double>(known_.size());
  }
  const std::size_t usual = find_best_value(option, kWeightOfLoss);
  const auto most_chosen = std::max_element(support.begin() + 1, support.end());
  if (most_chosen == support.end() || *most_chosen < kMinSupport) return usual;

  const std::size_t favourite = usual != 0 ? usual : most_chosen - support.begin();
  const Effect* effect = find_effect(values[favourite]);
  for (DecisionTree::Example& example : examples) {
    const bool chosen = example.label != 0;
    if (effect != nullptr) {
      example.weight = chosen ? (kTrace + get_mean_gain(*effect)) / (1 - support[0])
                              : (kTrace + kWeightOfLoss * get_mean_loss(*effect)) / support[0];
    }
    if (chosen) example.label = favourite;
  }
  return DecisionTree(examples).classify(features_);
}

Candidate Predictor::predict_by_trees() const {
  Candidate predicted;
  for (std::size_t option = 0; option < space_.options.size(); ++option)
    predicted.set(option, predict_option(option));
  return predicted;
}

}  // namespace smartest
