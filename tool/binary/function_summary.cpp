// Frames are read from the instructions, not from -fstack-usage. So they are known for prebuilt
// libraries and assembly too, and under the names that the link uses, whatever LTO did.

#include "binary/function_summary.h"

#include <algorithm>
#include <limits>
#include <queue>

#include "binary/binary_image.h"

#include "binary/measure.h"

namespace smartest {
namespace {

using Flow = Instruction::Flow;

std::optional<std::size_t> find_instruction_index(std::span<const Instruction> instructions,
                                                  std::optional<std::uint64_t> address) {
  if (!address) return std::nullopt;
  const auto found = std::ranges::lower_bound(instructions, *address, {}, &Instruction::address);
  if (found == instructions.end() || found->address != *address) return std::nullopt;
  return found - instructions.begin();
}

// A call into the function's own body is a far jump on Thumb, and elsewhere a way to push.
bool is_inner_call(std::span<const Instruction> instructions, const Instruction& instruction) {
  return instruction.flow == Flow::call &&
         find_instruction_index(instructions, instruction.target) > 0U;
}

// The bytes of stack in use before each instruction.
class StackDepthAnalysis {
 public:
  StackDepthAnalysis(std::span<const Instruction> instructions, std::int64_t return_address)
      : depths(instructions.size()), instructions_(instructions), return_address_(return_address) {
    // What no branch leads to is a case of a switch or a landing pad, so it starts in the body.
    for (std::size_t i = 0; i < depths.size(); ++i) {
      if (depths[i] || instructions[i].is_padding) continue;
      has_indirect_entries |= i > 0;
      const std::int64_t depth =
          depth_at_table_jump_ > 0 ? depth_at_table_jump_ : depth_at_calls_.value_or(0);
      walk_from({depth, depth, i});
    }
  }

  std::vector<std::optional<std::int64_t>> depths;
  std::int64_t max_depth = 0;
  bool has_indirect_entries = false;  // Some code is reached by no direct branch.

 private:
  struct State {
    std::int64_t depth = 0;
    std::int64_t at_frame_pointer = 0;
    std::size_t index = 0;

    auto operator<=>(const State&) const = default;
  };

  // The shallowest first, since what follows a call that never returns may be another path's.
  void walk_from(State start) {
    std::priority_queue<State, std::vector<State>, std::greater<>> pending;
    for (pending.push(start); !pending.empty();) {
      State state = pending.top();
      pending.pop();
      if (depths[state.index]) continue;
      depths[state.index] = state.depth;
      execute(instructions_[state.index], state);
      for (const std::size_t next : find_successors(instructions_, state.index)) {
        pending.push({state.depth, state.at_frame_pointer, next});
      }
    }
  }

  void execute(const Instruction& instruction, State& state) {
    if (instruction.resets_stack) state.depth = state.at_frame_pointer;
    state.depth += instruction.pushed;
    if (is_inner_call(instructions_, instruction)) {
      state.depth += return_address_;
    } else if (instruction.flow == Flow::call) {
      depth_at_calls_ = std::min(depth_at_calls_.value_or(state.depth), state.depth);
    } else if (instruction.flow == Flow::jump_table || instruction.is_indirect()) {
      depth_at_table_jump_ = std::max(depth_at_table_jump_, state.depth);
    }
    if (instruction.sets_frame) state.at_frame_pointer = state.depth;
    max_depth = std::max(max_depth, state.depth);
  }

  std::span<const Instruction> instructions_;
  std::int64_t return_address_;
  std::int64_t depth_at_table_jump_ = 0;
  std::optional<std::int64_t> depth_at_calls_;
};

bool is_followed_by_epilogue(std::span<const Instruction> instructions, std::size_t index) {
  constexpr int kMaxEpilogueLength = 32;
  for (int steps = 0; steps < kMaxEpilogueLength; ++steps) {
    const std::vector<std::size_t> next = find_successors(instructions, index);
    if (next.size() != 1) return false;
    const Instruction& instruction = instructions[index = next.front()];
    if (instruction.flow == Flow::leave) return !instruction.conditional;
    if (!instruction.unwinds && !instruction.is_padding && instruction.flow != Flow::jump) break;
  }
  return false;
}

// No value for a branch that stays within the function.
std::optional<CallSite> resolve_direct_call(const BinaryImage& image, const Symbol& function,
                                            const Instruction& instruction) {
  const bool is_call = instruction.flow == Flow::call;
  CallSite site{.kind = is_call ? CallSite::Kind::call : CallSite::Kind::tail_call,
                .address = instruction.address,
                .name = fold_clones(instruction.symbol)};
  const Symbol* const callee =
      instruction.target ? image.find_symbol(*instruction.target) : nullptr;
  if (callee == nullptr || !callee->function) {
    return site.name.empty() ? std::nullopt : std::optional(site);
  }
  const bool to_start = instruction.target == callee->address;
  if (!is_call && callee != &function && callee->linked_name.contains(".cold")) {
    site.kind = CallSite::Kind::cold_part;
  } else if (!to_start && callee->name() == function.name()) {
    return std::nullopt;
  }
  site.callee = callee;
  site.name = callee->name();
  return site;
}

// Whether a multiplication is the last arithmetic before a call or a return.
bool may_pass_product(std::span<const Instruction> instructions) {
  using Arithmetic = Instruction::Arithmetic;
  Arithmetic last = Arithmetic::none;
  for (const Instruction& instruction : instructions) {
    if (instruction.arithmetic != Arithmetic::none) last = instruction.arithmetic;
    const bool leaves =
        instruction.flow == Flow::leave ||
        (instruction.target && !find_instruction_index(instructions, instruction.target));
    if (leaves && last == Arithmetic::multiply) return true;
  }
  return false;
}

void accumulate_instruction(const Instruction& instruction, FunctionSummary& code) {
  using Arithmetic = Instruction::Arithmetic;
  if (instruction.arithmetic == Arithmetic::multiply) ++code.multiplies;
  if (instruction.arithmetic == Arithmetic::fused_add) ++code.fused_adds;
  if (instruction.arithmetic == Arithmetic::fused_subtract) ++code.fused_subtracts;
  if (instruction.is_undecoded) code.undecoded.insert(instruction.bytes);
  if (instruction.copies_block) ++code.block_copies;
  code.exposes_stack |= instruction.exposes_stack;
  code.switches_stack |= instruction.switches_stack;
  code.uses_fpu |= instruction.uses_fpu;
  code.enables_fpu |= instruction.enables_fpu;
  code.sets_trap_vector |= instruction.sets_trap_vector;
  code.leaves_trap |= instruction.leaves_trap;
}

}  // namespace

std::vector<std::size_t> find_successors(std::span<const Instruction> instructions,
                                         std::size_t index) {
  const Instruction& instruction = instructions[index];
  const bool jumps = instruction.flow == Flow::jump || is_inner_call(instructions, instruction);
  std::vector<std::size_t> next;
  if ((jumps ? instruction.conditional : instruction.falls_through()) &&
      index + 1 < instructions.size() && instructions[index + 1].address == instruction.end()) {
    next.push_back(index + 1);
  }
  const auto target = find_instruction_index(instructions, instruction.target);
  if (jumps && target) next.push_back(*target);
  return next;
}

FunctionSummary summarise_function(const BinaryImage& image, const Symbol& function,
                                   std::span<const Instruction> instructions) {
  const std::int64_t return_address = image.disassembler.get_return_address_size();
  const StackDepthAnalysis walk(instructions, return_address);
  FunctionSummary code{.frame = walk.max_depth + return_address};
  // With no frame, a switch looks like a tail call. But something must lead to its cases.
  const bool only_switches =
      walk.has_indirect_entries && std::ranges::count_if(instructions, [](const auto& one) {
                                     return one.flow == Flow::jump_table ||
                                            (one.flow == Flow::jump && one.is_indirect());
                                   }) == 1;
  code.may_pass_product = may_pass_product(instructions);
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    const Instruction& instruction = instructions[i];
    accumulate_instruction(instruction, code);
    if (!instruction.is_branch()) continue;
    std::optional<CallSite> site;
    if (!instruction.is_indirect()) {
      site = resolve_direct_call(image, function, instruction);
    } else if (instruction.flow == Flow::call) {
      site = {CallSite::Kind::call, instruction.address};
    } else if ((walk.depths[i] <= 0 && !only_switches) || (i > 0 && instructions[i - 1].unwinds)) {
      site = {CallSite::Kind::tail_call, instruction.address};
    }
    if (!site) continue;
    site->is_last = site->kind == CallSite::Kind::call && is_followed_by_epilogue(instructions, i);
    code.calls.push_back(std::move(*site));
  }
  return code;
}

}  // namespace smartest
