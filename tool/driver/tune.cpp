// The pipeline of a tuning run.
#include "driver/tune.h"

#include <sys/resource.h>

#include <utility>

#include "config/lowering.h"
#include "driver/console_observer.h"
#include "driver/generated_files.h"
#include "driver/reference_check.h"
#include "driver/tuning_result.h"
#include "optimize/optimizer.h"
#include "support/error.h"

namespace smartest {
namespace {

double get_cpu_seconds() {
  double seconds = 0;
  for (const auto processes : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(processes, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  }
  return seconds;
}

// SCOPE function and passes need a TEST if the target can be run. Returns the functions for which
// emulation replaces it, or null if no replacement is needed.
const std::set<std::string>* require_test_or_emulation(const TuningJob& job, Validator& validator) {
  const Settings& settings = job.settings;
  const bool can_run = job.target.cmake_target->kind == TargetKind::kExecutable &&
                       (!job.get_tree().cross_compiling || !settings.emulator.empty());
  if (settings.scope < Scope::kFunction || !can_run || !settings.test.empty()) return nullptr;
  if (const auto& emulation = validator.get_emulation())
    return &emulation->get_executed_functions();
  throw Error(
      "SCOPE {} uses the compiler in ways that few others test, so it needs a TEST that runs '{}'.",
      to_string(settings.scope), job.get_name());
}

// The best of many noisy scores is mostly chance, so a measured result must win again.
TuningConfig confirm_measured_gain(const SearchContext& context, BenchmarkRunner& benchmark,
                                   const TuningConfig& config) {
  if (is_size_objective(context.settings.objective) || config.empty()) return config;
  context.observer.start_stage("confirming the gain", 0);
  const FlagOverlay overlay = lower_config(config);
  if (benchmark.confirm_gain(overlay, context.executor.measure(overlay))) return config;
  context.log.add_note(
      "The best candidate's gain did not stand out from the noise when measured again, so the "
      "project's flags stay.");
  return {};
}

Report::Measured summarize_benchmark(BenchmarkRunner& benchmark, const FlagOverlay& overlay,
                                     const ActionResult& image) {
  Report::Measured measured{benchmark.get_baseline_cost(), benchmark.measure_cost(overlay, image),
                            benchmark.is_timed()};
  for (const auto [flash, cost, is_selected] : benchmark.get_pareto_front(image))
    measured.front.push_back({flash, cost, is_selected});
  return measured;
}

// For firmware that was changed but not emulated, it also says why.
ValidationReport get_validation_report(const TuningJob& job, Validator& validator,
                                       const FlagOverlay& overlay) {
  ValidationReport report = validator.validate(overlay).value();
  if (overlay == FlagOverlay{} || job.target.cmake_target->kind != TargetKind::kExecutable ||
      !job.get_tree().cross_compiling)
    report.emulation.reset();
  else if (!report.emulation)
    report.emulation = EmulationResult{validator.get_emulation().error()};
  return report;
}

void record_build_statistics(const BuildEnvironment& environment, TuningResult& result) {
  result.counters = environment.executor.counters;
  result.compiler_seconds = environment.runner.busy_seconds;
  if (environment.cache.was_damaged())
    result.log.add_note("The cache was damaged, and has been started afresh.");
}

TuningResult run_pipeline(TuningJob& job, bool trusts_cache) {
  const double initial_cpu_seconds = get_cpu_seconds();
  const SearchSettings settings = job.get_search_settings();
  TuningResult result;
  TuningLog& log = result.log;
  Budget budget(job.settings.budget, job.settings.time_limit);
  ConsoleObserver observer(job.get_name(),
                           get_cost_unit({.objective = to_string(settings.objective)}));
  BuildEnvironment environment(job, job.get_tree().get_work_directory() / ".scratch");
  Executor& executor = environment.executor;

  observer.start_stage("building the baseline", 0);
  Build baseline = build_baseline(job, executor, log);
  if (!trusts_cache) {
    executor.get_inputs().remove_cache_entries(executor.cache);
    baseline = build_baseline(job, executor, log);
  }
  // The result is compiled twice more, and linked a few times.
  budget.reserve_seconds(1 + 3 * executor.get_seconds_per_build() / job.settings.jobs);
  if (!job.settings.test.empty()) observer.start_stage("testing the baseline", 0);
  std::optional<BenchmarkRunner> benchmark = create_benchmark_runner(job, executor);
  BenchmarkRunner* const benchmark_or_null = benchmark ? &*benchmark : nullptr;
  Validator validator(job.target, executor, baseline,
                      get_validation_settings(job.settings, environment.runner), benchmark_or_null);
  if (validator.is_test_skipped_on_overflow())
    log.add_note("TEST cannot run an image that does not fit, so it is run only on those that do.");
  const ObjectiveFunction objective(executor, settings.objective, benchmark_or_null);
  ChangeValidator change_validator(job.target, validator, objective,
                                   {job.target, settings, executor, baseline}, budget, log,
                                   observer);
  const SearchContext context{
      job.target,       settings, executor, baseline, objective,
      change_validator, budget,   log,      observer, require_test_or_emulation(job, validator)};

  SearchResult found = optimize_target(context);
  TuningConfig& config = found.config;
  if (benchmark) config = confirm_measured_gain(context, *benchmark, config);
  result.reference_flags = compare_with_reference_flags(context, config);
  config = result.reference_flags.better_config.value_or(config);
  executor.get_inputs().require_unchanged();
  config = verify_with_reference_build(job, context, config);
  write_generated_files(job, executor, config, job.settings.output_dir);

  const FlagOverlay overlay = lower_config(config);
  result.config = config;
  result.class_estimates = estimate_disabled_classes(context, found);
  result.analysis = analyze_image(job, executor, baseline, overlay);
  result.validation = get_validation_report(job, validator, overlay);
  if (benchmark) result.benchmark = summarize_benchmark(*benchmark, overlay, result.analysis.tuned);
  record_build_statistics(environment, result);
  result.test_run_count = validator.get_test_run_count();
  result.seconds = budget.get_elapsed_seconds();
  result.cpu_seconds = get_cpu_seconds() - initial_cpu_seconds;
  return result;
}

}  // namespace

Report tune_target(TuningJob job) {
  check_can_write(job.variant_directory, job.identity, &job.get_tree());
  // The cache cannot know of a file that only the assembler reads, as with .incbin.
  for (const bool trusts_cache : {true, false}) {
    try {
      Report report = create_report(job, run_pipeline(job, trusts_cache));
      report.tuning_file = get_lock_file_path(job.variant_directory, report.target);
      write_report(job.get_tree().get_work_directory() / report.target, report);
      return report;
    } catch (const BaselineMismatch& mismatch) {
      if (trusts_cache) continue;
      throw Error(
          "a fresh tree does not give the image that this tree's commands give for '{}', even "
          "untuned, so nothing was written: {}\nIf this tree is stale, configure it afresh. "
          "Otherwise look for what makes the build vary: profiling flags, or a step that edits an "
          "object or library.",
          job.get_name(), mismatch.description);
    }
  }
  std::unreachable();
}

Report describe_target(TuningJob job) {
  job.settings.test.clear();
  job.settings.measure.clear();
  Progress progress(job.get_name(), stderr);
  progress.start_stage("building the baseline");
  BuildEnvironment environment(job, job.get_tree().get_work_directory() / ".scratch");
  TuningResult result;
  const Build baseline = build_baseline(job, environment.executor, result.log);
  result.analysis = analyze_image(job, environment.executor, baseline, {});
  record_build_statistics(environment, result);
  Report report = create_report(job, result);
  report.searched = false;
  return report;
}

}  // namespace smartest
