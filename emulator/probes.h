#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "processor.h"

namespace smartest::emulator {

// Detects a spin wait: the program returns to one instruction with the same registers and memory.
// An instruction count would interrupt two builds at different points of their computation.
class WaitDetector {
 public:
  void reset(std::uint64_t now) {
    next_anchor_ = now + kMinAnchorInterval;
    anchors_ = 0;
    pc_ = 1;  // No instruction has an odd address.
  }

  bool is_waiting(Address pc, std::uint64_t now, const Memory& memory, const Processor& processor) {
    if (pc == pc_ && memory.get_hash() == hash_ && have_same_registers(processor)) return true;
    if (now >= next_anchor_) set_anchor(pc, now, memory);
    return false;
  }

 private:
  static constexpr std::uint64_t kMinAnchorInterval = 32;

  void set_anchor(Address pc, std::uint64_t now, const Memory& memory);
  bool have_same_registers(const Processor& processor);

  Address pc_ = 1;
  std::uint64_t hash_ = 0;
  std::array<std::uint32_t, 64> values_{};
  bool has_values_ = false;
  std::size_t last_different_ = 0;
  std::uint64_t next_anchor_ = kMinAnchorInterval;
  std::uint64_t anchors_ = 0;
};

// Measures each stack, however many an RTOS has.
class StackMeter {
 public:
  void record_allocation(Address from, Address to);
  std::uint32_t get_peak_usage() const { return peak_usage_; }

 private:
  struct Stack {
    Address top;
    Address bottom;
  };

  std::vector<Stack> stacks_;
  std::uint32_t peak_usage_ = 0;
};

}  // namespace smartest::emulator
