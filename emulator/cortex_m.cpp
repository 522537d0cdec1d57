// The exception model, NVIC, SysTick and MPU of ARMv6-M to ARMv8-M. Faults end a run rather than
// enter their handlers, which would only print the layout of the image.

#include <algorithm>
#include <bit>
#include <utility>

#include "processor.h"
#include "trace.h"

namespace smartest::emulator {

namespace {

class CortexM : public Processor {
 public:
  CortexM(uc_engine* engine, Memory& memory, bool armv8)
      : Processor(engine, memory), armv8_(armv8) {}

  std::unique_ptr<Processor> clone() const override { return std::make_unique<CortexM>(*this); }

  const Registers& get_register_ids() const override {
    static const Registers kRegisters = [] {
      Registers names{UC_ARM_REG_PC,
                      UC_ARM_REG_SP,
                      {UC_ARM_REG_R0, UC_ARM_REG_R1, UC_ARM_REG_R2, UC_ARM_REG_R7},
                      {}};
      for (int i = 0; i <= 12; ++i) names.all.push_back(UC_ARM_REG_R0 + i);
      names.all.insert(names.all.end(), {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_XPSR});
      for (int i = 0; i < 32; ++i) names.all.push_back(UC_ARM_REG_S0 + i);
      return names;
    }();
    return kRegisters;
  }

  Address reset(Address start) override {
    memory_.write(kVtor, 4, start);
    write_cpu_register(UC_ARM_REG_SP, memory_.read(start, 4) & ~3U);
    write_cpu_register(UC_ARM_REG_LR, ~0U);
    return memory_.read(start + 4, 4) & ~1U;
  }

  Continuation handle_exception(std::optional<unsigned> exception, Address pc) override {
    enum : unsigned { kSupervisorCall = 2, kFetchAbort = 3, kBreakpoint = 7, kReturn = 8 };
    constexpr std::uint32_t kSemihostingCall = 0xbeab;
    switch (exception.value_or(0)) {
      case kSupervisorCall:
        return {.pc = enter_exception(kSvCall, pc + 2)};
      case kBreakpoint:
        if (memory_.read(pc, 2) == kSemihostingCall)
          return {Continuation::Action::kSemihost, pc + 2};
        return {Continuation::Action::kFault, pc, "stops at a breakpoint"};
      case kReturn:
        if (!active_.empty()) {
          return {.pc = return_from_exception(read_cpu_register(UC_ARM_REG_PC)),
                  .returns_from_handler = true};
        }
        [[fallthrough]];
      case kFetchAbort:
        return {Continuation::Action::kFault, pc, kJumpOutsideCode};
      default:
        return {Continuation::Action::kFault, pc, "raises a usage fault"};
    }
  }

  std::vector<unsigned> get_enabled_interrupts() const override {
    std::vector<unsigned> numbers;
    if ((memory_.read(kSysTickControl, 4) & 3) == 3) numbers.push_back(kSysTick);
    for (unsigned word = 0; word < enabled_.size(); ++word) {
      for (std::uint32_t bits = enabled_[word]; bits != 0; bits &= bits - 1) {
        numbers.push_back(kFirstExternal + 32 * word + std::countr_zero(bits));
      }
    }
    return numbers;
  }

  bool is_timer(unsigned interrupt) const override { return interrupt == kSysTick; }

  void raise_interrupt(unsigned interrupt) override {
    set_pending(interrupt, true);
    if (interrupt != kSysTick) return;
    ticks_counted_ = 0;
    wrapped_ = true;
  }

  bool is_pending(unsigned interrupt) const override {
    return std::ranges::binary_search(pending_, interrupt);
  }

  bool has_pending_interrupt() const override { return !pending_.empty(); }

  Address take_pending_interrupt(Address pc) override {
    int threshold = get_execution_priority();
    unsigned chosen = 0;
    for (const unsigned number : pending_) {
      const unsigned line = number - kFirstExternal;
      const bool enabled = number < kFirstExternal || (enabled_[line / 32] >> line % 32 & 1) != 0;
      if (!enabled || get_priority(number) >= threshold) continue;
      threshold = get_priority(number);
      chosen = number;
    }
    if (chosen == 0) return pc;
    set_pending(chosen, false);
    return enter_exception(chosen, pc);
  }

  bool is_masked(unsigned interrupt) const override {
    return get_priority(interrupt) >= get_execution_priority();
  }

  Address force_interrupt(unsigned interrupt, Address pc) override {
    return enter_exception(interrupt, pc);
  }

  std::size_t get_exception_depth() const override { return active_.size(); }
  unsigned get_last_exception() const override { return active_.back(); }

  std::optional<std::uint32_t> read_mapped_register(Address word) override {
    if (word == kCycleCounter) return static_cast<std::uint32_t>(read_clock());
    if (word == kSysTickValue) return advance_systick();
    if (word == kSysTickControl) {
      advance_systick();
      return (memory_.read(word, 4) & 7) | (std::exchange(wrapped_, false) ? 1U << 16 : 0);
    }
    if (word == kIcsr) {
      return (active_.empty() ? 0 : active_.back()) | (active_.size() <= 1 ? 1U << 11 : 0) |
             (is_pending(kSysTick) ? kPendSysTick : 0) | (is_pending(kPendSv) ? kPendPendSv : 0);
    }
    if (word == kMpuType) return kRegions << 8;
    if (word == kVtor || word == kCpacr) return memory_.read(word, 4);
    if (!armv8_ && word == kMpuBase) return regions_[region_].base | region_;
    if (!armv8_ && word == kMpuAttributes) return regions_[region_].attributes;
    if (word - kSetEnable >= 4 * kBankSize) return std::nullopt;
    const unsigned index = word % kBankSize / 4;
    if (index >= enabled_.size()) return 0;
    if (word < kSetPending) return enabled_[index];
    std::uint32_t bits = 0;
    for (unsigned bit = 0; bit < 32; ++bit) {
      bits |= is_pending(kFirstExternal + 32 * index + bit) ? 1U << bit : 0;
    }
    return bits;
  }

  void on_register_write(Address address, std::uint32_t value) override {
    clock_reads_ = 0;
    const Address word = address & ~3U;
    value <<= 8 * (address - word);
    if (word - kSetEnable < 4 * kBankSize) {
      write_interrupt_bank(word, value);
    } else if (word == kIcsr) {
      if ((value & (kPendPendSv | kPendPendSv >> 1)) != 0) {
        set_pending(kPendSv, (value & kPendPendSv) != 0);
      }
      if ((value & (kPendSysTick | kPendSysTick >> 1)) != 0) {
        set_pending(kSysTick, (value & kPendSysTick) != 0);
      }
      if (value >> 31 != 0) set_pending(kNmi, true);
    } else if (word == kTrigger) {
      set_pending(kFirstExternal + (value & 0xff), true);
    } else if (word == kSysTickValue) {
      ticks_counted_ = 0;
      wrapped_ = false;
    } else if (!armv8_ && word >= kMpuControl && word <= kMpuLastAlias) {
      write_mpu(word, memory_.read(word, 4));
    }
  }

  bool is_fpu_enabled() const override { return (memory_.read(kCpacr, 4) & kFpuAccess) != 0; }
  void enable_fpu() override { memory_.write(kCpacr, 4, kFpuAccess); }

  bool protects_memory() const override { return mpu_enabled_; }

  // Enforces only the restrictions that apply to privileged code too.
  bool allows_access(Address address, Access access) const override {
    for (unsigned i = kRegions; i-- > 0 && address < kPrivateBus;) {
      const auto [base, attributes] = regions_[i];
      const unsigned size_bits = (attributes >> 1 & 31) + 1;
      if ((attributes & 1) == 0 || std::uint64_t{address ^ base} >> size_bits != 0) continue;
      if (size_bits >= 8 && (attributes >> (8 + (address >> (size_bits - 3) & 7)) & 1) != 0) {
        continue;  // A disabled subregion.
      }
      const unsigned permission = attributes >> 24 & 7;
      return permission != 0 && (access != Access::kWrite || permission < 4) &&
             (access != Access::kFetch || (attributes >> 28 & 1) == 0);
    }
    return true;
  }

 private:
  static constexpr unsigned kNmi = 2, kSvCall = 11, kPendSv = 14, kSysTick = 15,
                            kFirstExternal = 16;
  static constexpr Address kPrivateBus = 0xe0000000, kCycleCounter = 0xe0001004,
                           kSysTickControl = 0xe000e010, kSysTickReload = 0xe000e014,
                           kSysTickValue = 0xe000e018, kSetEnable = 0xe000e100,
                           kSetPending = 0xe000e200, kPriorities = 0xe000e400, kIcsr = 0xe000ed04,
                           kVtor = 0xe000ed08, kSystemPriorities = 0xe000ed18, kCpacr = 0xe000ed88,
                           kMpuType = 0xe000ed90, kMpuControl = 0xe000ed94, kMpuNumber = 0xe000ed98,
                           kMpuBase = 0xe000ed9c, kMpuAttributes = 0xe000eda0,
                           kMpuLastAlias = 0xe000edb8, kTrigger = 0xe000ef00;
  static constexpr std::uint32_t kBankSize = 0x80, kRegions = 8, kPendSysTick = 1U << 26,
                                 kPendPendSv = 1U << 28, kFpuAccess = 0xfU << 20;
  // Bits of CONTROL, of EXC_RETURN, and of the saved xPSR.
  static constexpr std::uint32_t kUnprivileged = 1, kProcessStack = 2, kUsesFpu = 4;
  static constexpr std::uint32_t kToProcessStack = 4, kToThread = 8, kBasicFrame = 16;
  static constexpr std::uint32_t kPadded = 1U << 9, kExceptionNumber = 0x1ff,
                                 kThumbState = 1U << 24;
  static constexpr std::uint32_t kBasicSize = 0x20, kExtendedSize = 0x68;
  static constexpr int kSaved[] = {UC_ARM_REG_R0, UC_ARM_REG_R1,  UC_ARM_REG_R2,
                                   UC_ARM_REG_R3, UC_ARM_REG_R12, UC_ARM_REG_LR};

  struct Region {
    Address base = 0;
    std::uint32_t attributes = 0;
  };

  int get_priority(unsigned number) const {
    if (number < 4) return -1;
    const Address address = number < kFirstExternal ? kSystemPriorities + number - 4
                                                    : kPriorities + number - kFirstExternal;
    return static_cast<int>(memory_.read(address, 1));
  }

  // Only an exception with a lower priority value preempts.
  int get_execution_priority() const {
    int priority = 256;
    for (const unsigned number : active_) priority = std::min(priority, get_priority(number));
    if (const int base = static_cast<int>(read_cpu_register(UC_ARM_REG_BASEPRI)); base != 0) {
      priority = std::min(priority, base);
    }
    if (read_cpu_register(UC_ARM_REG_PRIMASK) != 0 ||
        read_cpu_register(UC_ARM_REG_FAULTMASK) != 0) {
      priority = std::min(priority, 0);
    }
    return priority;
  }

  void set_pending(unsigned number, bool pending) {
    std::erase(pending_, number);
    if (pending) pending_.insert(std::ranges::upper_bound(pending_, number), number);
  }

  // Each read of SysTick advances it by a fixed step.
  std::uint32_t advance_systick() {
    const std::uint32_t reload = memory_.read(kSysTickReload, 4) & 0xffffff;
    if ((memory_.read(kSysTickControl, 4) & 1) == 0) return 0;
    ticks_counted_ += reload / 64 + 1;
    if (ticks_counted_ > reload) {
      ticks_counted_ = 0;
      wrapped_ = true;
    }
    return reload - ticks_counted_;
  }

  void write_interrupt_bank(Address word, std::uint32_t bits) {
    const unsigned index = word % kBankSize / 4;
    const bool sets = (word & kBankSize) == 0;
    if (index >= enabled_.size()) return;
    if (word < kSetPending) {
      enabled_[index] = sets ? enabled_[index] | bits : enabled_[index] & ~bits;
      return;
    }
    for (; bits != 0; bits &= bits - 1) {
      set_pending(kFirstExternal + 32 * index + std::countr_zero(bits), sets);
    }
  }

  void write_mpu(Address word, std::uint32_t value) {
    constexpr std::uint32_t kNamesRegion = 0x10;
    if (word == kMpuControl) {
      mpu_enabled_ = (value & 1) != 0;
    } else if (word == kMpuNumber) {
      region_ = value % kRegions;
    } else if ((word - kMpuBase) % 8 == 0) {
      if ((value & kNamesRegion) != 0) region_ = value % kRegions;
      regions_[region_].base = value & ~31U;
    } else {
      regions_[region_].attributes = value;
    }
  }

  // Unicorn caches the mode that it translates for, and only a write to the flags refreshes it.
  void set_status(std::uint32_t status) const {
    write_cpu_register(UC_ARM_REG_XPSR_NZCVQG, status | kThumbState);
    write_cpu_register(UC_ARM_REG_APSR_NZCV, status);
  }

  Address enter_exception(unsigned number, Address pc) {
    const std::uint32_t control = read_cpu_register(UC_ARM_REG_CONTROL);
    const std::uint32_t status = read_cpu_register(UC_ARM_REG_XPSR);
    const bool extended = (control & kUsesFpu) != 0;
    const Address top = read_cpu_register(UC_ARM_REG_SP);
    const Address frame = (top & ~7U) - (extended ? kExtendedSize : kBasicSize);
    Address slot = frame;
    const auto push = [&](std::uint32_t value) { memory_.write((slot += 4) - 4, 4, value); };
    for (const int name : kSaved) push(read_cpu_register(name));
    push(pc);
    push(status | (top % 8 != 0 ? kPadded : 0));
    for (int i = 0; extended && i < 16; ++i) push(read_cpu_register(UC_ARM_REG_S0 + i));
    if (extended) push(read_cpu_register(UC_ARM_REG_FPSCR));
    write_cpu_register(UC_ARM_REG_SP, frame);

    const std::uint32_t to_thread =
        kToThread | ((control & kProcessStack) != 0 ? kToProcessStack : 0);
    write_cpu_register(UC_ARM_REG_LR, 0xffffffe1 | (extended ? 0 : kBasicFrame) |
                                          (active_.empty() ? to_thread : 0));
    write_cpu_register(UC_ARM_REG_IPSR, number);  // This selects the main stack, and privilege.
    write_cpu_register(UC_ARM_REG_CONTROL, control & ~kUsesFpu);
    set_status(number);
    active_.push_back(number);
    return memory_.read(memory_.read(kVtor, 4) + 4 * number, 4) & ~1U;
  }

  Address return_from_exception(std::uint32_t exc_return) {
    const bool extended = (exc_return & kBasicFrame) == 0;
    const std::uint32_t control = (read_cpu_register(UC_ARM_REG_CONTROL) & kUnprivileged) |
                                  ((exc_return & kToProcessStack) != 0 ? kProcessStack : 0) |
                                  (extended ? kUsesFpu : 0);
    active_.pop_back();
    if ((exc_return & kToThread) != 0) {
      active_.clear();
      write_cpu_register(UC_ARM_REG_CONTROL, 0);  // Only a privileged thread can choose its stack.
      write_cpu_register(UC_ARM_REG_IPSR, 0);
    }
    write_cpu_register(UC_ARM_REG_CONTROL, control);

    const Address frame = read_cpu_register(UC_ARM_REG_SP);
    Address slot = frame;
    const auto pop = [&] { return memory_.read((slot += 4) - 4, 4); };
    for (const int name : kSaved) write_cpu_register(name, pop());
    const Address pc = pop();
    const std::uint32_t status = pop();
    for (int i = 0; extended && i < 16; ++i) write_cpu_register(UC_ARM_REG_S0 + i, pop());
    if (extended) write_cpu_register(UC_ARM_REG_FPSCR, pop());
    write_cpu_register(UC_ARM_REG_SP, frame + (extended ? kExtendedSize : kBasicSize) +
                                          ((status & kPadded) != 0 ? 4 : 0));
    set_status((status & ~(kPadded | kExceptionNumber)) | (active_.empty() ? 0 : active_.back()));
    return pc & ~1U;
  }

  bool armv8_;
  std::array<std::uint32_t, 16> enabled_{};
  std::vector<unsigned> pending_;  // Sorted.
  std::vector<unsigned> active_;   // The innermost last.
  std::uint32_t ticks_counted_ = 0;
  bool wrapped_ = false;
  std::array<Region, kRegions> regions_{};
  unsigned region_ = 0;
  bool mpu_enabled_ = false;
};

}  // namespace

std::unique_ptr<Processor> make_cortex_m(uc_engine* engine, Memory& memory, bool armv8) {
  return std::make_unique<CortexM>(engine, memory, armv8);
}

}  // namespace smartest::emulator
