#pragma once

#include "optimize/search_context.h"

namespace smartest {

// Searches within the budget, with and without LTO as ALLOW permits.
SearchResult optimize_target(const SearchContext& context);

}  // namespace smartest
