#include "validate/call_comparison.h"

#include <algorithm>
#include <array>

#include "validate/comparison.h"

namespace smartest {
namespace {

constexpr std::size_t kNoNode = CallGraph::kNone;

// LTO renames a static function without changing it. Any other suffix marks a part or a variant.
bool is_clone(const Symbol& symbol) {
  if (symbol.name().starts_with("OUTLINED_FUNCTION_")) return true;  // LLVM numbers them anew.
  const std::string_view suffix = symbol.linked_name.substr(fold_clones(symbol.linked_name).size());
  const std::vector<std::string> parts = split(suffix, ".");
  return parts.size() > 2 ||
         (parts.size() == 2 &&
          !std::ranges::contains(std::to_array<std::string_view>({"lto_priv", "llvm", "__uniq"}),
                                 parts[0]));
}

bool has_duplicate_definitions(const DefinitionIndex& definition_index, const std::string& name) {
  const auto& definitions = definition_index.find_definitions(name);
  return std::ranges::any_of(definitions, [&](const DefinitionIndex::Definition& definition) {
    return definition.object != definitions.front().object &&
           !(definition.global && definitions.front().global);
  });
}

std::size_t find_counterpart(const CallGraph& graph, const CallGraph::Node& node,
                             const DefinitionIndex& definition_index) {
  if (!node.is_project_code || is_clone(*node.symbol)) return kNoNode;
  const std::string& object = node.symbol->input->object;
  for (const std::string& name : node.symbol->names) {
    std::size_t found = kNoNode;
    for (const std::size_t index : graph.find_by_name(name)) {
      const CallGraph::Node& other = graph.nodes[index];
      if (!other.is_project_code || is_clone(*other.symbol)) continue;
      const std::string& other_object = other.symbol->input->object;
      if (!object.empty() && object == other_object) return index;
      // After LTO nothing tells apart the static functions of several files that share a name.
      const bool is_only_one =
          graph.find_by_name(name).size() == 1 && node.escapes && other.escapes;
      if (is_only_one || !has_duplicate_definitions(definition_index, name)) found = index;
    }
    if (found != kNoNode) return found;
  }
  return kNoNode;
}

// One build's side of a function, while callees are being taken into it.
class InlineExpansion {
 public:
  InlineExpansion(const CallGraph& graph, const std::vector<std::size_t>& counterpart_indices,
                  std::size_t root)
      : graph_(graph), counterpart_indices_(counterpart_indices), root_(root) {
    inline_function(root, {.jumps = 1});
  }

  // The outermost callee that this side calls so many times more than `other` does.
  std::pair<std::size_t, std::int64_t> find_next_callee(const InlineExpansion& other,
                                                        bool with_counterpart) const {
    for (auto entry = pending_.rbegin(); entry != pending_.rend(); ++entry) {
      const std::size_t callee = entry->first.second;
      const std::size_t counterpart = counterpart_indices_[callee];
      if ((counterpart != kNoNode) != with_counterpart || closes_cycle(callee)) continue;
      const std::int64_t surplus =
          entry->second.get_total() - (with_counterpart ? other.count_sites(counterpart) : 0);
      if (surplus > 0) return {callee, surplus};
    }
    return {kNoNode, 0};
  }

  void expand(std::size_t callee, std::int64_t copies) {
    const auto entry = pending_.find(get_key(callee));
    const std::int64_t calls = std::min(copies, entry->second.calls);
    entry->second.calls -= calls;
    entry->second.jumps -= copies - calls;
    if (entry->second.get_total() == 0) pending_.erase(entry);
    inline_function(callee, {calls, copies - calls});
  }

  InlinedProfile finish() {
    for (const auto& [key, sites] : pending_)
      add(profile_.sites[graph_.nodes[key.second].name()], sites);
    return std::move(profile_);
  }

 private:
  static void add(InlinedProfile::Sites& total, InlinedProfile::Sites more) {
    constexpr std::int64_t kMaxCopyCount = 1 << 30;
    total.calls = std::min(total.calls + more.calls, kMaxCopyCount);
    total.jumps = std::min(total.jumps + more.jumps, kMaxCopyCount);
  }

  std::pair<std::size_t, std::size_t> get_key(std::size_t node) const {
    return {graph_.nodes[node].component, node};
  }

  std::int64_t count_sites(std::size_t callee) const {
    const auto found = pending_.find(get_key(callee));
    return found == pending_.end() ? 0 : found->second.get_total();
  }

  bool closes_cycle(std::size_t callee) const {
    return callee == root_ || cyclic_.contains(callee);
  }

  // A jump is still a tail call of the whole only if jumps alone lead to it.
  void inline_function(std::size_t index, InlinedProfile::Sites site_counts) {
    const CallGraph::Node& node = graph_.nodes[index];
    profile_.parts.push_back({&node, site_counts.get_total()});
    std::set<std::size_t> cold_parts;
    for (const CallGraph::Edge& edge : node.edges) {
      const bool is_cold = edge.site->kind == CallSite::Kind::cold_part;
      if (is_cold && !cold_parts.insert(edge.to).second) continue;
      const bool may_be_inlined = edge.to != kNoNode && graph_.nodes[edge.to].is_project_code;
      add(may_be_inlined ? pending_[get_key(edge.to)] : profile_.sites[edge.site->name],
          edge.is_call() ? InlinedProfile::Sites{.calls = site_counts.get_total()} : site_counts);
      if (may_be_inlined && graph_.nodes[edge.to].component == node.component)
        cyclic_.insert(index);
    }
  }

  const CallGraph& graph_;
  const std::vector<std::size_t>& counterpart_indices_;
  std::size_t root_;
  std::map<std::pair<std::size_t, std::size_t>, InlinedProfile::Sites> pending_;  // Callees first.
  std::set<std::size_t> cyclic_;  // Absorbed already, and on a cycle.
  InlinedProfile profile_;
};

}  // namespace

std::int64_t InlinedProfile::sum_counts(int FunctionSummary::* count) const {
  std::int64_t total = 0;
  for (const Part& part : parts) total += part.copies * (part.node->code().*count);
  return total;
}

InlinedProfile::Sites InlinedProfile::get_sites(const std::string& callee) const {
  const auto found = sites.find(callee);
  return found == sites.end() ? Sites{} : found->second;
}

CallComparison::CallComparison(const DefinitionIndex& project, const CallGraph& baseline,
                               const CallGraph& candidate, StaticCheckResult& check_result)
    : definition_index(project),
      before(baseline),
      after(candidate),
      result(check_result),
      candidate_indices(before.nodes.size(), kNoNode),
      baseline_indices(after.nodes.size(), kNoNode) {
  for (std::size_t i = 0; i < candidate_indices.size(); ++i) {
    const std::size_t found = find_counterpart(after, before.nodes[i], definition_index);
    if (found == kNoNode || find_counterpart(before, after.nodes[found], definition_index) != i)
      continue;
    candidate_indices[i] = found;
    baseline_indices[found] = i;
  }
}

std::pair<InlinedProfile, InlinedProfile> CallComparison::get_profiles(std::size_t function,
                                                                       Inlined inlined) const {
  constexpr int kMaxCalleeCount = 4096;
  InlineExpansion first(before, candidate_indices, function);
  InlineExpansion second(after, baseline_indices, candidate_indices[function]);
  const auto step = [](InlineExpansion& side, const InlineExpansion& other, bool with_counterpart) {
    const auto [callee, copies] = side.find_next_callee(other, with_counterpart);
    if (copies != 0) side.expand(callee, copies);
    return copies != 0;
  };
  for (int steps = 0; steps < kMaxCalleeCount; ++steps) {
    if (step(first, second, false) || step(second, first, false)) continue;
    if (inlined == Inlined::unmatched_callees) break;
    // Of the two sides' callees the outer one goes first, since it may call the other.
    const std::size_t left = first.find_next_callee(second, true).first;
    const std::size_t right = second.find_next_callee(first, true).first;
    if (left == kNoNode && right == kNoNode) break;
    const bool left_is_outer =
        right == kNoNode ||
        (left != kNoNode &&
         before.nodes[left].component > before.nodes[baseline_indices[right]].component);
    left_is_outer ? step(first, second, true) : step(second, first, true);
  }
  return {first.finish(), second.finish()};
}

Violation& CallComparison::add_violation(
    Violation::Kind kind, std::string message,
    const std::vector<const CallGraph::Node*>& involved) const {
  Symbols symbols;
  for (const CallGraph::Node* node : involved) symbols.push_back(node->symbol);
  return result.violations.emplace_back(
      Violation{kind, std::move(message), {}, find_defining_objects(symbols, definition_index)});
}

}  // namespace smartest
