#pragma once

#include <functional>
#include <string>
#include <vector>

#include "config/search_space.h"
#include "toolchain/compiler.h"

namespace smartest {

// The classes that ALLOW takes.
const std::vector<std::string>& get_option_classes();

// Everything that decides which options one file is searched over.
struct SpaceRequest {
  Compiler compiler;
  std::string language;     // "c" or "c++"
  Arguments compile_flags;  // The project's own command, whose flags are never reversed.
  Arguments link_flags;
  std::string kind;  // "executable", "shared", "static" or "object"
  std::vector<std::string> allow;
  std::vector<std::string> forbid;  // Globs over flags.
  bool for_speed = false;           // Time objectives search up to -O3.
  bool lto = false;     // The search is over LTO links, so a value may need link flags too.
  bool passes = false;  // Fill SearchSpace::passes.
  fs::path directory;   // Where the compile runs, for the files of flags that it names.
  fs::path link_directory;
  bool is_linked_elsewhere = false;  // Another image contains the file too, or it is installed.
  bool has_optimize_pragma = false;  // Its preprocessed text has `#pragma GCC optimize`.
};

// Whether the user's compiler and linker accept each value without a diagnostic, on a trivial
// program. Results are cached and probes run in parallel, so a large batch is cheapest.
using FlagProber = std::function<std::vector<bool>(const std::vector<Value>&)>;

struct Omission {
  std::string flag;
  std::string reason;
};

struct Selection {
  SearchSpace space;  // Image-wide options too. In command-line order: the -O level comes first.
  std::vector<Omission> omitted;
};

// The options of rules/ that apply to the request. LTO itself is not one: it has a separate search.
// Two classes count as allowed where they add nothing to what the project does: lto, whose options
// only adjust an LTO link, and bind-now, in a program that already binds when it is loaded.
Selection select_space(const SpaceRequest& original_request, const FlagProber& prober);

}  // namespace smartest
