#pragma once

#include <vector>

#include "search/model.h"

namespace smartest {

// What a model expects of one source file, from its static features and with no build. Without
// features, or with those of another version of Smartest, it expects what suits files in general.
class Predictor {
 public:
  // The space must outlive it. The model may be null, which predicts nothing.
  Predictor(const Model* model, const SearchSpace& space, const std::vector<double>& features);

  // For each training file that anything helped, the nearest first: its solutions within 95% of
  // its best improvement, the best first.
  std::vector<std::vector<Candidate>> get_neighbour_solutions() const;

  // Pruning took out of a solution whatever was idle in its own file. This gives it back the values
  // that pay on average. Any of them may harm this file, so not every candidate should have them
  // all.
  Candidate complete_solution(Candidate solution) const;

  // The answer of one decision tree for each option.
  Candidate predict_by_trees() const;

 private:
  struct Known {
    std::vector<double> features;
    std::vector<Candidate> good;
  };

  std::vector<double> get_distances() const;
  std::size_t predict_option(std::size_t option) const;
  std::size_t find_best_value(std::size_t option, double weight_of_loss) const;
  const Effect* find_effect(const Value& value) const;
  double get_expected_gain(const Value& value, double weight_of_loss) const;
  double get_expected_gain(const Candidate& candidate) const;

  const Model* model_;
  const SearchSpace& space_;
  std::vector<double> features_;
  std::vector<Known> known_;
  Candidate best_on_average_;
};

}  // namespace smartest
