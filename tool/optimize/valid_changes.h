// Isolates the assignments that cause a violation, so that a rejection costs only those.
#pragma once

#include "optimize/bisect.h"
#include "optimize/tuning_log.h"
#include "search/search.h"

namespace smartest {

// Each call of `validate` or `score` on a new configuration costs a link.
struct ValidationCallbacks {
  std::function<CheckResult(const TuningConfig&)> validate;
  std::function<Score(const TuningConfig&)> score;
  // Alternatives, each of which may remove the violation by itself. Optional.
  std::function<std::vector<TuningConfig>(const TuningConfig&, const Violation&)> propose_repairs;
  bool can_keep_symbols = true;  // False for a library, which has no link.
};

struct ValidatedConfig {
  struct Rejection {
    OptionAssignment assignment;
    Violation violation;
    std::optional<double> lost_saving;
  };
  struct Repair {
    TuningConfig added;
    Violation violation;  // The one that it removed.
  };

  TuningConfig config;
  std::vector<Rejection> rejections;
  std::vector<Repair> repairs;
  std::size_t untested_count = 0;  // Assignments that were dropped because `limit` was reached.
  std::optional<Violation> last_violation;
};

// `base`, which must be valid, with as many of `changes` as pass, as they are or repaired.
ValidatedConfig apply_valid_changes(const TuningConfig& base, const TuningConfig& changes,
                                    const ValidationCallbacks& callbacks, BisectionLimit& limit);

}  // namespace smartest
