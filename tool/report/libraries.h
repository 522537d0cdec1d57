// Explains the bytes of an image that no compiler flag can change: those of prebuilt libraries.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "report/report.h"

namespace smartest {

struct LinkedImage {
  fs::path image;  // Unstripped, and linked with get_artifact_link_flags().
  fs::path map;
  std::vector<LinkArtifacts::Object> objects;  // The project's own, as machine code even under LTO.
  Arguments link_command;
  fs::path link_directory;  // Where the map's relative paths start.
  fs::path source_dir;      // Source lines are named from here.
};

// Links the same objects with another command, in scratch space. No value if that fails.
using Relink = std::function<std::optional<Sizes>(const Arguments& link_command)>;

// Calls `relink` only if there is advice to measure: first with the command unchanged, then once
// for each change, of which there are at most six. Without `relink`, all advice is estimated.
Report::Libraries explain_libraries(const LinkedImage& linked, const Relink& relink = {});

}  // namespace smartest
