#include "search/tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace smartest {

namespace {

using Examples = std::vector<DecisionTree::Example>;

// The weight of each label.
struct Tally {
  explicit Tally(const Examples& examples) {
    for (const auto& example : examples) add(example.label, example.weight);
  }

  void add(std::size_t label, double weight) {
    if (label >= weights.size()) weights.resize(label + 1);
    weights[label] += weight;
    total += weight;
  }

  // Entropy, times the total weight.
  double get_information() const {
    double bits = 0;
    for (const double weight : weights)
      bits -= weight > total * 1e-9 ? weight * std::log2(weight / total) : 0;
    return bits;
  }

  std::vector<double> weights = {0};
  double total = 0;
};

// How many examples of equal weight would be as good evidence (Kish's effective sample size).
double get_effective_count(const Examples& examples) {
  double sum = 0;
  double squares = 0;
  for (const auto& example : examples) {
    sum += example.weight;
    squares += example.weight * example.weight;
  }
  return sum * sum / squares;
}

struct Split {
  std::size_t feature;
  double threshold;
  double gain;  // In bits an example.
  double ratio;
};

std::optional<Split> find_best_threshold(Examples examples, std::size_t feature) {
  constexpr std::size_t kSmallestLeaf = 2;
  const auto value = [&](const DecisionTree::Example& example) {
    return (*example.features)[feature];
  };
  std::ranges::stable_sort(examples, {}, value);
  const Tally whole(examples);
  Tally below({});
  Tally above = whole;
  std::optional<Split> best;
  double thresholds = 0;
  for (std::size_t i = 0; i + kSmallestLeaf < examples.size(); ++i) {
    below.add(examples[i].label, examples[i].weight);
    above.add(examples[i].label, -examples[i].weight);
    if (i + 1 < kSmallestLeaf || value(examples[i]) == value(examples[i + 1])) continue;
    ++thresholds;
    const double gain =
        (whole.get_information() - below.get_information() - above.get_information()) / whole.total;
    if (best && gain <= best->gain) continue;
    Tally sides({});
    sides.add(0, below.total);
    sides.add(1, above.total);
    best = {feature, (value(examples[i]) + value(examples[i + 1])) / 2, gain,
            whole.total / sides.get_information()};
  }
  if (!best) return best;
  // Quinlan's charge for having had many thresholds to choose from, extended to the choice of
  // feature: among fifty features and a hundred examples, one always fits by chance. The files of
  // one package are alike, and so are less evidence than their number says.
  constexpr double kFilesPerWitness = 1.4;
  const auto features = static_cast<double>(examples[0].features->size());
  best->gain -= kFilesPerWitness * std::log2(thresholds * features) / get_effective_count(examples);
  best->ratio *= best->gain;
  return best->gain > 0 ? best : std::nullopt;
}

// The highest gain ratio among the splits of at least average gain.
std::optional<Split> find_best_split(const Examples& examples) {
  std::vector<Split> splits;
  double total_gain = 0;
  for (std::size_t feature = 0; feature < examples[0].features->size(); ++feature) {
    if (const std::optional<Split> split = find_best_threshold(examples, feature)) {
      splits.push_back(*split);
      total_gain += split->gain;
    }
  }
  if (splits.empty()) return std::nullopt;
  const double average = total_gain / static_cast<double>(splits.size()) - 1e-9;
  return std::ranges::max(
      splits, {}, [&](const Split& split) { return split.gain >= average ? split.ratio : 0; });
}

// The upper end of the 25% confidence interval of an error rate seen in `count` examples.
double get_pessimistic_rate(double rate, double count) {
  constexpr double kZ = 0.6745;
  const double spread = kZ * kZ / count;
  return (rate + spread / 2 + std::sqrt(spread * (rate * (1 - rate) + spread / 4))) / (1 + spread);
}

}  // namespace

DecisionTree::DecisionTree(const Examples& examples) {
  const Tally tally(examples);
  if (tally.total <= 0) return;
  label_ = std::ranges::max_element(tally.weights) - tally.weights.begin();
  const double error_rate = std::max(0.0, 1 - tally.weights[label_] / tally.total);
  expected_errors_ = tally.total * get_pessimistic_rate(error_rate, get_effective_count(examples));
  const std::optional<Split> split = error_rate > 0 ? find_best_split(examples) : std::nullopt;
  if (!split) return;

  feature_ = split->feature;
  threshold_ = split->threshold;
  Examples sides[2];
  for (const Example& example : examples) {
    sides[(*example.features)[feature_] > threshold_ ? 1 : 0].push_back(example);
  }
  for (const Examples& side : sides) branches_.emplace_back(side);
  const double errors_if_split = branches_[0].expected_errors_ + branches_[1].expected_errors_;
  if (errors_if_split >= expected_errors_) branches_.clear();
  expected_errors_ = std::min(expected_errors_, errors_if_split);
}

std::size_t DecisionTree::classify(const Row& features) const {
  if (branches_.empty() || features.empty()) return label_;
  return branches_[features[feature_] > threshold_ ? 1 : 0].classify(features);
}

}  // namespace smartest
