#pragma once

#include <string_view>

#include "search/search.h"

namespace smartest {

struct NamedStrategy {
  std::string_view name;
  Task<> (*run)(Search&);
  bool needs_unoptimised_cost = false;
  bool needs_features = false;
};

std::vector<std::string> get_strategy_names();
const NamedStrategy& find_strategy(std::string_view name);  // Throws, suggesting the nearest.

// Takes from the search's best candidate whatever can go at no cost.
Task<> prune(Search& search);

// Prunes, then scores the result without each remaining choice, which measures marginal savings.
Task<> prune_and_measure(Search& search);

// Keeps the best value of each option in turn, until `should_stop` is true for the next option.
Task<> select_greedily(Search& search, std::function<bool(const Option&)> should_stop);

// For options with one value: tries them all together, then toggles each in turn.
Task<> select_subset(Search& search);

}  // namespace smartest
