#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "binary/binary_image.h"

namespace smartest {

// The strongly connected component of each vertex. No edge leads to a higher number.
std::vector<std::size_t> find_strong_components(const std::vector<std::vector<std::size_t>>& edges);

// The call graph of an image, or of all the objects of a library.
struct CallGraph {
  static constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

  struct Edge {
    const CallSite* site = nullptr;
    std::size_t to = kNone;  // None through a pointer, or for a function that is elsewhere.

    bool is_call() const { return site->kind == CallSite::Kind::call; }
    bool is_indirect() const { return site->name.empty(); }
  };

  struct Node {
    const BinaryImage* image = nullptr;
    const Symbol* symbol = nullptr;
    std::vector<Edge> edges;
    std::size_t component = 0;  // Callees have lower numbers, unless they call back.
    bool is_project_code = false;
    bool escapes = false;    // Its address is taken, or a library exports it.
    bool recursive = false;  // It is on a cycle of direct calls that consumes stack.

    const FunctionSummary& code() const { return symbol->code; }
    const std::string& name() const { return symbol->name(); }
  };

  CallGraph(const std::vector<const BinaryImage*>& images, const DefinitionIndex& definition_index);

  // For each node, whether it or any of its transitive callees satisfies `predicate`.
  std::vector<bool> find_transitive_callers(
      const std::function<bool(const Node&)>& predicate) const;
  const std::vector<std::size_t>& find_by_name(const std::string& name) const;  // Clones too.

  std::vector<Node> nodes;
  const BinaryImage* image = nullptr;  // Null for objects.

 private:
  void connect();
  void find_cycles();

  std::map<std::string, std::vector<std::size_t>> index_by_name_;
};

}  // namespace smartest
