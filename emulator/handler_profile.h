#pragma once

#include <map>
#include <string>
#include <tuple>

#include "machine.h"

namespace smartest::emulator {

// What one run of a handler executed and read.
struct HandlerProfile {
  using Location = std::tuple<std::string, Address, unsigned>;  // Variable, offset and size.

  Address entry = 0;  // The handler's first instruction, after any jump in a vector table.
  std::map<std::string, std::int64_t> instructions_by_function;
  std::map<Location, std::uint32_t> inputs;  // The variables that it read before writing them.
};

// Repeats the run of `machine` that contained `run`, and records a profile of that. `machine` must
// not have run before.
HandlerProfile profile_handler(Machine& machine, const Overrides& overrides, const Limits& limits,
                               const HandlerRun& run);

// Whether the variables that both runs read had the same values, other than pointers.
bool have_same_inputs(const Image& baseline, const HandlerProfile& expected, const Image& candidate,
                      const HandlerProfile& actual);

}  // namespace smartest::emulator
