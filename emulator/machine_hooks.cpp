// The hooks of Machine. Unicorn can be stopped safely only before an instruction and outside an IT
// block, so the other hooks ask on_instruction() to do it.

#include <algorithm>
#include <format>
#include <utility>

#include "machine.h"
#include "rp2040.h"

namespace smartest::emulator {

void Machine::on_instruction(Address pc) {
  if (!state_.last_finished) finish_last_instruction();
  const auto stop = [&] {
    state_.pc = pc;
    stopped_ = true;
    uc_emu_stop(engine_.get());
  };
  if (pc <= state_.last_pc || pc >= state_.if_then_end) state_.if_then_end = 0;
  if (state_.instructions >= stop_at_ && state_.if_then_end == 0) return stop();

  Slot* const slot = find_slot(pc);
  if (slot == nullptr) {
    end_run(Event::Kind::kFault, kJumpOutsideCode, pc);
    return stop();
  }
  state_.last_pc = pc;
  state_.last_kind = Instruction::Kind::kOrdinary;
  ++state_.instructions;
  if (!slot->visited) on_first_visit(*slot, pc);
  if (slot->print_function != 0) state_.next.print_function = slot->print_function;
  if (slot->starts_function != nullptr) on_function_entry(*slot->starts_function);
  if (!state_.handlers.empty() && watcher_) watcher_(Access::kFetch, pc, 2, 0);
  if (mpu_enabled_ && !processor_->allows_access(pc, Access::kFetch)) {
    end_run(Event::Kind::kFault, "runs from memory that the MPU denies");
  }
  if (state_.wait_detector.is_waiting(pc, state_.instructions, memory_, *processor_)) on_wait();
  if (slot->instruction.kind != Instruction::Kind::kOrdinary) {
    begin_instruction(slot->instruction, pc);
  }
  if (ended_ || state_.last_kind == Instruction::Kind::kSystem ||
      state_.last_kind == Instruction::Kind::kInterpreted) {
    stop();
  }
}

Machine::Slot* Machine::find_slot(Address pc) {
  if (!current_code_->contains(pc)) {
    const auto found =
        std::ranges::find_if(code_, [&](const Code& code) { return code.contains(pc); });
    if (found == code_.end()) return nullptr;
    current_code_ = &*found;
  }
  return &current_code_->slots[(pc - current_code_->address) / 2];
}

void Machine::on_first_visit(Slot& slot, Address pc) {
  const Image::Section& section = *current_code_->section;
  if (slot.instruction.kind == Instruction::Kind::kUndecoded) {
    slot.instruction = decode_instruction(image_, section, pc);
  }
  if (section.load_address != section.address &&
      memory_.read(pc, 2) != read_number(section.bytes, pc - section.address, 2)) {
    end_run(Event::Kind::kFault, "is called, but has not been copied to RAM");
    uc_ctl_remove_cache(engine_.get(), std::uint64_t{pc}, std::uint64_t{pc} + 2);
    return;
  }
  if (limits_.until == pc) {
    ended_ = true;
    return;
  }
  slot.visited = true;
  trace_.visits.push_back({pc, static_cast<std::uint32_t>(trace_.events.size())});
  if (limits_.covered != nullptr && !limits_.covered->contains(pc))
    last_new_coverage_at_ = state_.instructions;
}

void Machine::on_function_entry(const Image::Symbol& function) {
  end_at_overrun(state_.overruns.check_call(function, *processor_));
}

void Machine::end_at_overrun(const Image::Symbol* variable) {
  if (variable == nullptr || ended_) return;
  end_run(Event::Kind::kUnsupported, describe_overrun(*variable));
  if (!first_overrun_) first_overrun_ = {state_.last_pc, trace_.end_reason};
}

void Machine::begin_instruction(const Instruction& instruction, Address pc) {
  using Kind = Instruction::Kind;
  state_.last_kind = instruction.kind;
  switch (instruction.kind) {
    case Kind::kPush:
    case Kind::kAllocate:
      state_.stack_before = processor_->read_cpu_register(stack_pointer_);
      state_.last_finished = false;
      break;
    case Kind::kMayUnmask:
      state_.last_finished = false;
      break;
    case Kind::kIfThen:
      state_.if_then_end = pc + instruction.size;
      break;
    case Kind::kFloat:
      if (!processor_->is_fpu_enabled()) end_run(Event::Kind::kFault, kFpuDisabled);
      break;
    case Kind::kCompare:
      if (limits_.on_compare) report_comparison(pc);
      break;
    case Kind::kDelayBranch:
      ++state_.next.delay_iterations;
      state_.next.delay_loop = pc;
      break;
    case Kind::kTrap:
      end_run(Event::Kind::kFault, "executes a trap");
      break;
    case Kind::kUnsupported:
      end_run(Event::Kind::kUnsupported,
              describe_unsupported(
                  get_instruction_support(image_, *current_code_->section, pc).category));
      break;
    default:
      break;
  }
}

void Machine::report_comparison(Address pc) const {
  if (trace_.events.size() <= overrides_.back().event) return;
  const Operands operands = decode_operands(image_, *current_code_->section, pc);
  const auto read_operand = [&](unsigned number) {
    return processor_->read_cpu_register(processor_->get_register_ids().all[number]);
  };
  limits_.on_compare(read_operand(operands.first),
                     operands.second ? read_operand(*operands.second) : operands.constant);
}

void Machine::finish_last_instruction() {
  state_.last_finished = true;
  if (state_.last_kind == Instruction::Kind::kMayUnmask) {
    state_.check_interrupts = processor_->has_pending_interrupt();
    if (state_.check_interrupts) request_stop();
    return;
  }
  on_stack_lowered(state_.stack_before, state_.last_kind == Instruction::Kind::kPush);
}

// After a Thumb push (`is_push`), most of the new bytes hold saved registers.
void Machine::on_stack_lowered(Address old_top, bool is_push) {
  constexpr Address kExceptionFrame = 32;  // An interrupt may overwrite this much at any time.
  constexpr Address kMaxPoisonedBytes = 4096;
  const Address top = processor_->read_cpu_register(stack_pointer_);
  state_.stacks.record_allocation(old_top, top);
  if (!conditions_.poisons_free_stack || old_top - top > kMaxPoisonedBytes) return;
  const Address end =
      is_push ? top + get_push_padding(image_, *current_code_->section, state_.last_pc) : old_top;
  for (Address word = top - kExceptionFrame; word < end; word += 4) {
    memory_.write(word, 4, conditions_.ram_fill * 0x01010101U);
  }
}

bool Machine::is_register(Address address) const {
  constexpr Address kMaxStackSize = 1 << 16;
  if (image_.is_memory(address)) return false;
  const Address top =
      processor_->read_cpu_register(stack_pointer_);  // It may be in RAM that no symbol names.
  return top == 0 || image_.is_memory(top - 1) || address + 256 - top > kMaxStackSize;
}

// Receives each access whole, before Unicorn splits it for on_read() and on_write().
void Machine::on_access(Access access, Address address, unsigned size, std::uint64_t value) {
  const bool writes = access == Access::kWrite;
  const auto fault = [&](Event::Kind kind, std::string_view problem) {
    end_run(kind, std::format("{} {}", writes ? "writes" : "reads", problem), address);
  };
  if (image_.strict_alignment && address % std::min(size, 4U) != 0) {
    fault(Event::Kind::kFault, "an unaligned address");
  }
  if (mpu_enabled_ && !processor_->allows_access(address, access)) {
    fault(Event::Kind::kFault, "an address that the MPU denies");
  }
  accessing_register_ = is_register(address);
  if (accessing_register_) return;

  if (watcher_) watcher_(access, address, size, value);
  if (conditions_.stops_at_overrun) {
    end_at_overrun(
        state_.overruns.check_access(state_.last_pc, access, address, state_.instructions));
  }
  if (!writes) {
    if (!current_code_->contains(address)) return;
    std::optional<bool>& is_code = find_slot(address)->is_code;
    if (!is_code) is_code = image_.is_instruction(address);
    state_.next.read_own_code |= *is_code;
    return;
  }
  memory_.write(address, std::min(size, 4U), static_cast<std::uint32_t>(value));
  if (!state_.handlers.empty() && image_.find_variable(address) != nullptr)
    state_.next.handler_wrote_variable = true;
  if (size == 8) memory_.write(address + 4, 4, static_cast<std::uint32_t>(value >> 32));
  if (image_.rom && rp2040::kDivider.contains(address))
    rp2040::update_divider(memory_, address & ~3U);
  if (memory_.is_exhausted()) fault(Event::Kind::kUnsupported, "more than 64 MiB of memory");
  if (image_.is_constant(address)) fault(Event::Kind::kFault, "to its own code or constants");
}

std::uint32_t Machine::on_read(Address address, unsigned size) {
  if (!accessing_register_) return memory_.read(address, size);
  const std::optional<std::uint32_t> word = processor_->read_mapped_register(address & ~3U);
  std::uint32_t value =
      word ? *word >> 8 * (address % 4)
           : state_.peripherals.read(address, memory_.read(address, size), get_current_overrides());
  if (size < 4) value &= (1U << 8 * size) - 1;
  record_event(Event::Kind::kRead, address, size, value);
  return value;
}

void Machine::on_write(Address address, unsigned size, std::uint32_t value) {
  if (!accessing_register_) return;
  if (size < 4) value &= (1U << 8 * size) - 1;
  memory_.write(address, size, value);
  state_.peripherals.on_write();
  processor_->on_register_write(address, value);
  record_enabled_interrupts();
  mpu_enabled_ = processor_->protects_memory();
  if (processor_->has_pending_interrupt()) {
    state_.check_interrupts = true;
    request_stop();
  }
  record_event(Event::Kind::kWrite, address, size, value);
}

std::uint32_t Machine::load(Address address, unsigned size) {
  on_access(Access::kRead, address, size, 0);
  return on_read(address, size);
}

void Machine::store(Address address, unsigned size, std::uint32_t value) {
  on_access(Access::kWrite, address, size, value);
  on_write(address, size, value);
}

void Machine::allocate_stack(std::uint32_t size) {
  const Address old_top = processor_->read_cpu_register(stack_pointer_);
  processor_->write_cpu_register(stack_pointer_, old_top - size);
  on_stack_lowered(old_top, false);
}

void Machine::on_wait() {
  if (state_.interrupt_due != 0) return;
  state_.next.after_spinning = true;
  if (!schedule_interrupt(conditions_.interrupt_delay)) end_run(Event::Kind::kHalt);
}

// Returns false if no interrupt is enabled, or if the previous one is still pending.
bool Machine::schedule_interrupt(unsigned delay) {
  if (state_.interrupt_due != 0) {  // The program has reached a WFI meanwhile.
    state_.interrupt_due = state_.instructions;
    return true;
  }
  if (state_.last_interrupt && processor_->is_pending(*state_.last_interrupt)) {
    const std::vector<unsigned> enabled = processor_->get_enabled_interrupts();
    if (std::ranges::count(enabled, *state_.last_interrupt) > 0) return false;
  }
  const std::optional<unsigned> number =
      state_.peripherals.choose_interrupt(*processor_, get_current_overrides());
  if (!number) return false;
  state_.last_interrupt = number;
  state_.interrupt_due = state_.instructions + delay;
  state_.first_event_since_interrupt = trace_.events.size() + 1;
  request_stop();
  record_event(Event::Kind::kInterrupt, 0, 0, *number);
  return true;
}

std::span<const Override> Machine::get_current_overrides() const {
  const std::size_t index = trace_.events.size();
  return {std::ranges::lower_bound(overrides_, index, {}, &Override::event),
          std::ranges::upper_bound(overrides_, index, {}, &Override::event)};
}

void Machine::record_event(Event::Kind kind, Address address, unsigned size, std::uint32_t value) {
  constexpr std::uint64_t kEventCost = 8;
  if (ended_) return;
  Event event = std::exchange(state_.next, {.print_function = state_.next.print_function});
  event.kind = kind;
  event.size = static_cast<std::uint8_t>(size);
  event.address = address;
  event.value = value;
  event.pc = state_.last_pc;
  event.stack_pointer = processor_->read_cpu_register(stack_pointer_);
  event.last_new_instruction = trace_.visits.empty() ? 0 : trace_.visits.back().pc;
  event.instructions = static_cast<std::uint32_t>(state_.instructions - state_.last_event_at);
  event.in_handler = !state_.handlers.empty();
  event.stack_used = state_.stacks.get_peak_usage();
  state_.last_event_at = state_.instructions;
  state_.wait_detector.reset(state_.instructions);
  cost_ += kEventCost;

  for (const Override& change : get_current_overrides()) {
    if (change.forced_interrupt == 0) continue;
    state_.forced_interrupt = change.forced_interrupt;
    request_stop();
  }
  const std::size_t index = trace_.events.size();
  trace_.events.push_back(event);
  const std::size_t last_override = overrides_.empty() ? 0 : overrides_.back().event;
  if (index <= last_override) last_new_coverage_at_ = state_.instructions;
  const Trace* const reference = limits_.reference;
  ended_ = event.ends_run() || index + 1 >= limits_.events ||
           (limits_.covered != nullptr &&
            state_.instructions - last_new_coverage_at_ > limits_.max_covered_instructions) ||
           (reference != nullptr && index < reference->events.size() &&
            !reference->events[index].is_same_step(event));
  if (ended_ || index + 1 == last_override) request_stop();
  // The timeout that was scheduled for the previous event may be too late for the next.
  stop_at_ = std::min(stop_at_, state_.last_event_at + get_event_timeout());
  if (!ended_ && is_polling(std::span(trace_.events).subspan(state_.first_event_since_interrupt))) {
    schedule_interrupt(0);
  }
}

void Machine::end_run(Event::Kind kind, std::string end_reason, Address fault_address) {
  if (ended_) return;
  trace_.end_reason = std::move(end_reason);
  record_event(kind, 0, 0, fault_address);
}

}  // namespace smartest::emulator
