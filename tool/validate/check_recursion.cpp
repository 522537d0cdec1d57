// A chain of tail calls runs in constant stack, however long it is, and state machines and
// interpreters rely on that. So a cycle that took no stack in the baseline must take none now.

#include <algorithm>
#include <format>

#include "validate/call_comparison.h"

namespace smartest {
namespace {

using Node = CallGraph::Node;

// A pointer may lead to any function that escapes. So may a call from a library to its user.
bool has_unknown_target(const CallGraph& graph, const std::string& callee) {
  return callee.empty() || (graph.image == nullptr && graph.find_by_name(callee).empty() &&
                            !is_runtime_function(callee));
}

// The components that jumps alone make. The last vertex stands for the target of any pointer.
std::vector<std::size_t> find_tail_call_cycles(const CallGraph& graph) {
  const std::size_t unknown_target = graph.nodes.size();
  std::vector<std::vector<std::size_t>> jumps(unknown_target + 1);
  for (std::size_t i = 0; i < unknown_target; ++i) {
    if (graph.nodes[i].escapes) jumps[unknown_target].push_back(i);
    for (const CallGraph::Edge& edge : graph.nodes[i].edges) {
      if (edge.is_call()) continue;
      if (edge.to != CallGraph::kNone) jumps[i].push_back(edge.to);
      if (has_unknown_target(graph, edge.site->name)) jumps[i].push_back(unknown_target);
    }
  }
  return find_strong_components(jumps);
}

bool matches_any_by_name(const CallGraph& graph, const std::vector<const Node*>& functions,
                         const std::function<bool(std::size_t)>& test) {
  return std::ranges::any_of(functions, [&](const Node* function) {
    return std::ranges::any_of(function->symbol->names, [&](const std::string& name) {
      return std::ranges::any_of(graph.find_by_name(name), test);
    });
  });
}

// Whether it calls itself where a jump would have done.
bool ends_in_self_call(const Node& node) {
  return std::ranges::any_of(node.edges, [&](const CallGraph::Edge& edge) {
    return edge.site->is_last && edge.site->name == node.name() && node.recursive;
  });
}

std::int64_t count_self_calls(const Node& node) {
  return std::ranges::count_if(node.edges, [&](const CallGraph::Edge& edge) {
    return edge.is_call() && edge.site->name == node.name();
  });
}

// If jumps of a baseline function along its cycle have become calls: the candidate's functions
// that may hold them.
std::vector<const Node*> find_lost_tail_calls(const CallComparison& comparison,
                                              std::size_t function,
                                              const std::vector<std::size_t>& cycles) {
  using enum CallComparison::Inlined;
  const CallGraph& before = comparison.before;
  const auto is_on_cycle = [&](const std::string& callee) {
    const std::vector<std::size_t>& targets = before.find_by_name(callee);
    if (targets.empty()) return has_unknown_target(before, callee);
    return std::ranges::any_of(targets, [&](auto to) { return cycles[to] == cycles[function]; });
  };
  std::vector<const Node*> callers;
  for (const auto inlined : {unmatched_callees, unmatched_and_surplus_callees}) {
    const auto [baseline, candidate] = comparison.get_profiles(function, inlined);
    for (const auto& [callee, sites] : baseline.sites) {
      const InlinedProfile::Sites candidate_sites = candidate.get_sites(callee);
      if (candidate_sites.jumps >= sites.jumps || candidate_sites.calls <= sites.calls ||
          !is_on_cycle(callee))
        continue;
      for (const InlinedProfile::Part& part : candidate.parts) callers.push_back(part.node);
      return callers;
    }
  }
  return callers;
}

}  // namespace

// Recursion that the baseline had turned into a loop leaves no trace there but its absence.
void check_new_recursion(const CallComparison& comparison) {
  const CallGraph& before = comparison.before;
  std::map<std::size_t, std::vector<const Node*>> cycles;
  for (const Node& node : comparison.after.nodes) {
    if (node.recursive && node.is_project_code) cycles[node.component].push_back(&node);
  }
  if (cycles.empty()) return;
  const std::vector<bool> calls_pointer = before.find_transitive_callers([](const Node& node) {
    return node.is_project_code && std::ranges::any_of(node.edges, [](const CallGraph::Edge& edge) {
             return edge.is_call() && edge.is_indirect();
           });
  });
  const bool recursion_was_renamed = std::ranges::any_of(before.nodes, [&](const Node& node) {
    return node.recursive && node.is_project_code &&
           comparison.after.find_by_name(node.name()).empty();
  });
  for (const auto& [component, members] : cycles) {
    const auto any_in_baseline = [&,
                                  &cycle = members](const std::function<bool(std::size_t)>& test) {
      return matches_any_by_name(before, cycle, test);
    };
    // The optimiser may have found where a pointer leads, or kept another member of the cycle.
    if (any_in_baseline([&](std::size_t i) { return before.nodes[i].recursive; }) ||
        any_in_baseline([&](std::size_t i) {
          return before.nodes[i].symbol->address_taken && calls_pointer[i];
        }) ||
        (recursion_was_renamed && !any_in_baseline([](std::size_t) { return true; }))) {
      continue;
    }
    comparison.add_violation(Violation::Kind::lost_tail_call,
                             std::format("{} ran in constant stack, and is now recursive",
                                         demangle(members.front()->name())),
                             members);
  }
}

// In a function that is recursive in other ways too, or that jumps through a pointer.
void check_tail_calls(const CallComparison& comparison) {
  const CallGraph& before = comparison.before;
  const std::vector<std::size_t> cycles = find_tail_call_cycles(before);
  for (std::size_t i = 0; i < before.nodes.size(); ++i) {
    if (comparison.candidate_indices[i] == CallGraph::kNone) continue;
    const Node& original = before.nodes[i];
    const Node& function = comparison.after.nodes[comparison.candidate_indices[i]];
    const bool lost_loop = (original.recursive || original.symbol->address_taken) &&
                           ends_in_self_call(function) && !ends_in_self_call(original) &&
                           count_self_calls(function) > count_self_calls(original);
    const bool may_recur = std::ranges::any_of(original.edges, [&](const CallGraph::Edge& edge) {
      const std::size_t to =
          has_unknown_target(before, edge.site->name) ? before.nodes.size() : edge.to;
      return !edge.is_call() && to != CallGraph::kNone && cycles[to] == cycles[i];
    });
    std::vector<const Node*> involved;
    if (may_recur) involved = find_lost_tail_calls(comparison, i, cycles);
    if (involved.empty() && !lost_loop) continue;
    involved.insert(involved.begin(), &original);
    comparison.add_violation(Violation::Kind::lost_tail_call,
                             std::format("a tail call in {} that may recur is no longer a jump",
                                         demangle(original.name())),
                             involved);
  }
}

}  // namespace smartest
