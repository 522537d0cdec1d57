#include "search/pca.h"

#include <dlib/matrix.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace smartest {

Pca::Pca(const std::vector<Row>& rows, std::size_t components)
    : means_(rows.at(0).size()), deviations_(means_.size()) {
  const long width = std::ssize(means_);
  const auto count = static_cast<double>(rows.size());
  for (long i = 0; i < width; ++i) {
    for (const Row& row : rows) means_[i] += row[i] / count;
    for (const Row& row : rows) deviations_[i] += (row[i] - means_[i]) * (row[i] - means_[i]);
    deviations_[i] = std::sqrt(deviations_[i] / count);
  }

  // Plain loops and dlib's own svd4, since BLAS and LAPACK round differently from host to host.
  dlib::matrix<double> scatter = dlib::zeros_matrix<double>(width, width);
  for (const Row& row : rows) {
    const Row scaled = standardise(row);
    for (long i = 0; i < width; ++i) {
      for (long j = 0; j < width; ++j) scatter(i, j) += scaled[i] * scaled[j];
    }
  }
  dlib::matrix<double> unused;
  dlib::matrix<double> variances;
  dlib::matrix<double> axes;
  dlib::svd4(dlib::SVD_NO_U, true, scatter, unused, variances, axes);

  std::vector<long> order(width);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](long i) { return variances(i); });
  order.resize(std::min(components, order.size()));
  for (const long column : order) {
    Row& axis = axes_.emplace_back();
    for (long i = 0; i < width; ++i) axis.push_back(axes(i, column));
  }
}

Pca::Row Pca::standardise(Row row) const {
  constexpr double kConstant = 1e-9;
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = deviations_[i] < kConstant ? 0 : (row[i] - means_[i]) / deviations_[i];
  }
  return row;
}

Pca::Row Pca::project(const Row& row) const {
  const Row scaled = standardise(row);
  Row projected;
  for (const Row& axis : axes_) {
    projected.push_back(std::inner_product(axis.begin(), axis.end(), scaled.begin(), 0.0));
  }
  return projected;
}

}  // namespace smartest
