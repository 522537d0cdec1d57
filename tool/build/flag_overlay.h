#pragma once

#include <map>

#include "project/project.h"

namespace smartest {

// The flags that one candidate adds to the project's commands.
struct FlagOverlay {
  std::map<const TranslationUnit*, Arguments> flags;  // Appended to each unit's compile command.
  Arguments link;                                     // Appended to the target's link command.
  // For a unit in `flags`: the reduced source that is compiled in place of its own.
  std::map<const TranslationUnit*, const TranslationUnit*> reduced_sources;

  auto operator<=>(const FlagOverlay&) const = default;
};

}  // namespace smartest
