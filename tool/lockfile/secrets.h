// Any value that was passed to the build may be a secret, unless it is of a kind known to be
// non-sensitive. cmake/generated/identity.cmake lists those kinds for definitions and variables.
#pragma once

#include "lockfile/shared_rules.h"

namespace smartest {

struct ClassifiedFlags {
  std::vector<std::string> non_sensitive;
  std::vector<std::string> withheld;  // How each of the others starts, such as "-DAPI_TOKEN=".
};
ClassifiedFlags classify_flags(const Arguments& flags, const SharedRules& rules);

// Each NAME=value in `flags` whose value is not known to be non-sensitive, without -D or --defsym.
std::vector<std::string> find_sensitive_values(const Arguments& flags, const SharedRules& rules);

}  // namespace smartest
