// The machine mode of one 32-bit RISC-V hart: its control registers, traps, and a CLINT at the
// usual address. A control register that is not modelled keeps the value written to it.
#include <algorithm>
#include <map>

#include "processor.h"

namespace smartest::emulator {

namespace {

class RiscV : public Processor {
 public:
  RiscV(uc_engine* engine, Memory& memory, bool rv32e) : Processor(engine, memory), rv32e_(rv32e) {}

  std::unique_ptr<Processor> clone() const override { return std::make_unique<RiscV>(*this); }

  const Registers& get_register_ids() const override {
    constexpr auto make_registers = [](int system_call_number) {
      Registers names{UC_RISCV_REG_PC,
                      UC_RISCV_REG_SP,
                      {UC_RISCV_REG_A0, UC_RISCV_REG_A1, UC_RISCV_REG_A2, system_call_number},
                      {}};
      for (int i = 0; i < 32; ++i) names.all.push_back(UC_RISCV_REG_X0 + i);
      for (int i = 0; i < 32; ++i) names.all.push_back(UC_RISCV_REG_F0 + i);
      return names;
    };
    static const Registers kRegisters = make_registers(UC_RISCV_REG_A7);
    static const Registers kRv32eRegisters = make_registers(UC_RISCV_REG_T0);
    return rv32e_ ? kRv32eRegisters : kRegisters;
  }

  Address reset(Address start) override {
    write_cpu_register(UC_RISCV_REG_MSTATUS, kFpuState);  // The program sees status_ instead.
    return start;
  }

  Continuation handle_exception(std::optional<unsigned> exception, Address pc) override {
    enum : std::uint32_t { kEcall = 0x73, kEbreak = 0x100073, kMret = 0x30200073 };
    enum : std::uint32_t { kWfi = 0x10500073, kBeforeSemihosting = 0x1f01013, kUnimp = 0xc0001073 };
    constexpr unsigned kCallFromUser = 8, kCallFromMachine = 11;
    if (exception) return {Continuation::Action::kFault, pc, "raises an exception"};
    const std::uint32_t bits = memory_.read(pc, 4);
    if (bits == kWfi) return {Continuation::Action::kSleep, pc + 4};
    if (bits == kEcall) {
      if (!control_registers_.contains(kMtvec)) return {Continuation::Action::kSystemCall, pc + 4};
      return {.pc = enter_exception(privilege_ == 0 ? kCallFromUser : kCallFromMachine, pc)};
    }
    if (bits == kEbreak && memory_.read(pc - 4, 4) == kBeforeSemihosting) {
      return {Continuation::Action::kSemihost, pc + 4};
    }
    if (bits == kEbreak || bits == kUnimp)
      return {Continuation::Action::kFault, pc, "executes a trap"};
    if (bits == kMret) {
      privilege_ = status_ & kMachineMode;
      status_ = (status_ & ~(kEnabled | kMachineMode)) | kWasEnabled |
                ((status_ & kWasEnabled) != 0 ? kEnabled : 0);
      if (!entry_stacks_.empty()) entry_stacks_.pop_back();
      return {.pc = control_registers_[kMepc], .returns_from_handler = true};
    }
    const std::uint32_t old_status = status_;
    access_control_register(bits);
    if ((status_ & ~old_status & kEnabled) != 0) detect_task_switch();
    return {.pc = pc + 4};
  }

  std::vector<unsigned> get_enabled_interrupts() const override {
    std::vector<unsigned> numbers;
    if ((enabled_ >> kTimer & 1) != 0) numbers.push_back(kTimer);
    for (unsigned number = 0; number < 32; ++number) {
      if (number != kTimer && (enabled_ >> number & 1) != 0) numbers.push_back(number);
    }
    return numbers;
  }

  bool is_timer(unsigned interrupt) const override { return interrupt == kTimer; }

  void raise_interrupt(unsigned interrupt) override {
    pending_ |= 1U << interrupt;
    if (interrupt != kTimer) return;
    const std::uint64_t due =
        std::uint64_t{memory_.read(kTimeCompare + 4, 4)} << 32 | memory_.read(kTimeCompare, 4);
    if (due >> 63 == 0) clock_ = std::max(clock_, due);
  }

  bool is_pending(unsigned interrupt) const override { return (pending_ >> interrupt & 1) != 0; }
  bool has_pending_interrupt() const override { return (pending_ & enabled_) != 0; }

  Address take_pending_interrupt(Address pc) override {
    if (!has_pending_interrupt()) return pc;
    const unsigned number = std::bit_width(pending_ & enabled_) - 1;
    if (is_masked(number)) return pc;
    pending_ &= ~(1U << number);
    return force_interrupt(number, pc);
  }

  bool is_masked(unsigned) const override { return (status_ & kEnabled) == 0 && privilege_ != 0; }

  Address force_interrupt(unsigned interrupt, Address pc) override {
    const Address base = enter_exception(1U << 31 | interrupt, pc);
    return (control_registers_[kMtvec] & 3) == 1 ? base + 4 * interrupt : base;
  }

  std::size_t get_exception_depth() const override { return entry_stacks_.size(); }
  unsigned get_last_exception() const override { return control_registers_.at(kMcause) & 31; }

  std::optional<std::uint32_t> read_mapped_register(Address word) override {
    if (word == kTime) return static_cast<std::uint32_t>(read_clock());
    if (word == kTime + 4) return static_cast<std::uint32_t>(clock_ >> 32);
    if (word - kTimeCompare < 8) return memory_.read(word, 4);
    return std::nullopt;
  }

  void on_register_write(Address address, std::uint32_t value) override {
    clock_reads_ = 0;
    if (address != kSoftwareInterrupt) return;
    pending_ = (pending_ & ~(1U << kSoftware)) | (value & 1) << kSoftware;
  }

  Address get_jump_table_address() const override {
    constexpr unsigned kJvt = 0x017;
    const auto jvt = control_registers_.find(kJvt);
    return jvt == control_registers_.end() ? 0 : jvt->second & ~63U;
  }

  bool is_fpu_enabled() const override { return (status_ & kFpuState) != 0; }
  void enable_fpu() override { status_ |= kFpuState; }

 private:
  static constexpr unsigned kSoftware = 3, kTimer = 7;
  static constexpr Address kSoftwareInterrupt = 0x2000000, kTimeCompare = 0x2004000,
                           kTime = 0x200bff8;
  static constexpr unsigned kMstatus = 0x300, kMie = 0x304, kMtvec = 0x305, kMepc = 0x341,
                            kMcause = 0x342, kMip = 0x344;
  // Bits of mstatus.
  static constexpr std::uint32_t kEnabled = 8, kWasEnabled = 0x80, kMachineMode = 0x1800,
                                 kFpuState = 0x6000;

  std::uint32_t& get_control_register(unsigned number) {
    if (number == kMstatus) return status_;
    if (number == kMie) return enabled_;
    std::uint32_t& value = control_registers_[number];
    const bool counts = (number >> 8 == 0xb || number >> 8 == 0xc) && (number & 0x7f) < 3;
    if (counts)
      value = static_cast<std::uint32_t>((number & 0x80) != 0 ? clock_ >> 32 : read_clock());
    if (number == kMip) value = pending_;
    return value;
  }

  void access_control_register(std::uint32_t bits) {
    enum : unsigned { kWrite = 1, kSet = 2 };
    const auto source = static_cast<int>(bits >> 15 & 31);
    const auto destination = static_cast<int>(bits >> 7 & 31);
    const unsigned operation = bits >> 12 & 3;
    const std::uint32_t operand =
        (bits >> 14 & 1) != 0 ? source : read_cpu_register(UC_RISCV_REG_X0 + source);
    std::uint32_t& value = get_control_register(bits >> 20);
    if (destination != 0) write_cpu_register(UC_RISCV_REG_X0 + destination, value);
    value = operation == kWrite ? operand : operation == kSet ? value | operand : value & ~operand;
  }

  // A kernel may leave a handler for another task without `mret`. It then enables interrupts on
  // that task's stack, whereas a handler that allows nesting does so just below its saved context.
  void detect_task_switch() {
    constexpr Address kMaxSavedContext = 320;
    if (!entry_stacks_.empty() &&
        entry_stacks_.back() - read_cpu_register(UC_RISCV_REG_SP) > kMaxSavedContext) {
      entry_stacks_.clear();
    }
  }

  Address enter_exception(std::uint32_t cause, Address pc) {
    constexpr std::size_t kMaxDepth = 64;  // Reached only by handlers that never return.
    if (entry_stacks_.size() < kMaxDepth)
      entry_stacks_.push_back(read_cpu_register(UC_RISCV_REG_SP));
    control_registers_[kMepc] = pc;
    control_registers_[kMcause] = cause;
    status_ = (status_ & ~(kEnabled | kWasEnabled | kMachineMode)) | privilege_ |
              ((status_ & kEnabled) != 0 ? kWasEnabled : 0);
    privilege_ = kMachineMode;
    return control_registers_[kMtvec] & ~3U;
  }

  bool rv32e_;
  std::uint32_t privilege_ = kMachineMode;  // As mstatus would hold it.
  std::uint32_t status_ = kMachineMode;
  std::uint32_t enabled_ = 0;
  std::uint32_t pending_ = 0;
  std::map<unsigned, std::uint32_t> control_registers_;
  std::vector<Address> entry_stacks_;  // The stack pointer at each active trap, the innermost last.
};

}  // namespace

std::unique_ptr<Processor> make_risc_v(uc_engine* engine, Memory& memory, bool rv32e) {
  return std::make_unique<RiscV>(engine, memory, rv32e);
}

}  // namespace smartest::emulator
