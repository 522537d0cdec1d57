#pragma once

#include <cstdint>
#include <format>
#include <string>
#include <vector>

#include "image.h"

namespace smartest::emulator {

// An observable action, which every correct build of a program performs in the same order.
struct Event {
  enum class Kind : std::uint8_t {
    kRead,  // Of a peripheral's register.
    kWrite,
    kInterrupt,  // The program waited, and interrupt number `value` was raised.
    kOutput,     // One byte, by semihosting.
    // The rest end a run.
    kExit,
    kHalt,  // It waits, and no interrupt can be taken.
    kFault,
    kUnsupported,  // It does something that the emulator does not implement.
    kTimeout,      // It exceeded the instruction limit without an event.
  };

  Kind kind = Kind::kRead;
  std::uint8_t size = 0;
  Address address = 0;
  std::uint32_t value = 0;

  // Its location, and statistics since the previous event. These differ between builds.
  Address pc = 0;
  Address stack_pointer = 0;
  Address last_new_instruction = 0;  // The last instruction that ran for the first time.
  std::uint32_t instructions = 0;
  std::uint32_t delay_iterations = 0;  // Of loops that only count.
  Address delay_loop = 0;
  std::uint32_t stack_used = 0;     // The peak so far.
  std::uint8_t print_function = 0;  // Which of printf, puts and so on was called last.
  bool read_own_code = false;
  bool after_spinning = false;
  bool in_handler = false;
  bool handler_wrote_variable = false;

  bool ends_run() const { return kind >= Kind::kExit; }
  bool has_result() const {
    return kind == Kind::kWrite || kind == Kind::kOutput || kind == Kind::kExit;
  }
  // Whether the two are the same step of a program, whatever values they carry.
  bool is_same_step(const Event& other) const {
    return kind == other.kind && address == other.address && size == other.size &&
           (kind != Kind::kInterrupt || value == other.value);
  }
};

inline const std::string kFpuDisabled = "uses the FPU before it is enabled";
inline const std::string kJumpOutsideCode = "jumps outside the image's code";

// `category` is as InstructionSupport::category.
inline std::string describe_unsupported(std::string_view category) {
  return std::format("executes {} that the emulator does not implement", category);
}

inline std::string describe_overrun(const Image::Symbol& variable) {
  return std::format("overruns {} in the baseline", demangle(variable.name));
}

// One execution of an interrupt handler, with its callees.
struct HandlerRun {
  unsigned interrupt = 0;
  std::uint32_t first_event = 0;  // Its events are [first_event, end_event).
  std::uint32_t end_event = 0;
  std::uint64_t start_time = 0;  // In instructions from reset.
  std::uint64_t instructions = 0;
  bool is_interrupt = false;  // Or else a system call.
  bool is_forced = false;     // By Override::forced_interrupt.
  bool is_preempted = false;
};

struct Trace {
  // The first time that the run executed an instruction.
  struct Visit {
    Address pc = 0;
    std::uint32_t next_event = 0;
  };

  std::vector<Event> events;
  std::vector<Visit> visits;
  // Of the interrupt handlers that returned and were not preempted, in order.
  std::vector<HandlerRun> handler_runs;
  // Describes a final kFault or kUnsupported, to follow a function's name: "executes a trap".
  // It quotes no value. The address that a fault concerns is in that event's `value`.
  std::string end_reason;
};

// Replaces the emulator's choice at one event: the bits of `mask` in a value that is read, or the
// number of an interrupt.
struct Override {
  std::uint32_t event = 0;
  std::uint32_t mask = 0;
  std::uint32_t value = 0;
  bool persistent = false;  // For later reads of that register, or for every other later wait.
  // If not 0, its handler is entered after the event, and the run ends when that returns.
  unsigned forced_interrupt = 0;

  auto operator<=>(const Override&) const = default;
};

using Overrides = std::vector<Override>;  // In the order of their events.

}  // namespace smartest::emulator
