#pragma once

#include <optional>

#include "validate/violation.h"

namespace smartest {

// What the optimizer records for the report, beside the configuration that it returns.
struct TuningLog {
  struct RejectedOption {
    Arguments flags;
    TranslationUnits units;  // Empty for link flags.
    Violation violation;
    std::optional<double> lost_saving;
  };
  struct CurvePoint {
    int builds = 0;
    double cost = 0;
  };

  void add_note(const std::string& sentence);

  // Merges it with an earlier rejection of the same flags for the same violation.
  void add_rejection(RejectedOption rejection);

  // Extends the curve if `cost` is the lowest so far.
  void add_curve_point(int builds, double cost);

  // The points from `first_index` on were estimates; raises them to the measured `cost`.
  void clamp_curve(std::size_t first_index, double cost);

  std::vector<std::string> notes;
  std::vector<RejectedOption> rejections;
  UnitMap<std::string> remarks;  // Why a tuned unit was not searched, or not in the given scope.
  std::vector<CurvePoint> curve;
  std::string search_skipped_reason;  // Empty if any unit was searched.
  std::int64_t search_compile_count = 0;
  std::optional<double> surrogate_rmse;
};

// Whether two violations come from one check and name the same things. Sizes may differ.
bool is_same_violation(const Violation& one, const Violation& other);

}  // namespace smartest
