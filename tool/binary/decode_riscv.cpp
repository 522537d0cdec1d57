// Decodes by encoding, since Capstone 4 lacks RISC-V. Within a standard major opcode every
// extension has the same effect on control flow and the stack, so those need no table of their own.
// The custom opcodes and the shared compressed encodings depend on the file's ISA string.

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

#include "binary/decoder.h"
#include "binary/sections.h"

namespace smartest {
namespace {

class RiscVDecoder : public Decoder {
 public:
  explicit RiscVDecoder(const ElfFile& file)
      : isa_(read_riscv_isa(file)),
        is_rv32_(file.word_size == 4),
        has_float_registers_(!isa_.has_extension("zfinx")),
        has_thead_(std::ranges::any_of(
            isa_.extensions, [](const std::string& name) { return name.starts_with("xthead"); })) {
    const auto table = std::ranges::find(file.sections, ".riscv.jvt", &ElfFile::Section::name);
    if (table != file.sections.end() && !file.relocatable) jump_table_ = table->bytes;
  }

  void start_function() override { constants_ = {}; }

  void decode(std::string_view bytes, char /*mapping*/, Instruction& instruction) override {
    const std::uint32_t word = read_little_endian(bytes, 0, 4);
    instruction.size = get_riscv_length(word);
    if ((word & 3) != 3) {
      decode_compressed(word & 0xffff, instruction);
    } else if (instruction.size == 4) {
      decode_word(word, read_little_endian(bytes, 4, 4), instruction);
    } else {
      instruction.is_undecoded = true;
    }
  }

  // The helpers of -msave-restore push ra and a number of s registers, in units of 16 bytes. On
  // RV32E the unit is 4 bytes, and libgcc's always push all three registers.
  void expand_helper(Instruction& instruction, std::int64_t /*addend*/) override {
    constexpr std::string_view kSave = "__riscv_save_";
    if (instruction.symbol.starts_with("__riscv_restore_")) instruction.flow = Flow::leave;
    if (!instruction.symbol.starts_with(kSave)) return;
    std::int64_t count = 0;
    std::from_chars(instruction.symbol.begin() + kSave.size(), instruction.symbol.end(), count);
    instruction.flow = Flow::next;
    const std::int64_t word_size = isa_.word_size;
    instruction.pushed =
        isa_.has_extension("e") ? 3 * word_size : ((count + 1) * word_size + 15) / 16 * 16;
  }

 private:
  using Flow = Instruction::Flow;
  using Arithmetic = Instruction::Arithmetic;
  static constexpr unsigned kLink = 1, kStackPointer = 2, kGlobalPointer = 3, kFramePointer = 8;

  // Concatenates the fields {high, low}, the most significant first, and extends the sign.
  static std::int64_t extract_immediate(
      std::uint32_t word, std::initializer_list<std::pair<unsigned, unsigned>> fields) {
    std::uint64_t number = 0;
    unsigned width = 0;
    for (const auto& [high, low] : fields) {
      number = number << (high - low + 1) | extract_bits(word, high, low);
      width += high - low + 1;
    }
    return sign_extend(number, width);
  }

  static void set_branch(Instruction& instruction, Flow flow, std::int64_t offset) {
    instruction.flow = flow;
    instruction.target = instruction.address + offset;
  }

  static void set_indirect_branch(Instruction& instruction, unsigned link, unsigned base) {
    instruction.flow = link != 0 ? Flow::call : base == kLink ? Flow::leave : Flow::jump;
  }

  // An instruction that computes `rd`. The frame is unknown if that is the stack pointer.
  void write_register(Instruction& instruction, unsigned rd, std::int64_t constant = 0) {
    instruction.is_undecoded |= rd == kStackPointer;
    // Larger constants are no frame sizes, and would overflow when folded.
    const bool is_tracked = rd != 0 && rd != kStackPointer && constant == sign_extend(constant, 32);
    constants_[rd] = is_tracked ? constant : 0;
  }

  // Any instruction that amounts to `rd = rs1 + amount`.
  void add_constant(Instruction& instruction, unsigned rd, unsigned rs1, std::int64_t amount) {
    if (rd != kStackPointer) {
      instruction.exposes_stack |= rs1 == kStackPointer;
      const bool is_known = rs1 == 0 || constants_[rs1] != 0;
      return write_register(instruction, rd, is_known ? constants_[rs1] + amount : 0);
    }
    // The second half of loading an address into sp allocates no frame.
    if (rs1 == kStackPointer && instruction.address != after_stack_load_) {
      instruction.pushed = -amount;
    }
    instruction.switches_stack =
        rs1 != kStackPointer && rs1 != kFramePointer && rs1 != kGlobalPointer;
    instruction.unwinds = instruction.pushed <= 0;
  }

  // `rd = rs1 + rs2 * factor`
  void add_registers(Instruction& instruction, unsigned rd, unsigned rs1, unsigned rs2,
                     std::int64_t factor = 1) {
    if (factor == 1 && (rs2 == kStackPointer || rs1 == 0)) std::swap(rs1, rs2);
    const std::int64_t amount = constants_[rs2] * factor;
    add_constant(instruction, rd, rs1, amount);
    if (amount == 0 && rs2 != 0) constants_[rd] = 0;
  }

  void load_upper_immediate(Instruction& instruction, unsigned rd, std::int64_t value) {
    if (rd != kStackPointer) return write_register(instruction, rd, value);
    after_stack_load_ = instruction.end();
  }

  void load_register(Instruction& instruction, unsigned rd, unsigned base) {
    instruction.unwinds = base == kStackPointer;
    instruction.switches_stack = rd == kStackPointer;
    constants_[rd] = 0;
  }

  void decode_word(std::uint32_t word, std::uint32_t next_word, Instruction& instruction) {
    const unsigned rd = extract_bits(word, 11, 7);
    const unsigned rs1 = extract_bits(word, 19, 15);
    const unsigned funct3 = extract_bits(word, 14, 12);
    const std::int64_t upper = sign_extend(word & 0xfffff000, 32);
    instruction.is_padding = word == 0x13;
    switch (word & 0x7f) {
      case 0x03:
        if (is_rv32_ && funct3 == 3) constants_[rd | 1] = 0;  // Zilsd loads a pair.
        return load_register(instruction, rd, rs1);
      case 0x0f:  // Fences and cache-block operations.
      case 0x23:  // Stores.
        return;
      case 0x13:
        return decode_immediate_operation(word, instruction);
      case 0x33:
        return decode_register_operation(word, instruction);
      case 0x1b:  // addiw
        return write_register(instruction, rd,
                              funct3 == 0 && constants_[rs1] != 0
                                  ? constants_[rs1] + extract_immediate(word, {{31, 20}})
                                  : 0);
      case 0x2f:  // Atomics.
      case 0x3b:
        return write_register(instruction, rd);
      case 0x37:
        return load_upper_immediate(instruction, rd, upper);
      case 0x17:  // auipc, which with a jalr is one far call.
        if ((next_word & 0x707f) != 0x67 || extract_bits(next_word, 19, 15) != rd || rd == 0) {
          return load_upper_immediate(instruction, rd, 0);
        }
        instruction.size = 8;
        return set_branch(instruction,
                          extract_bits(next_word, 11, 7) != 0 ? Flow::call : Flow::jump,
                          upper + extract_immediate(next_word, {{31, 20}}));
      case 0x6f:  // jal
        return set_branch(instruction, rd != 0 ? Flow::call : Flow::jump,
                          2 * extract_immediate(word, {{31, 31}, {19, 12}, {20, 20}, {30, 21}}));
      case 0x67:
        if (funct3 != 0) break;
        return set_indirect_branch(instruction, rd, rs1);
      case 0x63:
        instruction.conditional = true;
        return set_branch(instruction, Flow::jump,
                          2 * extract_immediate(word, {{31, 31}, {7, 7}, {30, 25}, {11, 8}}));
      case 0x73:
        return decode_system(word, instruction);
      case 0x07:
      case 0x27:
      case 0x43:
      case 0x47:
      case 0x4b:
      case 0x4f:
      case 0x53:
      case 0x57:
      case 0x77:
        return decode_float_or_vector(word, instruction);
      case 0x0b: {
        // T-Head's arithmetic, loads and stores. Its funct3 0 has pushes, and some loads and
        // stores write their base register or a second destination.
        const bool is_memory_access = funct3 == 4 || funct3 == 5;
        const bool writes_base =
            is_memory_access && extract_bits(word, 27, 27) != 0 && word >> 29 != 7;
        const bool loads_pair = funct3 == 4 && word >> 29 == 7;
        if (!has_thead_ || funct3 == 0 || (writes_base && rs1 == kStackPointer)) break;
        if (loads_pair) write_register(instruction, extract_bits(word, 24, 20));
        instruction.exposes_stack = rs1 == kStackPointer && word >> 29 != 7;
        instruction.uses_fpu = funct3 >= 6;
        if (funct3 <= 4) write_register(instruction, rd);
        return;
      }
      default:
        break;
    }
    instruction.is_undecoded = true;
  }

  void decode_immediate_operation(std::uint32_t word, Instruction& instruction) {
    const unsigned rd = extract_bits(word, 11, 7);
    const unsigned rs1 = extract_bits(word, 19, 15);
    const unsigned funct3 = extract_bits(word, 14, 12);
    const std::int64_t immediate = extract_immediate(word, {{31, 20}});
    if (funct3 == 0) return add_constant(instruction, rd, rs1, immediate);
    if (funct3 == 7 && rd == kStackPointer && immediate < 0) {  // andi aligns the stack.
      const std::int64_t padding = std::max<std::int64_t>(-immediate - 16, 0);
      return add_constant(instruction, rd, rs1, -padding);
    }
    const std::int64_t power = std::int64_t{1} << extract_bits(word, 24, 20);
    const bool is_slli = (word & 0xfe007000) == 0x00001000;
    const bool is_single_bit = (word & 0xfe0ff000) == 0x28001000;  // bseti rd, zero
    write_register(instruction, rd, is_slli ? constants_[rs1] * power : is_single_bit ? power : 0);
  }

  void decode_register_operation(std::uint32_t word, Instruction& instruction) {
    const unsigned rd = extract_bits(word, 11, 7);
    const unsigned rs1 = extract_bits(word, 19, 15);
    const unsigned rs2 = extract_bits(word, 24, 20);
    switch (word & 0xfe007000) {
      case 0x00000000:  // add
        return add_registers(instruction, rd, rs1, rs2);
      case 0x40000000:  // sub
        return add_registers(instruction, rd, rs1, rs2, -1);
      case 0x20002000:  // sh1add, sh2add, sh3add
      case 0x20004000:
      case 0x20006000:
        return add_registers(instruction, rd, rs2, rs1, 1 << extract_bits(word, 14, 13));
      case 0x02000000:  // mul
        return write_register(instruction, rd, constants_[rs1] * constants_[rs2]);
      default:
        return write_register(instruction, rd);
    }
  }

  // In bytes. Frames that hold vector registers are measured at the guaranteed length.
  std::int64_t get_vector_length() const {
    std::int64_t length = isa_.has_extension("v") ? 16 : 4;
    for (std::int64_t bits = 64; bits <= 65536; bits *= 2) {
      if (isa_.has_extension(std::format("zvl{}b", bits))) length = std::max(length, bits / 8);
    }
    return length;
  }

  void decode_system(std::uint32_t word, Instruction& instruction) {
    constexpr unsigned kVectorLengthCsr = 0xc22;
    const unsigned rd = extract_bits(word, 11, 7);
    const unsigned funct3 = extract_bits(word, 14, 12);
    if (funct3 == 4) return write_register(instruction, rd);  // Zimop, hypervisor loads.
    if (funct3 == 0) {
      // uret, sret, mret, mnret, dret
      constexpr std::uint32_t kReturns[] = {0x200073, 0x10200073, 0x30200073, 0x70200073,
                                            0x7b200073};
      // ecall, ebreak, wfi, wrs.nto, wrs.sto
      constexpr std::uint32_t kOthers[] = {0x73, 0x100073, 0x10500073, 0xd00073, 0x1d00073};
      const bool is_sfence = (word & 0xfe007fff) == 0x12000073;
      instruction.leaves_trap = std::ranges::contains(kReturns, word);
      if (instruction.leaves_trap) instruction.flow = Flow::leave;
      instruction.is_undecoded =
          !instruction.leaves_trap && !is_sfence && !std::ranges::contains(kOthers, word);
      return;
    }
    const unsigned csr = word >> 20;
    const bool from_register = funct3 < 4 && extract_bits(word, 19, 15) != 0;
    const bool clears = funct3 % 4 == 3;
    instruction.enables_fpu = from_register && !clears && (csr == 0x100 || csr == 0x300);  // status
    instruction.sets_trap_vector = from_register && (csr == 0x105 || csr == 0x305);        // tvec
    instruction.uses_fpu = csr >= 1 && csr <= 3 && has_float_registers_;
    instruction.switches_stack = rd == kStackPointer;
    if (rd == kStackPointer) return;
    write_register(instruction, rd, csr == kVectorLengthCsr ? get_vector_length() : 0);
  }

  void decode_float_or_vector(std::uint32_t word, Instruction& instruction) {
    const unsigned opcode = word & 0x7f;
    const unsigned funct3 = extract_bits(word, 14, 12);
    const unsigned funct5 = word >> 27;
    const bool fused = (opcode & 0x73) == 0x43;
    const bool is_scalar_arithmetic = fused || opcode == 0x53;
    instruction.uses_fpu = has_float_registers_ || !is_scalar_arithmetic;
    instruction.unwinds = opcode == 0x07 && extract_bits(word, 19, 15) == kStackPointer;
    if (opcode == 0x27 || (opcode == 0x53 && (funct5 < 4 || funct5 == 0x18))) {
      instruction.arithmetic = Arithmetic::other;  // A store; fadd, fsub and fdiv; fcvt.
    }
    if (opcode == 0x53 && funct5 == 2) instruction.arithmetic = Arithmetic::multiply;
    if (fused) {
      instruction.arithmetic = opcode >= 0x4b ? Arithmetic::fused_subtract : Arithmetic::fused_add;
    }
    const bool writes_integer =
        !instruction.uses_fpu ||
        (opcode == 0x53 && (funct5 == 0x14 || funct5 == 0x18 || funct5 == 0x1c)) ||
        (opcode == 0x57 && (funct3 == 7 || (funct3 == 2 && word >> 26 == 0x10)));  // vsetvl, vmv.x
    if (writes_integer) write_register(instruction, extract_bits(word, 11, 7));
  }

  void decode_compressed(std::uint32_t half, Instruction& instruction) {
    const bool loads_from_stack = (half & 0x8003) == 0x0002;
    switch (classify_compressed(half, isa_)) {
      case CompressedGroup::kInteger:
        return decode_compressed_integer(half, instruction);
      case CompressedGroup::kFloat:
        instruction.uses_fpu = true;
        instruction.unwinds = loads_from_stack;
        return;
      case CompressedGroup::kRegisterPair:
        if (loads_from_stack) load_register(instruction, extract_bits(half, 11, 7), kStackPointer);
        return;
      case CompressedGroup::kZcb:
        if ((half & 3) == 1) return write_register(instruction, 8 + extract_bits(half, 9, 7));
        if (extract_bits(half, 11, 11) == 0)
          write_register(instruction, 8 + extract_bits(half, 4, 2));
        return;
      case CompressedGroup::kPushPop: {
        const PushPop decoded = decode_push_pop(half, isa_.word_size);
        const std::int64_t size = decoded.frame_size;
        instruction.unwinds = decoded.operation != PushPop::Operation::kPush;
        instruction.pushed = instruction.unwinds ? -size : size;
        if (decoded.operation > PushPop::Operation::kPop) instruction.flow = Flow::leave;
        return;
      }
      case CompressedGroup::kTableJump: {
        const std::size_t index = extract_bits(half, 9, 2);
        instruction.flow = index < 32 ? Flow::jump : Flow::call;
        const std::size_t offset = index * isa_.word_size;
        if (offset >= jump_table_.size()) return;
        const std::uint64_t high = is_rv32_ ? 0 : read_little_endian(jump_table_, offset + 4, 4);
        instruction.target = high << 32 | (read_little_endian(jump_table_, offset, 4) & ~1U);
        return;
      }
      case CompressedGroup::kMovePair:
      case CompressedGroup::kMayBeOperation:
      case CompressedGroup::kWchLoadStore:
        return;
      case CompressedGroup::kUnknown:
        instruction.is_undecoded = true;
    }
  }

  void decode_compressed_integer(std::uint32_t half, Instruction& instruction) {
    const unsigned rd = extract_bits(half, 11, 7);
    const unsigned rs2 = extract_bits(half, 6, 2);
    const std::int64_t immediate = extract_immediate(half, {{12, 12}, {6, 2}});
    const std::int64_t jump_offset =
        2 * extract_immediate(
                half, {{12, 12}, {8, 8}, {10, 9}, {6, 6}, {7, 7}, {2, 2}, {11, 11}, {5, 3}});
    instruction.is_padding = half <= 1;
    switch ((half & 3) << 4 | half >> 13) {  // The quadrant and funct3.
      case 0x00:                             // c.addi4spn
        instruction.exposes_stack = half != 0;
        [[fallthrough]];
      case 0x02:  // c.lw, c.ld
      case 0x03:
        return write_register(instruction, 8 + extract_bits(half, 4, 2));
      case 0x10:
        return add_constant(instruction, rd, rd, immediate);
      case 0x11:
        if (is_rv32_) return set_branch(instruction, Flow::call, jump_offset);
        return write_register(instruction, rd,
                              constants_[rd] != 0 ? constants_[rd] + immediate : 0);
      case 0x12:
        return add_constant(instruction, rd, 0, immediate);
      case 0x13:  // c.lui, c.addi16sp
        if (rd != kStackPointer) return write_register(instruction, rd, immediate * 0x1000);
        return add_constant(
            instruction, rd, rd,
            16 * extract_immediate(half, {{12, 12}, {4, 3}, {5, 5}, {2, 2}, {6, 6}}));
      case 0x14:
        return write_register(instruction, 8 + extract_bits(half, 9, 7));
      case 0x15:
        return set_branch(instruction, Flow::jump, jump_offset);
      case 0x16:
      case 0x17:
        instruction.conditional = true;
        return set_branch(
            instruction, Flow::jump,
            2 * extract_immediate(half, {{12, 12}, {6, 5}, {2, 2}, {11, 10}, {4, 3}}));
      case 0x20:  // c.slli
        return write_register(instruction, rd, immediate < 0 ? 0 : constants_[rd] << immediate);
      case 0x22:
      case 0x23:
        return load_register(instruction, rd, kStackPointer);
      case 0x24: {  // c.jr and c.mv, or with bit 12, c.jalr and c.add.
        const unsigned bit_12 = extract_bits(half, 12, 12);
        if (rs2 != 0) return add_registers(instruction, rd, bit_12 * rd, rs2);
        if (rd != 0) set_indirect_branch(instruction, bit_12, rd);
        return;
      }
      default:  // Stores.
        return;
    }
  }

  RiscVIsa isa_;
  bool is_rv32_;
  bool has_float_registers_;
  bool has_thead_;
  std::string_view jump_table_;               // Of Zcmt.
  std::array<std::int64_t, 32> constants_{};  // By register; 0 where unknown.
  std::optional<std::uint64_t> after_stack_load_;
};

}  // namespace

std::unique_ptr<Decoder> create_riscv_decoder(const ElfFile& file) {
  return std::make_unique<RiscVDecoder>(file);
}

}  // namespace smartest
