// Finds paths in commands and other text by whole components: /a/build is neither a part of
// /a/build_support nor of /mnt/a/build.
#pragma once

#include <string>
#include <string_view>

#include "support/files.h"

namespace smartest {

enum class PathMatch {
  kExact,        // Only the path itself.
  kWithChildren  // Also as the directory of a longer path.
};

bool contains_path(std::string_view text, const fs::path& path,
                   PathMatch match = PathMatch::kWithChildren);

std::string replace_path(std::string text, const fs::path& path, std::string_view replacement,
                         PathMatch match = PathMatch::kWithChildren);

}  // namespace smartest
