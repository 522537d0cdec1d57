#include "probes.h"

#include <algorithm>
#include <utility>

namespace smartest::emulator {

// Anchors are kept for 1, 2, 1, 4, 1, 2, 1, 8... intervals, so a short loop is detected quickly
// even after a long computation.
void WaitDetector::set_anchor(Address pc, std::uint64_t now, const Memory& memory) {
  next_anchor_ = now + (kMinAnchorInterval << std::countr_zero(++anchors_));
  pc_ = pc;
  hash_ = memory.get_hash();
  has_values_ = false;
}

// Registers are slow to read, so they are recorded only once `pc` and memory have repeated.
bool WaitDetector::have_same_registers(const Processor& processor) {
  const std::vector<int>& names = processor.get_register_ids().all;
  if (!std::exchange(has_values_, true)) {
    for (std::size_t i = 0; i < names.size(); ++i)
      values_[i] = processor.read_cpu_register(names[i]);
    return false;
  }
  if (processor.read_cpu_register(names[last_different_]) != values_[last_different_]) return false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (processor.read_cpu_register(names[i]) == values_[i]) continue;
    last_different_ = i;
    return false;
  }
  return true;
}

void StackMeter::record_allocation(Address from, Address to) {
  constexpr Address kMaxFrameSize = 1 << 20;
  constexpr Address kSavedContext = 256;  // What exceptions and task switches push unseen.
  constexpr std::size_t kMaxStacks = 64;
  if (from - to - 1 >= kMaxFrameSize) return;
  // The stack with the nearest top above, since one task's stack may directly follow another's.
  Stack* stack = nullptr;
  for (Stack& known : stacks_) {
    if (from > known.top || from + kSavedContext < known.bottom) continue;
    if (stack == nullptr || known.top < stack->top) stack = &known;
  }
  if (stack == nullptr) {
    if (stacks_.size() == kMaxStacks) return;
    stack = &stacks_.emplace_back(Stack{from, from});
  }
  stack->bottom = std::min(stack->bottom, to);
  peak_usage_ = std::max(peak_usage_, stack->top - stack->bottom);
}

}  // namespace smartest::emulator
