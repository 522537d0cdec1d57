#pragma once

#include "optimize/live_code.h"
#include "optimize/objective_function.h"
#include "optimize/repairs.h"
#include "optimize/search_spaces.h"
#include "optimize/valid_changes.h"
#include "validate/validator.h"

namespace smartest {

// Connects apply_valid_changes() to the Validator, and logs what it rejects and repairs.
class ChangeValidator {
 public:
  using ConfigCheck = std::function<CheckResult(const TuningConfig&)>;

  ChangeValidator(const TuningTarget& target, Validator& validator,
                  const ObjectiveFunction& objective, RepairProposer repair_proposer,
                  Budget& budget, TuningLog& log, ProgressObserver& observer);

  CheckResult validate(const TuningConfig& config);

  // `base`, which must be valid, with as many of `changes` as pass. `extra_check` runs last.
  TuningConfig apply_valid_changes(const TuningConfig& base, const TuningConfig& changes,
                                   const ConfigCheck& extra_check = {});

  // The same, but `base` alone unless the result scores better.
  TuningConfig apply_if_smaller(const TuningConfig& base, const TuningConfig& changes);

  // For an estimate: runs only the static checks, on `sources`, and logs nothing.
  ValidatedConfig estimate_valid_changes(const TuningConfig& base, const TuningConfig& changes,
                                         const ReducedSources& sources, int max_links);

  const RejectedFlags& get_rejected_flags() const { return rejected_flags_; }

 private:
  ValidatedConfig bisect(const TuningConfig& base, const TuningConfig& changes,
                         ValidationCallbacks callbacks, int max_links);

  const TuningTarget& target_;
  Validator& validator_;
  const ObjectiveFunction& objective_;
  RepairProposer repair_proposer_;
  Budget& budget_;
  TuningLog& log_;
  ProgressObserver& observer_;
  RejectedFlags rejected_flags_;
};

}  // namespace smartest
