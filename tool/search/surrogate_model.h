// What the builds so far say about each value's effect on each function. surrogate_model.cpp
// explains how.
#pragma once

#include <vector>

#include "search/model.h"
#include "search/search.h"

namespace smartest {

// The predicted effect of turning one value on, or off if the best candidate has it. Sizes are in
// bytes. A cost that is not a size is scaled as if it were the size of a typical file.
struct Move {
  Candidate::Choice choice;
  bool is_set = false;  // The best candidate has the value.
  float mean = 0;       // Of the change in size.
  float variance = 0;   // Of `mean`.
  float saving = 0;     // The mean over the functions that shrink only.
  float residual = 0;   // Variance from the other values, which no measuring removes.
  float coverage = 0;   // The share of the code that is likely to change.
  float trials = 0;     // Times measured. Builds unlike the best candidate count for less.
  int failures = 0;     // Builds that failed with it, if none has ever succeeded.
};

// For training: what one value did, summed over functions. found / exposure estimates its odds.
struct EffectCounts {
  Effect found{};      // How often each change happened.
  float exposure = 0;  // The chances that it had, with larger functions counting for more.
};

class SurrogateModel {
 public:
  // Without a model, or where it lacks a value, the prior is get_default_effect().
  SurrogateModel(const SearchSpace& space, const Model* model);

  // A move for each value of the space. It depends on nothing but the search's scores.
  std::vector<Move> predict_moves(const Search& search) const;
  void count_effects(const Search& search, std::map<std::string, EffectCounts>& counts) const;

 private:
  std::vector<Candidate::Choice> choices_;
  std::vector<const Effect*> priors_;
};

const Effect& get_default_effect();

}  // namespace smartest
