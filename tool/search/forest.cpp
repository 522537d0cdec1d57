#include "search/forest.h"

#include <dlib/random_forest.h>
#include <dlib/statistics/statistics.h>

#include <cmath>
#include <cstdlib>

namespace smartest {

namespace {

// The searches already fill the cores. dlib sizes its pool once, from this variable, so the pool
// is made before any thread of ours exists, and the variable is kept from the user's commands.
[[maybe_unused]] const bool kDlibHasNoThreads = [] {
  const bool users_own = std::getenv("DLIB_NUM_THREADS") != nullptr;
  setenv("DLIB_NUM_THREADS", "0", /*overwrite=*/0);
  dlib::default_thread_pool();
  if (!users_own) unsetenv("DLIB_NUM_THREADS");
  return true;
}();

}  // namespace

struct Forest::Trees {
  dlib::random_forest_regression_function<> predict;
};

Forest::Forest(const std::vector<Row>& rows, const std::vector<double>& targets,
               std::uint64_t seed) {
  dlib::random_forest_regression_trainer<> trainer;
  trainer.set_num_trees(100);
  trainer.set_feature_subsampling_fraction(1);
  trainer.set_min_samples_per_leaf(1);
  trainer.set_seed(std::to_string(seed) + "/");

  std::vector<dlib::matrix<double, 0, 1>> samples;
  samples.reserve(rows.size());
  for (const Row& row : rows) samples.emplace_back(dlib::mat(row));
  std::vector<double> out_of_bag;
  trees_ = std::make_shared<Trees>(Trees{trainer.train(samples, targets, out_of_bag)});
  out_of_bag_rmse_ = std::sqrt(dlib::mean_squared_error(out_of_bag, targets));
}

double Forest::predict(const Row& row) const {
  return trees_->predict(dlib::mat(row));
}

}  // namespace smartest
