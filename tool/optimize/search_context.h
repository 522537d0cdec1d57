#pragma once

#include "optimize/change_validator.h"

namespace smartest {

// What the optimizer's searches work with. The referents outlive them.
struct SearchContext {
  const TuningTarget& target;
  const SearchSettings& settings;
  Executor& executor;
  const Build& baseline;  // With link artifacts.
  const ObjectiveFunction& objective;
  ChangeValidator& validator;
  Budget& budget;
  TuningLog& log;
  ProgressObserver& observer;

  // Set if emulation replaces the TEST that SCOPE function and passes need: the functions that it
  // runs, and to which those scopes are then limited.
  const std::set<std::string>* emulated_functions = nullptr;

  SearchSpaces create_spaces(const SearchSpaces::Variant& variant) const {
    return {target, settings, executor, validator.get_rejected_flags(), variant};
  }

  bool is_covered_by_test(const std::string& function) const {
    return emulated_functions == nullptr || emulated_functions->contains(function);
  }
};

struct SearchResult {
  TuningConfig config;  // It has passed validation.
  ReducedSources reduced_sources;
};

}  // namespace smartest
