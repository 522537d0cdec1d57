// Which printf and scanf conversions an image requires of newlib.
#pragma once

#include <string>
#include <string_view>

#include "binary/binary_image.h"

namespace smartest {

enum class FormatFamily { printf, scanf };

struct FormatUsage {
  // Adds the conversions of one format string.
  void add_format(std::string_view format, FormatFamily family);

  bool may_use_float = false;  // Also set for an unknown format string.
  // Those beyond C89, as written: "%llu", "%zu", "%1$s".
  Names extended_conversions;
  // The functions whose format argument could not be traced to a read-only string.
  Names unresolved_callers;
  Names wide_functions;  // Such as swprintf. Their formats are not read.
};

// Traces the format argument of every call from outside newlib, through forwarding functions.
FormatUsage analyze_format_usage(const BinaryImage& image, FormatFamily family);

}  // namespace smartest
