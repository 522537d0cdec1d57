// Finds the largest part of a list of changes that a test accepts. Validation and the merging of
// independently measured gains both use it.
#pragma once

#include <expected>
#include <span>

#include "config/tuning_config.h"
#include "optimize/budget.h"
#include "optimize/progress_observer.h"

namespace smartest {

// The unit of bisection: it is accepted or dropped whole.
struct ConfigChange {
  TuningConfig config;
  double expected_saving = 0;
};

TuningConfig concatenate_changes(std::span<const ConfigChange> changes);

// Counts the links of one bisection against the run's limit, and shows them as progress. The test
// of the undivided list is not bisection, so nothing is counted before start().
class BisectionLimit {
 public:
  BisectionLimit(Budget& budget, ProgressObserver& observer, std::string stage, int max_links);

  void start();
  bool try_spend_link();  // False if none is left.
  int get_remaining_links() const { return remaining_links_; }

 private:
  Budget& budget_;
  ProgressObserver& observer_;
  std::string stage_;
  int remaining_links_;
  bool is_started_ = false;
};

// How to continue after a test fails.
struct Split {
  // These changes are tested after the others. If that does not divide the list, it is halved.
  std::function<bool(const ConfigChange&)> is_suspect;
  bool drops_suspects = false;
};

// Returns `accepted` with the changes applied, and with any repair that they need.
using ChangeTest = std::function<std::expected<TuningConfig, Split>(const TuningConfig& accepted,
                                                                    std::span<const ConfigChange>)>;

struct BisectionResult {
  TuningConfig accepted;
  std::size_t untested_count = 0;  // Changes that were dropped because the limit was reached.
};

// Tests all changes together, then divides each group that fails. Earlier changes are decided
// first, so a change should follow those that it depends on. `test` spends from `limit`.
BisectionResult bisect_changes(TuningConfig accepted, std::vector<ConfigChange> changes,
                               const ChangeTest& test, BisectionLimit& limit);

}  // namespace smartest
