#pragma once

#include "scenario.h"
#include "validate/emulation_result.h"

namespace smartest::emulator {

// As Limits::event_timeout.
constexpr std::uint64_t kCandidateTimeout = 4'000'000;

// Runs both images under each scenario, and stops at the first mismatch. Coverage is of
// `own_functions`, or of all functions if that is empty.
EmulationResult compare(const Image& baseline, const Image& candidate, const ScenarioSuite& suite,
                        const std::vector<std::string>& own_functions);

// The result for a candidate whose event `index` differs from the baseline's.
EmulationResult describe_difference(const Image& baseline, const Trace& expected,
                                    const Image& candidate, const Trace& actual, std::size_t index);

// Describes event `index`, to follow the name of a function.
std::string describe_event(const Trace& trace, std::size_t index);

// Adds the function at `pc` to `result.symbols`.
void add_involved_function(EmulationResult& result, const Image& image, Address pc);

}  // namespace smartest::emulator
