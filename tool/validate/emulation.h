#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "build/cache.h"
#include "support/files.h"
#include "validate/emulation_result.h"

namespace smartest {

// Runs two builds of firmware in smartest-emulator and compares their peripheral accesses.
// Both images must be unstripped links made with --emit-relocs. Results depend only on the images,
// the seed and the functions, and are cached by them. They contain no data value of either image.
//
// If the emulator should run and cannot (it is missing, runs out of memory, is killed or crashes),
// create() and compare() throw Error, and nothing is cached.
class EmulationCheck {
 public:
  // Generates the scenarios. The error says why the emulator does not support `baseline`, to
  // follow "not run: ". Coverage is of `own_functions` (mangled, clones folded), or of all
  // functions if that is empty. `cache` must outlive the check; the file `baseline` need not.
  static std::expected<EmulationCheck, std::string> create(const fs::path& baseline, Cache& cache,
                                                           std::uint64_t seed,
                                                           std::vector<std::string> own_functions);

  // The candidate passes only if both `unsupported_reason` and `mismatch` are empty.
  EmulationResult compare(const fs::path& candidate) const;

  // The baseline's functions (mangled, clones folded) of which the scenarios execute at least one
  // instruction. A function that the baseline only has inlined is not among them.
  const std::set<std::string>& get_executed_functions() const { return executed_functions_; }

 private:
  explicit EmulationCheck(Cache& cache) : cache_(&cache) {}

  fs::path get_path(std::string_view name) const { return directory_->path() / name; }

  Cache* cache_;
  std::unique_ptr<TemporaryDirectory> directory_ = std::make_unique<TemporaryDirectory>();
  Digest key_;
  std::set<std::string> executed_functions_;
};

}  // namespace smartest
