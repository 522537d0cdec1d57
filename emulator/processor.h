#pragma once

#include <unicorn/unicorn.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memory.h"

namespace smartest::emulator {

enum class Access : std::uint8_t { kRead, kWrite, kFetch };

// The parts of a processor that Unicorn lacks: exceptions, interrupts, timers and memory
// protection. Time never depends on the instruction count, since two builds must read the same
// values.
class Processor {
 public:
  // How execution continues after an exception or a system instruction.
  struct Continuation {
    enum class Action : std::uint8_t { kContinue, kSleep, kSemihost, kSystemCall, kFault };

    Action action = Action::kContinue;
    Address pc = 0;
    std::string fault;  // As Trace::end_reason.
    bool returns_from_handler = false;
  };

  // Unicorn's numbers for the registers.
  struct Registers {
    int pc;
    int stack_pointer;
    std::array<int, 4> arguments;  // Three, and a system call's number.
    std::vector<int> all;          // Those that can hold a loop's state, the numbered ones first.
  };

  virtual ~Processor() = default;
  virtual std::unique_ptr<Processor> clone() const = 0;
  virtual const Registers& get_register_ids() const = 0;

  virtual Address reset(Address start) = 0;  // Returns the first instruction.
  // `exception` is Unicorn's number; none for an Instruction::Kind::kSystem. `pc` is the
  // instruction that raised it.
  virtual Continuation handle_exception(std::optional<unsigned> exception, Address pc) = 0;

  virtual std::vector<unsigned> get_enabled_interrupts() const = 0;  // The timer first.
  virtual bool is_timer(unsigned interrupt) const = 0;
  virtual void raise_interrupt(unsigned interrupt) = 0;
  virtual bool is_pending(unsigned interrupt) const = 0;
  virtual bool has_pending_interrupt() const = 0;
  virtual Address take_pending_interrupt(Address pc) = 0;  // Returns `pc` if all are masked.
  // Whether thread code has masked `interrupt`, by priority or globally.
  virtual bool is_masked(unsigned interrupt) const = 0;
  // Enters the handler even if `interrupt` is disabled or masked, and returns its address.
  virtual Address force_interrupt(unsigned interrupt, Address pc) = 0;
  virtual std::size_t get_exception_depth() const = 0;  // 0 in thread code.
  virtual unsigned get_last_exception() const = 0;      // The number of the last one entered.

  // The processor's own memory-mapped registers; no value for any other address. Every write is
  // reported, after it is stored in memory.
  virtual std::optional<std::uint32_t> read_mapped_register(Address word) = 0;
  virtual void on_register_write(Address address, std::uint32_t value) = 0;

  virtual Address get_jump_table_address() const { return 0; }  // Of RISC-V's Zcmt.

  virtual bool is_fpu_enabled() const = 0;
  virtual void enable_fpu() = 0;
  virtual bool protects_memory() const { return false; }
  virtual bool allows_access(Address, Access) const { return true; }

  std::uint32_t read_cpu_register(int name) const {
    std::uint64_t value = 0;
    uc_reg_read(engine_, name, &value);
    return static_cast<std::uint32_t>(value);
  }

  void write_cpu_register(int name, std::uint32_t value) const {
    const std::uint64_t wide = value;
    uc_reg_write(engine_, name, &wide);
  }

 protected:
  Processor(uc_engine* engine, Memory& memory) : engine_(engine), memory_(memory) {}
  Processor(const Processor&) = default;

  // A cycle counter. It accelerates while the program only polls it, so waits are short.
  std::uint64_t read_clock() {
    clock_reads_ += clock_reads_ < 20 ? 1 : 0;
    return clock_ += 16U << clock_reads_;
  }

  uc_engine* engine_;
  Memory& memory_;
  std::uint64_t clock_ = 0;
  unsigned clock_reads_ = 0;  // Since a register was last written.
};

std::unique_ptr<Processor> make_cortex_m(uc_engine* engine, Memory& memory, bool armv8);
std::unique_ptr<Processor> make_risc_v(uc_engine* engine, Memory& memory, bool rv32e);

}  // namespace smartest::emulator
