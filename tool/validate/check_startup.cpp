// A chip starts with its FPU off. Compilers do not know, so inlining main into the reset handler
// makes its prologue save FPU registers before its first statement turns the unit on.

#include <algorithm>
#include <format>

#include "validate/call_comparison.h"

namespace smartest {
namespace {

// Finds code that uses the FPU and that no instruction which turns it on can precede.
class EarlyFpuUse {
 public:
  explicit EarlyFpuUse(const CallGraph& graph)
      : enables(graph.find_transitive_callers(
            [](const auto& node) { return node.code().enables_fpu; })),
        graph_(graph),
        uses_(
            graph.find_transitive_callers([](const auto& node) { return node.code().uses_fpu; })) {
    for (std::size_t i = 0; i < enables.size(); ++i) {
      pointer_enables_ |= enables[i] && graph.nodes[i].escapes &&
                          graph.nodes[i].symbol != graph.nodes[i].image->get_entry_symbol();
    }
  }

  // The first such function that runs from `root`, or null.
  const CallGraph::Node* find_first_use(std::size_t root) const {
    std::set<std::size_t> seen = {root};
    for (std::vector<std::size_t> pending = {root}; !pending.empty();) {
      const CallGraph::Node& node = graph_.nodes[pending.back()];
      pending.pop_back();
      const std::vector<Instruction> instructions = node.image->decode_instructions(*node.symbol);
      std::map<std::uint64_t, const CallGraph::Edge*> edges;
      for (const CallGraph::Edge& edge : node.edges) edges[edge.site->address] = &edge;
      for (const std::size_t index : find_instructions_before_enabling(instructions, edges)) {
        if (instructions[index].uses_fpu && !instructions[index].enables_fpu) return &node;
        const auto edge = edges.find(instructions[index].address);
        const std::size_t callee = edge == edges.end() ? CallGraph::kNone : edge->second->to;
        if (callee != CallGraph::kNone && uses_[callee] && seen.insert(callee).second) {
          pending.push_back(callee);
        }
      }
    }
    return nullptr;
  }

  const std::vector<bool> enables;  // By node: it turns the FPU on, or calls what does.

 private:
  std::vector<std::size_t> find_instructions_before_enabling(
      const std::vector<Instruction>& instructions,
      const std::map<std::uint64_t, const CallGraph::Edge*>& edges) const {
    std::vector<std::size_t> pending;
    for (std::size_t i = 0; i < instructions.size(); ++i) {
      const auto edge = edges.find(instructions[i].address);
      if (instructions[i].enables_fpu || (edge != edges.end() && may_enable(*edge->second))) {
        std::ranges::copy(find_successors(instructions, i), std::back_inserter(pending));
      }
    }
    std::vector<bool> seen(instructions.size());
    const auto walk = [&] {
      std::vector<std::size_t> reached;
      while (!pending.empty()) {
        const std::size_t index = pending.back();
        pending.pop_back();
        if (seen[index]) continue;
        seen[index] = true;
        reached.push_back(index);
        std::ranges::copy(find_successors(instructions, index), std::back_inserter(pending));
      }
      return reached;
    };
    walk();
    if (!instructions.empty()) pending = {0};
    return walk();
  }

  bool may_enable(const CallGraph::Edge& edge) const {
    return edge.to != CallGraph::kNone ? enables[edge.to] : edge.is_indirect() && pointer_enables_;
  }

  const CallGraph& graph_;
  std::vector<bool> uses_;
  bool pointer_enables_ = false;
};

}  // namespace

void check_fpu_order(const CallComparison& comparison) {
  const CallGraph& graph = comparison.before;
  if (graph.image != nullptr && is_hosted(graph.image->elf)) return;
  const EarlyFpuUse before(graph);
  const EarlyFpuUse after(comparison.after);
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const CallGraph::Node& root = graph.nodes[i];
    const std::size_t counterpart = comparison.candidate_indices[i];
    const bool is_entry = root.symbol == root.image->get_entry_symbol();
    const bool is_startup_code =
        is_entry || (before.enables[i] && (root.escapes || root.code().enables_fpu));
    if (counterpart == CallGraph::kNone || !is_startup_code) continue;
    const CallGraph::Node& function = comparison.after.nodes[counterpart];
    const CallGraph::Node* user = after.find_first_use(counterpart);
    if (user == nullptr) continue;
    // Where it cannot be seen what turns the FPU on, that may be the entry's first statement.
    if (before.find_first_use(i) != nullptr) {
      if (!is_entry || root.code().uses_fpu || !function.code().uses_fpu) continue;
      user = &function;
    }
    comparison.add_violation(
        Violation::Kind::early_fpu,
        std::format("{} now uses the FPU before start-up code turns it on", demangle(user->name())),
        {user, &root});
  }
}

}  // namespace smartest
