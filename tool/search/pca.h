#pragma once

#include <vector>

namespace smartest {

// Principal component analysis. Each feature is first scaled to the same variance.
class Pca {
 public:
  using Row = std::vector<double>;

  Pca(const std::vector<Row>& rows, std::size_t components);  // At least one row.

  Row project(const Row& row) const;

 private:
  Row standardise(Row row) const;

  Row means_;
  Row deviations_;
  std::vector<Row> axes_;  // The one along which the rows vary most comes first.
};

}  // namespace smartest
