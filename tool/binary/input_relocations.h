#pragma once

#include <vector>

#include "binary/elf_file.h"
#include "binary/link_map.h"

namespace smartest {

// Gives an image that was linked without --emit-relocs the relocations of the input sections in
// `entries`, read from their objects and archives. `directory` is where the link ran.
void import_relocations(ElfFile& image, const std::vector<MapEntry>& entries,
                        const fs::path& directory);

}  // namespace smartest
