#include <map>
#include <span>

#include "binary/capstone_handle.h"
#include "binary/decoder.h"

namespace smartest {
namespace {

class ArmDecoder : public Decoder {
 public:
  explicit ArmDecoder(const ElfFile& file)
      : may_be_m_profile_(!read_arm_attributes(file).excludes_m_profile()) {}

  void start_function() override { constants_.clear(); }

  void decode(std::string_view bytes, char mapping, Instruction& instruction) override {
    const bool thumb = mapping != 'a';
    const std::uint32_t first = read_little_endian(bytes, 0, 2);
    instruction.size = thumb && first < 0xe800 ? 2 : 4;
    const std::uint32_t second = read_little_endian(bytes, 2, instruction.size - 2);
    const cs_insn* const raw = thumb ? decode_thumb(first << 16 | second, bytes, instruction)
                                     : decode_a32(bytes, instruction);
    if (raw == nullptr) return;
    const cs_arm& arm = raw->detail->arm;
    const Operands operands(arm.operands, arm.op_count);
    decode_flow(*raw, operands, instruction);
    decode_stack_effect(*raw, operands, instruction);
    decode_unit_usage(*raw, operands, instruction);
    // PC-relative loads use the address plus 4 (Thumb, word-aligned) or plus 8.
    const std::size_t literal_pool_offset = thumb ? 4 - (instruction.address & 2) : 8;
    track_constants(*raw, operands, bytes.substr(std::min(literal_pool_offset, bytes.size())));
  }

  void expand_helper(Instruction& instruction, std::int64_t /*addend*/) override {
    if (instruction.symbol.starts_with("__gnu_thumb1_case_")) instruction.flow = Flow::jump_table;
  }

 private:
  using Flow = Instruction::Flow;
  using Operands = std::span<const cs_arm_op>;

  // These two return null once they have filled in `instruction` without Capstone.
  const cs_insn* decode_a32(std::string_view bytes, Instruction& instruction) {
    const cs_insn* raw = arm_.decode(bytes, instruction.address);
    if (raw == nullptr) raw = armv8_.decode(bytes, instruction.address);
    instruction.is_undecoded = raw == nullptr;
    return raw;
  }

  const cs_insn* decode_thumb(std::uint32_t encoding, std::string_view bytes,
                              Instruction& instruction) {
    const bool is_coprocessor_space = (encoding & 0xec000000) == 0xec000000;
    instruction.uses_fpu = is_coprocessor_space && extract_bits(encoding, 11, 9) >= 5;
    instruction.switches_stack = (encoding & 0xfff0ffff) == 0xf3808809;  // msr psp
    ThumbGroup group = may_be_m_profile_ ? classify_thumb(encoding) : ThumbGroup::kBase;
    if (group == ThumbGroup::kBase) {
      if (const cs_insn* const raw = thumb_.decode(bytes, instruction.address)) return raw;
      if (is_coprocessor_space) group = ThumbGroup::kCoprocessor;
    }
    // Capstone counts the instructions of an IT block, so it is given a NOP in place of this one.
    const cs_insn* const nop = thumb_.decode({"\x00\xbf", 2}, instruction.address);
    instruction.conditional = nop != nullptr && is_predicated(*nop);
    const bool is_mrs = (encoding & 0xffe0d000) == 0xf3e08000;
    const bool is_msr = (encoding & 0xffe0d000) == 0xf3808000;
    if (is_mrs || group == ThumbGroup::kConditionalSelect) {
      constants_.erase(ARM_REG_R0 + static_cast<int>(extract_bits(encoding, 11, 8)));
    }
    // Capstone lacks the M profile's special registers.
    if (!is_mrs && !is_msr) decode_thumb_extension(encoding, group, instruction);
    return nullptr;
  }

  static bool is_register(const cs_arm_op& operand, arm_reg number) {
    return operand.type == ARM_OP_REG && operand.reg == number;
  }

  static bool is_predicated(const cs_insn& raw) {
    const arm_cc condition = raw.detail->arm.cc;
    return condition != ARM_CC_AL && condition != ARM_CC_INVALID;
  }

  std::optional<std::int32_t> find_constant(int number) const {
    const auto found = constants_.find(number);
    return found == constants_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<std::int32_t> get_operand_value(const cs_arm_op& operand) const {
    if (operand.type == ARM_OP_IMM) return operand.imm;
    return operand.type == ARM_OP_REG ? find_constant(operand.reg) : std::nullopt;
  }

  static void decode_flow(const cs_insn& raw, Operands operands, Instruction& instruction) {
    instruction.is_padding = raw.id == ARM_INS_NOP;
    if (raw.id == ARM_INS_TRAP) instruction.flow = Flow::trap;
    if (operands.empty()) return;
    const cs_arm_op& last = operands.back();
    switch (raw.id) {
      case ARM_INS_BL:
      case ARM_INS_BLX:
        instruction.flow = Flow::call;
        break;
      case ARM_INS_B:
      case ARM_INS_CBZ:
      case ARM_INS_CBNZ:
        instruction.flow = Flow::jump;
        break;
      case ARM_INS_BX:
        instruction.flow = is_register(last, ARM_REG_LR) ? Flow::leave : Flow::jump;
        break;
      case ARM_INS_TBB:
      case ARM_INS_TBH:
        instruction.flow = Flow::jump_table;
        break;
      case ARM_INS_UDF:
        instruction.flow = Flow::trap;
        break;
      case ARM_INS_POP:
      case ARM_INS_LDM:
      case ARM_INS_LDMDB:
        if (is_register(last, ARM_REG_PC)) instruction.flow = Flow::leave;
        break;
      case ARM_INS_LDR:
      case ARM_INS_MOV:
      case ARM_INS_ADD:
      case ARM_INS_SUB:
        if (!is_register(operands[0], ARM_REG_PC)) break;
        instruction.flow = is_register(operands[1], ARM_REG_LR) || is_in_frame(operands[1])
                               ? Flow::leave
                               : Flow::jump_table;
        break;
      default:
        break;
    }
    if (instruction.is_branch() && last.type == ARM_OP_IMM) {
      instruction.target = static_cast<std::uint32_t>(last.imm);
    }
    instruction.conditional = is_predicated(raw) || raw.id == ARM_INS_CBZ || raw.id == ARM_INS_CBNZ;
  }

  static bool is_in_frame(const cs_arm_op& operand) {
    return operand.type == ARM_OP_MEM && operand.mem.base == ARM_REG_SP;
  }

  static std::int64_t get_register_list_size(Operands registers) {
    std::int64_t bytes = 0;
    for (const cs_arm_op& operand : registers) {
      bytes += operand.reg >= ARM_REG_D0 && operand.reg <= ARM_REG_D31 ? 8 : 4;
    }
    return bytes;
  }

  void decode_stack_effect(const cs_insn& raw, Operands operands, Instruction& instruction) const {
    if (operands.empty()) return;
    const bool writes_back = raw.detail->arm.writeback;
    const auto slot = std::ranges::find_if(operands, is_in_frame);
    if (raw.id == ARM_INS_PUSH || raw.id == ARM_INS_VPUSH) {
      instruction.pushed = get_register_list_size(operands);
    } else if (raw.id == ARM_INS_POP || raw.id == ARM_INS_VPOP) {
      instruction.pushed = -get_register_list_size(operands);
    } else if (slot != operands.end()) {
      const bool post_indexed = operands.back().type == ARM_OP_IMM;
      if (writes_back) instruction.pushed = post_indexed ? -operands.back().imm : -slot->mem.disp;
      instruction.exposes_stack = slot->mem.index != ARM_REG_INVALID;
    } else if (!is_register(operands[0], ARM_REG_SP)) {
      instruction.exposes_stack = std::ranges::any_of(
          operands, [](const auto& one) { return is_register(one, ARM_REG_SP); });
    } else if (writes_back && operands.back().type == ARM_OP_REG) {
      const std::string_view name = raw.mnemonic;
      const bool decrements = name.contains("mdb") || name.contains("mda");
      instruction.pushed = get_register_list_size(operands.subspan(1)) * (decrements ? 1 : -1);
      instruction.is_undecoded = name.starts_with('f');  // The obsolete FLDMX and FSTMX.
    } else {
      decode_stack_assignment(raw, operands, instruction);
    }
    instruction.unwinds |= instruction.pushed < 0;
    if (is_predicated(raw)) instruction.pushed = std::max<std::int64_t>(instruction.pushed, 0);
  }

  void decode_stack_assignment(const cs_insn& raw, Operands operands,
                               Instruction& instruction) const {
    if (operands.size() < 2) return;
    const cs_arm_op& source = operands[1];
    const bool relative = operands.size() == 2 || is_register(source, ARM_REG_SP);
    const std::int64_t amount = relative ? get_operand_value(operands.back()).value_or(0) : 0;
    if (raw.id == ARM_INS_SUB || raw.id == ARM_INS_SUBW) instruction.pushed = amount;
    if (raw.id == ARM_INS_ADD || raw.id == ARM_INS_ADDW) instruction.pushed = -amount;
    instruction.unwinds = instruction.pushed <= 0;
    instruction.switches_stack |= raw.id == ARM_INS_LDR && source.mem.base != ARM_REG_PC;
  }

  void decode_unit_usage(const cs_insn& raw, Operands operands, Instruction& instruction) const {
    using Arithmetic = Instruction::Arithmetic;
    constexpr std::uint32_t kAccessControl = 0xe000ed88;  // CPACR
    const std::string_view name = raw.mnemonic;
    if (name.starts_with('v')) instruction.uses_fpu = true;
    if (raw.id == ARM_INS_VFMA || raw.id == ARM_INS_VFNMS) {
      instruction.arithmetic = Arithmetic::fused_add;
    } else if (raw.id == ARM_INS_VFMS || raw.id == ARM_INS_VFNMA) {
      instruction.arithmetic = Arithmetic::fused_subtract;
    } else if (starts_with_any(name, {"vmul", "vnmul", "vml", "vnml"}) &&
               name.find(".f") != name.npos) {
      instruction.arithmetic = Arithmetic::multiply;  // vmla rounds its product.
    } else if (starts_with_any(name, {"vadd", "vsub", "vdiv", "vcvt", "vst"})) {
      instruction.arithmetic = Arithmetic::other;
    }
    if (operands.size() < 2) return;
    if (raw.id == ARM_INS_VMSR && is_register(operands[0], ARM_REG_FPEXC))
      instruction.enables_fpu = true;
    if (raw.id == ARM_INS_STR && operands[1].type == ARM_OP_MEM) {
      const auto base = find_constant(operands[1].mem.base);
      instruction.enables_fpu =
          base && static_cast<std::uint32_t>(*base) + operands[1].mem.disp == kAccessControl;
    }
  }

  void track_constants(const cs_insn& raw, Operands operands, std::string_view literal_pool) {
    if (operands.size() < 2 || operands[0].type != ARM_OP_REG ||
        starts_with_any(raw.mnemonic, {"st", "cm", "cb", "tst", "teq", "push"})) {
      return;
    }
    const std::optional<std::uint32_t> left = get_operand_value(operands[operands.size() - 2]);
    const std::optional<std::uint32_t> right = get_operand_value(operands.back());
    std::optional<std::uint32_t> result;
    if (raw.id == ARM_INS_MOV || raw.id == ARM_INS_MOVW) result = right;
    if (raw.id == ARM_INS_LDR && operands[1].mem.base == ARM_REG_PC && operands[1].mem.disp >= 0) {
      result = read_little_endian(literal_pool, operands[1].mem.disp, 4);
    }
    if (left && right) {
      if (raw.id == ARM_INS_MOVT) result = (*left & 0xffff) | *right << 16;
      if (raw.id == ARM_INS_LSL) result = *left << (*right & 31);
      if (raw.id == ARM_INS_ADD) result = *left + *right;
      if (raw.id == ARM_INS_RSB) result = *right - *left;
    }
    constants_.erase(operands[0].reg);
    if (result) constants_[operands[0].reg] = static_cast<std::int32_t>(*result);
  }

  CapstoneHandle thumb_{CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_V8};
  CapstoneHandle arm_{CS_ARCH_ARM, CS_MODE_ARM};
  CapstoneHandle armv8_{CS_ARCH_ARM, CS_MODE_ARM | CS_MODE_V8};  // Lacks some older instructions.
  bool may_be_m_profile_;
  std::map<int, std::int32_t> constants_;  // By register.
};

}  // namespace

std::unique_ptr<Decoder> create_arm_decoder(const ElfFile& file) {
  return std::make_unique<ArmDecoder>(file);
}

}  // namespace smartest
