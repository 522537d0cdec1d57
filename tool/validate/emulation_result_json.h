#pragma once

#include <nlohmann/json.hpp>

#include "validate/emulation_result.h"

namespace smartest {

// How the emulator hands a result to the tuner.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(EmulationResult, unsupported_reason, mismatch, kind,
                                                symbols, scenarios, accesses, code_bytes,
                                                code_bytes_run, functions_not_run, limit,
                                                instructions_before, instructions_after,
                                                stack_before, stack_after)

}  // namespace smartest
