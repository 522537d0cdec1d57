// The generated files that users commit.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "binary/measure.h"
#include "project/project.h"
#include "support/files.h"

namespace smartest {

struct TunedSource {
  std::string target;  // The tuned target, or a library that it owns.
  // "src/a.c" from the top source directory, "<build>/gen/a.c" from the top build directory,
  // "<outside>/drivers/a.c", the shortest unique tail of a path in neither, or
  // "<unity>/unity_0_c.c" for a batch of a unity build.
  std::string name;
  Arguments
      flags;  // Go last on the command line. Empty for a file that was seen and left as it is.

  auto operator<=>(const TunedSource&) const = default;
};

// What distinguishes builds of one target. Holds no path, and no value that could be a secret.
struct BuildIdentity {
  Arguments machine_flags;  // Common to all the target's own files.
  std::vector<std::string>
      definitions;  // Likewise: NAME, NAME=? for any value, or NAME=value for a board's name.
  std::vector<std::string> linker_scripts;  // Named like sources.
  std::optional<std::vector<std::string>>
      variables;                     // Cache variables such as BOARD=pico. Format 1 has none.
  std::vector<std::string> headers;  // "<digest> <name>" of each configured header.

  bool operator==(const BuildIdentity&) const = default;
};

struct LockFile {
  std::string target;
  std::string config;
  std::string processor;    // CMAKE_SYSTEM_PROCESSOR
  std::string language;     // "C" or "CXX": whose compiler the next two describe.
  std::string compiler_id;  // As CMake names it: "GNU", "Clang".
  std::string compiler_version;
  BuildIdentity identity;
  std::uint64_t seed = 1;
  Sizes baseline;
  Sizes tuned;
  std::string inputs_hash;  // Both are empty if they were not recorded, or a merge left two.
  std::string image_hash;
  std::vector<TunedSource> sources;
  Arguments link_flags;  // Their place on the command line does not matter.
  std::vector<std::string>
      classes;  // Of the options that it uses: "lto", "gc-sections", "layout" and so on.
  // The targets of a link's earlier passes, which must lay the image out alike: they get
  // `link_flags` too.
  std::vector<std::string> earlier_links;

  // These are filled in by record_inputs().
  // The project's flags that the tuned ones knowingly override.
  std::optional<std::vector<std::string>> overridden;
  // "<digest> <name>" of each validated file. The digest is "?" for a private file, "-" for a
  // generated one, and starts with "#" for a configured header.
  std::vector<std::string> inputs;
  std::vector<std::string> private_inputs;  // With their digests. These stay in the build tree.
  std::vector<std::string> switches;        // The definitions that are 0 or 1.
  bool has_private_hashes = false;  // They would let a secret be guessed, so are not committed.

  // What a merge left wrong in its file, if anything. Sources with conflicting lines are omitted.
  std::optional<std::string> merge_damage;

  bool operator==(const LockFile&) const = default;
};

// What a fresh tree needs so that the generated toolchain file alone configures it like this one.
struct ToolchainFacts {
  fs::path source_dir;
  fs::path build_dir;
  std::map<std::string, std::string> cache;  // CMakeCache.txt
};

std::string get_default_variant(std::string_view processor, std::string_view compiler_id,
                                std::string_view config);

// <output dir>/<variant>, or the directory that an earlier release wrote for it in lower case.
fs::path get_variant_directory(const fs::path& output_dir, const std::string& variant);

// <variant dir>/<target>.cmake, but for a target whose name would make that the toolchain file.
fs::path get_lock_file_path(const fs::path& variant_dir, const std::string& target);

// Every tuning in <output dir>/<variant>. One of format 1 is migrated, which runs `cmake`.
std::vector<LockFile> read_lock_files(const fs::path& variant_dir, const std::string& cmake = {});

// Fills in the hashes that were not committed, if this tree is the one that was tuned.
void read_private_hashes(const fs::path& variant_dir, const BuildTree& tree, LockFile& lock_file);

// Throws, naming SMARTEST_VARIANT, if writing would replace another board's tuning, and with the
// remedy if the directory cannot be written. Only what identifies the build need be filled in.
// Configured headers are compared only if there is a `tree`.
void check_can_write(const fs::path& variant_dir, const LockFile& lock_file,
                     const BuildTree* tree = nullptr);

// Writes <target>.cmake and .result, toolchain.cmake, ../flags.cmake and what they need, each
// atomically.
void write_lock_file(const fs::path& variant_dir, const LockFile& lock_file,
                     const ToolchainFacts& facts);

// What the generated files did to this build tree when it was last configured, so that the
// project's own commands can be told from the flags of an earlier tuning.
struct Applied {
  struct Source {
    std::string target;
    fs::path file;  // Absolute.
    Arguments flags;
  };
  std::vector<Source> sources;
  std::map<std::string, Arguments> link_flags;  // By target.
  std::map<std::string, std::string> variants;  // By target: whose tuning was applied.
};
Applied read_applied(const fs::path& build_dir, const std::string& config);

}  // namespace smartest
