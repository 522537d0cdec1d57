#pragma once

#include <functional>
#include <memory>
#include <unordered_set>

#include "instruction.h"
#include "overrun_detector.h"
#include "peripheral_model.h"
#include "probes.h"

namespace smartest::emulator {

// What a boot loader or debugger did before the image started, as far as the baseline relies on it.
struct Loader {
  bool clears_variables = false;
  bool enables_fpu = false;
};

// Run-time conditions that a correct program does not depend on.
struct Conditions {
  std::uint8_t ram_fill = 0xa5;
  bool poisons_free_stack = false;
  unsigned interrupt_delay = 0;  // In instructions, from detecting a wait to the interrupt.
  bool stops_at_overrun = false;
};

constexpr Conditions kBaselineConditions{.stops_at_overrun = true};

constexpr std::uint64_t kMaxEventTimeout = 12'000'000;

struct Limits {
  std::size_t events = 0;
  // The most instructions between two events.
  std::uint64_t event_timeout = 0;
  // If `covered` is given, the run ends at the first event after `max_covered_instructions`
  // instructions without new coverage, counted from the last override.
  const std::unordered_set<Address>* covered = nullptr;
  std::uint64_t max_covered_instructions = 0;
  // The run ends at the first event that differs from this trace, and is interrupted where it was.
  const Trace* reference = nullptr;
  std::optional<Address> until;
  // As Machine::get_cost(), for the whole run. A run with a reference may be the slower one.
  std::uint64_t max_cost = reference == nullptr ? 40'000'000 : 160'000'000;
  // Called with the operands of each comparison after the last override.
  std::function<void(std::uint32_t, std::uint32_t)> on_compare;
};

// Runs one image under successive scenarios. A run resumes from a checkpoint of the previous one,
// as far as their overrides agree; that affects only its speed.
class Machine final : private DataBus {
 public:
  // Called before each access to memory, and with kFetch for each instruction of a handler.
  using Watcher = std::function<void(Access, Address, unsigned size, std::uint64_t written)>;
  using InterruptSet = std::bitset<528>;

  struct Overrun {
    Address pc;
    std::string end_reason;
  };

  Machine(const Image& image, const Loader& loader, const Conditions& conditions = {});
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // The trace is valid until the next run.
  const Trace& run(const Overrides& overrides, const Limits& limits);
  // Runs from reset without overrides, and with `watcher` in place of the current one.
  const Trace& watch(const Limits& limits, Watcher watcher);
  // `watcher` does not see again the part of a run that is restored from a checkpoint.
  void set_watcher(Watcher watcher) { watcher_ = std::move(watcher); }

  // The current state, for a watcher.
  const HandlerRun* get_active_handler() const {
    return state_.handlers.empty() ? nullptr : &state_.handlers.back();
  }
  const Processor& get_processor() const { return *processor_; }
  // The interrupts that have been enabled at any time since reset.
  const InterruptSet& get_used_interrupts() const { return state_.used_interrupts; }
  Address get_pc() const { return state_.last_pc; }
  std::size_t get_event_count() const { return trace_.events.size(); }
  std::uint32_t read_memory(Address address, unsigned size) { return memory_.read(address, size); }

  const Image& get_image() const { return image_; }
  // Instructions executed over all runs, plus the equivalent cost of other operations.
  std::uint64_t get_cost() const;
  // Over all runs. Requires Conditions::stops_at_overrun.
  const std::optional<Overrun>& get_first_overrun() const { return first_overrun_; }

 private:
  struct Slot {
    Instruction instruction;
    std::uint8_t print_function = 0;
    bool visited = false;
    const Image::Symbol* starts_function = nullptr;
    std::optional<bool> is_code;  // Computed when it is first read as data.
  };

  struct Code : Span {
    const Image::Section* section;
    std::vector<Slot> slots;  // One for each halfword.
  };

  // All that a checkpoint holds besides Unicorn's registers, the processor and memory.
  struct State {
    Address pc = 0;  // The instruction to resume at.
    Address last_pc = 0;
    Instruction::Kind last_kind = Instruction::Kind::kOrdinary;
    bool last_finished = true;
    Address stack_before = 0;
    Address if_then_end = 0;
    std::uint64_t instructions = 0;
    std::uint64_t last_event_at = 0;
    std::uint64_t interrupt_due = 0;  // 0 if none is scheduled.
    bool check_interrupts = false;
    std::size_t first_event_since_interrupt = 0;  // The event after the last interrupt.
    std::optional<unsigned> last_interrupt;       // That interrupt.
    Event next;  // The fields of the next event that are known so far.
    PeripheralModel peripherals;
    WaitDetector wait_detector;
    StackMeter stacks;
    OverrunDetector overruns;
    std::vector<HandlerRun> handlers;  // The active ones, the innermost last.
    unsigned forced_interrupt = 0;     // To enter before the next instruction.
    InterruptSet used_interrupts;
  };

  struct Checkpoint {
    State state;
    std::unique_ptr<Processor> processor;
    std::unique_ptr<uc_context, uc_err (*)(uc_context*)> registers;
    Memory::Mark memory;
    std::size_t events;
    std::size_t visits;
    std::size_t handler_runs;
  };

  // machine.cpp: setting up, checkpoints, and what happens between Unicorn's runs.
  void map_memory();
  void add_hooks();
  void save_checkpoint();
  void restore_checkpoint(const Overrides& overrides, std::size_t max_events);
  void handle_due_actions();
  void handle_unicorn_exit(uc_err error);
  void apply_continuation(const Processor::Continuation& next);
  void record_handler_entry(bool is_interrupt);
  void record_handler_exit(bool returns);
  void record_enabled_interrupts();
  void schedule_stop();
  std::uint64_t get_event_timeout() const;

  // machine_hooks.cpp: what happens during them.
  void on_instruction(Address pc);
  Slot* find_slot(Address pc);
  void on_first_visit(Slot& slot, Address pc);
  void on_function_entry(const Image::Symbol& function);
  void end_at_overrun(const Image::Symbol* variable);
  void finish_last_instruction();
  void begin_instruction(const Instruction& instruction, Address pc);
  void report_comparison(Address pc) const;
  void on_access(Access access, Address address, unsigned size, std::uint64_t value);
  bool is_register(Address address) const;
  std::uint32_t on_read(Address address, unsigned size);
  void on_write(Address address, unsigned size, std::uint32_t value);
  std::uint32_t load(Address address, unsigned size) override;
  void store(Address address, unsigned size, std::uint32_t value) override;
  void allocate_stack(std::uint32_t size) override;
  void on_stack_lowered(Address old_top, bool is_push);
  void on_wait();
  bool schedule_interrupt(unsigned delay);
  std::span<const Override> get_current_overrides() const;
  void record_event(Event::Kind kind, Address address, unsigned size, std::uint32_t value);
  void end_run(Event::Kind kind, std::string end_reason = "", Address fault_address = 0);
  void request_stop() { stop_at_ = 0; }

  const Image& image_;
  Conditions conditions_;
  Memory memory_;
  std::unique_ptr<uc_engine, uc_err (*)(uc_engine*)> engine_{nullptr, uc_close};
  std::unique_ptr<Processor> processor_;
  int stack_pointer_ = 0;
  std::vector<Code> code_;
  Code* current_code_ = nullptr;
  std::vector<Span> mapped_pages_;  // Unicorn reads these directly. Hooks serve the rest.
  struct Window {
    Machine* machine;
    Address base;
  };
  std::deque<Window> windows_;
  std::vector<Checkpoint> checkpoints_;

  Overrides overrides_;
  Limits limits_;
  Watcher watcher_;
  State state_;
  Trace trace_;
  std::optional<Overrun> first_overrun_;
  std::uint64_t stop_at_ = 0;
  std::uint64_t last_new_coverage_at_ = 0;
  bool stopped_ = false;  // By on_instruction(), which has set state_.pc.
  bool ended_ = false;
  bool mpu_enabled_ = false;
  bool accessing_register_ = false;
  std::optional<unsigned> exception_;
  std::uint64_t cost_ = 0;  // Besides the memory's.
};

}  // namespace smartest::emulator
