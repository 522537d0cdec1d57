#pragma once

#include "search/search.h"

namespace smartest {

// The default search of SCOPE passes. It goes on from the search's best candidate, whose options
// were found under the compiler's own pipeline, and ends with a sequence that it has shortened.
// Does nothing if the space has no passes.
Task<> sequence_search(Search& search);

}  // namespace smartest
