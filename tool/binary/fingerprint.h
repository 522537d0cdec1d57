#pragma once

#include "binary/elf_file.h"
#include "support/hash.h"

namespace smartest {

// Of an image, what it loads where. Of an object, all that can change an image made from it.
Digest compute_fingerprint(const ElfFile& file);

}  // namespace smartest
