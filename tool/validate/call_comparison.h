#pragma once

#include <map>
#include <string>
#include <vector>

#include "binary/call_graph.h"
#include "validate/static_checker.h"

namespace smartest {

// A function's code and call sites, after the inlining of one build is repeated in the other.
struct InlinedProfile {
  struct Sites {
    std::int64_t calls = 0;
    std::int64_t jumps = 0;

    std::int64_t get_total() const { return calls + jumps; }
  };

  struct Part {
    const CallGraph::Node* node = nullptr;
    std::int64_t copies = 0;
  };

  std::vector<Part> parts;             // The function, and the callees that count as inlined.
  std::map<std::string, Sites> sites;  // By callee; the empty name for calls through pointers.

  std::int64_t sum_counts(int FunctionSummary::* count) const;
  Sites get_sites(const std::string& callee) const;
};

// The call graphs of the baseline and a candidate, with each function's counterpart.
class CallComparison {
 public:
  // Which callees of the project count as part of their caller. The first misses inlining that
  // left a copy behind; the second takes merged or dead calls for inlined ones.
  enum class Inlined { unmatched_callees, unmatched_and_surplus_callees };

  CallComparison(const DefinitionIndex& project, const CallGraph& baseline,
                 const CallGraph& candidate, StaticCheckResult& check_result);

  // Of a baseline function that has a counterpart: its profile in each build.
  std::pair<InlinedProfile, InlinedProfile> get_profiles(std::size_t function,
                                                         Inlined inlined) const;
  Violation& add_violation(Violation::Kind kind, std::string message,
                           const std::vector<const CallGraph::Node*>& involved) const;

  const DefinitionIndex& definition_index;
  const CallGraph& before;
  const CallGraph& after;
  StaticCheckResult& result;
  // For each node of one graph its index in the other, or CallGraph::kNone. Clones have none.
  std::vector<std::size_t> candidate_indices;
  std::vector<std::size_t> baseline_indices;
};

// check_recursion.cpp
void check_new_recursion(const CallComparison& comparison);
void check_tail_calls(const CallComparison& comparison);

// check_operations.cpp
void check_buffer_checks(const CallComparison& comparison);
void check_stack_protectors(const CallComparison& comparison);
void check_fusion(const CallComparison& comparison);

// check_startup.cpp
void check_fpu_order(const CallComparison& comparison);

// check_stack.cpp
void check_stack(const CallComparison& comparison,
                 const std::optional<StackGrowthLimit>& growth_limit);

}  // namespace smartest
