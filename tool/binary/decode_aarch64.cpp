// By encoding, since Capstone 4 knows neither pointer authentication nor SVE. The groups are those
// of the Arm Architecture Reference Manual's A64 encoding index.

#include <array>

#include "binary/decoder.h"
#include "binary/sections.h"

namespace smartest {
namespace {

class AArch64Decoder : public Decoder {
 public:
  void start_function() override { constants_ = {}; }

  void decode(std::string_view bytes, char /*mapping*/, Instruction& instruction) override {
    const std::uint32_t word = read_little_endian(bytes, 0, 4);
    instruction.size = 4;
    decode_flow(word, instruction);
    decode_arithmetic(word, instruction);
    decode_memory_access(word, instruction);
    decode_unit_usage(word, instruction);
  }

 private:
  using Flow = Instruction::Flow;
  using Arithmetic = Instruction::Arithmetic;
  static constexpr unsigned kFramePointer = 29, kStackPointer = 31;

  static void decode_flow(std::uint32_t word, Instruction& instruction) {
    const auto branch = [&](Flow flow, bool conditional, unsigned high, unsigned low) {
      instruction.flow = flow;
      instruction.conditional = conditional;
      instruction.target =
          instruction.address + 4 * sign_extend(extract_bits(word, high, low), high - low + 1);
    };
    if (extract_bits(word, 30, 26) == 0b00101) {  // b, bl
      branch(word >> 31 != 0 ? Flow::call : Flow::jump, false, 25, 0);
    } else if (word >> 24 == 0x54 || extract_bits(word, 30, 25) == 0b011010) {  // b.cond, cbz
      branch(Flow::jump, true, 23, 5);
    } else if (extract_bits(word, 30, 25) == 0b011011) {  // tbz
      branch(Flow::jump, true, 18, 5);
    } else if (word >> 25 == 0b1101011) {  // br, blr, ret, eret
      const std::uint32_t operation = extract_bits(word, 23, 21);
      instruction.flow = operation == 0 ? Flow::jump : operation == 1 ? Flow::call : Flow::leave;
      instruction.leaves_trap = operation == 4;
    } else if ((word & 0xffe0001f) == 0xd4200000) {  // brk
      instruction.flow = Flow::trap;
    } else if ((word & 0x9f000000) == 0x10000000) {  // adr
      const std::uint32_t distance = extract_bits(word, 23, 5) << 2 | extract_bits(word, 30, 29);
      instruction.takes_address = instruction.address + sign_extend(distance, 21);
    }
    instruction.is_padding = word == 0xd503201f || word == 0;
    instruction.unwinds = word == 0xd50323bf;  // autiasp
  }

  void decode_arithmetic(std::uint32_t word, Instruction& instruction) {
    const unsigned rd = extract_bits(word, 4, 0);
    const unsigned rn = extract_bits(word, 9, 5);
    if (extract_bits(word, 28, 23) == 0b100101 && extract_bits(word, 30, 30) != 0) {  // movz, movk
      const std::int64_t part = std::int64_t{extract_bits(word, 20, 5)}
                                << 16 * extract_bits(word, 21, 21);
      constants_[rd] = part | (extract_bits(word, 29, 29) != 0 ? constants_[rd] : 0);
      return;
    }
    const bool by_immediate = (word & 0xbf800000) == 0x91000000;  // add, sub
    const bool by_register = (word & 0xbfe00000) == 0x8b200000;
    if (!by_immediate && !by_register) return;
    const std::int64_t amount = by_immediate
                                    ? extract_bits(word, 21, 10) << 12 * extract_bits(word, 22, 22)
                                    : constants_[extract_bits(word, 20, 16)];
    if (rd != kStackPointer) {
      instruction.exposes_stack = rn == kStackPointer && rd != kFramePointer;
      instruction.exposes_stack |= rn == kFramePointer;
      constants_[rd] = 0;
    } else if (rn == kStackPointer) {
      instruction.pushed = extract_bits(word, 30, 30) != 0 ? amount : -amount;
    } else {
      instruction.switches_stack = rn != kFramePointer;
    }
    instruction.unwinds = rd == kStackPointer && instruction.pushed <= 0;
  }

  static void decode_memory_access(std::uint32_t word, Instruction& instruction) {
    if ((word & 0x0a000000) != 0x08000000) return;
    const bool vector = extract_bits(word, 26, 26) != 0;
    instruction.uses_fpu = vector;
    if (extract_bits(word, 9, 5) != kStackPointer) return;
    instruction.unwinds = extract_bits(word, 22, 22) != 0;
    if (extract_bits(word, 29, 27) == 0b101 &&
        extract_bits(word, 23, 23) != 0) {  // A pair, written back.
      const std::int64_t width = 4 << (vector ? word >> 30 : word >> 31);
      instruction.pushed = -width * sign_extend(extract_bits(word, 21, 15), 7);
    } else if ((word & 0x3b200400) == 0x38000400) {  // One register, written back.
      instruction.pushed = -sign_extend(extract_bits(word, 20, 12), 9);
    } else if ((word & 0x3b200c00) == 0x38200800) {  // Indexed by a register.
      instruction.exposes_stack = true;
    }
  }

  static void decode_unit_usage(std::uint32_t word, Instruction& instruction) {
    const auto matches = [&](std::uint32_t mask, std::uint32_t bits) {
      return (word & mask) == bits;
    };
    const auto fused = [&](unsigned subtracts) {
      instruction.arithmetic = subtracts != 0 ? Arithmetic::fused_subtract : Arithmetic::fused_add;
    };
    instruction.uses_fpu |=
        extract_bits(word, 27, 25) == 0b111 || extract_bits(word, 28, 25) == 0b0010;
    // msr to CPACR_EL1, CPTR_EL2 or CPTR_EL3.
    for (const std::uint32_t write : {0xd5181040, 0xd51c1140, 0xd51e1140}) {
      instruction.enables_fpu |= matches(0xffffffe0, write);
    }
    if (word >> 24 == 0x1f) {  // fmadd, fmsub, fnmadd, fnmsub
      fused(extract_bits(word, 21, 21) ^ extract_bits(word, 15, 15));
    } else if (matches(0xbf20fc00, 0x0e20cc00)) {  // fmla, fmls
      fused(extract_bits(word, 23, 23));
    } else if (matches(0xaf80b400, 0x0f801000)) {  // The same, by element.
      fused(extract_bits(word, 14, 14));
    } else if (matches(0xff200000, 0x65200000)) {  // The equivalents in SVE.
      fused(extract_bits(word, 14, 14) ^ extract_bits(word, 13, 13));
    } else if (matches(0xff207c00, 0x1e200800) || matches(0xbfa0fc00, 0x2e20dc00) ||
               matches(0xaf80f400, 0x0f809000) || matches(0xff20fc00, 0x65000800) ||
               matches(0xff3fe000, 0x65028000)) {  // fmul: scalar, vector, by element, SVE.
      instruction.arithmetic = Arithmetic::multiply;
    } else if (matches(0xff208c00, 0x1e200800) || matches(0x7f3efc00, 0x1e380000) ||
               matches(0xff3e7c00, 0x1e224000) || matches(0xdfbffc00, 0x5ea1b800) ||
               matches(0x0e400000, 0x0c000000)) {
      instruction.arithmetic = Arithmetic::other;  // fadd, fsub and fdiv; conversions; a store.
    }
  }

  std::array<std::int64_t, 32> constants_{};  // By register; 0 where unknown.
};

}  // namespace

std::unique_ptr<Decoder> create_aarch64_decoder() {
  return std::make_unique<AArch64Decoder>();
}

}  // namespace smartest
