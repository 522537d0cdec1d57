// How GCC and Clang read a command line. All of it comes from one table, in flag_syntax.cpp.
// The linker's own options are in link_command.h.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/text.h"

namespace smartest {

enum class FlagRole : std::uint8_t {
  kOperand,       // No flag: the compiler itself, a source, an object or a library.
  kOutput,        // -o
  kLanguage,      // -x
  kMachine,       // Chooses the processor, the ABI or the toolchain.
  kPreprocessor,  // Means nothing to text that is already preprocessed.
  kDependencies,  // Asks for a Makefile rule, or shapes it.
  kSideFile,      // Only writes a file, which it may name or put in the working directory.
  kBesideOutput,  // Writes a file next to the one that -o names, and so follows it.
  kLinker,        // Is passed on to the linker.
  kOther,
};

// A flag with its argument, or an operand.
struct ParsedArgument {
  std::vector<std::string> words;  // As written.
  std::string name;  // "-I" for both "-Ix" and "-I x". The whole word, if the table has no row.
  std::string value;
  FlagRole role = FlagRole::kOther;
};

// Loses nothing, but gives each flag of a -Wp, or -Wa, list a list of its own if their roles
// differ.
std::vector<ParsedArgument> parse_arguments(const Arguments& command);

// The flags that choose the machine and the toolchain: -m..., --target, --specs...
Arguments get_machine_flags(const Arguments& command);

// Without the flags that would write a dependency file, a listing or a dump in the user's tree.
Arguments remove_side_file_flags(const Arguments& command);

// For compiling preprocessed text: without -I, -D, -include and the like, or dependency flags.
// The caller still has to replace the source and any -x.
Arguments remove_preprocessor_flags(const Arguments& command);

// Whether the last of -flto and -fno-lto turns it on.
bool enables_lto(const Arguments& command);

// Every -O flag of the compiler itself, in order. The last is in force.
std::vector<std::string> get_optimisation_levels(const Arguments& command);

}  // namespace smartest
