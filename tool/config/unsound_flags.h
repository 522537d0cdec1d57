// Flags that are known to miscompile under some conditions: the `unsound` lines of rules/.
#pragma once

#include <optional>
#include <string>

#include "project/project.h"
#include "toolchain/compiler.h"

namespace smartest {

// Each list is normalized, as by normalize_flags().
struct TunedSettings {
  Arguments project;  // Of the project's compile command.
  Arguments tuned;    // Added to that command.
  // Of the whole link command, if it generates the file's code, as under LTO.
  std::optional<Arguments> lto_link;
};

// The first flag of `settings.tuned` that miscompiles the file, with the reason.
std::optional<std::string> find_unsound_flag(const Compiler& compiler,
                                             const TunedSettings& settings);

// The same for `unit` with `tuned_flags`, when `target` is linked with `tuned_link_flags`.
std::optional<std::string> find_unsound_flag(const Compiler& compiler, const TranslationUnit& unit,
                                             const Arguments& tuned_flags, const Target& target,
                                             const Arguments& tuned_link_flags);

}  // namespace smartest
