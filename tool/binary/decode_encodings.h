#pragma once

// Which extension an encoding belongs to. The static decoders and the emulator both ask here
// first, since Capstone and Unicorn read the extensions that they predate as other instructions.

#include <cstdint>
#include <optional>
#include <span>

#include "binary/decode_attributes.h"

namespace smartest {

// Bits `high` down to `low` of an encoding.
constexpr std::uint32_t extract_bits(std::uint32_t word, unsigned high, unsigned low) {
  return word >> low & ((2U << (high - low)) - 1);
}

// In bytes, from the first halfword.
unsigned get_riscv_length(std::uint32_t encoding);

enum class CompressedGroup : std::uint8_t {
  kUnknown,  // Reserved, of another extension, or of two that the file both names.
  kInteger,  // Zca
  kFloat,    // Zcf and Zcd
  kZcb,
  kPushPop,    // Zcmp
  kMovePair,   // Zcmp
  kTableJump,  // Zcmt
  kMayBeOperation,
  kRegisterPair,  // Zclsd
  kWchLoadStore,  // XwchC
};
CompressedGroup classify_compressed(std::uint32_t encoding, const RiscVIsa& isa);

// A CompressedGroup::kPushPop.
struct PushPop {
  enum class Operation : std::uint8_t { kPush, kPop, kPopReturnZero, kPopReturn };

  Operation operation;
  std::span<const unsigned> registers;  // In the order of their addresses, at the frame's top.
  unsigned frame_size;
};
PushPop decode_push_pop(std::uint32_t encoding, unsigned word_size);

// The Thumb instructions of the M profile that ARMv7E-M lacks.
enum class ThumbGroup : std::uint8_t {
  kBase,
  kSecureGateway,
  kNonSecureBranch,  // BXNS, BLXNS
  kTestTarget,
  kClearRegisters,       // CLRM
  kClearFloatRegisters,  // VSCCLRM
  kLoop,                 // DLS, WLS, LE
  kVectorLoop,           // DLSTP, WLSTP, LETP, LCTP, VCTP
  kBranchFuture,
  kConditionalSelect,
  kLongShift,
  kAuthenticationHint,  // PAC, PACBTI, AUT and BTI, which are NOPs unless enabled.
  kAuthentication,      // PACG, AUTG
  kAuthenticatedBranch,
  kVector,  // MVE, and loads and stores of floating-point system registers.
  kHalfPrecision,
  kCoprocessor,  // CDE too.
};
// The first halfword is in the upper 16 bits of `encoding`, for a 16-bit instruction too.
ThumbGroup classify_thumb(std::uint32_t encoding);

// For kLoop and kVectorLoop, the branch's offset from the instruction: backward for LE and LETP,
// forward for WLS and WLSTP. No value for the others, which do not branch.
std::optional<std::int32_t> get_loop_branch_offset(std::uint32_t encoding);

}  // namespace smartest
