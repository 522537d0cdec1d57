#pragma once

// Unicorn 2.0 predates several extensions, and executes some of their encodings as other
// instructions. So every instruction is classified first: Unicorn executes it, the interpreter
// here does, or the run ends at it.

#include <cstdint>
#include <string_view>

#include "processor.h"

namespace smartest::emulator {

struct InstructionSupport {
  enum class Level : std::uint8_t { kNative, kInterpreted, kUnsupported };

  Level level = Level::kNative;
  std::string_view category;  // With kUnsupported, to follow "executes": "an MVE instruction".
};

constexpr InstructionSupport kNativeInstruction{InstructionSupport::Level::kNative};
constexpr InstructionSupport kInterpretedInstruction{InstructionSupport::Level::kInterpreted};

// The memory accesses of an interpreted instruction. They are checked and recorded as Unicorn's
// are.
class DataBus {
 public:
  virtual std::uint32_t load(Address address, unsigned size) = 0;
  virtual void store(Address address, unsigned size, std::uint32_t value) = 0;
  virtual void allocate_stack(std::uint32_t size) = 0;  // Lowers the stack pointer.

 protected:
  ~DataBus() = default;
};

// A Thumb encoding has its first halfword in the upper 16 bits.
InstructionSupport get_thumb_support(std::uint32_t encoding);
InstructionSupport get_risc_v_support(std::uint32_t encoding, const RiscVIsa& isa);

// These execute a kInterpreted instruction at `pc`, and return the address of the next one.
Address interpret_thumb(std::uint32_t encoding, Address pc, const Processor& processor);
Address interpret_risc_v(std::uint32_t encoding, Address pc, const RiscVIsa& isa,
                         const Processor& processor, DataBus& bus);

}  // namespace smartest::emulator
