#pragma once

#include <string>

#include "support/hash.h"
#include "support/process.h"
#include "toolchain/flag_syntax.h"

namespace smartest {

struct Compiler {
  std::string family;        // "gcc" or "clang"
  std::string version;       // "12.2.0"
  std::string architecture;  // "x86-64", "aarch64", "arm", "riscv", "avr" or "other"
  Digest identity;           // Changes with the driver, the compiler proper or the assembler.
};

// `driver` is the compiler with the flags that choose its target. Refuses all but GCC and Clang
// for ELF.
Compiler identify_compiler(const Command& driver);

}  // namespace smartest
