#pragma once

#include <optional>
#include <unordered_map>

#include "machine.h"
#include "validate/emulation_result.h"

namespace smartest::emulator {

// A byte of a variable that a handler writes, and that the baseline's thread code accesses only
// while that interrupt is masked or disabled, is not accessed by the candidate's while it is not.
class LocksetCheck {
 public:
  // Installs a watcher in each machine.
  LocksetCheck(Machine& baseline, Machine& candidate);
  LocksetCheck(const LocksetCheck&) = delete;
  LocksetCheck& operator=(const LocksetCheck&) = delete;

  // The candidate reproduced the first `match_count` events of `expected`.
  void finish_scenario(const Trace& expected, std::size_t match_count);
  // Later runs only add to what the handlers write.
  void stop_watching_threads() { watches_threads_ = false; }
  std::optional<EmulationResult> find_mismatch() const;

 private:
  using InterruptSet = Machine::InterruptSet;

  struct BaselineByte {
    InterruptSet writers;
    InterruptSet masked;  // During some access by thread code, after it was first enabled.
    InterruptSet unmasked;
  };

  struct UnmaskedAccess {
    InterruptSet interrupts;
    std::size_t next_event = 0;
  };

  void watch_baseline(Access access, Address address, unsigned size);
  void watch_candidate(Address address, unsigned size);

  Machine& baseline_;
  Machine& candidate_;
  bool watches_threads_ = true;
  std::unordered_map<Address, BaselineByte> baseline_bytes_;
  std::unordered_map<Address, InterruptSet> candidate_bytes_;  // The unmasked interrupts.
  std::unordered_map<Address, UnmaskedAccess> scenario_accesses_;
};

}  // namespace smartest::emulator
