#include "rp2040.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace smartest::emulator::rp2040 {

namespace {

// A routine's number is the index of its breakpoint.
enum Routine : unsigned {
  kLookUp,
  kCopy,
  kCopyWords,
  kFill,
  kFillWords,
  kCountOnes,
  kCountLeading,
  kCountTrailing,
  kUnknown,
  kFirstFloat = 32,
  kFirstDouble = 64,
  kRoutines = 96
};
constexpr std::string_view kCodes = "--MCC4MSS4P3L3T3";  // Two letters for each, up to kUnknown.

constexpr Address kRoutinesAddress = 0x100;
constexpr Address kTablesAddress = 0x300;  // Of the float routines, and then of the double ones.

Address get_entry_address(unsigned routine) {
  return kRoutinesAddress + 4 * routine + 1;
}

Address look_up_routine(std::uint32_t code) {
  const auto has_code = [&](std::string_view letters) {
    return code == read_number(letters, 0, 2);
  };
  if (has_code("SF")) return kTablesAddress;
  if (has_code("SD")) return kTablesAddress + 4 * (kFirstDouble - kFirstFloat);
  unsigned routine = kCopy;
  while (routine < kUnknown && !has_code(kCodes.substr(std::size_t{2} * routine))) ++routine;
  return get_entry_address(routine);
}

template <typename Real, typename Bits>
std::optional<std::uint64_t> compute_float_routine(unsigned operation, Bits first, Bits second) {
  enum : unsigned {
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kRoot = 6,
    kToUnsigned = 9,
    kConvert = 31
  };
  const auto a = std::bit_cast<Real>(first);
  const auto b = std::bit_cast<Real>(second);
  const auto to_bits = [](Real result) {
    return std::bit_cast<Bits>(std::isnan(result) ? Real{NAN} : result);
  };
  switch (operation) {
    case kAdd:
      return to_bits(a + b);
    case kSubtract:
      return to_bits(a - b);
    case kMultiply:
      return to_bits(a * b);
    case kDivide:
      return to_bits(a / b);
    case kRoot:
      return to_bits(std::sqrt(a));
    case kToUnsigned:
      return a > 0 ? static_cast<std::uint32_t>(std::min<double>(a, ~0U)) : 0;
    case kConvert:
      if (sizeof(Real) == 4) return std::bit_cast<std::uint64_t>(static_cast<double>(a));
      return std::bit_cast<std::uint32_t>(static_cast<float>(a));
    default:
      return std::nullopt;
  }
}

}  // namespace

Image::Section make_rom() {
  constexpr std::uint32_t kMagicAndVersion = 0x0301754d;
  constexpr std::uint32_t kBreakAndReturn = 0x4770be00;
  Image::Section rom{{0, 0x400}, "ROM", std::string(0x400, '\0')};
  rom.may_execute = true;
  const auto put = [&](Address address, std::uint32_t word) {
    std::memcpy(&rom.bytes[address], &word, 4);
  };
  put(0x10, kMagicAndVersion);
  put(0x18, get_entry_address(kLookUp));
  for (unsigned routine = 0; routine < kRoutines; ++routine) {
    put(get_entry_address(routine) - 1, kBreakAndReturn);
    if (routine >= kFirstFloat)
      put(kTablesAddress + 4 * (routine - kFirstFloat), get_entry_address(routine));
  }
  put(kTablesAddress - 2, kFirstDouble - kFirstFloat);  // A table's length comes before it.
  put(kTablesAddress, get_entry_address(kFirstFloat));
  return rom;
}

bool handle_rom_call(const Processor& processor, Memory& memory, Address pc) {
  constexpr std::uint32_t kRamSize = 264 << 10;
  const unsigned routine = (pc - kRoutinesAddress) / 4;
  const std::uint32_t a = processor.read_cpu_register(UC_ARM_REG_R0);
  const std::uint32_t b = processor.read_cpu_register(UC_ARM_REG_R1);
  const std::uint32_t c = processor.read_cpu_register(UC_ARM_REG_R2);
  std::optional<std::uint64_t> result;
  if (routine >= kFirstDouble) {
    const std::uint64_t d = processor.read_cpu_register(UC_ARM_REG_R3);
    result = compute_float_routine<double>(routine - kFirstDouble, std::uint64_t{b} << 32 | a,
                                           d << 32 | c);
  } else if (routine >= kFirstFloat) {
    result = compute_float_routine<float>(routine - kFirstFloat, a, b);
  } else if (routine >= kCopy && routine <= kFillWords && c <= kRamSize) {
    for (std::uint32_t i = 0; i < c; ++i) {
      memory.write(a + i, 1, routine >= kFill ? b : memory.read(b + i, 1));
    }
    result = a;
  } else if (routine == kLookUp) {
    result = look_up_routine(b);
  } else if (routine == kCountOnes) {
    result = std::popcount(a);
  } else if (routine == kCountLeading) {
    result = std::countl_zero(a);
  } else if (routine == kCountTrailing) {
    result = std::countr_zero(a);
  }
  if (!result) return false;
  processor.write_cpu_register(UC_ARM_REG_R0, static_cast<std::uint32_t>(*result));
  processor.write_cpu_register(UC_ARM_REG_R1, static_cast<std::uint32_t>(*result >> 32));
  return true;
}

void update_divider(Memory& memory, Address written) {
  enum : Address {
    kDividend = 0,
    kDivisor = 4,
    kSigned = 8,
    kQuotient = 16,
    kRemainder = 20,
    kStatus = 24
  };
  constexpr std::uint32_t kReadyAndInUse = 3;  // So that a handler always saves it.
  const auto get = [&](Address offset) { return memory.read(kDivider.address + offset, 4); };
  const auto put = [&](Address offset, std::int64_t value) {
    memory.write(kDivider.address + offset, 4, static_cast<std::uint32_t>(value));
  };
  put(kStatus, kReadyAndInUse);
  const Address offset = written - kDivider.address;
  if (offset >= kQuotient) return;
  put(offset ^ kSigned, get(offset));  // Signed and unsigned division share their operands.
  const auto operand = [&](Address which) -> std::int64_t {
    return offset >= kSigned ? std::int64_t{static_cast<std::int32_t>(get(which))} : get(which);
  };
  const std::int64_t dividend = operand(kDividend);
  const std::int64_t divisor = operand(kDivisor);
  put(kQuotient, divisor == 0 ? -1 : dividend / divisor);
  put(kRemainder, divisor == 0 ? dividend : dividend % divisor);
}

}  // namespace smartest::emulator::rp2040
