#pragma once

#include <optional>

#include "scenario.h"

namespace smartest::emulator {

struct IndexedOverrun {
  std::size_t next_event = 0;
  std::string description;  // As EmulationResult::limit.
};

// Finds an index out of bounds in the baseline, up to event `last_event` of `scenario`. One image
// cannot show that, since the access looks like any other to the variable that it hits. Two
// layouts can: an instruction that otherwise accesses an array accesses an offset outside it, the
// candidate accesses the same offset from that array, and the two hit different variables.
std::optional<IndexedOverrun> find_indexed_overrun(const Image& baseline, const Image& candidate,
                                                   const ScenarioSuite& suite,
                                                   const Scenario& scenario,
                                                   std::size_t last_event);

}  // namespace smartest::emulator
