// Decides whether an image may be shipped. Nothing is written that has not passed here.
#pragma once

#include "config/tuning_mode.h"
#include "validate/benchmark_runner.h"
#include "validate/emulation.h"
#include "validate/static_checker.h"

namespace smartest {

struct ValidationSettings {
  Objective objective = Objective::kFlash;
  StaticCheckOptions static_checks;
  bool emulate = true;
  std::uint64_t seed = 1;  // Of the emulator's scenarios.
  std::optional<UserCommand> test;
  std::optional<double> max_slowdown_percent;
};

// What the checks measured on an image that passed.
struct ValidationReport {
  std::vector<FrameGrowth> grown_frames;
  std::vector<StackDepth> stack_depths;
  std::optional<EmulationResult> emulation;
};

using ValidationResult = std::expected<ValidationReport, Violation>;

// The build-failure, ram-growth and memory-overflow checks, which need only sizes.
CheckResult check_memory_usage(const ActionResult& image, const ActionOutput& baseline,
                               Objective objective);

class Validator {
 public:
  // `baseline` was built with kForValidation. `benchmark` is needed only for MAX_SLOWDOWN.
  // Throws if TEST fails on the baseline, or passes without a candidate.
  Validator(const TuningTarget& target, Executor& executor, const Build& baseline,
            ValidationSettings settings, BenchmarkRunner* benchmark = nullptr);

  // Runs all checks in order, on every image that `overlay` affects. Results are memoized.
  const ValidationResult& validate(const FlagOverlay& overlay);

  // Only the checks that run no code: enough for an estimate.
  ValidationResult validate_static(const FlagOverlay& overlay);

  // The emulator, set up for the baseline on first use, or why it does not support the target.
  const std::expected<EmulationCheck, std::string>& get_emulation();

  bool is_test_skipped_on_overflow() const { return skips_test_on_overflow_; }
  int get_test_run_count() const { return test_run_count_; }

 private:
  struct Candidate {
    const FlagOverlay& overlay;
    Build build;
    ValidationReport report;
  };
  using Check = CheckResult (Validator::*)(Candidate&);

  void check_test_on_baseline();
  ValidationResult run_checks(const FlagOverlay& overlay, std::initializer_list<Check> checks);
  CheckResult check_options(Candidate& candidate);
  CheckResult check_sizes(Candidate& candidate);
  CheckResult check_structure(Candidate& candidate);
  CheckResult check_emulation(Candidate& candidate);
  CheckResult check_test(Candidate& candidate);
  CheckResult check_slowdown(Candidate& candidate);

  const TuningTarget& target_;
  Executor& executor_;
  const Build& baseline_;
  ValidationSettings settings_;
  BenchmarkRunner* benchmark_;
  std::map<const Target*, StaticChecker> static_checkers_;
  std::optional<std::expected<EmulationCheck, std::string>> emulation_;
  std::map<std::pair<const Target*, std::string>, const TranslationUnit*> unit_by_link_name_;
  std::multimap<std::string, const TranslationUnit*> units_by_symbol_;
  std::map<FlagOverlay, ValidationResult> results_;
  bool skips_test_on_overflow_ = false;
  int test_run_count_ = 0;
};

}  // namespace smartest
