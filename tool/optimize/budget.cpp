#include "optimize/budget.h"

#include <cmath>

namespace smartest {

Deadline Budget::get_deadline(double share) const {
  if (!time_limit_) return std::nullopt;
  // The search gets half of the limit even if validation alone would use all of it.
  const double search_seconds = std::max(*time_limit_ - reserved_seconds_, *time_limit_ / 2);
  return start_time_ + std::chrono::milliseconds(std::lround(search_seconds * share * 1000));
}

bool Budget::is_expired() const {
  return has_passed(get_deadline());
}

double Budget::get_elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time_).count();
}

bool has_passed(const Deadline& deadline) {
  return deadline && std::chrono::steady_clock::now() > *deadline;
}

GainEstimate GainEstimate::from_compile(std::int64_t live_bytes, std::int64_t emitted_bytes,
                                        std::int64_t text_bytes, bool is_cxx) {
  constexpr double kStartup = 14, kPerEmittedByte = 0.04, kPerByteOfC = 6e-5, kPerByteOfCxx = 4e-4;
  return {static_cast<double>(live_bytes),
          kStartup + kPerEmittedByte * static_cast<double>(emitted_bytes) +
              (is_cxx ? kPerByteOfCxx : kPerByteOfC) * static_cast<double>(text_bytes)};
}

int GainEstimate::get_evaluation_budget(int max_builds, double saved_bytes) const {
  constexpr double kPriorSaving = 0.02;
  // A search with this yield gets all builds. Below it the share falls quadratically, since a small
  // file is also exhausted sooner.
  constexpr double kFullBudgetBytesPerMillisecond = 0.75;
  constexpr int kMinBuilds = 4;
  const double yield = (kPriorSaving * live_bytes + saved_bytes) / milliseconds;
  const double share = std::pow(yield / kFullBudgetBytesPerMillisecond, 2);
  return static_cast<int>(
      std::min<double>(max_builds, std::max<double>(kMinBuilds, max_builds * share)));
}

int get_pruning_budget(int spent_builds) {
  return std::max(1, spent_builds / 6);
}

}  // namespace smartest
