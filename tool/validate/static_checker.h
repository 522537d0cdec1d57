#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "binary/link_artifacts.h"
#include "binary/measure.h"
#include "validate/violation.h"

namespace smartest {

struct FrameGrowth {
  std::string function;
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// The deepest path of direct calls from the entry point, a handler, an export or a function whose
// address is taken. Recursion counts once.
struct StackDepth {
  std::string root;  // Demangled.
  std::int64_t before = 0;
  std::int64_t after = 0;
};

struct StaticCheckResult {
  std::vector<Violation> violations;
  std::vector<FrameGrowth> grown_frames;   // The largest growth first.
  std::vector<StackDepth> stack_depths;    // The deepest first.
  std::optional<std::int64_t> stack_size;  // Of the main stack, where the image tells it.
};

// How much deeper the stack may get from any root: the larger of the two figures.
struct StackGrowthLimit {
  std::int64_t bytes = 0;
  double percent = 0;
};

struct StaticCheckOptions {
  bool allow_fast_math = false;
  bool allow_no_hardening = false;
  std::optional<StackGrowthLimit> max_stack_growth;  // No value: the default limits.
  Constraints constraints;
};

// Compares candidates with the baseline for the ways that firmware breaks.
class StaticChecker {
 public:
  // Reads all that it needs; the files may then go.
  explicit StaticChecker(const LinkArtifacts& baseline, const StaticCheckOptions& options = {});
  StaticChecker(StaticChecker&&) noexcept;
  ~StaticChecker();

  StaticCheckResult check(const LinkArtifacts& candidate) const;

  // The functions and variables (clones folded) of a baseline object that the link threw away,
  // as dead code or as a second copy. No value if the object was not linked at all.
  std::optional<std::vector<std::string>> get_discarded_symbols(const std::string& link_name) const;

 private:
  struct Baseline;
  std::unique_ptr<const Baseline> baseline_;
  StaticCheckOptions options_;
};

}  // namespace smartest
