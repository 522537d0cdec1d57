// Unicorn executes RV32IMAFDC. Zcb, Zcmp, Zcmt, Zba, Zbb, Zbs, Zbkb and Zicond are interpreted
// here.

#include <algorithm>
#include <bit>

#include "binary/decode_encodings.h"
#include "interpreter.h"

namespace smartest::emulator {

namespace {

using Word = std::uint32_t;

struct EncodingPattern {
  Word mask;
  Word bits;

  bool matches(Word encoding) const { return (encoding & mask) == bits; }
};

// RV32IMA and Zifencei.
constexpr EncodingPattern kNativeIntegerPatterns[] = {
    {0x0000005f, 0x00000017},                            // auipc, lui
    {0x0000007f, 0x0000006f}, {0x0000707f, 0x00000067},  // jal, jalr
    {0x0000607f, 0x00000063}, {0x0000407f, 0x00004063},  // Branches.
    {0x0000207f, 0x00000003}, {0x0000707f, 0x00002003},  // Loads.
    {0x0000607f, 0x00000023}, {0x0000707f, 0x00002023},  // Stores.
    {0x0000307f, 0x00000013}, {0x0000207f, 0x00002013},  // addi, xori; slti, sltiu, ori, andi
    {0xfe00307f, 0x00001013}, {0xfe00707f, 0x40005013},  // slli, srli; srai
    {0xfc00007f, 0x00000033},                            // Register operations, M too.
    {0xfe00707f, 0x40000033}, {0xfe00707f, 0x40005033},  // sub, sra
    {0x0000607f, 0x0000000f},                            // fence, fence.i
    {0x1800707f, 0x0000202f}, {0xe000707f, 0x0000202f},  // A
    {0xffffffff, 0x00000073}, {0xffffffff, 0x00100073},  // ecall, ebreak
    {0xffffffff, 0x30200073}, {0xffffffff, 0x10500073},  // mret, wfi
};

// Single and double precision. Unicorn itself rejects the additions of Zfa and Zfh among these.
constexpr EncodingPattern kNativeFloatPatterns[] = {
    {0x0000605f, 0x00002007},  // Loads and stores.
    {0x04000073, 0x00000043},  // Fused arithmetic.
    {0x0400007f, 0x00000053},
};

Word reverse_bits_in_bytes(Word value) {
  Word result = 0;
  for (unsigned bit = 0; bit < 32; ++bit) result |= (value >> bit & 1) << (bit ^ 7);
  return result;
}

Word fill_nonzero_bytes(Word value) {
  Word result = 0;
  for (Word mask = 0xff; mask != 0; mask <<= 8) result |= (value & mask) != 0 ? mask : 0;
  return result;
}

Word extend_sign(Word value, unsigned width) {
  return static_cast<std::int32_t>(value << (32 - width)) >> (32 - width);
}

bool is_signed_less(Word a, Word b) {
  return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
}

// `rd = compute(rs1, b)`, where `b` is rs2 in the OP opcode and the shift amount in OP-IMM.
struct RegisterOperation {
  EncodingPattern pattern;
  Word (*compute)(Word a, Word b);
};

constexpr Word kBinary = 0xfe00707f;
constexpr Word kBinaryOrImmediate = 0xfe00705f;
constexpr Word kUnary = 0xfff0707f;

// clang-format off
constexpr RegisterOperation kRegisterOperations[] = {
    {{kBinary, 0x20002033}, [](Word a, Word b) { return (a << 1) + b; }},                  // sh1add
    {{kBinary, 0x20004033}, [](Word a, Word b) { return (a << 2) + b; }},                  // sh2add
    {{kBinary, 0x20006033}, [](Word a, Word b) { return (a << 3) + b; }},                  // sh3add
    {{kBinary, 0x40007033}, [](Word a, Word b) { return a & ~b; }},                        // andn
    {{kBinary, 0x40006033}, [](Word a, Word b) { return a | ~b; }},                        // orn
    {{kBinary, 0x40004033}, [](Word a, Word b) { return a ^ ~b; }},                        // xnor
    {{kBinary, 0x0a004033}, [](Word a, Word b) { return is_signed_less(a, b) ? a : b; }},  // min
    {{kBinary, 0x0a005033}, [](Word a, Word b) { return std::min(a, b); }},                // minu
    {{kBinary, 0x0a006033}, [](Word a, Word b) { return is_signed_less(a, b) ? b : a; }},  // max
    {{kBinary, 0x0a007033}, [](Word a, Word b) { return std::max(a, b); }},                // maxu
    {{kBinary, 0x08004033}, [](Word a, Word b) { return (a & 0xffff) | b << 16; }},  // pack, zext.h
    {{kBinary, 0x08007033}, [](Word a, Word b) { return (a & 0xff) | (b & 0xff) << 8; }},  // packh
    {{kBinary, 0x0e005033}, [](Word a, Word b) { return b == 0 ? 0 : a; }},            // czero.eqz
    {{kBinary, 0x0e007033}, [](Word a, Word b) { return b != 0 ? 0 : a; }},            // czero.nez
    {{kBinary, 0x60001033}, [](Word a, Word b) { return std::rotl(a, static_cast<int>(b % 32)); }},
    {{kBinaryOrImmediate, 0x60005013},
                            [](Word a, Word b) { return std::rotr(a, static_cast<int>(b % 32)); }},
    {{kBinaryOrImmediate, 0x48001013}, [](Word a, Word b) { return a & ~(1U << b % 32); }},  // bclr
    {{kBinaryOrImmediate, 0x48005013}, [](Word a, Word b) { return a >> b % 32 & 1; }},      // bext
    {{kBinaryOrImmediate, 0x68001013}, [](Word a, Word b) { return a ^ 1U << b % 32; }},     // binv
    {{kBinaryOrImmediate, 0x28001013}, [](Word a, Word b) { return a | 1U << b % 32; }},     // bset
    {{kUnary, 0x60001013}, [](Word a, Word) -> Word { return std::countl_zero(a); }},      // clz
    {{kUnary, 0x60101013}, [](Word a, Word) -> Word { return std::countr_zero(a); }},      // ctz
    {{kUnary, 0x60201013}, [](Word a, Word) -> Word { return std::popcount(a); }},         // cpop
    {{kUnary, 0x60401013}, [](Word a, Word) { return extend_sign(a, 8); }},                // sext.b
    {{kUnary, 0x60501013}, [](Word a, Word) { return extend_sign(a, 16); }},               // sext.h
    {{kUnary, 0x28705013}, [](Word a, Word) { return fill_nonzero_bytes(a); }},            // orc.b
    {{kUnary, 0x69805013}, [](Word a, Word) { return std::byteswap(a); }},                 // rev8
    {{kUnary, 0x68705013}, [](Word a, Word) { return reverse_bits_in_bytes(a); }},         // brev8
};
// clang-format on

const RegisterOperation* find_register_operation(Word encoding) {
  const auto* const found = std::ranges::find_if(kRegisterOperations, [&](const auto& operation) {
    return operation.pattern.matches(encoding);
  });
  return found == std::end(kRegisterOperations) ? nullptr : found;
}

constexpr InstructionSupport make_unsupported(std::string_view category) {
  return {InstructionSupport::Level::kUnsupported, category};
}

InstructionSupport get_compressed_support(Word encoding, const RiscVIsa& isa) {
  switch (classify_compressed(encoding, isa)) {
    case CompressedGroup::kInteger:
    case CompressedGroup::kFloat:
      return kNativeInstruction;
    case CompressedGroup::kZcb:
    case CompressedGroup::kPushPop:
    case CompressedGroup::kMovePair:
    case CompressedGroup::kTableJump:
    case CompressedGroup::kMayBeOperation:
      return kInterpretedInstruction;
    case CompressedGroup::kRegisterPair:
      return make_unsupported("a Zclsd instruction");
    case CompressedGroup::kWchLoadStore:
      return make_unsupported("an XwchC instruction");
    case CompressedGroup::kUnknown:
      break;
  }
  return make_unsupported("an unidentified compressed instruction");
}

class RiscVInterpreter {
 public:
  RiscVInterpreter(const Processor& processor, DataBus& bus) : processor_(processor), bus_(bus) {}

  Address execute(Word encoding, Address pc, const RiscVIsa& isa) const {
    if (get_riscv_length(encoding) == 4) {
      const unsigned rs2 = extract_bits(encoding, 24, 20);
      const Word second = extract_bits(encoding, 5, 5) != 0 ? read_register(rs2) : rs2;
      write_register(extract_bits(encoding, 11, 7),
                     find_register_operation(encoding)->compute(
                         read_register(extract_bits(encoding, 19, 15)), second));
      return pc + 4;
    }
    const CompressedGroup group = classify_compressed(encoding, isa);
    if (group == CompressedGroup::kPushPop) return execute_push_pop(encoding, pc);
    if (group == CompressedGroup::kTableJump) return execute_table_jump(encoding, pc);
    if (group == CompressedGroup::kMovePair) execute_move_pair(encoding);
    if (group == CompressedGroup::kZcb) execute_zcb(encoding);
    return pc + 2;
  }

 private:
  static constexpr unsigned kReturnAddress = 1, kStackPointer = 2, kFirstArgument = 10;

  Word read_register(unsigned number) const {
    return number == 0 ? 0
                       : processor_.read_cpu_register(UC_RISCV_REG_X0 + static_cast<int>(number));
  }

  void write_register(unsigned number, Word value) const {
    if (number != 0)
      processor_.write_cpu_register(UC_RISCV_REG_X0 + static_cast<int>(number), value);
  }

  Address execute_push_pop(Word encoding, Address pc) const {
    const auto [operation, registers, frame_size] = decode_push_pop(encoding, 4);
    const bool is_push = operation == PushPop::Operation::kPush;
    if (is_push) bus_.allocate_stack(frame_size);
    const Address frame_top = read_register(kStackPointer) + frame_size;
    Address address = frame_top - 4 * static_cast<Address>(registers.size());
    for (const unsigned number : registers) {
      if (is_push) {
        bus_.store(address, 4, read_register(number));
      } else {
        write_register(number, bus_.load(address, 4));
      }
      address += 4;
    }
    if (is_push) return pc + 2;
    write_register(kStackPointer, frame_top);
    if (operation == PushPop::Operation::kPopReturnZero) write_register(kFirstArgument, 0);
    return operation == PushPop::Operation::kPop ? pc + 2 : read_register(kReturnAddress) & ~1U;
  }

  Address execute_table_jump(Word encoding, Address pc) const {
    const unsigned index = extract_bits(encoding, 9, 2);
    if (index >= 32) write_register(kReturnAddress, pc + 2);  // cm.jalt
    return bus_.load(processor_.get_jump_table_address() + 4 * index, 4) & ~1U;
  }

  void execute_move_pair(Word encoding) const {
    const bool to_arguments = extract_bits(encoding, 6, 6) != 0;  // cm.mva01s, or else cm.mvsa01.
    const unsigned fields[] = {extract_bits(encoding, 9, 7), extract_bits(encoding, 4, 2)};
    for (unsigned i = 0; i < 2; ++i) {
      const unsigned saved = fields[i] + (fields[i] < 2 ? 8 : 16);
      const unsigned argument = kFirstArgument + i;
      write_register(to_arguments ? argument : saved,
                     read_register(to_arguments ? saved : argument));
    }
  }

  void execute_zcb(Word encoding) const {
    const unsigned first = 8 + extract_bits(encoding, 9, 7);
    const unsigned second = 8 + extract_bits(encoding, 4, 2);
    const Word value = read_register(first);
    if ((encoding & 3) == 1) {
      if (extract_bits(encoding, 5, 5) == 0)
        return write_register(first, value * read_register(second));
      // c.zext.b, c.sext.b, c.zext.h, c.sext.h, c.zext.w (RV64 only), c.not
      const Word results[] = {value & 0xff,   extend_sign(value, 8),
                              value & 0xffff, extend_sign(value, 16),
                              value,          ~value};
      return write_register(first, results[extract_bits(encoding, 4, 2)]);
    }
    // Bit 6 is the low bit of a byte's offset, and tells c.lh from c.lhu.
    const unsigned size = 1 + extract_bits(encoding, 10, 10);
    const unsigned bit_6 = extract_bits(encoding, 6, 6);
    const Address address = value + 2 * extract_bits(encoding, 5, 5) + (size == 1 ? bit_6 : 0);
    if (extract_bits(encoding, 11, 11) != 0)
      return bus_.store(address, size, read_register(second));
    const Word loaded = bus_.load(address, size);
    write_register(second, size == 2 && bit_6 != 0 ? extend_sign(loaded, 16) : loaded);
  }

  const Processor& processor_;
  DataBus& bus_;
};

}  // namespace

InstructionSupport get_risc_v_support(std::uint32_t encoding, const RiscVIsa& isa) {
  if (get_riscv_length(encoding) > 4) return make_unsupported("an instruction longer than 32 bits");
  if ((encoding & 3) != 3) return get_compressed_support(encoding, isa);
  const auto matches = [&](const EncodingPattern& pattern) { return pattern.matches(encoding); };
  if (std::ranges::any_of(kNativeIntegerPatterns, matches)) return kNativeInstruction;
  if (find_register_operation(encoding) != nullptr) return kInterpretedInstruction;

  const unsigned opcode = encoding & 0x7f;
  const bool accesses_csr = opcode == 0x73 && extract_bits(encoding, 13, 12) != 0;
  const unsigned csr = encoding >> 20;
  const bool is_vector_csr = (csr >= 0x008 && csr <= 0x00f) || (csr >= 0xc20 && csr <= 0xc22);
  if (opcode == 0x57 || (accesses_csr && is_vector_csr)) {
    return make_unsupported("a vector instruction");
  }
  if (std::ranges::any_of(kNativeFloatPatterns, matches) ||
      (accesses_csr && csr >= 1 && csr <= 3)) {
    if (isa.has_extension("zfinx")) return make_unsupported("a Zfinx instruction");
    return isa.has_extension("f") ? kNativeInstruction
                                  : make_unsupported("an unidentified floating-point instruction");
  }
  if (accesses_csr) return kNativeInstruction;
  const bool is_custom = opcode == 0x0b || opcode == 0x2b || opcode == 0x5b || opcode == 0x7b;
  return make_unsupported(is_custom ? "a vendor's instruction" : "an extension's instruction");
}

Address interpret_risc_v(std::uint32_t encoding, Address pc, const RiscVIsa& isa,
                         const Processor& processor, DataBus& bus) {
  return RiscVInterpreter(processor, bus).execute(encoding, pc, isa);
}

}  // namespace smartest::emulator
