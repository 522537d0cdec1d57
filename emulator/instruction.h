#pragma once

#include <cstdint>

#include "image.h"
#include "interpreter.h"

namespace smartest::emulator {

// What Machine must know of an instruction before it is executed.
struct Instruction {
  enum class Kind : std::uint8_t {
    kUndecoded,
    kOrdinary,
    kPush,
    kAllocate,   // Lowers the stack pointer without writing.
    kMayUnmask,  // A pending interrupt may be taken after it.
    kIfThen,     // Thumb's IT.
    kFloat,
    kCompare,
    kDelayBranch,  // The backward branch of a loop that only counts.
    kSystem,       // Executed by Processor, as Unicorn's RISC-V has no interrupts.
    kSleep,        // Thumb's WFI.
    kHint,         // Thumb's WFE and YIELD, at which Unicorn stops.
    kTrap,         // Permanently undefined.
    kInterpreted,
    kUnsupported,
  };

  Kind kind = Kind::kUndecoded;
  std::uint8_t size = 0;  // For kIfThen, of the whole IT block.
};

Instruction decode_instruction(const Image& image, const Image::Section& section, Address pc);

InstructionSupport get_instruction_support(const Image& image, const Image::Section& section,
                                           Address pc);
// Executes a kInterpreted instruction, and returns the address of the next one.
Address interpret_instruction(const Image& image, const Image::Section& section, Address pc,
                              const Processor& processor, DataBus& bus);

// The operands of a kCompare: a register number, and another or a constant.
struct Operands {
  unsigned first = 0;
  std::optional<unsigned> second;
  std::uint32_t constant = 0;
};
Operands decode_operands(const Image& image, const Image::Section& section, Address pc);

// The bytes at the bottom of a Thumb push that only allocate local variables.
unsigned get_push_padding(const Image& image, const Image::Section& section, Address pc);

unsigned get_instruction_size(const Image& image, const Image::Section& section, Address pc);

}  // namespace smartest::emulator
