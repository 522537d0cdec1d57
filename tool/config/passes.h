#pragma once

#include "config/select.h"

namespace smartest {

// Fills SearchSpace::passes and SearchSpace::sequences from rules/passes.txt, with what the request
// allows and the user's opt accepts. They stay empty, with a reason among the omissions, for a file
// whose pipeline cannot be replaced. `prober` must compile through the launcher.
void select_passes(const SpaceRequest& request, const FlagProber& prober, Selection& selection);

}  // namespace smartest
