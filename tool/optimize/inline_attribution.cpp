#include "optimize/inline_attribution.h"

#include <algorithm>

namespace smartest {
namespace {

// Without a call edge, a function that appears has probably left the one that shrank most, and one
// that disappears (`bytes` is negative) has probably been inlined into the one that grew most.
void attribute_by_size_change(std::int64_t bytes, const FunctionSizes& base, FunctionSizes& sizes) {
  const auto get_explained_share = [&](const FunctionSizes::value_type& function) {
    return static_cast<double>(base.at(function.first) - function.second) /
           static_cast<double>(bytes);
  };
  const auto parent = std::ranges::max_element(sizes, {}, get_explained_share);
  if (parent != sizes.end() && get_explained_share(*parent) >= 0.5) parent->second += bytes;
}

}  // namespace

InlineAttribution::InlineAttribution(const std::map<FunctionId, FunctionSet>& callees) {
  for (const auto& [caller, called] : callees) {
    for (const FunctionId& callee : called) callers_[callee].insert(caller);
  }
}

FunctionSet InlineAttribution::find_inline_parents(const FunctionId& function,
                                                   const FunctionSizes& emitted) const {
  FunctionSet parents;
  FunctionSet visited{function};
  for (std::vector pending{function}; !pending.empty();) {
    const auto entry = callers_.find(pending.back());
    pending.pop_back();
    if (entry == callers_.end()) continue;
    for (const FunctionId& caller : entry->second) {
      if (!visited.insert(caller).second) continue;
      if (emitted.contains(caller))
        parents.insert(caller);
      else
        pending.push_back(caller);
    }
  }
  return parents;
}

FunctionSizes InlineAttribution::attribute_sizes(const FunctionSizes& base,
                                                 const FunctionSizes& candidate) const {
  FunctionSizes sizes;  // Of the functions that both builds emit.
  std::vector<std::pair<FunctionId, std::int64_t>> moved;
  for (const auto& [function, bytes] : candidate) {
    if (base.contains(function))
      sizes.emplace(function, bytes);
    else
      moved.emplace_back(function, bytes);
  }
  for (const auto& [function, bytes] : base) {
    if (!candidate.contains(function)) moved.emplace_back(function, -bytes);
  }
  std::vector<std::int64_t> unattributed;
  for (const auto& [function, bytes] : moved) {
    const FunctionSet parents = find_inline_parents(function, sizes);
    for (const FunctionId& parent : parents) sizes[parent] += bytes / std::ssize(parents);
    if (parents.empty() && bytes != 0) unattributed.push_back(bytes);
  }
  std::ranges::stable_sort(unattributed, {}, [](std::int64_t bytes) { return -std::abs(bytes); });
  for (const std::int64_t bytes : unattributed) attribute_by_size_change(bytes, base, sizes);
  sizes.insert(base.begin(), base.end());
  return sizes;
}

}  // namespace smartest
