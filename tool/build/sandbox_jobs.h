// The project's commands, rewritten for one candidate and its sandbox.
#pragma once

#include "build/build.h"
#include "build/target_graph.h"

namespace smartest {

Job create_regenerated_compile_job(UnitScanner& scanner, const Sandbox& sandbox,
                                   const TranslationUnit& unit);

// Includes the library's POST_BUILD step, where that runs.
Job create_archive_job(const TargetGraph& graph, const Sandbox& sandbox, const Target& library,
                       const FlagOverlay& overlay);

// The job has one command.
Job create_link_job(const TargetGraph& graph, const Sandbox& sandbox, const Target& target,
                    const FlagOverlay& overlay, const LinkRewrite& rewrite);

// The map that LinkRewrite::emit_artifacts requests.
fs::path get_map_path(const Sandbox& sandbox, const Target& target);

}  // namespace smartest
