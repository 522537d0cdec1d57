// Whether a build tree's real commands are those that its tuning asks for. While configuring,
// flags.cmake sees only part of them.
#pragma once

#include "lockfile/lock_file.h"
#include "project/project.h"

namespace smartest {

struct AppliedLockFile {
  LockFile tuning;
  std::vector<std::string> new_files;  // Those that the lock file does not list.
};

// Throws, with the remedy, unless the target's tuning is for this board, every flag of it is
// applied, none is known to miscompile, and none overrides a flag that the project has added since.
// `identity` is from identify_build(). `owned` are the units that this target's tuning is
// responsible for, and `excluded` those of them that must have no tuned flags.
AppliedLockFile require_lock_file_applied(const BuildTree& tree, const Target& target,
                                          const fs::path& variant_dir, const LockFile& identity,
                                          const std::vector<const TranslationUnit*>& owned,
                                          const std::vector<const TranslationUnit*>& excluded = {});

}  // namespace smartest
