// The flags that an expert would set first: -Os, with -flto and section GC where they are allowed.
#pragma once

#include "optimize/search_context.h"

namespace smartest {

struct ReferenceFlagsResult {
  std::optional<Sizes> plain_os_sizes;
  std::string description;     // Such as "-flto and section GC". Empty if neither is allowed.
  std::optional<Sizes> sizes;  // No value if the image does not link.
  std::string violation;       // Only checked if the image is smaller than the search's.
  std::optional<TuningConfig> better_config;  // If they are valid and take less flash.
};

ReferenceFlagsResult compare_with_reference_flags(const SearchContext& context,
                                                  const TuningConfig& config);

}  // namespace smartest
