#pragma once

#include <vector>

namespace smartest {

// A classifier in the manner of C4.5: thresholds chosen by gain ratio, then pessimistic pruning.
class DecisionTree {
 public:
  using Row = std::vector<double>;

  struct Example {
    const Row* features;
    std::size_t label;
    double weight = 1;  // What it costs to get this one wrong.
  };

  explicit DecisionTree(const std::vector<Example>& examples);

  // With no features, the label that suits the examples as a whole. Ties go to the lowest label.
  std::size_t classify(const Row& features) const;

 private:
  std::size_t label_ = 0;
  double expected_errors_ = 0;
  std::size_t feature_ = 0;
  double threshold_ = 0;
  std::vector<DecisionTree> branches_;  // None, or at most the threshold and then above it.
};

}  // namespace smartest
