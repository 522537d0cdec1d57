#pragma once

namespace smartest {

// The values of SCOPE and OBJECTIVE, in the order of the settings table.
enum class Scope { kTarget, kFile, kFunction, kPasses };
enum class Objective { kFlash, kRam, kTime, kCommand };

constexpr bool is_size_objective(Objective objective) {
  return objective == Objective::kFlash || objective == Objective::kRam;
}

}  // namespace smartest
