// Pairs each build of a search with a similar one. The fewer values two builds differ in, the more
// their difference in size says about each.
#pragma once

#include <vector>

#include "search/search.h"

namespace smartest {

// A value that one candidate of a pair has, and the other lacks.
struct Toggle {
  std::size_t value;  // An index into SurrogateModel::predict_moves().
  float sign;         // 1 if the second candidate has it, -1 if the first has.
};

struct ScorePair {
  std::vector<Toggle> toggles;
  int distance;               // Of the first candidate from the best, in values.
  std::vector<float> before;  // The bytes of each group in the first candidate.
  std::vector<float> change;  // For each group, from the first candidate to the second.
};

// A group is a function or, where there are many, several.
struct Comparisons {
  std::vector<float> sizes;  // Of the best candidate's groups.
  std::vector<ScorePair> pairs;
  std::vector<int> failures;  // For each value, as in Move.
};

Comparisons compare_scores(const Search& search);

// The bytes that one unit of the search's cost stands for: 1, unless the cost is not a size.
double get_bytes_per_cost(const Search& search);

}  // namespace smartest
