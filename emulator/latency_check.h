#pragma once

#include <map>
#include <optional>
#include <set>

#include "scenario.h"
#include "validate/emulation_result.h"

namespace smartest::emulator {

// An interrupt handler, with its callees, executes at most 10% or 20 instructions (whichever is
// more) beyond the baseline's on the same input.
class LatencyCheck {
 public:
  LatencyCheck(Machine& baseline, Machine& candidate, const Loader& loader)
      : baseline_(baseline), candidate_(candidate), loader_(loader) {}

  // The first `match_count` events of the two traces are equivalent.
  void add_scenario(const Scenario& scenario, const Trace& expected, const Trace& actual,
                    std::size_t match_count);
  // Forces each interrupt whose handler no scenario has measured.
  void probe_unmeasured_handlers();
  // If a handler exceeds the limit, sets the mismatch, kind and symbols of `result`. The callees
  // in `symbols` are among `own_functions`, unless that is empty.
  void report_slow_handler(const std::vector<std::string>& own_functions,
                           EmulationResult& result) const;

 private:
  struct SlowRun {
    Overrides overrides;
    HandlerRun expected;  // `instructions` excludes polling.
    HandlerRun actual;
  };

  // The last register access of thread code, in the scenario that has covered most code by then.
  struct ProbePoint {
    Overrides overrides;
    std::uint32_t event = 0;
    std::size_t coverage = 0;
  };

  void compare_runs(const Overrides& overrides, const Trace& expected, const Trace& actual,
                    std::size_t match_count);
  void update_probe_point(const Scenario& scenario, const Trace& expected, std::size_t match_count);
  void probe_handler(const ProbePoint& point, unsigned interrupt, bool sets_status_bits);

  Machine& baseline_;
  Machine& candidate_;
  Loader loader_;
  std::set<unsigned> measured_interrupts_;
  std::optional<ProbePoint> probe_point_;
  std::map<unsigned, std::vector<SlowRun>> slow_runs_;  // By interrupt; the few that grew most.
};

}  // namespace smartest::emulator
