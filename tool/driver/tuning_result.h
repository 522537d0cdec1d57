// Everything that a run has found. The report is a function of it.
#pragma once

#include "driver/build_environment.h"
#include "optimize/class_estimates.h"
#include "optimize/reference_flags.h"
#include "report/report.h"

namespace smartest {

// Where the bytes of the baseline and of the tuned image are.
struct ImageAnalysis {
  ActionOutput baseline;
  ActionOutput tuned;
  std::vector<Report::File> files;  // Without remarks; in the order of TuningTarget::units.
  std::optional<Report::Libraries> libraries;
  std::optional<std::int64_t> flashed_size;  // Only with MAX_FLASH.
  // The values passed to the build. Any may be a secret, and a tool's message may quote it.
  std::vector<std::string> sensitive_values;
};

ImageAnalysis analyze_image(const TuningJob& job, Executor& executor, const Build& baseline,
                            const FlagOverlay& overlay);

struct TuningResult {
  TuningConfig config;
  TuningLog log;
  ValidationReport validation;
  ReferenceFlagsResult reference_flags;
  std::vector<ClassEstimate> class_estimates;
  std::optional<Report::Measured> benchmark;
  ImageAnalysis analysis;

  ExecutionCounters counters;
  int test_run_count = 0;
  double seconds = 0;
  double compiler_seconds = 0;
  double cpu_seconds = 0;
};

Report create_report(const TuningJob& job, const TuningResult& result);

}  // namespace smartest
