// Attributes the bytes that inlining moves, using the call graph of the sources.
#pragma once

#include <set>

#include "config/code_region.h"

namespace smartest {

using FunctionSet = std::set<FunctionId>;

class InlineAttribution {
 public:
  InlineAttribution() = default;
  explicit InlineAttribution(const std::map<FunctionId, FunctionSet>& callees);

  // The functions of `emitted` that call `function`, directly or through inlined functions.
  FunctionSet find_inline_parents(const FunctionId& function, const FunctionSizes& emitted) const;

  // The sizes of the functions of `base` in the build `candidate`, as if both builds had inlined
  // the same functions. Moving bytes out of a function, or into its callers, is then no saving.
  FunctionSizes attribute_sizes(const FunctionSizes& base, const FunctionSizes& candidate) const;

 private:
  std::map<FunctionId, FunctionSet> callers_;
};

}  // namespace smartest
