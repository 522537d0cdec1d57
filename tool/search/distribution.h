#pragma once

#include <vector>

#include "config/search_space.h"
#include "support/random.h"

namespace smartest {

// How many passes, or changed options, a candidate drawn without knowledge has: Cooper's twelve.
constexpr std::size_t kSequenceLength = 12;

// Bonilla et al.'s search distributions. Where the space has passes it is a stationary Markov
// chain over them; otherwise each option is drawn on its own. The space must outlive it.
class Distribution {
 public:
  // Favours no pass and no option value over another.
  static Distribution uniform(const SearchSpace& space);
  // Maximum likelihood, with the paper's pseudocount.
  static Distribution fit(const SearchSpace& space, const std::vector<Candidate>& good);

  Candidate sample(Random& random) const;
  void move_towards(const Distribution& target, double rate);

 private:
  Distribution(const SearchSpace& space, double weight);
  void normalise();

  const SearchSpace* space_;
  // A row for each option, over its values. Or a row for each pass, over the pass that follows it,
  // and a last row over the first pass.
  std::vector<std::vector<double>> rows_;
};

}  // namespace smartest
