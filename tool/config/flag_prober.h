#pragma once

#include "build/executor.h"
#include "config/select.h"

namespace smartest {

// Probes which flags the compiler of `unit` accepts, and caches the results.
// `link_flags` are the target's, of which only those that choose the linker are used.
FlagProber create_flag_prober(Executor& executor, const TranslationUnit& unit,
                              const Arguments& link_flags = {});

}  // namespace smartest
