#pragma once

#include "config/select.h"

namespace smartest {

// GCC 12 has these and GCC 16 does not, so a real run's probe leaves them out there.
inline bool is_retired(const Value& value, const Compiler& compiler) {
  const std::string flags = join(value.compile);
  return compiler.family == "gcc" && std::stoi(compiler.version) >= 16 &&
         (flags.contains("fsm-scale-path-blocks") || flags.contains("max-fsm-thread-length"));
}

}  // namespace smartest
