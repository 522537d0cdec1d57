#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/hash.h"

namespace smartest {

class ElfFile;

struct Sizes {
  std::int64_t flash = 0;  // Loaded bytes: code, constants and the image of initialised data.
  std::int64_t ram = 0;    // Static data, initialised or not.

  bool operator==(const Sizes&) const = default;
};

// The bytes of one function or variable, with its compiler-made clones (f.isra.0, f.cold, ...).
struct SymbolSize {
  std::string name;  // As linked, so mangled. Empty for bytes that no symbol covers.
  Sizes sizes;
  bool is_function = false;
  std::string file;  // In an image: the source's base name, for a local symbol.
  std::vector<std::string>
      uses;  // In an object: its other symbols whose sections this one's sections refer to.
};

struct Measurement {
  Sizes sizes;
  // Of the loaded sections, and in an object their relocations. Debug information, the build ID
  // and the numbering of local labels do not count.
  Digest fingerprint;
  std::vector<SymbolSize> symbols;     // They add up to `sizes`.
  std::vector<std::string> undefined;  // Symbols that it needs from elsewhere, sorted.
  bool bitcode = false;                // An LTO object with no machine code: all else is empty.
  std::int64_t flashed = 0;            // See get_flashed_size().
};

// Measures an object, executable or shared library. Throws on a truncated or foreign file.
// The link's map, if there is one, tells `flashed` where the memory regions are.
Measurement measure(const fs::path& file, const fs::path& map = {});

// Measurement::symbols of a file that is already parsed.
std::vector<SymbolSize> measure_symbols(const ElfFile& file);

// A symbol's name without the suffixes of clones.
std::string fold_clones(std::string_view symbol);

}  // namespace smartest
