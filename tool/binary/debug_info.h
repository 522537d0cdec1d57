#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "support/files.h"

namespace smartest {

// Maps addresses to source locations. Results are empty where the DWARF is missing or damaged.
class DebugInfo {
 public:
  explicit DebugInfo(const fs::path& image);
  ~DebugInfo();

  // "src/log.c:12", named from `source_dir`. For code that was inlined from a header elsewhere,
  // it is the line in `source_dir` that called it.
  std::string find_source_line(std::uint64_t address, const fs::path& source_dir) const;

  // The source that was compiled into the function or variable at an address, named from the
  // nearest directory that also holds the build.
  std::string find_source_file(std::uint64_t address) const;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace smartest
