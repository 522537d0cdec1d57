#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace smartest {

// A random forest for regression, set up as in the SMARTEST paper: 100 unpruned trees that weigh
// every feature at every split. The seed and the data alone decide it.
class Forest {
 public:
  using Row = std::vector<double>;

  // At least one row, of at least one feature. Repeated rows make fitting slow.
  Forest(const std::vector<Row>& rows, const std::vector<double>& targets, std::uint64_t seed);

  double predict(const Row& row) const;
  double out_of_bag_rmse() const { return out_of_bag_rmse_; }

 private:
  struct Trees;

  std::shared_ptr<const Trees> trees_;
  double out_of_bag_rmse_ = 0;
};

}  // namespace smartest
