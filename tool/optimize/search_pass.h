// Each SCOPE is a sequence of passes, and a pass is data.
#pragma once

#include <string_view>
#include <vector>

#include "config/tuning_mode.h"

namespace smartest {

struct SearchPass {
  enum class Regions {
    kImageWideOptions,      // The image, over the options that only a link can measure.
    kImage,                 // The image, with one set of flags for all units.
    kCrossFunctionOptions,  // Likewise, over the options that move code between functions.
    kUnits,
    kFunctions,
    kInlining,  // Each function whose inlining can be reversed, with its inline parents.
  };
  enum class Evaluation { kCompile, kLink };

  std::string_view name;  // For the progress line.
  Regions regions;
  Evaluation evaluation;
  double budget_share;       // Of the builds of all passes in the sequence.
  double merge_share = 0;    // Of this pass's builds, for merging its gains in the image.
  bool stops_early = false;  // A region ends once its GainEstimate no longer justifies a build.

  // Every value is tried once, so there is nothing to prune.
  bool is_exhaustive() const {
    return regions == Regions::kImageWideOptions || regions == Regions::kInlining;
  }
};

// Precedes the passes of every scope.
inline constexpr SearchPass kImageWidePass{"options for the whole image",
                                           SearchPass::Regions::kImageWideOptions,
                                           SearchPass::Evaluation::kLink, 1};

// A pass with the builds that it may use.
struct PlannedPass {
  SearchPass pass;
  int builds = 0;
  double time_share = 1;         // Of the time that is left when it starts.
  bool takes_remainder = false;  // It also gets the builds that earlier passes left unused.
};

std::vector<PlannedPass> plan_passes(Scope scope, bool uses_lto, int builds);

}  // namespace smartest
