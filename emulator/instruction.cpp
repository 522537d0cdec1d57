#include "instruction.h"

#include <algorithm>
#include <bit>
#include <span>

#include "binary/decode_encodings.h"

namespace smartest::emulator {

namespace {

using InstructionKind = Instruction::Kind;

// A Thumb instruction has its first halfword in the upper 16 bits, as the manual prints it.
struct Encoding {
  std::uint32_t bits = 0;
  std::uint8_t size = 0;
};

struct Pattern {
  std::uint32_t mask;
  std::uint32_t bits;
};

struct Rule {
  Pattern pattern;
  InstructionKind kind;
};

struct InstructionSet {
  Encoding (*fetch)(const Image::Section&, Address);
  std::int32_t (*branch_offset)(std::uint32_t);  // From the branch itself; 0 for others.
  std::span<const Rule> rules;
  std::span<const Pattern> counting;  // Adds or subtracts a constant.
  std::span<const Pattern> neutral;   // Other instructions of a delay loop, even at -O0.
};

bool matches_any(std::span<const Pattern> patterns, std::uint32_t bits) {
  return std::ranges::any_of(
      patterns, [&](Pattern pattern) { return (bits & pattern.mask) == pattern.bits; });
}

std::int32_t sign_extend(std::uint32_t value, unsigned width) {
  return static_cast<std::int32_t>(value << (32 - width)) >> (32 - width);
}

Encoding fetch_thumb(const Image::Section& section, Address pc) {
  const std::uint32_t first = read_number(section.bytes, pc - section.address, 2);
  if (first < 0xe800) return {first << 16, 2};
  return {first << 16 | read_number(section.bytes, pc + 2 - section.address, 2), 4};
}

std::int32_t get_thumb_branch_offset(std::uint32_t bits) {
  if (bits >> 28 == 0xd && bits >> 25 != 0x6f) return 4 + 2 * sign_extend(bits >> 16, 8);
  return bits >> 27 == 0x1c ? 4 + 2 * sign_extend(bits >> 16, 11) : 0;
}

constexpr Rule kThumbRules[] = {
    {{0xf8000000, 0x28000000}, InstructionKind::kCompare},    // cmp rn, #n
    {{0xffc00000, 0x42800000}, InstructionKind::kCompare},    // cmp rn, rm
    {{0xff000000, 0x45000000}, InstructionKind::kCompare},    // The same with high registers.
    {{0xfbf08f00, 0xf1b00f00}, InstructionKind::kCompare},    // cmp.w rn, #n
    {{0xfe000000, 0xb4000000}, InstructionKind::kPush},       // push
    {{0xffff0000, 0xe92d0000}, InstructionKind::kPush},       // push.w
    {{0xffff0f00, 0xf84d0d00}, InstructionKind::kPush},       // str rt, [sp, #-n]!
    {{0xffff0000, 0xe96d0000}, InstructionKind::kPush},       // strd rt, rt2, [sp, #-n]!
    {{0xff800000, 0xb0800000}, InstructionKind::kAllocate},   // sub sp, #n
    {{0xfbff8f00, 0xf1ad0d00}, InstructionKind::kAllocate},   // sub.w sp, sp, #n
    {{0xfbff8f00, 0xf2ad0d00}, InstructionKind::kAllocate},   // subw sp, sp, #n
    {{0xffff0f00, 0xebad0d00}, InstructionKind::kAllocate},   // sub.w sp, sp, rm
    {{0xff870000, 0x44850000}, InstructionKind::kAllocate},   // add sp, rm
    {{0xfff00000, 0xb6600000}, InstructionKind::kMayUnmask},  // cpsie
    {{0xfff0f000, 0xf3808000}, InstructionKind::kMayUnmask},  // msr
    {{0xffff0000, 0xbf300000}, InstructionKind::kSleep},      // wfi
    {{0xffffffff, 0xf3af8003}, InstructionKind::kSleep},      // wfi.w
    {{0xffff0000, 0xbf100000}, InstructionKind::kHint},       // yield
    {{0xffff0000, 0xbf200000}, InstructionKind::kHint},       // wfe
    {{0xfffffffc, 0xf3af8000}, InstructionKind::kHint},       // yield.w, wfe.w
    {{0xff0f0000, 0xbf000000}, InstructionKind::kOrdinary},   // Other hints.
    {{0xff000000, 0xbf000000}, InstructionKind::kIfThen},
    {{0xffe00f00, 0xec200a00}, InstructionKind::kOrdinary},  // vlstm and vlldm need no FPU.
    {{0xec000e00, 0xec000a00}, InstructionKind::kFloat},
    {{0xff000000, 0xde000000}, InstructionKind::kTrap},  // udf
    {{0xfff0f000, 0xf7f0a000}, InstructionKind::kTrap},  // udf.w
};

constexpr Pattern kThumbCounting[] = {
    {0xfc000000, 0x1c000000},
    {0xf0000000, 0x30000000},  // adds, subs
    {0xfbe08000, 0xf1000000},
    {0xfbe08000, 0xf1a00000},  // add.w, sub.w
};

constexpr Pattern kThumbNeutral[] = {
    {0xffff0000, 0xbf000000}, {0xffff0000, 0x47700000},  // nop, bx lr
    {0xf0000000, 0x20000000}, {0xffc00000, 0x42800000},  // movs and cmp with a constant, cmp
    {0xff000000, 0x45000000}, {0xfbf08f00, 0xf1b00f00},  // cmp, cmp.w
    {0xff000000, 0x46000000}, {0xffc00000, 0x00000000},  // mov, movs
    {0xfb708000, 0xf2400000}, {0xff000000, 0xb2000000},  // movw and movt, extensions
    {0xf8000000, 0x48000000}, {0xf0000000, 0x90000000},  // A literal, the frame by sp,
    {0xe0380000, 0x60380000}, {0xf0380000, 0x80380000},  // and by r7.
    {0xf5000000, 0xb1000000},                            // cbz, cbnz
};

Encoding fetch_risc_v(const Image::Section& section, Address pc) {
  const std::uint32_t first = read_number(section.bytes, pc - section.address, 2);
  if ((first & 3) != 3) return {first, 2};
  return {read_number(section.bytes, pc - section.address, 4),
          static_cast<std::uint8_t>(get_riscv_length(first))};
}

std::int32_t get_risc_v_branch_offset(std::uint32_t bits) {
  const auto field = [&](unsigned from, unsigned width, unsigned to) {
    return (bits >> from & ((1U << width) - 1)) << to;
  };
  if ((bits & 0x7f) == 0x63) {  // Conditional branches.
    return sign_extend(field(31, 1, 12) | field(7, 1, 11) | field(25, 6, 5) | field(8, 4, 1), 13);
  }
  if ((bits & 0xfff) == 0x06f) {  // j
    return sign_extend(field(31, 1, 20) | field(12, 8, 12) | field(20, 1, 11) | field(21, 10, 1),
                       21);
  }
  if ((bits & 0xc003) == 0xc001) {  // c.beqz, c.bnez
    return sign_extend(
        field(12, 1, 8) | field(10, 2, 3) | field(5, 2, 6) | field(3, 2, 1) | field(2, 1, 5), 9);
  }
  if ((bits & 0xe003) != 0xa001) return 0;
  return sign_extend(field(12, 1, 11) | field(11, 1, 4) | field(9, 2, 8) | field(8, 1, 10) |  // c.j
                         field(7, 1, 6) | field(6, 1, 7) | field(3, 3, 1) | field(2, 1, 5),
                     12);
}

constexpr Rule kRiscVRules[] = {
    {{0x800fffff, 0x80010113}, InstructionKind::kAllocate},  // addi sp, sp, -n
    {{0x0000ff83, 0x00007101}, InstructionKind::kAllocate},  // c.addi16sp sp, -n
    {{0x0000ff83, 0x00001101}, InstructionKind::kAllocate},  // c.addi sp, -n
    {{0x0000ff83, 0x00009102}, InstructionKind::kAllocate},  // c.add sp, rs
    {{0xbe0fffff, 0x00010133}, InstructionKind::kAllocate},  // add or sub sp, sp, rs
    {{0xffc0107f, 0x00001073}, InstructionKind::kFloat},     // Writes fflags, frm or fcsr,
    {{0xffc0207f, 0x00002073}, InstructionKind::kFloat},     // or reads them.
    {{0x0000007f, 0x00000073}, InstructionKind::kSystem},
    {{0x0000ffff, 0x00009002}, InstructionKind::kTrap},   // c.ebreak
    {{0x0000ffff, 0x00000000}, InstructionKind::kTrap},   // c.unimp
    {{0x0000005f, 0x00000007}, InstructionKind::kFloat},  // Loads and stores.
    {{0x00000073, 0x00000043}, InstructionKind::kFloat},  // Fused arithmetic.
    {{0x0000007f, 0x00000053}, InstructionKind::kFloat},  // Other arithmetic.
    {{0x00002001, 0x00002000}, InstructionKind::kFloat},  // Compressed loads and stores.
};

constexpr Pattern kRiscVCounting[] = {
    {0x0000707f, 0x00000013},
    {0x0000e003, 0x00000001},  // addi, c.addi
};

constexpr Pattern kRiscVNeutral[] = {
    {0xfff0707f, 0x00000013}, {0x0000ffff, 0x00000001},  // mv and nop, c.nop
    {0x000ff07f, 0x00000013}, {0x0000c003, 0x00004001},  // li, c.li and c.lui
    {0x0000007f, 0x00000037}, {0x0000f003, 0x00008002},  // lui, c.mv and c.jr
    {0x000f805f, 0x00040003}, {0x00006003, 0x00004002},  // The frame by s0, and by sp.
    {0x000f805f, 0x00010003}, {0xffffffff, 0x00008067},  // The frame by sp, ret.
};

// Whether the loop from `first` to the branch at `last` has one counter and no other effect.
bool is_counting_loop(const InstructionSet& set, const Image::Section& section, Address first,
                      Address last) {
  unsigned counters = 0;
  for (Address pc = first; pc < last;) {
    const Encoding encoding = set.fetch(section, pc);
    pc += encoding.size;
    if (matches_any(set.neutral, encoding.bits) || set.branch_offset(encoding.bits) != 0) continue;
    if (!matches_any(set.counting, encoding.bits)) return false;
    ++counters;
  }
  return counters == 1;
}

Instruction decode(const InstructionSet& set, const Image::Section& section, Address pc) {
  constexpr std::int32_t kMaxDelayLoopBytes = 64;
  const auto [bits, size] = set.fetch(section, pc);
  for (const Rule& rule : set.rules) {
    if ((bits & rule.pattern.mask) == rule.pattern.bits) return {rule.kind, size};
  }
  const std::int32_t offset = set.branch_offset(bits);
  const bool delays = offset < 0 && offset >= -kMaxDelayLoopBytes &&
                      section.contains(pc + offset) &&
                      is_counting_loop(set, section, pc + offset, pc);
  return {delays ? InstructionKind::kDelayBranch : InstructionKind::kOrdinary, size};
}

Instruction decode_thumb(const Image::Section& section, Address pc) {
  constexpr InstructionSet kThumb{fetch_thumb, get_thumb_branch_offset, kThumbRules, kThumbCounting,
                                  kThumbNeutral};
  Instruction instruction = decode(kThumb, section, pc);
  if (instruction.kind == InstructionKind::kIfThen) {
    const int block_length = 4 - std::countr_zero(fetch_thumb(section, pc).bits >> 16);
    for (int i = 0; i < block_length; ++i) {
      instruction.size += fetch_thumb(section, pc + instruction.size).size;
    }
  }
  return instruction;
}

Instruction decode_risc_v(const Image::Section& section, Address pc) {
  constexpr InstructionSet kRiscV{fetch_risc_v, get_risc_v_branch_offset, kRiscVRules,
                                  kRiscVCounting, kRiscVNeutral};
  Instruction instruction = decode(kRiscV, section, pc);
  // After `lui sp` or `auipc sp`, an addition completes the stack's address.
  const bool loads_stack =
      (read_number(section.bytes, pc - 4 - section.address, 4) & 0xfdf) == 0x117;
  if (instruction.kind == InstructionKind::kAllocate && loads_stack) {
    instruction.kind = InstructionKind::kOrdinary;
  }
  const bool tests_equality = (fetch_risc_v(section, pc).bits & 0x607f) == 0x63;  // beq, bne
  if (instruction.kind == InstructionKind::kOrdinary && tests_equality) {
    instruction.kind = InstructionKind::kCompare;
  }
  return instruction;
}

}  // namespace

Instruction decode_instruction(const Image& image, const Image::Section& section, Address pc) {
  using Level = InstructionSupport::Level;
  const Level level = get_instruction_support(image, section, pc).level;
  if (level == Level::kInterpreted) return {InstructionKind::kInterpreted};
  if (level == Level::kUnsupported) return {InstructionKind::kUnsupported};
  return image.thumb ? decode_thumb(section, pc) : decode_risc_v(section, pc);
}

InstructionSupport get_instruction_support(const Image& image, const Image::Section& section,
                                           Address pc) {
  return image.thumb ? get_thumb_support(fetch_thumb(section, pc).bits)
                     : get_risc_v_support(fetch_risc_v(section, pc).bits, image.risc_v_isa);
}

Address interpret_instruction(const Image& image, const Image::Section& section, Address pc,
                              const Processor& processor, DataBus& bus) {
  return image.thumb ? interpret_thumb(fetch_thumb(section, pc).bits, pc, processor)
                     : interpret_risc_v(fetch_risc_v(section, pc).bits, pc, image.risc_v_isa,
                                        processor, bus);
}

Operands decode_operands(const Image& image, const Image::Section& section, Address pc) {
  const auto [bits, size] = (image.thumb ? fetch_thumb : fetch_risc_v)(section, pc);
  if (!image.thumb) return {bits >> 15 & 31, bits >> 20 & 31};
  if (bits >> 27 == 5) return {bits >> 24 & 7, std::nullopt, bits >> 16 & 0xff};
  if (bits >> 24 == 0x42) return {bits >> 16 & 7, bits >> 19 & 7};
  if (size == 2) return {(bits >> 16 & 7) | (bits >> 20 & 8), bits >> 19 & 15};
  // The constant is a byte, either repeated or rotated.
  constexpr std::uint32_t kRepeats[] = {1, 0x00010001, 0x01000100, 0x01010101};
  const auto rotation = static_cast<int>((bits >> 22 & 16) | (bits >> 11 & 14) | (bits >> 7 & 1));
  return {bits >> 16 & 15, std::nullopt,
          rotation < 8 ? (bits & 0xff) * kRepeats[rotation / 2]
                       : std::rotr(0x80 | (bits & 0x7f), rotation)};
}

// To save space, compilers push argument registers with the return address instead of lowering the
// stack pointer. Assembly code, as in libgcc's "__" functions or with a lone r0 or r3, does save
// them.
unsigned get_push_padding(const Image& image, const Image::Section& section, Address pc) {
  const std::uint32_t bits = fetch_thumb(section, pc).bits;
  const bool is_short = bits >> 24 == 0xb5;
  const Image::Symbol* const function = image.find_function(pc);
  if ((!is_short && (bits & 0xffff4000) != 0xe92d4000) || function == nullptr ||
      function->name.starts_with("__"))
    return 0;
  const auto words = static_cast<unsigned>(std::popcount((is_short ? bits >> 16 : bits) & 0xf));
  return words >= 2 ? 4 * words : 0;
}

unsigned get_instruction_size(const Image& image, const Image::Section& section, Address pc) {
  return (image.thumb ? fetch_thumb : fetch_risc_v)(section, pc).size;
}

}  // namespace smartest::emulator
