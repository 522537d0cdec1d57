#pragma once

#include <map>
#include <vector>

#include "project/project.h"

namespace smartest {

using TranslationUnits = std::vector<const TranslationUnit*>;

template <typename Mapped>
using UnitMap = std::map<const TranslationUnit*, Mapped>;

// By symbol, a clause that names it, its source location and what is special about it.
using SymbolReasons = std::map<std::string, std::string>;

// What the program relies on beyond C's semantics. The search and validation both respect it.
struct Constraints {
  SymbolReasons pinned_functions;     // They keep the baseline's instructions, and are not inlined.
  SymbolReasons used_variables;       // They stay in the image.
  UnitMap<std::string> lto_barriers;  // Why a unit must stay out of LTO.
};

// The CMake target of one smartest_optimize() call, with its translation units classified.
struct TuningTarget {
  const Project* project = nullptr;
  const Target* cmake_target = nullptr;
  TranslationUnits units;     // All units of the image, ordered by target and name.
  TranslationUnits owned;     // The C and C++ units that no other call owns.
  TranslationUnits tuned;     // The owned units that may receive flags.
  TranslationUnits excluded;  // The owned units that EXCLUDE_SOURCES or EXCLUDE_TARGETS names.

  UnitMap<std::string> names;          // As in the generated files.
  UnitMap<std::string> skip_reasons;   // For each unit that is not in `tuned`.
  UnitMap<Arguments> fixed_flags;      // From the lock files of other calls.
  UnitMap<Arguments> committed_flags;  // From this call's lock file.
  Arguments committed_link_flags;

  std::vector<const Target*> dependents;  // Other linked targets that contain a tuned unit.
  std::string level;                      // The baseline's -O flag.
  bool uses_lto = false;                  // The project already links tuned units as bitcode.

  Constraints constraints;  // Known once the baseline is built.

  void skip_unit(const TranslationUnit& unit, const std::string& reason) {
    std::erase(tuned, &unit);
    skip_reasons[&unit] = reason;
  }

  // Empty for a static or object library.
  Arguments get_link_command() const {
    return cmake_target->is_linked() ? cmake_target->commands[0] : Arguments{};
  }
};

}  // namespace smartest
