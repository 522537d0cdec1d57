#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "binary/call_graph.h"

namespace smartest {

// The worst-case stack usage of each function of a call graph, along direct calls.
class StackUsage {
 public:
  struct Requirement {
    std::int64_t max_depth = 0;
    std::optional<std::int64_t> depth_at_indirect_call;  // The deepest call through a pointer.
    std::optional<std::int64_t> bytes_per_recursion;  // Of the cheapest cycle back to the function.
    std::vector<std::size_t> recursion_cycle;         // The functions of that cycle.
    std::vector<std::size_t> path;  // The deepest one's next nodes; the last goes on.
  };

  explicit StackUsage(const CallGraph& graph);

  const Requirement& get_requirement(std::size_t node) const { return requirements_[node]; }
  std::vector<std::size_t> get_deepest_path(std::size_t root) const;

 private:
  Requirement compute_requirement(std::size_t start) const;

  const CallGraph& graph_;
  std::vector<Requirement> requirements_;
};

// The vector table of a Cortex-M and the like: the hand-placed data that points to the entry.
const Reference* find_reset_vector(const BinaryImage& image);

// The bytes between firmware's first stack pointer and whatever lies below it. No value if the
// image does not tell, as when a heap of no fixed size grows into the same gap.
std::optional<std::int64_t> get_stack_size(const BinaryImage& image);

}  // namespace smartest
