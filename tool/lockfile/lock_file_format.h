// The text of the generated files. Only this directory and the tests need this.
#pragma once

#include <string>
#include <string_view>

#include "lockfile/lock_file.h"
#include "lockfile/shared_rules.h"

namespace smartest {

// Of the tuning files, and of the code that applies them.
inline constexpr int kLockFileFormat = 2;

// <target>.cmake holds what changes only when flags do, so that branches merge.
std::string format_lock_file(const LockFile& lock_file);
bool is_lock_file(std::string_view text);
// Whether it ends before its flags, or within a command. load.cmake has the same rule.
bool is_truncated(std::string_view text);
int parse_format_number(std::string_view text);
LockFile parse_lock_file(std::string_view text, const fs::path& name_for_errors);

// <target>.result holds what every run changes: sizes, hashes and inputs. Its checksum covers the
// lock file too, so that a mixture of two runs is detected.
std::string format_result(const LockFile& lock_file, const std::string& lock_file_text,
                          const SharedRules& rules);
void parse_result(std::string_view text, LockFile& lock_file);

// LockFile::classes, and those that its flags show.
std::vector<std::string> get_used_classes(const LockFile& lock_file, const SharedRules& rules);

// The file cmake/generated/<name> of the installation, with each @KEY@ replaced.
std::string fill_template(const fs::path& name, const std::map<std::string, std::string>& values);

BuildTree make_build_tree(const ToolchainFacts& facts);
std::string format_toolchain(const fs::path& variant_dir, const LockFile& lock_file,
                             const ToolchainFacts& facts);

}  // namespace smartest
