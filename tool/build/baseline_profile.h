// What the baseline's build shows about a target, and lowering needs for every candidate.
#pragma once

#include "build/build.h"
#include "build/target_graph.h"

namespace smartest {

struct BaselineProfile {
  std::set<const Target*> pre_link_targets;  // Those whose PRE_LINK steps run.
  std::set<const Target*> edited_archives;   // By a POST_BUILD step.
  std::set<const Target*> fitting_targets;   // The others are measured even if they overflow.
  bool isolates_links = true;  // Until the baseline has written nothing outside its sandbox.
  std::optional<ResourceUsage> usage;  // Of the compiles and the link together.
};

// Returns the profile with which to build the baseline itself.
BaselineProfile create_initial_profile(const TargetGraph& graph);

// Enables every PRE_LINK step. Returns whether that changed `profile`.
bool enable_all_pre_link_steps(const TargetGraph& graph, BaselineProfile& profile);

void complete_profile(const TargetGraph& graph, const Build& baseline, BaselineProfile& profile);

// Throws if a target of `baseline` is linked by a linker whose output cannot be validated.
void require_supported_linkers(const TargetGraph& graph, const Build& baseline, Runner& runner);

}  // namespace smartest
