#include <algorithm>
#include <format>

#include "driver/build_environment.h"
#include "driver/reference_check.h"
#include "driver/tune.h"
#include "lockfile/verify.h"
#include "report/progress.h"
#include "support/error.h"

namespace smartest {
namespace {

void require_within(const std::string& target, const char* keyword, std::int64_t size,
                    std::optional<std::int64_t> limit) {
  if (limit && size > *limit) {
    throw Error(
        "'{}' is {} bytes over {}: it needs {} of {}. Tune it again with a larger BUDGET or with "
        "ALLOW.",
        target, format_with_commas(size - *limit), keyword, format_with_commas(size),
        format_with_commas(*limit));
  }
}

}  // namespace

std::vector<std::string> verify_target(TuningJob job) {
  const Target& target = *job.target.cmake_target;
  Settings& settings = job.settings;
  const auto [lock_file, new_files] =
      require_lock_file_applied(job.get_tree(), target, job.variant_directory, job.identity,
                                job.target.owned, job.target.excluded);
  const fs::path work_directory = job.get_tree().get_work_directory();
  const TemporaryDirectory empty_cache(work_directory / ".verify");
  // Validation accepts what the tuning was allowed, and runs the scenarios that it passed.
  settings.allow.append_range(lock_file.classes);
  settings.seed = lock_file.seed;
  settings.cache_dir = empty_cache.path();
  Progress progress(target.name);
  progress.start_stage("building the baseline");
  BuildEnvironment environment(job, work_directory / ".scratch");
  Executor& executor = environment.executor;
  TuningLog log;
  const Build baseline = build_baseline(job, executor, log);
  std::optional<BenchmarkRunner> benchmark = create_benchmark_runner(job, executor);
  Validator validator(job.target, executor, baseline,
                      get_validation_settings(settings, environment.runner),
                      benchmark ? &*benchmark : nullptr);
  progress.start_stage("verifying");
  const FlagOverlay overlay = get_applied_overlay(job.target);
  if (const ValidationResult& result = validator.validate(overlay); !result) {
    throw Error("the tuned '{}' fails validation: {}: {}. Tune it again.", target.name,
                get_check_name(result.error().kind), result.error().message);
  }
  const ActionOutput image = executor.measure(overlay).value();
  if (image.overflow.bytes > 0)
    throw Error("'{}' is {} bytes over its {}.", target.name,
                format_with_commas(image.overflow.bytes), image.overflow.regions);
  progress.start_stage("building by the project's own rules");
  if (const CheckResult result = check_committed_files(job, executor, overlay); !result) {
    throw Error("the tuned '{}' is not the image that was validated: {}. Tune it again.",
                target.name, result.error().message);
  }
  const Sizes& sizes = image.measured.sizes;
  if (settings.max_flash) {
    require_within(target.name, "MAX_FLASH", measure_flashed_size(executor, overlay),
                   settings.max_flash);
  }
  require_within(target.name, "MAX_RAM", sizes.ram, settings.max_ram);

  const bool has_same_inputs =
      executor.get_inputs().compute_portable_digest().hex() == lock_file.inputs_hash;
  if (has_same_inputs && image.measured.fingerprint.hex() != lock_file.image_hash) {
    throw Error(
        "the image hash of '{}' is {}, not the recorded {}, though its inputs are those that were "
        "tuned. Was the generated file edited? Tune it again.",
        target.name, image.measured.fingerprint.hex(), lock_file.image_hash);
  }
  std::vector<std::string> sentences{
      std::format("Verified {}: {} bytes of flash and {} of RAM. The flags are applied, "
                  "and validation{} passed.",
                  target.name, format_with_commas(sizes.flash), format_with_commas(sizes.ram),
                  settings.test.empty() ? "" : " and TEST"),
      has_same_inputs ? "The image hash is the recorded one."
      : lock_file.inputs_hash.empty()
          ? "No image hash was recorded, since a merge left two or the build holds "
            "values that may be secret."
          : "The inputs have changed since tuning, so the image hash was not compared."};
  if (!new_files.empty()) sentences.push_back("Not tuned yet: " + join(new_files, ", ") + ".");
  sentences.append_range(log.notes);
  return sentences;
}

}  // namespace smartest
