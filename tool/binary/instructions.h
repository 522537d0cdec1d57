#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "binary/elf_file.h"

namespace smartest {

// What one machine instruction does to control flow, the stack and the FPU.
struct Instruction {
  enum class Flow : std::uint8_t { next, call, jump, jump_table, leave, trap };
  // A fused operation adds its product, or subtracts it, without rounding it first. `other` is an
  // operation that consumes a value: an addition, division, conversion or store.
  enum class Arithmetic : std::uint8_t { none, multiply, fused_add, fused_subtract, other };

  std::uint64_t address = 0;
  std::uint32_t size = 0;
  std::string_view bytes;
  // An Arm or RISC-V instruction whose effect on control flow and the stack is not known. The
  // fields below then do not describe it.
  bool is_undecoded = false;
  Flow flow = Flow::next;
  bool conditional = false;  // Control may go on to the next instruction instead.
  // Of a call or jump. With neither a target nor a symbol, it goes through a pointer.
  std::optional<std::uint64_t> target;
  std::string_view symbol;
  std::optional<std::uint64_t> takes_address;  // One that is relative to the instruction.
  bool relocated = false;

  std::int64_t pushed = 0;      // Bytes by which the stack grows; a call's return address is not.
  bool unwinds = false;         // May be part of an epilogue: frees the frame or reloads from it.
  bool sets_frame = false;      // Afterwards the frame pointer equals the stack pointer.
  bool resets_stack = false;    // Before `pushed`, the stack pointer is set to the frame pointer.
  bool exposes_stack = false;   // Makes a pointer into the frame, or indexes the frame.
  bool switches_stack = false;  // Loads a stack pointer, as a scheduler does.

  Arithmetic arithmetic = Arithmetic::none;
  bool uses_fpu = false;  // Or the vector unit.
  bool enables_fpu = false;
  bool sets_trap_vector = false;
  bool leaves_trap = false;
  bool copies_block = false;  // An inline memcpy or memset of any length.
  bool is_padding = false;

  bool is_branch() const { return flow == Flow::call || flow == Flow::jump; }
  bool is_indirect() const { return is_branch() && !target && symbol.empty(); }
  bool falls_through() const { return flow == Flow::next || flow == Flow::call || conditional; }
  std::uint64_t end() const { return address + size; }
};

class Decoder;

// Decodes x86, Arm (Thumb too), AArch64, RISC-V and AVR, in objects and in images. Branches are
// resolved through relocations where there are any, so the target is never a veneer or a PLT entry.
class Disassembler {
 public:
  explicit Disassembler(const ElfFile& file);
  ~Disassembler();

  // The instructions between two addresses of a section, without the data among them. Empty for an
  // unsupported machine.
  std::vector<Instruction> decode(std::uint32_t section, std::uint64_t begin,
                                  std::uint64_t end) const;

  std::int64_t get_return_address_size() const;  // What a call itself pushes.

 private:
  void resolve_target(Instruction& instruction, const ElfFile::Section& section) const;
  std::uint64_t get_symbol_address(const ElfFile::Symbol& symbol) const;

  const ElfFile& file_;
  std::unique_ptr<Decoder> decoder_;
  // The letter of each mapping symbol ($a, $t, $x, $d), by section and offset.
  std::map<std::pair<std::uint32_t, std::uint64_t>, char> mapping_;
};

}  // namespace smartest
