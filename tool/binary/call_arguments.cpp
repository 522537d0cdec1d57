// A forward data-flow analysis. It models the instructions that compilers use to pass a string
// literal or forward a parameter; any other instruction makes its destinations unknown.
#include "binary/call_arguments.h"

#include <algorithm>
#include <span>

#include "binary/capstone_handle.h"

namespace smartest {
namespace {

using SourceKind = ValueSource::Kind;

// Limits the iteration count for a register that a loop increments.
constexpr std::size_t kMaxValueCount = 32;

ValueSet make_value(SourceKind kind, std::int64_t value) {
  return std::set<ValueSource>{{kind, value}};
}

ValueSet merge_values(ValueSet left, const ValueSet& right) {
  if (!left || !right) return std::nullopt;
  left->insert_range(*right);
  return left->size() <= kMaxValueCount ? left : std::nullopt;
}

ValueSet add_offset(const ValueSet& base, std::int64_t offset) {
  if (!base || offset == 0) return base;
  std::set<ValueSource> sums;
  for (const auto& [kind, value] : *base) {
    if (kind == SourceKind::parameter) return std::nullopt;
    sums.insert({kind, value + offset});
  }
  return sums;
}

std::optional<std::int64_t> get_unique_value(const ValueSet& values, SourceKind kind) {
  if (!values || values->size() != 1 || values->begin()->kind != kind) return std::nullopt;
  return values->begin()->value;
}

// A missing key stands for an unknown value.
struct MachineState {
  using Values = std::map<std::int64_t, ValueSet>;

  static ValueSet get_value(const Values& values, std::int64_t key) {
    const auto found = values.find(key);
    return found == values.end() ? std::nullopt : found->second;
  }

  ValueSet get_register(std::int64_t number) const { return get_value(registers, number); }

  // Returns whether this state changed.
  bool merge(const MachineState& other) {
    bool changed = false;
    for (const auto member : {&MachineState::registers, &MachineState::saved_arguments}) {
      for (auto& [key, value] : this->*member) {
        ValueSet merged = merge_values(value, get_value(other.*member, key));
        changed |= merged != value;
        value = std::move(merged);
      }
    }
    return changed;
  }

  Values registers;        // By Capstone's register number.
  Values saved_arguments;  // A variadic function's register save area, by stack offset.
};

bool is_thumb_function(const ElfFile& elf, const Symbol& function) {
  const ElfFile::Symbol* nearest = nullptr;
  for (const ElfFile::Symbol& symbol : elf.symbols) {
    if (starts_with_any(symbol.name, {"$a", "$t"}) && symbol.section == function.input->section &&
        symbol.address <= function.address && (!nearest || symbol.address >= nearest->address)) {
      nearest = &symbol;
    }
  }
  return nearest == nullptr || nearest->name.starts_with("$t");
}

class ArmArgumentTracer {
 public:
  ArmArgumentTracer(const BinaryImage& image, const Symbol& function)
      : elf_(image.elf),
        section_(elf_.sections[function.input->section]),
        is_thumb_(is_thumb_function(elf_, function)),
        instructions_(image.decode_instructions(function)),
        states_(instructions_.size()) {
    CapstoneHandle capstone(CS_ARCH_ARM, is_thumb_ ? CS_MODE_THUMB | CS_MODE_V8 : CS_MODE_ARM);
    for (const Instruction& instruction : instructions_) {
      const cs_insn* const raw = capstone.decode(
          section_.bytes.substr(instruction.address - section_.address), instruction.address);
      operations_.push_back(raw ? Operation{raw->id, raw->mnemonic, raw->detail->arm}
                                : Operation{});
    }
  }

  std::map<std::uint64_t, CallArguments> trace() {
    if (instructions_.empty()) return {};
    MachineState entry;
    entry.registers[ARM_REG_SP] = make_value(SourceKind::stack_address, 0);
    for (int i = 0; i < 4; ++i)
      entry.registers[ARM_REG_R0 + i] = make_value(SourceKind::parameter, i);
    propagate(0, entry);
    // No direct branch reaches a switch case or a landing pad, so nothing is known there.
    for (std::size_t index = 0; index < instructions_.size(); ++index) {
      if (!states_[index] && !instructions_[index].is_padding) propagate(index, {});
    }
    std::map<std::uint64_t, CallArguments> calls;
    for (std::size_t index = 0; index < instructions_.size(); ++index) {
      if (!instructions_[index].is_branch()) continue;
      CallArguments& arguments = calls[instructions_[index].address];
      for (int i = 0; i < 4; ++i) arguments[i] = states_[index]->get_register(ARM_REG_R0 + i);
    }
    return calls;
  }

 private:
  struct Operation {
    unsigned id = ARM_INS_INVALID;
    std::string mnemonic;
    cs_arm detail{};

    std::span<const cs_arm_op> get_operands() const { return {detail.operands, detail.op_count}; }
  };

  void propagate(std::size_t start, const MachineState& initial) {
    states_[start] = initial;
    for (std::set<std::size_t> pending{start}; !pending.empty();) {
      const std::size_t index = pending.extract(pending.begin()).value();
      const Instruction& instruction = instructions_[index];
      MachineState state = *states_[index];
      // A conditional return falls through only if it is not executed.
      if (instruction.flow != Instruction::Flow::leave) execute(index, state);
      if (instruction.conditional) state.merge(get_state_if_skipped(index));
      for (const std::size_t next : find_successors(instructions_, index)) {
        if (!states_[next]) {
          states_[next] = state;
          pending.insert(next);
        } else if (states_[next]->merge(state)) {
          pending.insert(next);
        }
      }
    }
  }

  // In "ldrne r0, a; ldreq r0, b", r0 holds `a` whenever the second instruction is skipped.
  MachineState get_state_if_skipped(std::size_t index) const {
    MachineState state = *states_[index];
    const cs_arm& current = operations_[index].detail;
    if (instructions_[index].flow != Instruction::Flow::next) return state;
    // Capstone numbers each condition and its inverse consecutively, from ARM_CC_EQ.
    const int inverse_condition = ((current.cc - ARM_CC_EQ) ^ 1) + ARM_CC_EQ;
    while (index > 0 && instructions_[index - 1].conditional) {
      const Operation& earlier = operations_[--index];
      if ((earlier.id != ARM_INS_LDR && earlier.id != ARM_INS_MOV) || earlier.detail.update_flags)
        break;
      if (earlier.detail.operands[0].reg != current.operands[0].reg) continue;
      if (earlier.detail.cc == inverse_condition) {
        state.registers[current.operands[0].reg] =
            compute_result(instructions_[index], earlier, {});
      }
      break;
    }
    return state;
  }

  void execute(std::size_t index, MachineState& state) const {
    const Instruction& instruction = instructions_[index];
    const Operation& operation = operations_[index];
    const auto operands = operation.get_operands();
    if (operation.id == ARM_INS_INVALID) {
      state = {};
    } else if (instruction.flow == Instruction::Flow::call || operation.id == ARM_INS_SVC ||
               operation.id == ARM_INS_BKPT) {
      for (const int number :
           {ARM_REG_R0, ARM_REG_R1, ARM_REG_R2, ARM_REG_R3, ARM_REG_R12, ARM_REG_LR}) {
        state.registers.erase(number);
      }
    } else if (!operands.empty() && instruction.flow == Instruction::Flow::next) {
      const MachineState before = state;
      invalidate_destinations(operation, state);
      if (instruction.pushed != 0) {
        state.registers[ARM_REG_SP] =
            add_offset(before.get_register(ARM_REG_SP), -instruction.pushed);
      }
      if (operation.id == ARM_INS_PUSH) {
        save_variadic_arguments(operands, state);
      } else if (operation.id == ARM_INS_LDM) {
        for (std::int64_t i = 1; i < std::ssize(operands); ++i) {
          state.registers[operands[i].reg] =
              load_word(add_offset(before.get_register(operands[0].reg), 4 * (i - 1)), before);
        }
      } else if (ValueSet result = compute_result(instruction, operation, before)) {
        state.registers[operands[0].reg] = std::move(result);
      }
    }
  }

  static void invalidate_destinations(const Operation& operation, MachineState& state) {
    const std::string_view name = operation.mnemonic;
    const bool writes_all =
        starts_with_any(name, {"pop", "ldm", "ldrd", "ldrexd", "ldaexd", "umull", "smull", "umlal",
                               "smlal", "smlsld", "umaal", "vmov", "mrc", "mrrc"});
    const bool writes_first = operation.detail.writeback
                                  ? !name.starts_with("str")
                                  : starts_with_any(name, {"strex", "stlex"}) ||
                                        !starts_with_any(name, {"st", "cm", "tst", "teq", "push"});
    const auto operands = operation.get_operands();
    for (const cs_arm_op& operand : operands) {
      if (operand.type == ARM_OP_MEM) {
        const auto offset =
            get_unique_value(add_offset(state.get_register(operand.mem.base), operand.mem.disp),
                             SourceKind::stack_address);
        if (offset && name.starts_with("st")) state.saved_arguments.erase(*offset);
        // An operand after the address is a post-index.
        if (operation.detail.writeback || &operand != &operands.back())
          state.registers.erase(operand.mem.base);
      } else if (operand.type == ARM_OP_REG &&
                 (writes_all || (writes_first && &operand == &operands.front()))) {
        state.registers.erase(operand.reg);
      }
    }
  }

  // GCC pushes the last named parameter with the variadic ones, and reloads it from the stack.
  static void save_variadic_arguments(std::span<const cs_arm_op> pushed, MachineState& state) {
    const auto offset = get_unique_value(state.get_register(ARM_REG_SP), SourceKind::stack_address);
    if (pushed.back().reg != ARM_REG_R3 || offset != -4 * std::ssize(pushed)) return;
    for (std::int64_t i = 0; i < std::ssize(pushed); ++i) {
      state.saved_arguments[*offset + 4 * i] = state.get_register(pushed[i].reg);
    }
  }

  static ValueSet load_word(const ValueSet& address, const MachineState& state) {
    const auto offset = get_unique_value(address, SourceKind::stack_address);
    return offset ? MachineState::get_value(state.saved_arguments, *offset) : std::nullopt;
  }

  // The value that an instruction writes to its first operand.
  ValueSet compute_result(const Instruction& instruction, const Operation& operation,
                          const MachineState& state) const {
    const auto operands = operation.get_operands();
    if (operands.size() < 2 || operands.back().shift.type != ARM_SFT_INVALID) return std::nullopt;
    const cs_arm_op& last = operands.back();
    const auto program_counter = static_cast<std::int64_t>(
        is_thumb_ ? (instruction.address + 4) & ~std::uint64_t{3} : instruction.address + 8);
    switch (operation.id) {
      case ARM_INS_MOV:
      case ARM_INS_MOVW:
        if (operands.size() != 2) break;
        return last.type == ARM_OP_IMM
                   ? make_value(SourceKind::constant, static_cast<std::uint32_t>(last.imm))
                   : state.get_register(last.reg);
      case ARM_INS_MOVT:
        if (const auto low =
                get_unique_value(state.get_register(operands[0].reg), SourceKind::constant)) {
          return make_value(SourceKind::constant, (*low & 0xffff) | std::int64_t{last.imm} << 16);
        }
        break;
      case ARM_INS_ADR:
        return make_value(SourceKind::constant, program_counter + last.imm);
      case ARM_INS_ADD:
      case ARM_INS_ADDW:
        if (last.type != ARM_OP_IMM || operands[operands.size() - 2].type != ARM_OP_REG) break;
        return add_offset(state.get_register(operands[operands.size() - 2].reg), last.imm);
      case ARM_INS_LDR: {
        const arm_op_mem& memory = operands[1].mem;
        if (operands[1].type != ARM_OP_MEM || memory.index != ARM_REG_INVALID) break;
        if (memory.base != ARM_REG_PC) {
          return load_word(add_offset(state.get_register(memory.base), memory.disp), state);
        }
        const std::uint64_t literal = program_counter + memory.disp;
        if (!section_.contains(literal)) break;
        return make_value(SourceKind::constant, static_cast<std::int64_t>(elf_.read_number(
                                                    section_, literal - section_.address, 4)));
      }
      default:
        break;
    }
    return std::nullopt;
  }

  const ElfFile& elf_;
  const ElfFile::Section& section_;
  bool is_thumb_;
  std::vector<Instruction> instructions_;
  std::vector<Operation> operations_;                // Parallel to `instructions_`.
  std::vector<std::optional<MachineState>> states_;  // Before each instruction, once it is reached.
};

}  // namespace

std::map<std::uint64_t, CallArguments> trace_call_arguments(const BinaryImage& image,
                                                            const Symbol& function) {
  if (image.elf.machine != EM_ARM || image.elf.big_endian) return {};
  return ArmArgumentTracer(image, function).trace();
}

}  // namespace smartest
