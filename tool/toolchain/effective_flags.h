#pragma once

#include "support/process.h"

namespace smartest {

// A compile command with all the flags that the project gives in other ways: in @response files,
// Clang's configuration files (named or found by default) and GCC's specs files. What a
// distribution built into its compiler is not among them.
//
// The result is for reading, not for running. The driver is asked once for each distinct question,
// and a command that does not start with a driver only has its response files read.
Arguments get_effective_flags(const Command& compile);

// The same for a link, with what a specs file passes to the linker after -Xlinker. The
// program is run only if the command names a specs or configuration file, or has -B.
Arguments get_effective_link_flags(const Command& link);

}  // namespace smartest
