// A digest lets a reader test guesses of a file's contents. So one is committed only on positive
// evidence that whoever can read the output directory can also read the file.
#pragma once

#include <set>
#include <vector>

#include "project/project.h"

namespace smartest {

struct PublicationScope {
  fs::path output_directory;            // Where the lock files will be committed.
  std::vector<fs::path> public_inputs;  // Files and directories named in PUBLIC_INPUTS.
};

class PublicFiles {
 public:
  // Runs git and the compilers of `target`. A command that fails contributes no evidence.
  PublicFiles(const BuildTree& tree, const Target& target, const PublicationScope& scope);

  // Whether `file`, with its symbolic links resolved, is distributed with the output directory,
  // belongs to the toolchain, or is named in PUBLIC_INPUTS.
  bool contains(const fs::path& file) const;

 private:
  std::set<fs::path> files_;
  std::set<fs::path> directories_;  // Public with all that is below them.
};

}  // namespace smartest
