#include "machine.h"

#include <algorithm>
#include <utility>

#include "host_calls.h"
#include "rp2040.h"

namespace smartest::emulator {

namespace {

// The cost of each operation, in units of one emulated instruction.
constexpr std::uint64_t kRestartCost = 25;
constexpr std::uint64_t kCheckpointCost = 100;
constexpr std::uint64_t kSavedPageCost = 16;

void throw_on_error(uc_err error) {
  if (error != UC_ERR_OK) throw std::runtime_error(uc_strerror(error));
}

uc_engine* open_engine(const Image& image) {
  uc_engine* engine = nullptr;
  if (image.thumb) {
    throw_on_error(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
    const int model = image.armv8 ? UC_CPU_ARM_CORTEX_M33 : UC_CPU_ARM_CORTEX_M7;
    throw_on_error(uc_ctl_set_cpu_model(engine, model));
  } else {
    throw_on_error(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &engine));
  }
  throw_on_error(uc_ctl_exits_enable(engine));  // With none listed, no address ends a run.
  return engine;
}

// Intervals grow geometrically, so that a long run has a few hundred checkpoints.
std::uint64_t get_next_checkpoint(std::uint64_t instructions) {
  return instructions + instructions / 32 + 2000;
}

// The first event at which two lists of overrides differ.
std::size_t find_first_difference(const Overrides& a, const Overrides& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return std::min(in_a == a.end() ? ~0U : in_a->event, in_b == b.end() ? ~0U : in_b->event);
}

}  // namespace

Machine::Machine(const Image& image, const Loader& loader, const Conditions& conditions)
    : image_(image), conditions_(conditions), memory_(image, conditions.ram_fill) {
  engine_.reset(open_engine(image));
  const auto add_code = [&](const Image::Section& section) {
    code_.push_back({section, &section, std::vector<Slot>(section.size / 2 + 1)});
  };
  if (image.rom) {
    add_code(*image.rom);
    rp2040::update_divider(memory_, rp2040::kDivider.address);
  }
  for (const Image::Section& section : image.sections) {
    if (section.may_execute) add_code(section);
    for (Address i = 0; loader.clears_variables && section.bytes.empty() && i < section.size; ++i) {
      if (memory_.is_exhausted()) break;
      memory_.write(section.address + i, 1, 0);
    }
  }
  if (code_.empty() || !image.start) throw UnsupportedImage("it has no code, or no vector table");
  current_code_ = code_.data();
  std::uint8_t print_function = 0;
  for (const char* name : {"printf", "puts", "putchar", "fprintf", "fputs", "fputc", "fwrite"}) {
    ++print_function;
    const std::optional<Address> address = image.find_function_address(name);
    if (Slot* const slot = address ? find_slot(*address) : nullptr)
      slot->print_function = print_function;
  }
  for (const Image::Symbol& function : image.functions) {
    Slot* const slot = conditions.stops_at_overrun ? find_slot(function.address) : nullptr;
    if (slot != nullptr) slot->starts_function = &function;
  }
  state_.overruns = OverrunDetector(image);
  map_memory();
  add_hooks();
  processor_ = image.thumb
                   ? make_cortex_m(engine_.get(), memory_, image.armv8)
                   : make_risc_v(engine_.get(), memory_, image.risc_v_isa.has_extension("e"));
  stack_pointer_ = processor_->get_register_ids().stack_pointer;
  state_.pc = state_.last_pc = processor_->reset(*image.start);
  if (loader.enables_fpu) processor_->enable_fpu();
  save_checkpoint();
}

// Unicorn searches for translated code at every store to memory that it holds itself, so it is
// given only the pages with code.
void Machine::map_memory() {
  constexpr Address kInPage = Memory::kPageSize - 1;
  for (const Code& code : code_) {
    const Address first = code.address & ~kInPage;
    const Address end = ((code.end() - 1) | kInPage) + 1;
    if (end == 0) throw UnsupportedImage("it has code at the very end of the address space");
    if (mapped_pages_.empty() || first > mapped_pages_.back().end())
      mapped_pages_.push_back({first, 0});
    mapped_pages_.back().size =
        std::max(mapped_pages_.back().size, end - mapped_pages_.back().address);
  }
  const auto read = [](uc_engine*, std::uint64_t offset, unsigned size,
                       void* data) -> std::uint64_t {
    const Window& window = *static_cast<Window*>(data);
    return window.machine->on_read(window.base + static_cast<Address>(offset), size);
  };
  const auto write = [](uc_engine*, std::uint64_t offset, unsigned size, std::uint64_t value,
                        void* data) {
    const Window& window = *static_cast<Window*>(data);
    window.machine->on_write(window.base + static_cast<Address>(offset), size,
                             static_cast<std::uint32_t>(value));
  };
  Address next = 0;
  const auto map_window_up_to = [&](std::uint64_t end) {
    if (end == next) return;
    Window* const window = &windows_.emplace_back(Window{this, next});
    throw_on_error(uc_mmio_map(engine_.get(), next, end - next, read, window, write, window));
  };
  for (const Span& pages : mapped_pages_) {
    map_window_up_to(pages.address);
    throw_on_error(uc_mem_map_ptr(engine_.get(), pages.address, pages.size, UC_PROT_ALL,
                                  memory_.get_host_address(pages)));
    next = pages.end();
  }
  map_window_up_to(std::uint64_t{1} << 32);
}

void Machine::add_hooks() {
  const auto add = [&](int type, auto* function) {
    uc_hook hook = 0;
    throw_on_error(
        uc_hook_add(engine_.get(), &hook, type, reinterpret_cast<void*>(function), this, 1, 0));
  };
  add(
      UC_HOOK_CODE, +[](uc_engine*, std::uint64_t pc, std::uint32_t, void* self) {
        static_cast<Machine*>(self)->on_instruction(static_cast<Address>(pc));
      });
  add(
      UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, +[](uc_engine*, uc_mem_type type, std::uint64_t address,
                                                int size, std::int64_t value, void* self) {
        static_cast<Machine*>(self)->on_access(
            type == UC_MEM_WRITE ? Access::kWrite : Access::kRead, static_cast<Address>(address),
            size, value);
      });
  add(
      UC_HOOK_INTR, +[](uc_engine* engine, std::uint32_t number, void* self) {
        static_cast<Machine*>(self)->exception_ = number;
        uc_emu_stop(engine);
      });
}

void Machine::save_checkpoint() {
  uc_context* registers = nullptr;
  throw_on_error(uc_context_alloc(engine_.get(), &registers));
  checkpoints_.push_back({state_,
                          processor_->clone(),
                          {registers, uc_context_free},
                          memory_.create_mark(),
                          trace_.events.size(),
                          trace_.visits.size(),
                          trace_.handler_runs.size()});
  throw_on_error(uc_context_save(engine_.get(), registers));
  cost_ += kCheckpointCost;
}

void Machine::restore_checkpoint(const Overrides& overrides, std::size_t max_events) {
  const std::size_t shared = std::min(find_first_difference(overrides_, overrides), max_events);
  while (checkpoints_.back().events > shared) checkpoints_.pop_back();
  const Checkpoint& checkpoint = checkpoints_.back();
  state_ = checkpoint.state;
  processor_ = checkpoint.processor->clone();
  throw_on_error(uc_context_restore(engine_.get(), checkpoint.registers.get()));
  memory_.rewind(checkpoint.memory);
  trace_.events.resize(checkpoint.events);
  for (; trace_.visits.size() > checkpoint.visits; trace_.visits.pop_back()) {
    find_slot(trace_.visits.back().pc)->visited = false;
  }
  trace_.handler_runs.resize(checkpoint.handler_runs);
  trace_.end_reason.clear();
  overrides_ = overrides;
  mpu_enabled_ = processor_->protects_memory();
  cost_ += kCheckpointCost;
}

const Trace& Machine::run(const Overrides& overrides, const Limits& limits) {
  limits_ = limits;
  restore_checkpoint(overrides, limits.events == 0 ? 0 : limits.events - 1);
  last_new_coverage_at_ = state_.instructions;
  const std::uint64_t max_cost = get_cost() + limits.max_cost;
  ended_ = limits.events == 0;
  for (handle_due_actions(); !ended_; handle_due_actions()) {
    schedule_stop();
    stopped_ = false;
    exception_.reset();
    const std::uint64_t first = state_.instructions;
    handle_unicorn_exit(uc_emu_start(engine_.get(), state_.pc | (image_.thumb ? 1 : 0), 0, 0, 0));
    cost_ += state_.instructions - first + kRestartCost;
    if (get_cost() > max_cost)
      end_run(Event::Kind::kUnsupported, "exceeds the instruction limit of a scenario");
  }
  return trace_;
}

std::uint64_t Machine::get_cost() const {
  return cost_ + memory_.get_write_count() + kSavedPageCost * memory_.get_saved_page_count();
}

const Trace& Machine::watch(const Limits& limits, Watcher watcher) {
  while (checkpoints_.size() > 1) checkpoints_.pop_back();
  std::swap(watcher_, watcher);
  run({}, limits);
  std::swap(watcher_, watcher);
  return trace_;
}

// A candidate may be much slower than the reference trace before it times out.
std::uint64_t Machine::get_event_timeout() const {
  const std::size_t index = trace_.events.size();
  if (limits_.reference == nullptr || index >= limits_.reference->events.size()) {
    // The path up to the last override is known to terminate.
    const bool on_known_path = !overrides_.empty() && index <= overrides_.back().event;
    return on_known_path ? std::max(limits_.event_timeout, kMaxEventTimeout)
                         : limits_.event_timeout;
  }
  const Event& expected = limits_.reference->events[index];
  const bool reference_waits = expected.after_spinning || expected.kind == Event::Kind::kHalt;
  return 16ULL * expected.instructions +
         (reference_waits ? limits_.event_timeout / 64 : limits_.event_timeout);
}

void Machine::schedule_stop() {
  stop_at_ = std::min(get_next_checkpoint(checkpoints_.back().state.instructions),
                      state_.last_event_at + get_event_timeout());
  if (state_.interrupt_due != 0) stop_at_ = std::min(stop_at_, state_.interrupt_due);
}

void Machine::handle_due_actions() {
  if (ended_) return;
  if (state_.instructions >= state_.last_event_at + get_event_timeout()) {
    // A wait loop with a dead counter never repeats its state, so WaitDetector misses it. It is
    // taken to wait if the reference trace does.
    const Trace* const reference = limits_.reference;
    const std::size_t index = trace_.events.size();
    if (reference == nullptr || index >= reference->events.size() ||
        !reference->events[index].after_spinning) {
      return end_run(Event::Kind::kTimeout);
    }
    on_wait();
    if (ended_) return;
  }
  if (state_.interrupt_due != 0 && state_.instructions >= state_.interrupt_due) {
    state_.interrupt_due = 0;
    processor_->raise_interrupt(state_.last_interrupt.value_or(0));
    state_.check_interrupts = true;
  }
  if (const unsigned interrupt = std::exchange(state_.forced_interrupt, 0); interrupt != 0) {
    state_.pc = processor_->force_interrupt(interrupt, state_.pc);
    record_handler_entry(true);
    state_.handlers.back().is_forced = true;
  }
  if (std::exchange(state_.check_interrupts, false) && processor_->has_pending_interrupt()) {
    state_.pc = processor_->take_pending_interrupt(state_.pc);
    record_handler_entry(true);
  }
  const Checkpoint& last = checkpoints_.back();
  const bool before_last_override = !overrides_.empty() && last.events < trace_.events.size() &&
                                    overrides_.back().event == trace_.events.size();
  if (before_last_override || state_.instructions >= get_next_checkpoint(last.state.instructions)) {
    save_checkpoint();
  }
}

void Machine::handle_unicorn_exit(uc_err error) {
  using Kind = Instruction::Kind;
  // These are failures of the host, and say nothing about the image.
  if (error == UC_ERR_NOMEM || error == UC_ERR_RESOURCE) throw_on_error(error);
  if (ended_) return;
  const Kind last = std::exchange(state_.last_kind, Kind::kOrdinary);
  if (last == Kind::kInterpreted) {
    state_.pc =
        interpret_instruction(image_, *current_code_->section, state_.last_pc, *processor_, *this);
    return;
  }
  if (stopped_ && last != Kind::kSystem) {
    state_.last_kind = last;
    return;
  }
  if (exception_ && !image_.thumb && last != Kind::kTrap) {
    constexpr unsigned kIllegalInstruction = 2;
    if (*exception_ == kIllegalInstruction) error = UC_ERR_INSN_INVALID;
  }
  const Address pc = processor_->read_cpu_register(processor_->get_register_ids().pc);
  if (last == Kind::kSleep || last == Kind::kHint) {
    using Action = Processor::Continuation::Action;
    apply_continuation({last == Kind::kSleep ? Action::kSleep : Action::kContinue, pc});
  } else if (error == UC_ERR_INSN_INVALID && (pc == state_.last_pc || !image_.thumb)) {
    end_run(Event::Kind::kUnsupported, describe_unsupported("an instruction"));
  } else if (exception_ && image_.rom && image_.rom->contains(state_.last_pc)) {
    state_.pc = state_.last_pc + 2;
    if (!rp2040::handle_rom_call(*processor_, memory_, state_.last_pc)) {
      state_.last_pc = processor_->read_cpu_register(UC_ARM_REG_LR);
      end_run(Event::Kind::kUnsupported, "calls a routine of the boot ROM that is not emulated");
    }
  } else if (last == Kind::kSystem || (exception_ && error == UC_ERR_OK)) {
    apply_continuation(processor_->handle_exception(exception_, state_.last_pc));
  } else {
    end_run(Event::Kind::kFault, kJumpOutsideCode, pc);
  }
}

void Machine::apply_continuation(const Processor::Continuation& next) {
  using Action = Processor::Continuation::Action;
  state_.pc = next.pc;
  state_.check_interrupts = true;
  record_handler_exit(next.returns_from_handler);
  record_handler_entry(false);
  record_enabled_interrupts();
  if (next.action == Action::kFault) end_run(Event::Kind::kFault, next.fault);
  if (next.action == Action::kSleep && !processor_->has_pending_interrupt()) schedule_interrupt(0);
  if (next.action != Action::kSemihost && next.action != Action::kSystemCall) return;
  const HostCall call = next.action == Action::kSemihost ? handle_semihosting(*processor_, memory_)
                                                         : handle_system_call(*processor_, memory_);
  cost_ += call.output.size();
  for (const char byte : call.output) record_event(Event::Kind::kOutput, 0, 1, byte & 0xff);
  if (call.exit_status) record_event(Event::Kind::kExit, 0, 4, *call.exit_status);
}

// Does nothing unless the processor has just entered a handler.
void Machine::record_handler_entry(bool is_interrupt) {
  if (processor_->get_exception_depth() <= state_.handlers.size()) return;
  if (!state_.handlers.empty()) state_.handlers.back().is_preempted = true;
  state_.handlers.push_back({.interrupt = processor_->get_last_exception(),
                             .first_event = static_cast<std::uint32_t>(trace_.events.size()),
                             .start_time = state_.instructions,
                             .is_interrupt = is_interrupt});
}

// Does nothing unless the processor has just left a handler.
void Machine::record_handler_exit(bool returns) {
  const std::size_t depth = processor_->get_exception_depth();
  if (depth >= state_.handlers.size()) return;
  HandlerRun run = state_.handlers.back();
  state_.handlers.resize(depth);
  run.end_event = static_cast<std::uint32_t>(trace_.events.size());
  run.instructions = state_.instructions - run.start_time;
  if (returns && run.is_interrupt && !run.is_preempted) trace_.handler_runs.push_back(run);
  ended_ |= run.is_forced;
}

void Machine::record_enabled_interrupts() {
  if (!watcher_) return;
  for (const unsigned number : processor_->get_enabled_interrupts())
    state_.used_interrupts.set(number);
}

}  // namespace smartest::emulator
