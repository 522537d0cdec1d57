#include "driver/baseline_level.h"

#include <algorithm>

#include "support/error.h"
#include "toolchain/effective_flags.h"
#include "toolchain/flag_syntax.h"

namespace smartest {
namespace {

// Without those that the source has for itself, which come last.
Arguments get_inherited_levels(const TranslationUnit& unit) {
  Arguments levels = get_unit_levels(unit);
  levels.resize(levels.size() -
                std::min(levels.size(), get_optimisation_levels(unit.own_flags).size()));
  return levels;
}

// CMake needs a source for every executable, so an SDK that keeps all code in libraries adds an
// empty one, which the build may not have generated yet.
bool is_empty_stub(const TranslationUnit* unit) {
  return !fs::exists(unit->source) ||
         read_file(unit->source).find_first_of("{#") == std::string::npos;
}

// Units may differ through their language or a generator expression. The shortest list is the
// target's.
Arguments find_shortest_levels(const TranslationUnits& units) {
  Arguments shortest = get_inherited_levels(*units[0]);
  for (const TranslationUnit* unit : units) {
    if (Arguments levels = get_inherited_levels(*unit); levels.size() < shortest.size())
      shortest = std::move(levels);
  }
  // A project may give every file its level, and the target none.
  return shortest.empty() ? get_unit_levels(*units[0]) : shortest;
}

[[noreturn]] void throw_unoptimised(const TuningTarget& target) {
  const std::string& config = target.project->tree.config;
  throw Error(
      "'{}' is built without optimisation ({}), so there is nothing to tune. Configure with "
      "-DCMAKE_BUILD_TYPE=MinSizeRel, or give that configuration -Os.",
      target.cmake_target->name, config.empty() ? "no build type is set" : "in " + config);
}

}  // namespace

Arguments get_unit_levels(const TranslationUnit& unit) {
  return get_optimisation_levels(get_effective_flags({unit.arguments, unit.directory}));
}

bool is_unoptimised(const Arguments& levels) {
  return levels.empty() || levels.back() == "-O0" || levels.back() == "-Og";
}

Arguments find_baseline_levels(const TuningTarget& target, const TranslationUnits& own_units) {
  Arguments own_levels = find_shortest_levels(own_units);
  if (!is_unoptimised(own_levels) && !std::ranges::all_of(own_units, is_empty_stub))
    return own_levels;
  std::map<Arguments, int> unit_counts;
  for (const TranslationUnit* unit : target.units) {
    if (unit->language.empty() || unit->target == own_units[0]->target) continue;
    if (const Arguments levels = find_shortest_levels({unit}); !is_unoptimised(levels))
      ++unit_counts[levels];
  }
  if (!unit_counts.empty())
    return std::ranges::max_element(unit_counts, {}, [](auto& entry) { return entry.second; })
        ->first;
  if (is_unoptimised(own_levels)) throw_unoptimised(target);
  return own_levels;
}

void require_optimised_baseline(const TuningTarget& target,
                                const UnitMap<std::int64_t>& code_sizes) {
  std::int64_t optimised_bytes = 0;
  std::int64_t unoptimised_bytes = 0;
  for (const auto& [unit, bytes] : code_sizes) {
    if (unit->language.empty()) continue;
    const bool is_optimised = !is_unoptimised(get_unit_levels(*unit));
    // One optimised unit of its own means that the others are unoptimised on purpose.
    if (is_optimised && unit->target == target.cmake_target->name) return;
    (is_optimised ? optimised_bytes : unoptimised_bytes) += bytes;
  }
  if (unoptimised_bytes > optimised_bytes) throw_unoptimised(target);
}

}  // namespace smartest
