// The files of a build that validation reads.
#pragma once

#include "build/build.h"
#include "build/target_graph.h"

namespace smartest {

// The name of a unit's object in the map of `target`.
std::string get_link_name(const TargetGraph& graph, const Build& build, const Target& target,
                          const TranslationUnit& unit);

// Validation needs machine code. For each bitcode object, this appends a compile without LTO to
// `missing_objects`, and names its output in the sandbox's root directory.
LinkArtifacts locate_artifacts(const TargetGraph& graph, const UnitScanner& scanner,
                               const Build& build, const Target& target, const FlagOverlay& overlay,
                               std::vector<Compile>& missing_objects);

}  // namespace smartest
