// How the generated files name a build and its files, with no path of this machine.
#pragma once

#include <expected>
#include <map>
#include <string>
#include <vector>

#include "lockfile/lock_file.h"
#include "project/project.h"

namespace smartest {

// "src/a.c" or "<build>/gen/a.h"; empty for a file in neither tree.
std::string get_tree_relative_name(const BuildTree& tree, const fs::path& file);

// As TunedSource::name.
std::map<const TranslationUnit*, std::string> get_source_names(
    const BuildTree& tree, const std::vector<const TranslationUnit*>& units);

// Fills in the target, compiler, configuration and identity.
LockFile identify_build(const BuildTree& tree, const Target& target,
                        const std::vector<const TranslationUnit*>& own_units);

// The values of a command's -D flags: NAME or NAME=value.
std::vector<std::string> get_definitions(const Arguments& command);

using IdentityMatch = std::expected<void, std::string>;  // The error is the mismatch reason.

// Whether `present` is the build that `old`, from `variant_dir`, was made for. Another version of
// the compiler and other values of definitions are the same build.
IdentityMatch match_identity(const fs::path& variant_dir, const LockFile& old,
                             const LockFile& present, const BuildTree* tree);

}  // namespace smartest
