// The conditional selects and low-overhead loops of ARMv8.1-M. Neither may be in an IT block.

#include "binary/decode_encodings.h"
#include "interpreter.h"

namespace smartest::emulator {

namespace {

int get_thumb_register_id(unsigned number) {
  if (number == 13) return UC_ARM_REG_SP;
  return number == 14 ? UC_ARM_REG_LR : UC_ARM_REG_R0 + static_cast<int>(number);
}

bool evaluate_condition(unsigned condition, std::uint32_t status) {
  const bool negative = extract_bits(status, 31, 31) != 0;
  const bool zero = extract_bits(status, 30, 30) != 0;
  const bool carry = extract_bits(status, 29, 29) != 0;
  const bool overflow = extract_bits(status, 28, 28) != 0;
  // EQ, CS, MI, VS, HI, GE, GT and AL. Each odd condition is the inverse of the one before.
  const bool results[] = {zero,
                          carry,
                          negative,
                          overflow,
                          carry && !zero,
                          negative == overflow,
                          !zero && negative == overflow,
                          true};
  return results[condition / 2] != (condition % 2 == 1);
}

}  // namespace

InstructionSupport get_thumb_support(std::uint32_t encoding) {
  constexpr auto kUnsupported = InstructionSupport::Level::kUnsupported;
  switch (classify_thumb(encoding)) {
    case ThumbGroup::kBase:
    case ThumbGroup::kSecureGateway:  // A NOP in the Secure state, which the emulator never leaves.
    case ThumbGroup::kAuthenticationHint:
      return kNativeInstruction;
    case ThumbGroup::kLoop:
      return kInterpretedInstruction;
    case ThumbGroup::kConditionalSelect:
      if (extract_bits(encoding, 11, 8) != 15) return kInterpretedInstruction;
      return {kUnsupported, "an unpredictable instruction"};
    case ThumbGroup::kNonSecureBranch:
    case ThumbGroup::kTestTarget:
    case ThumbGroup::kClearRegisters:
    case ThumbGroup::kClearFloatRegisters:
      return {kUnsupported, "an instruction of the security extension"};
    case ThumbGroup::kVectorLoop:
    case ThumbGroup::kLongShift:
    case ThumbGroup::kVector:
      return {kUnsupported, "an MVE instruction"};
    case ThumbGroup::kBranchFuture:
      return {kUnsupported, "a branch-future instruction"};
    case ThumbGroup::kAuthentication:
    case ThumbGroup::kAuthenticatedBranch:
      return {kUnsupported, "a pointer-authentication instruction"};
    case ThumbGroup::kHalfPrecision:
      return {kUnsupported, "a half-precision instruction"};
    case ThumbGroup::kCoprocessor:
      break;
  }
  return {kUnsupported, "a coprocessor or CDE instruction"};
}

Address interpret_thumb(std::uint32_t encoding, Address pc, const Processor& processor) {
  const auto read_operand = [&](unsigned number) {
    return number == 15 ? 0 : processor.read_cpu_register(get_thumb_register_id(number));
  };
  const unsigned rn = extract_bits(encoding, 19, 16);
  if (classify_thumb(encoding) == ThumbGroup::kConditionalSelect) {
    const std::uint32_t rm = read_operand(extract_bits(encoding, 3, 0));
    const std::uint32_t alternatives[] = {rm, rm + 1, ~rm, -rm};  // CSEL, CSINC, CSINV, CSNEG
    processor.write_cpu_register(get_thumb_register_id(extract_bits(encoding, 11, 8)),
                                 evaluate_condition(extract_bits(encoding, 7, 4),
                                                    processor.read_cpu_register(UC_ARM_REG_XPSR))
                                     ? read_operand(rn)
                                     : alternatives[extract_bits(encoding, 13, 12)]);
    return pc + 4;
  }
  const std::optional<std::int32_t> offset = get_loop_branch_offset(encoding);
  if (extract_bits(encoding, 22, 22) != 0) {  // DLS and WLS
    const std::uint32_t count = read_operand(rn);
    if (offset && count == 0) return pc + *offset;
    processor.write_cpu_register(UC_ARM_REG_LR, count);
    return pc + 4;
  }
  if (extract_bits(encoding, 21, 21) == 0) {  // LE with a counter, which its last pass leaves at 1.
    const std::uint32_t count = processor.read_cpu_register(UC_ARM_REG_LR);
    if (count <= 1) return pc + 4;
    processor.write_cpu_register(UC_ARM_REG_LR, count - 1);
  }
  return pc + *offset;
}

}  // namespace smartest::emulator
