#include "validate/stack_usage.h"

#include <algorithm>
#include <queue>

namespace smartest {
namespace {

using Addresses = std::map<std::string_view, std::uint64_t>;

std::optional<std::uint64_t> find_first_symbol(const Addresses& symbols,
                                               const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (const auto found = symbols.find(name); found != symbols.end()) return found->second;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> find_initial_stack_pointer(const BinaryImage& image,
                                                        const Addresses& symbols) {
  constexpr std::uint64_t kAvrData = 0x800000;
  if (const Reference* vector = image.elf.machine == EM_ARM ? find_reset_vector(image) : nullptr) {
    for (const ElfFile::Section& section : image.elf.sections) {
      if (!section.loaded || !section.contains(vector->source_address - 4)) continue;
      return image.elf.read_number(section, vector->source_address - 4 - section.address, 4);
    }
  }
  const auto top = find_first_symbol(symbols, {"_estack", "__StackTop", "__stack", "__stack_top",
                                               "_stack_top", "stack_top", "__initial_sp", "_sp"});
  // An AVR's stack pointer names the first free byte.
  if (top && image.elf.machine == EM_AVR) return (*top | kAvrData) + 1;
  return top;
}

bool has_unbounded_heap(const BinaryImage& image) {
  static const std::vector<std::string> heap_symbols = {"end",     "_end",      "__end",
                                                        "__end__", "*[Hh]eap*", "*HEAP*"};
  return !image.find_by_name("_sbrk").empty() || !image.find_by_name("sbrk").empty() ||
         std::ranges::any_of(image.references, [](const Reference& reference) {
           return reference.to == nullptr && matches_any_glob(heap_symbols, reference.symbol);
         });
}

// The end of the last thing below `top` in the same memory.
std::optional<std::uint64_t> find_static_data_end(const BinaryImage& image, std::uint64_t top) {
  constexpr std::uint64_t kMaxMemorySize = 0x100000;  // Where the map lists no regions.
  std::optional<std::uint64_t> end;
  for (const MapRegion& region : image.regions) {
    if (top - 1 - region.origin < region.length) end = region.origin;
  }
  for (const ElfFile::Section& section : image.elf.sections) {
    if (!section.allocated() || section.address >= top) continue;
    if (end || top - section.address < kMaxMemorySize) {
      end = std::max(end.value_or(0), section.address + section.size);
    }
  }
  return end;
}

std::optional<std::uint64_t> find_stack_limit(const BinaryImage& image, const Addresses& symbols,
                                              std::uint64_t top) {
  const Symbol* const array = image.find_symbol(top - 1);
  if (array != nullptr && array->sized) return array->address;
  for (const char* name : {"__StackBottom", "__StackLimit", "_sstack", "__stack_limit"}) {
    const auto limit = find_first_symbol(symbols, {name});
    if (limit && *limit < top) return limit;
  }
  for (const ElfFile::Section& section : image.elf.sections) {
    const std::string name = to_lower(section.name);
    if (section.allocated() && section.contains(top - 1) && name.contains("stack") &&
        !name.contains("heap")) {
      return section.address;
    }
  }
  if (!has_unbounded_heap(image)) return find_static_data_end(image, top);
  const auto reserved =
      find_first_symbol(symbols, {"_Min_Stack_Size", "__stack_size", "STACK_SIZE"});
  return reserved ? std::optional(top - *reserved) : std::nullopt;
}

}  // namespace

StackUsage::StackUsage(const CallGraph& graph) : graph_(graph), requirements_(graph.nodes.size()) {
  std::multimap<std::size_t, std::size_t> callees_first;
  for (std::size_t i = 0; i < requirements_.size(); ++i)
    callees_first.emplace(graph.nodes[i].component, i);
  for (const auto& [component, node] : callees_first)
    requirements_[node] = compute_requirement(node);
}

// Recursion has no deepest path. So within a cycle each function is reached by the cheapest one,
// which inlining hardly changes, and no more than kMaxCycleMembers of them are visited.
StackUsage::Requirement StackUsage::compute_requirement(std::size_t start) const {
  constexpr std::size_t kMaxCycleMembers = 256;
  using Step = std::tuple<std::int64_t, std::size_t, std::size_t>;  // Depth, node and its caller.
  std::priority_queue<Step, std::vector<Step>, std::greater<>> pending;
  std::map<std::size_t, std::size_t> callers;
  Requirement requirement;
  const auto update_max_depth = [&](std::int64_t depth, std::size_t member, std::size_t callee) {
    if (depth <= requirement.max_depth) return;
    requirement.max_depth = depth;
    requirement.path.clear();
    for (; member != start; member = callers.at(member)) requirement.path.push_back(member);
    std::ranges::reverse(requirement.path);
    requirement.path.push_back(callee);
  };
  const auto record_indirect_call = [&](std::int64_t depth) {
    requirement.depth_at_indirect_call =
        std::max(requirement.depth_at_indirect_call.value_or(0), depth);
  };
  for (pending.emplace(0, start, start); !pending.empty() && callers.size() < kMaxCycleMembers;) {
    const auto [depth, index, caller] = pending.top();
    pending.pop();
    if (index == start && depth > 0 && !requirement.bytes_per_recursion) {
      requirement.bytes_per_recursion = depth;
      requirement.recursion_cycle = {start};
      for (std::size_t member = caller; member != start; member = callers.at(member))
        requirement.recursion_cycle.push_back(member);
    }
    if (!callers.emplace(index, caller).second) continue;
    const CallGraph::Node& node = graph_.nodes[index];
    update_max_depth(depth + node.code().frame, index, CallGraph::kNone);
    for (const CallGraph::Edge& edge : node.edges) {
      const bool frees_frame = edge.site->kind == CallSite::Kind::tail_call;
      const std::int64_t at_call = depth + (frees_frame ? 0 : node.code().frame);
      if (edge.is_indirect()) record_indirect_call(at_call);
      if (edge.to == CallGraph::kNone) continue;
      if (graph_.nodes[edge.to].component == node.component) {
        pending.emplace(at_call, edge.to, index);
        continue;
      }
      const Requirement& callee_requirement = requirements_[edge.to];
      update_max_depth(at_call + callee_requirement.max_depth, index, edge.to);
      if (callee_requirement.depth_at_indirect_call)
        record_indirect_call(at_call + *callee_requirement.depth_at_indirect_call);
    }
  }
  return requirement;
}

std::vector<std::size_t> StackUsage::get_deepest_path(std::size_t root) const {
  std::vector<std::size_t> path = {root};
  while (path.back() != CallGraph::kNone && !requirements_[path.back()].path.empty()) {
    const std::vector<std::size_t>& continuation = requirements_[path.back()].path;
    path.insert(path.end(), continuation.begin(), continuation.end());
  }
  std::erase(path, CallGraph::kNone);
  return path;
}

const Reference* find_reset_vector(const BinaryImage& image) {
  const Symbol* const entry = image.get_entry_symbol();
  const auto found = std::ranges::find_if(image.references, [&](const Reference& reference) {
    return reference.to == entry && (reference.from == nullptr || !reference.from->function);
  });
  return entry == nullptr || found == image.references.end() ? nullptr : &*found;
}

std::optional<std::int64_t> get_stack_size(const BinaryImage& image) {
  if (is_hosted(image.elf)) return std::nullopt;
  Addresses symbols;
  for (const ElfFile::Symbol& symbol : image.elf.symbols) {
    if (symbol.defined) symbols[symbol.name] = symbol.address;
  }
  const auto top = find_initial_stack_pointer(image, symbols);
  const auto limit = top ? find_stack_limit(image, symbols, *top) : std::nullopt;
  if (!top || !limit || *limit >= *top) return std::nullopt;
  return static_cast<std::int64_t>(*top - *limit);
}

}  // namespace smartest
