#pragma once

#include <algorithm>
#include <cstdint>

#include "config/tuning_mode.h"
#include "support/files.h"
#include "support/text.h"

namespace smartest {

// The settings that decide which configuration the optimizer finds.
struct SearchSettings {
  Scope scope = Scope::kFile;
  Objective objective = Objective::kFlash;
  std::string strategy = "auto";
  std::uint64_t seed = 1;
  std::vector<std::string> allow;
  std::vector<std::string> forbid;  // Globs over flags.
  fs::path model;                   // Empty for the shipped model.
  std::optional<std::int64_t> max_flash;
  bool keep_flags = false;
  std::string stack_growth_limit;  // MAX_STACK_GROWTH as text, for cache keys.

  bool allows(std::string_view option_class) const {
    return std::ranges::contains(allow, option_class);
  }

  // The published strategies run as published: on whole files, and with the whole budget.
  bool is_default_search() const { return strategy == "auto" && objective == Objective::kFlash; }
};

}  // namespace smartest
