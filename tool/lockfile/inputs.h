// What a tuning records of the build that it was made from, so that CMake alone can tell later
// whether the project has given a flag of its own, or changed a validated input.
#pragma once

#include <set>

#include "lockfile/lock_file.h"
#include "lockfile/public_files.h"
#include "project/project.h"

namespace smartest {

// By absolute path.
struct FilesRead {
  std::set<fs::path> all;  // Headers, linker scripts, prebuilt libraries. Sources may be left out.
  std::set<fs::path> built;  // Those of them that the build itself makes.
};

// Completes a tuning whose sources and link flags are filled in.
void record_inputs(LockFile& lock_file, const BuildTree& tree, const Target& target,
                   const FilesRead& reads, const PublicationScope& scope);

// Whether it uses a class of options that an edit can make unsafe: lto, gc-sections or layout.
bool needs_validation(const LockFile& lock_file);

// The project's flags in a command, with those of its response, configuration and specs files, as
// a list for the rules in cmake/generated/precedence.cmake.
std::string get_project_settings(const Arguments& command, const fs::path& directory);

}  // namespace smartest
