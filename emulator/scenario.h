#pragma once

#include <set>
#include <vector>

#include "machine.h"

namespace smartest::emulator {

// Events around one whose value the baseline itself does not reproduce, such as the digits of an
// address. Writes to `address` in this range are not compared by value, and may differ in number.
struct IgnoredEventRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  Address address = 0;
};

struct Scenario {
  Overrides overrides;
  std::uint32_t length = 0;  // The events to compare.
  std::vector<IgnoredEventRange> ignored_ranges;
  std::vector<std::uint32_t> pointers;  // The events that write an address in the image, in order.
};

// The baseline's events in `scenario`. The run is known to terminate, so it has no cost limit.
const Trace& replay_scenario(Machine& baseline, const Scenario& scenario);

// The result of exploring the baseline.
struct ScenarioSuite {
  Loader loader;
  std::vector<Scenario> scenarios;           // The first has no overrides.
  std::string limit;                         // As EmulationResult::limit.
  std::set<std::string> executed_functions;  // As EmulationCheck::get_executed_functions().
};

constexpr Conditions kPerturbedConditions{
    .ram_fill = 0x3a, .poisons_free_stack = true, .interrupt_delay = 7};

// Searches for overrides that reach new code. Each scenario reached some when it was found.
std::vector<Scenario> explore_scenarios(Machine& machine, std::uint64_t seed);

// Runs the baseline under other conditions and at another address, and removes from each scenario
// what does not reproduce. Keeps a small subset of the scenarios with the same coverage.
ScenarioSuite make_suite(const ElfFile& file, const Image& image, std::uint64_t seed);

// Adds `description` to an EmulationResult::limit that may have others.
void append_limit(std::string& limit, const std::string& description);

// "uart_init", or "code in .text".
std::string describe_location(const Image& image, Address pc);

}  // namespace smartest::emulator
