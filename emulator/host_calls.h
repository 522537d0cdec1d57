#pragma once

#include <optional>
#include <string>

#include "processor.h"

namespace smartest::emulator {

// A request of the firmware to its debugger or simulator. Nothing reaches the host: there are no
// files but the console, no input and no time.
struct HostCall {
  std::string output;
  std::optional<std::uint32_t> exit_status;
};

// These handle the call that the processor's registers describe, and write its result to them.
HostCall handle_semihosting(const Processor& processor, Memory& memory);
HostCall handle_system_call(const Processor& processor, Memory& memory);  // As newlib's for RISC-V.

}  // namespace smartest::emulator
