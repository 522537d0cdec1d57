#pragma once

#include "build/executor.h"
#include "config/tuning_config.h"
#include "optimize/search_settings.h"
#include "validate/violation.h"

namespace smartest {

// Proposes additional assignments that may remove a violation which LTO caused.
class RepairProposer {
 public:
  RepairProposer(const TuningTarget& target, const SearchSettings& settings, Executor& executor,
                 const Build& baseline)
      : target_(target), settings_(settings), executor_(executor), baseline_(baseline) {}

  // Alternatives, each of which may suffice.
  std::vector<TuningConfig> propose_repairs(const TuningConfig& config, const Violation& violation);

 private:
  std::vector<TuningConfig> propose_stack_repairs(const TranslationUnits& lto_units,
                                                  const Violation& violation) const;
  std::vector<TuningConfig> propose_padding_repairs(TranslationUnits lto_units);

  const TuningTarget& target_;
  const SearchSettings& settings_;
  Executor& executor_;
  const Build& baseline_;
  std::optional<UnitMap<std::vector<std::string>>> discarded_symbols_;
};

}  // namespace smartest
