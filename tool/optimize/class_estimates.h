#pragma once

#include "optimize/search_context.h"

namespace smartest {

// The flash that a class of options would save if ALLOW named it.
struct ClassEstimate {
  std::string name;
  std::int64_t bytes = 0;
  std::string remark;  // The terms on which it was measured, if any.
};

// Estimates need LTO links, which would be most of the cost of tuning again after an edit. So they
// are cached, and reused while the baseline's size stays within 1%; their remarks then say so.
std::vector<ClassEstimate> estimate_disabled_classes(const SearchContext& context,
                                                     const SearchResult& result);

}  // namespace smartest
