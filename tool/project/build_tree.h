// What CMake knows of a build tree, from its cache and its File API.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/process.h"

namespace smartest {

// A library comes before what can link it.
enum class TargetKind { kObjectLibrary, kStaticLibrary, kSharedLibrary, kExecutable };

std::string to_string(TargetKind kind);  // As in rules/: "object", "static", "shared", "executable"

struct BuildTree {
  struct Language {
    std::string compiler;
    std::string id;
    std::string version;
  };

  fs::path source_dir;
  fs::path build_dir;
  std::string generator;
  std::string config;
  std::string processor;
  bool cross_compiling = false;
  std::map<std::string, Language> languages;  // "C" and "CXX", where enabled.
  std::map<std::string, std::string> cache;
  fs::path platform_dir;  // Where CMake keeps what it detected of the compilers.

  std::string get_cache_variable(const std::string& name) const;  // Empty if not set.
  bool uses_ninja() const { return generator.starts_with("Ninja"); }
  std::vector<std::string> get_build_tool() const;  // The start of a Ninja or Make command.

  // Not <build>/smartest in an in-source build, where that is the directory that users commit.
  fs::path get_work_directory() const {
    return build_dir / (build_dir == source_dir ? "CMakeFiles/smartest" : "smartest");
  }
};

// The cache alone: the configuration, the processor and the languages stay empty.
BuildTree open_build_tree(const fs::path& build_dir);

// The first time, this has CMake generate the tree again, to answer the File API. `config` may be
// empty, unless the tree has several and no default.
BuildTree read_build_tree(const fs::path& build_dir, const std::string& config);

// The same for a tree whose last run of CMake answered the File API. Never runs CMake.
BuildTree read_generated_build_tree(const fs::path& build_dir, const std::string& config);

// Has the next run of CMake in this directory answer the File API.
void request_file_api(const fs::path& build_dir);

// Lets CMake catch up with edits to the project, as the next build would.
void regenerate(const BuildTree& tree);

// Runs the tree's Ninja or Make, and throws if it fails.
void run_build_tool(const BuildTree& tree, const Arguments& arguments);

// The executables and libraries of one configuration.
struct CodeModel {
  struct Source {
    std::string language;  // As CMake names it.
    Arguments own_flags;   // Given to this source rather than to its target.
  };
  struct Target {
    std::string name;
    TargetKind kind;
    std::vector<fs::path> artifacts;     // Of an object library, its objects.
    std::map<fs::path, Source> sources;  // Those that it compiles.
  };

  std::vector<Target> targets;
  std::set<std::string> installed;  // The names of the files that `cmake --install` copies.
};

CodeModel read_code_model(const BuildTree& tree);

// The templates and data in the source tree that configuring reads.
std::set<fs::path> get_configure_inputs(const BuildTree& tree);

fs::path resolve_path(const fs::path& directory, const fs::path& path);

}  // namespace smartest
