#pragma once

#include <string>

#include "binary/binary_image.h"

namespace smartest {

// What an image that links the full newlib requires in order to work with newlib-nano.
struct NanoRequirements {
  Arguments link_flags;  // --specs=nano.specs, and -u for each floating-point formatter.
  std::string remedy;    // Names those flags, and the source changes that must precede them.
};

NanoRequirements find_nano_requirements(const BinaryImage& image);

}  // namespace smartest
