#include "search/distribution.h"

#include <algorithm>
#include <numeric>

namespace smartest {

Distribution::Distribution(const SearchSpace& space, double weight) : space_(&space) {
  if (space.passes.empty()) {
    for (const Option& option : space.options) rows_.emplace_back(option.values.size(), weight);
  } else {
    rows_.assign(space.passes.size() + 1, std::vector<double>(space.passes.size(), weight));
  }
}

void Distribution::normalise() {
  for (std::vector<double>& row : rows_) {
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& weight : row) weight /= total;
  }
}

Distribution Distribution::uniform(const SearchSpace& space) {
  Distribution result(space, 1);
  if (space.passes.empty()) {
    // Hundreds of blind changes at once never beat the start, so about twelve are made.
    double changes = 0;
    for (const std::vector<double>& row : result.rows_)
      changes += static_cast<double>(row.size() - 1);
    for (std::vector<double>& row : result.rows_) {
      row[0] = std::max(1.0, changes / kSequenceLength - 1);
    }
  }
  result.normalise();
  return result;
}

Distribution Distribution::fit(const SearchSpace& space, const std::vector<Candidate>& good) {
  constexpr double kPseudocount = 0.001;
  Distribution result(space, kPseudocount);
  for (const Candidate& candidate : good) {
    if (space.passes.empty()) {
      for (std::size_t i = 0; i < space.options.size(); ++i) ++result.rows_[i][candidate.get(i)];
    } else {
      std::size_t row = space.passes.size();
      for (const std::size_t pass : candidate.passes) {
        ++result.rows_[row][pass];
        row = pass;
      }
    }
  }
  result.normalise();
  return result;
}

Candidate Distribution::sample(Random& random) const {
  Candidate candidate;
  if (space_->passes.empty()) {
    for (std::size_t i = 0; i < rows_.size(); ++i) candidate.set(i, random.weighted(rows_[i]));
  } else {
    for (std::size_t row = rows_.size() - 1; candidate.passes.size() < kSequenceLength;) {
      row = random.weighted(rows_[row]);
      candidate.passes.push_back(static_cast<std::uint16_t>(row));
    }
  }
  return candidate;
}

void Distribution::move_towards(const Distribution& target, double rate) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t i = 0; i < rows_[row].size(); ++i) {
      rows_[row][i] += rate * (target.rows_[row][i] - rows_[row][i]);
    }
  }
}

}  // namespace smartest
