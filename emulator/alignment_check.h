#pragma once

#include <map>
#include <optional>

#include "scenario.h"
#include "validate/emulation_result.h"

namespace smartest::emulator {

// A variable whose address the baseline writes to a register keeps its alignment, up to a word:
// a DMA controller that transfers words ignores the low bits of an address.
class AlignmentCheck {
 public:
  AlignmentCheck(const Image& baseline, const Image& candidate)
      : baseline_(baseline), candidate_(candidate) {}

  // The first `match_count` events of the two traces are equivalent.
  void add_scenario(const Scenario& scenario, const Trace& expected, const Trace& actual,
                    std::size_t match_count);
  std::optional<EmulationResult> find_mismatch() const;

 private:
  struct MovedPointer {
    Event expected;
    Event actual;
  };

  const Image& baseline_;
  const Image& candidate_;
  // By register and the baseline's value, for pointers whose alignment decreased.
  std::map<std::pair<Address, Address>, MovedPointer> moved_pointers_;
  // By register, the bitwise OR of the pointers to variables that the baseline writes to it.
  std::map<Address, Address> pointer_bits_;
};

}  // namespace smartest::emulator
