// Candidates with many values at once, for savings that no single value shows.
#pragma once

#include <optional>
#include <vector>

#include "search/surrogate_model.h"

namespace smartest {

class InteractionSampler {
 public:
  // The best candidate plus most of the values that cause no growth alone, and a few that do: not
  // so many that they would hide a large saving. The values used least so far go first, so any two
  // are soon built together. `moves` comes from SurrogateModel::predict_moves().
  Candidate next(Search& search, const std::vector<Move>& moves);

  // A combination can be larger in all, although some functions shrank a lot. This gives a random
  // subset of its values, which may keep the saving and lose the growth. It gives nothing if there
  // is no such combination, or if two subsets of it have been tried.
  std::optional<Candidate> sample_follow_up(Search& search, const std::vector<Move>& moves);

 private:
  void choose_promising(const Search& search);

  int count_ = 0;
  std::vector<int> uses_;           // For each move, how many combinations had it.
  std::vector<Candidate> pending_;  // Proposed, and their scores not yet looked at.
  Candidate promising_;             // The combination that is being followed up.
  int tries_left_ = 0;
};

}  // namespace smartest
