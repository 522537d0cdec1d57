// The limits of a run: BUDGET, TIME_LIMIT, the links for bisection, and each region's share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace smartest {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

class Budget {
 public:
  static constexpr int kMinBisectionLinks = 30;

  Budget(int builds, std::optional<double> time_limit)
      : builds_(builds),
        bisection_links_(std::max(builds, kMinBisectionLinks)),
        time_limit_(time_limit) {}

  int get_total_builds() const { return builds_; }
  int get_spent_builds() const { return spent_builds_; }
  int get_remaining_builds() const { return builds_ - spent_builds_; }
  void spend_builds(int count) { spent_builds_ += count; }

  int get_remaining_bisection_links() const { return bisection_links_; }
  void spend_bisection_link() { --bisection_links_; }

  // Keeps this much of TIME_LIMIT for validating and building the result.
  void reserve_seconds(double seconds) { reserved_seconds_ = seconds; }
  double get_reserved_seconds() const { return reserved_seconds_; }
  std::optional<double> get_time_limit() const { return time_limit_; }

  // When `share` of the time for searching will have passed.
  Deadline get_deadline(double share = 1) const;
  bool is_expired() const;
  double get_elapsed_seconds() const;

 private:
  int builds_;
  int spent_builds_ = 0;
  int bisection_links_;
  std::optional<double> time_limit_;
  double reserved_seconds_ = 0;
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
};

bool has_passed(const Deadline& deadline);

// What a search can gain and what one of its builds costs. It holds no measured time, which would
// make the result depend on the machine.
struct GainEstimate {
  double live_bytes = 0;
  double milliseconds = 0;  // Modelled, for one build.

  static GainEstimate from_compile(std::int64_t live_bytes, std::int64_t emitted_bytes,
                                   std::int64_t text_bytes, bool is_cxx);

  // The builds that are expected to pay, at most `max_builds`, once `saved_bytes` have been saved.
  int get_evaluation_budget(int max_builds, double saved_bytes) const;
};

// The builds for pruning the result of a search that took `spent_builds`. BUDGET excludes them.
int get_pruning_budget(int spent_builds);

}  // namespace smartest
