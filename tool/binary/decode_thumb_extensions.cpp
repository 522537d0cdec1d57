// The Thumb instructions of ARMv8-M and ARMv8.1-M, which Capstone 4 rejects or misreads.

#include <algorithm>

#include "binary/decoder.h"

namespace smartest {
namespace {

constexpr unsigned kThumbStackPointer = 13, kThumbLinkRegister = 14;

// The forms with a vector or a scalar operand. The encodings of the former are also NEON's.
Instruction::Arithmetic classify_vector_arithmetic(std::uint32_t encoding) {
  using enum Instruction::Arithmetic;
  const std::uint32_t vector_form = encoding & 0xffa10f50;
  const std::uint32_t scalar_form = encoding & 0xefb10f70;
  if (vector_form == 0xef000c50 || scalar_form == 0xee310e40) return fused_add;
  if (vector_form == 0xef200c50) return fused_subtract;
  if (vector_form == 0xff000d50 || (encoding & 0xefb11f70) == 0xee310e60) return multiply;
  const bool adds = (encoding & 0xff810f50) == 0xef000d40 || scalar_form == 0xee300f40;
  const bool stores = (encoding & 0xee100e00) == 0xec000e00;
  return adds || stores ? other : none;
}

// In the coprocessor space only a load or store with writeback can move the stack pointer.
void decode_coprocessor_writeback(std::uint32_t encoding, ThumbGroup group,
                                  Instruction& instruction) {
  if ((encoding & 0xee2f0000) != (0xec200000 | kThumbStackPointer << 16)) return;
  // A widening load or narrowing store has a size in the top bit of the register's field.
  const bool is_system_register = (encoding & 0x10001f80) == 0x00000f80;
  const bool is_vector = group == ThumbGroup::kVector && extract_bits(encoding, 11, 9) == 7;
  if (is_vector && extract_bits(encoding, 12, 12) == 0 && !is_system_register) return;
  // No attribute tells a coprocessor's load or store from CDE, which has an operand there.
  if (!is_vector || extract_bits(encoding, 28, 28) != 0) {
    instruction.is_undecoded = true;
    return;
  }
  const std::int64_t offset = extract_bits(encoding, 6, 0)
                              << std::min(extract_bits(encoding, 8, 7), 2U);
  instruction.pushed = extract_bits(encoding, 23, 23) != 0 ? -offset : offset;
  instruction.unwinds = instruction.pushed < 0;
}

}  // namespace

void decode_thumb_extension(std::uint32_t encoding, ThumbGroup group, Instruction& instruction) {
  using Flow = Instruction::Flow;
  const auto set_register_branch = [&](unsigned number) {
    instruction.flow = number == kThumbLinkRegister ? Flow::leave : Flow::jump;
  };
  switch (group) {
    case ThumbGroup::kNonSecureBranch:
      set_register_branch(extract_bits(encoding, 22, 19));
      if (extract_bits(encoding, 23, 23) != 0) instruction.flow = Flow::call;
      break;
    case ThumbGroup::kAuthenticatedBranch:
      set_register_branch(extract_bits(encoding, 15, 12));
      break;
    case ThumbGroup::kLoop:
    case ThumbGroup::kVectorLoop:
      instruction.uses_fpu = group == ThumbGroup::kVectorLoop;
      if (const std::optional<std::int32_t> offset = get_loop_branch_offset(encoding)) {
        instruction.flow = Flow::jump;
        instruction.target = static_cast<std::uint32_t>(instruction.address + *offset);
        instruction.conditional = encoding >> 16 != 0xf02f;  // LE without a counter.
      }
      break;
    case ThumbGroup::kAuthenticationHint:
      instruction.unwinds = (encoding & 0xff) == 0x2d;  // aut
      break;
    case ThumbGroup::kVector:
      instruction.arithmetic = classify_vector_arithmetic(encoding);
      [[fallthrough]];
    case ThumbGroup::kHalfPrecision:
      instruction.uses_fpu = true;
      [[fallthrough]];
    case ThumbGroup::kCoprocessor:
      decode_coprocessor_writeback(encoding, group, instruction);
      break;
    case ThumbGroup::kConditionalSelect:
    case ThumbGroup::kTestTarget:
    case ThumbGroup::kAuthentication:
      instruction.is_undecoded = extract_bits(encoding, 11, 8) == kThumbStackPointer;
      break;
    case ThumbGroup::kSecureGateway:
    case ThumbGroup::kClearRegisters:
    case ThumbGroup::kClearFloatRegisters:
    case ThumbGroup::kLongShift:
      break;
    case ThumbGroup::kBranchFuture:
    case ThumbGroup::kBase:
      instruction.is_undecoded = true;
  }
}

}  // namespace smartest
