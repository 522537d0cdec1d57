#pragma once

#include <array>
#include <cstdint>

#include "processor.h"

namespace smartest::emulator {

// Detects a buffer overrun, after which a run depends on the order of the variables in memory.
// Machine code does not say which object a pointer belongs to, so the evidence is either the
// arguments of memcpy, memmove or memset, or one instruction that steps through a variable at a
// constant stride and continues past its bounds.
class OverrunDetector {
 public:
  OverrunDetector() = default;
  explicit OverrunDetector(const Image& image);

  // Each returns the variable that is overrun, or null. `now` is in instructions from reset.
  const Image::Symbol* check_call(const Image::Symbol& function, const Processor& processor);
  const Image::Symbol* check_access(Address pc, Access access, Address address, std::uint64_t now);

 private:
  // The accesses of one instruction to one variable, at a constant stride.
  struct Sweep {
    const Image::Symbol* variable = nullptr;
    Address pc = 1;  // No instruction has an odd address.
    Address last = 0;
    std::uint32_t last_time = 0;
    std::uint32_t max_interval = 0;  // In instructions between two accesses.
    std::int32_t stride = 0;
    std::uint32_t step_count = 0;
    std::uint8_t function_hash = 0;
    std::uint8_t call_count = 0;  // Of its function, at the last access.
    bool spans_calls = true;      // Every access was in another call of its function.
    bool is_exempt = false;       // It has left `variable`, and that was no overrun.
  };

  bool is_overrun(const Sweep& sweep, Access access) const;
  bool is_section_operation(Address first, Address tolerance) const;

  const Image* image_ = nullptr;
  std::optional<Address> main_;
  bool reached_main_ = false;
  std::uint64_t initialised_sections_ = 0;  // A bit for each index in Image::sections.
  std::array<Sweep, 64> sweeps_;            // By a hash of `pc`.
  std::array<std::uint8_t, 256> call_counts_{};
};

}  // namespace smartest::emulator
