#pragma once

#include <map>
#include <string>

#include "binary/binary_image.h"

namespace smartest {

// The global symbols of an archive member or a prebuilt object. An image does not record which
// file defined a symbol without a size, or which references were weak.
struct PrebuiltSymbols {
  Names defined;
  Names weakly_referenced;
};

// By InputSection::file, for each prebuilt input of `image`. Relative paths start at
// `link_directory`. A file that cannot be read, such as a member of a thin archive, has no symbols.
std::map<std::string, PrebuiltSymbols> read_prebuilt_symbols(const BinaryImage& image,
                                                             const fs::path& link_directory);

}  // namespace smartest
