#pragma once

#include <set>
#include <string>
#include <string_view>

#include "binary/elf_file.h"

namespace smartest {

// What .ARM.attributes says of the whole file. Both are 0 if it has no such section.
struct ArmAttributes {
  unsigned architecture = 0;  // Tag_CPU_arch
  unsigned profile = 0;       // Tag_CPU_arch_profile: 'A', 'R', 'M' or 'S' (A or R).

  bool excludes_m_profile() const { return profile != 0 && profile != 'M'; }
};
ArmAttributes read_arm_attributes(const ElfFile& file);

// Several RISC-V extensions share encodings, so an instruction cannot be decoded without this.
struct RiscVIsa {
  unsigned word_size = 4;
  // In lower case, without versions. Has "zcf" and "zcd" where "c" implies them.
  std::set<std::string, std::less<>> extensions;

  bool has_extension(std::string_view name) const { return extensions.contains(name); }
};
// The union of Tag_RISCV_arch, the mapping symbols and the ELF header's flags.
RiscVIsa read_riscv_isa(const ElfFile& file);

}  // namespace smartest
