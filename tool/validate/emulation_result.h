#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace smartest {

// The comparison of a candidate with the baseline. No text in it quotes a value or a data address,
// since those may come from a secret definition.
struct EmulationResult {
  // Why the candidate cannot be emulated as far as the baseline, to follow "not run: ". Such a
  // candidate has not passed. If this is set, the other fields but `symbols` are empty.
  std::string unsupported_reason;

  // How the candidate differs, for users: "uart_init writes a different value to a register than
  // the baseline". Empty if the two behave alike.
  std::string mismatch;
  // The category of `mismatch`: "access", "fault", "hang", "initial-value", "busy-wait",
  // "alignment", "critical-section" or "handler-latency". The last implies that no other applies.
  std::string kind;
  // The functions or variables involved, likeliest first. Mangled, with clones folded.
  std::vector<std::string> symbols;

  // The rest is set only if the candidate passed, or if `kind` is "handler-latency".
  std::int64_t scenarios = 0;
  std::int64_t accesses = 0;  // Compared, over all scenarios.

  // Instructions in the baseline's own functions, in bytes, and how many of those were executed.
  std::int64_t code_bytes = 0;
  std::int64_t code_bytes_run = 0;
  std::vector<std::string> functions_not_run;  // Largest first. Mangled, with clones folded.
  // What truncated the scenarios, if anything: "rom_call jumps outside the image's code".
  std::string limit;

  // Executed from reset in the longest scenario, without the waits for interrupts.
  std::int64_t instructions_before = 0;
  std::int64_t instructions_after = 0;
  // The peak usage of any one stack in any scenario, in bytes.
  std::int64_t stack_before = 0;
  std::int64_t stack_after = 0;
};

}  // namespace smartest
