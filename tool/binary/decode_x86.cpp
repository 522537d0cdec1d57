#include <span>

#include "binary/capstone_handle.h"
#include "binary/decoder.h"
#include "support/text.h"

namespace smartest {
namespace {

class X86Decoder : public Decoder {
 public:
  explicit X86Decoder(unsigned word_size)
      : capstone_(CS_ARCH_X86, word_size == 8 ? CS_MODE_64 : CS_MODE_32), word_size_(word_size) {}

  void decode(std::string_view bytes, char /*mapping*/, Instruction& instruction) override {
    const cs_insn* const raw = capstone_.decode(bytes, instruction.address);
    instruction.size = raw != nullptr ? raw->size : 1;
    if (raw == nullptr) return;
    decode_flow(*raw, instruction);
    decode_stack_effect(*raw, instruction);
    decode_unit_usage(*raw, instruction);
  }

 private:
  using Flow = Instruction::Flow;

  static bool is_stack_pointer(unsigned number) {
    return number == X86_REG_RSP || number == X86_REG_ESP;
  }

  static bool is_stack_pointer(const cs_x86_op& operand) {
    return operand.type == X86_OP_REG && is_stack_pointer(operand.reg);
  }

  static void decode_flow(const cs_insn& raw, Instruction& instruction) {
    const cs_detail& detail = *raw.detail;
    const auto in_group = [&](unsigned group) {
      return std::count(detail.groups, detail.groups + detail.groups_count, group) != 0;
    };
    if (in_group(CS_GRP_CALL)) {
      instruction.flow = Flow::call;
    } else if (in_group(CS_GRP_JUMP)) {
      instruction.flow = Flow::jump;
      instruction.conditional = raw.id != X86_INS_JMP && raw.id != X86_INS_LJMP;
    } else if (in_group(CS_GRP_RET) || in_group(CS_GRP_IRET)) {
      instruction.flow = Flow::leave;
      instruction.leaves_trap = in_group(CS_GRP_IRET);
    } else if (raw.id == X86_INS_UD2) {
      instruction.flow = Flow::trap;
    }
    if (instruction.is_branch() && detail.x86.operands[0].type == X86_OP_IMM) {
      instruction.target = detail.x86.operands[0].imm;
    }
    if (raw.id == X86_INS_LEA && detail.x86.operands[1].mem.base == X86_REG_RIP) {
      instruction.takes_address = instruction.end() + detail.x86.operands[1].mem.disp;
    }
    instruction.is_padding = raw.id == X86_INS_NOP || raw.id == X86_INS_INT3;
  }

  void decode_stack_effect(const cs_insn& raw, Instruction& instruction) const {
    const cs_x86& x86 = raw.detail->x86;
    const cs_x86_op& first = x86.operands[0];
    const cs_x86_op& second = x86.operands[1];
    if (raw.id == X86_INS_PUSH) instruction.pushed = word_size_;
    if (raw.id == X86_INS_POP) instruction.pushed = -word_size_;
    instruction.unwinds = raw.id == X86_INS_POP || raw.id == X86_INS_LEAVE;
    for (const cs_x86_op& operand : std::span(x86.operands, x86.op_count)) {
      if (operand.type != X86_OP_MEM || !is_stack_pointer(operand.mem.base)) continue;
      instruction.exposes_stack |= raw.id == X86_INS_LEA || operand.mem.index != X86_REG_INVALID;
    }
    if (x86.op_count != 2) return;
    instruction.exposes_stack |= is_stack_pointer(second);
    const bool offsets_stack = raw.id == X86_INS_LEA && is_stack_pointer(second.mem.base);
    if (!is_stack_pointer(first)) {
      // Where a loop that probes a large frame, page by page, will stop.
      if (offsets_stack && first.reg == X86_REG_R11 && second.mem.disp <= -kPage) {
        instruction.pushed = -second.mem.disp - kPage;
      }
      return;
    }
    const std::int64_t amount = second.type == X86_OP_IMM ? static_cast<int>(second.imm) : 0;
    if (raw.id == X86_INS_SUB) instruction.pushed = amount;
    if (raw.id == X86_INS_ADD) instruction.pushed = -amount;
    if (offsets_stack) instruction.pushed = -second.mem.disp;
    instruction.unwinds = instruction.pushed <= 0;
    instruction.switches_stack = raw.id == X86_INS_MOV && second.type == X86_OP_MEM;
  }

  static void decode_unit_usage(const cs_insn& raw, Instruction& instruction) {
    using Arithmetic = Instruction::Arithmetic;
    const std::string_view name = raw.mnemonic;
    const std::string_view operands = raw.op_str;
    if (starts_with_any(name, {"vfmadd", "vfmsub"})) instruction.arithmetic = Arithmetic::fused_add;
    if (name.starts_with("vfnm")) instruction.arithmetic = Arithmetic::fused_subtract;
    if (starts_with_any(name, {"muls", "mulp", "vmuls", "vmulp"})) {
      instruction.arithmetic = Arithmetic::multiply;
    }
    const bool stores = raw.detail->x86.operands[0].type == X86_OP_MEM;
    if (operands.contains("mm") &&
        (stores || starts_with_any(name.substr(name.starts_with('v') ? 1 : 0),
                                   {"add", "sub", "div", "cvt"}))) {
      instruction.arithmetic = Arithmetic::other;
    }
    instruction.uses_fpu = name.starts_with('f') || operands.contains("mm");
    instruction.enables_fpu = raw.id == X86_INS_XSETBV || starts_with_any(operands, {"cr0", "cr4"});
    instruction.copies_block = starts_with_any(name, {"rep movs", "rep stos"});
  }

  static constexpr std::int64_t kPage = 0x1000;

  CapstoneHandle capstone_;
  std::int64_t word_size_;
};

}  // namespace

std::unique_ptr<Decoder> create_x86_decoder(unsigned word_size) {
  return std::make_unique<X86Decoder>(word_size);
}

}  // namespace smartest
