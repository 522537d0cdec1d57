#pragma once

#include <map>
#include <string>
#include <string_view>

#include "support/files.h"
#include "support/hash.h"

namespace smartest {

// The contents of the files that results depend on, each read once.
class InputDigests {
 public:
  struct File {
    std::string path;
    Digest content;
    std::string stamp;  // Taken before the content was read.
  };

  const File& get_file(const std::string& path);

  // Throws if the file was written since it was read, before a result is stored under a wrong key.
  static void require_unchanged(const File& file);

 private:
  std::map<std::string, File> files_;
};

// The prerequisites in a compiler's Make-style dependency file.
std::vector<std::string> read_dependencies(std::string_view text);

}  // namespace smartest
