// Preprocesses translation units, and derives the content keys of their compiles.
//
// A key covers the compiler's identity, the command, the preprocessed source and the bytes of every
// file that it read. Each run preprocesses every unit once, which also detects a new header that
// shadows an old one. The paths of the source and build directories are omitted, so that trees can
// share a cache; where they matter, through __FILE__, the preprocessed text contains them.
#pragma once

#include <optional>

#include "build/cache.h"
#include "build/input_digests.h"
#include "build/runner.h"
#include "project/project.h"
#include "toolchain/compiler.h"
#include "toolchain/flag_syntax.h"

namespace smartest {

// As SOURCE_DATE_EPOCH: the time that candidates get for __DATE__ and __TIME__.
inline constexpr std::string_view kFixedEpoch = "68255998";

struct Compile {
  const TranslationUnit* unit;
  Arguments flags;  // Appended to the project's own.
};

struct UnitScan {
  const Compiler* compiler = nullptr;
  Digest digest;
  Digest portable_digest;  // Equal on another machine that would compile the same code.
  std::vector<const InputDigests::File*> files;  // Sorted by address.
  fs::path text;                                 // Preprocessed, in scratch space.
  std::int64_t text_size = 0;
  bool mentions_date = false;
  bool uses_date = false;    // And SOURCE_DATE_EPOCH does not fix it.
  bool embeds_path = false;  // Contains the path of the source or build directory.
  bool has_optimize_pragma = false;
  bool imports_modules = false;
  std::optional<ResourceUsage> usage;  // Of its first compile.
};

class UnitScanner {
 public:
  // `root_directories` are omitted from keys: the build directory, then the source directory.
  UnitScanner(Runner& runner, Cache& cache, std::vector<fs::path> root_directories);

  // Must precede any other use of a unit. Throws if one cannot be preprocessed.
  void scan_units(const std::vector<const TranslationUnit*>& units);

  // Returns the diagnostics of the units that cannot be preprocessed.
  std::map<const TranslationUnit*, std::string> try_scan_units(
      const std::vector<const TranslationUnit*>& units);

  // For use inside the user's build, which has just updated the objects of `units`: a unit whose
  // object is unchanged since an earlier scan takes that scan's key, and is not preprocessed again.
  void load_scans(const std::vector<const TranslationUnit*>& units);
  void store_scans(const std::vector<const TranslationUnit*>& units);

  const UnitScan& get_scan(const TranslationUnit& unit) const { return scans_.at(&unit); }
  const Compiler& get_compiler(const TranslationUnit& unit);
  void record_usage(const TranslationUnit& unit, const ResourceUsage& usage);

  // Returns a unit that compiles the preprocessed `text` with the flags of `original`, but with no
  // warnings and, where that cannot change the code, no debug information.
  const TranslationUnit& add_preprocessed(const TranslationUnit& original, const std::string& text);

  // The flags of `compile`, and those that must accompany them here and in the user's build.
  Arguments add_companion_flags(const Compile& compile) const;

  // All that a candidate's compile appends to the project's command.
  Arguments get_appended_flags(const Compile& compile) const;

  Digest compute_key(const Compile& compile) const;
  fs::path get_object_path(const fs::path& directory, const Compile& compile) const;

  Arguments remove_root_paths(Arguments arguments) const;
  bool is_generated(const fs::path& file) const;

  InputDigests input_digests;

 private:
  void read_scan(const TranslationUnit& unit, const fs::path& text_file);

  Runner& runner_;
  Cache& cache_;
  std::vector<fs::path> root_directories_;
  TemporaryDirectory text_directory_;
  std::map<Arguments, Compiler> compilers_;
  std::map<const TranslationUnit*, UnitScan> scans_;
  std::deque<TranslationUnit> preprocessed_units_;
};

[[noreturn]] void throw_unbuildable(const TranslationUnit& unit, const std::string& messages);

// Returns the flags that are the same on any machine.
Arguments remove_path_flags(Arguments flags);

bool uses_precompiled_header(const TranslationUnit& unit);

// Whether `flags` contain directives for cmake/launch.sh.
bool needs_launcher(const Arguments& flags);

}  // namespace smartest
