// Runs the passes of the table: creates each one's regions and evaluators, hands them to the
// SearchDriver, and validates the result.
#pragma once

#include "optimize/search_context.h"

namespace smartest {

// Both return a valid configuration that scores no worse than `base`.

TuningConfig search_image_wide_options(const SearchContext& context, const SearchSpaces& spaces,
                                       const TuningConfig& base, int builds);

// The passes of SCOPE, with or without LTO as `base` has it.
SearchResult search_scope(const SearchContext& context, const SearchSpaces& spaces,
                          const TuningConfig& base, int builds);

}  // namespace smartest
