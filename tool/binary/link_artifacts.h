// The outputs of a link beside the image: the linker map, relocations and overflow diagnostics.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/text.h"

namespace smartest {

// What the linker's messages say of a link that may be too large for its memory.
struct Overflow {
  std::int64_t bytes = 0;  // Summed over the regions.
  std::string regions;
  bool other_errors = false;  // That no smaller image would fix.
};
Overflow read_overflow(std::string_view linker_output);

// The same from the regions in GNU ld's map. A script that loads data AT an address, rather than
// into a region, has only an ASSERT to say that it does not fit.
Overflow read_overflow_from_map(const fs::path& image, const fs::path& map);

// Flags that make a link write a map and keep relocations. They change no instruction, but
// --emit-relocs can shift sections (GNU ld keeps empty ones, lld swaps .eh_frame and its index), so
// take sizes and hashes from a link without them.
// Pass `gold` for that linker, which cannot keep relocations while it collects or folds sections.
// BinaryImage then reads them from the link's inputs, which it finds from the map's directory.
Arguments get_artifact_link_flags(std::string_view compiler_family, bool lto, const fs::path& map,
                                  bool gold = false);

// An unstripped link made with those flags.
struct LinkArtifacts {
  struct Object {
    fs::path file;          // Machine code, even where the link used LTO on this source.
    std::string link_name;  // As the map would name it: "dir/a.c.o" or "dir/libx.a(a.c.o)".
    Arguments command;      // Of the baseline: what compiled it, if that is known.
  };

  fs::path image;  // Empty for a static or object library, which is checked by its objects.
  fs::path map;
  std::vector<Object> objects;  // The project's own. For a candidate with LTO, none.
};

}  // namespace smartest
