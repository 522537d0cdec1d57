#pragma once

#include "optimize/search_context.h"

namespace smartest {

// For KEEP_FLAGS. Returns the best valid one of: the committed configuration; `found` with the
// committed options of each unit that it does not improve; and `found`. Ties go to the earlier one.
// Flags that the settings no longer permit are not kept.
TuningConfig prefer_committed_config(const SearchContext& context, const TuningConfig& found);

}  // namespace smartest
