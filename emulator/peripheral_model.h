#pragma once

#include <optional>
#include <span>
#include <vector>

#include "processor.h"
#include "trace.h"

namespace smartest::emulator {

// Models every peripheral of every chip: chooses the value of each register read, and the next
// interrupt. Each choice depends only on the preceding events.
class PeripheralModel {
 public:
  // `stored` is what was last written there.
  std::uint32_t read(Address address, std::uint32_t stored, std::span<const Override> overrides);
  void on_write() { polls_.clear(); }

  // None if no interrupt is enabled.
  std::optional<unsigned> choose_interrupt(const Processor& processor,
                                           std::span<const Override> overrides);

 private:
  struct Poll {
    Address address;
    std::uint32_t count;
  };
  struct ForcedBits {
    Address address;
    std::uint32_t mask;
    std::uint32_t value;
  };

  std::vector<Poll> polls_;  // Reads since the last write to any register.
  std::vector<ForcedBits> forced_;
  std::vector<unsigned> requested_interrupts_;  // Interrupts that alternate with the timer.
  std::uint32_t interrupt_count_ = 0;
};

// Whether the last events repeat with a short period, as in a main loop that polls.
bool is_polling(std::span<const Event> events);

}  // namespace smartest::emulator
