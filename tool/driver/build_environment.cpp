#include "driver/build_environment.h"

#include <algorithm>
#include <format>

#include "config/function_attributes.h"
#include "driver/baseline_level.h"
#include "support/error.h"
#include "support/paths.h"
#include "validate/constraints.h"

namespace smartest {
namespace {

std::string find_ninja(const BuildTree& tree) {
  return tree.uses_ninja() ? tree.get_cache_variable("CMAKE_MAKE_PROGRAM") : find_ninja_on_path();
}

// TEST and MEASURE may run programs of the project that contain no tuned code.
void build_test_programs(const TuningJob& job) {
  const Target& tuned = *job.target.cmake_target;
  const std::string commands = join(job.settings.test) + ' ' + join(job.settings.measure);
  for (const Target& program : job.target.project->targets) {
    const bool is_candidate =
        &program == &tuned || std::ranges::contains(job.target.dependents, &program);
    if (is_candidate || !program.is_linked() ||
        !contains_path(commands, program.output, PathMatch::kExact))
      continue;
    const std::vector<const Action*> actions = collect_predecessors(get_producing_actions(program));
    if (!std::ranges::contains(actions, tuned.action) || !tuned.is_linked())
      build_in_users_tree(job.get_tree(), actions);
  }
}

void note_reproducibility_problems(const TuningTarget& target, const Executor& executor,
                                   TuningLog& log) {
  const auto find_unit = [&](bool UnitScan::* property) {
    return std::ranges::find_if(target.units, [&](const TranslationUnit* unit) {
      return executor.get_graph().is_scanned(*unit) && executor.scanner.get_scan(*unit).*property;
    });
  };
  if (const auto unit = find_unit(&UnitScan::uses_date); unit != target.units.end()) {
    log.add_note(std::format(
        "{} uses __DATE__ or __TIME__, so no two builds are alike. Set SOURCE_DATE_EPOCH (GCC 7 or "
        "Clang 16) to rebuild byte for byte.",
        target.names.at(*unit)));
  }
  if (const auto unit = find_unit(&UnitScan::embeds_path); unit != target.units.end()) {
    log.add_note(std::format(
        "{} holds a path of this checkout, as __FILE__ does. Compile with "
        "-ffile-prefix-map=${{CMAKE_SOURCE_DIR}}=. to get the same image in another directory.",
        target.names.at(*unit)));
  }
  for (const std::string& flag : target.get_link_command()) {
    if (flag.starts_with("-Wl,-rpath,") && contains_path(flag, target.project->tree.build_dir)) {
      log.add_note(
          "The image holds the build directory in its rpath. Set CMAKE_BUILD_RPATH_USE_ORIGIN to "
          "get the same image in another directory.");
    }
  }
}

UnitMap<std::int64_t> get_code_sizes(const TuningTarget& target, const Build& build) {
  UnitMap<std::int64_t> sizes;
  for (const TranslationUnit* unit : target.units) {
    if (!build.objects.contains(unit)) continue;
    for (const SymbolSize& symbol : get_measurement_or_empty(build.objects.at(unit)).symbols)
      sizes[unit] += symbol.is_function ? symbol.sizes.flash : 0;
    sizes.try_emplace(unit);
  }
  return sizes;
}

UserCommand create_user_command(const Settings& settings, Runner& runner,
                                const Arguments& command) {
  return {runner, command, settings.test_working_directory, settings.test_timeout};
}

}  // namespace

BuildEnvironment::BuildEnvironment(const TuningJob& job, const fs::path& scratch)
    : runner(scratch, find_ninja(job.get_tree()), job.settings.jobs),
      cache(job.settings.cache_dir),
      executor(runner, cache, {job.get_tree().build_dir, job.get_tree().source_dir}) {}

TargetScope get_target_scope(const TuningJob& job) {
  return {&job.get_tree(), job.target.cmake_target, job.target.tuned, job.target.dependents,
          job.target.fixed_flags};
}

Build build_baseline(TuningJob& job, Executor& executor, TuningLog& log) {
  build_test_programs(job);
  for (const Target* dependent : executor.prepare_target(get_target_scope(job))) {
    log.add_note(
        std::format("'{}' links tuned code but does not build by itself, so it was not validated.",
                    dependent->name));
  }
  if (executor.get_baseline().measured.bitcode) {
    throw Error(
        "'{}' is a library of LTO bitcode, which has no size yet. Tune a program that links it, or "
        "turn LTO off for it.",
        job.get_name());
  }
  for (const TranslationUnit* unit : job.target.owned) {
    if (executor.get_graph().is_regenerated(*unit)) {
      job.target.skip_unit(*unit,
                           "It is, or includes, a file that the build generates from tuned code.");
    }
  }
  note_reproducibility_problems(job.target, executor, log);
  Build baseline = executor.build({}, kForValidation);
  require_optimised_baseline(job.target, get_code_sizes(job.target, baseline));
  if (baseline.images.at(job.target.cmake_target))
    job.target.constraints = find_constraints(job.target, executor, baseline);
  for (const auto& [function, reason] : job.target.constraints.pinned_functions)
    log.add_note(std::format("Pinned: {}, so it keeps its instructions.", reason));
  return baseline;
}

std::optional<BenchmarkRunner> create_benchmark_runner(const TuningJob& job, Executor& executor) {
  const Settings& settings = job.settings;
  if (settings.measure.empty()) return std::nullopt;
  return BenchmarkRunner(job.target, executor,
                         create_user_command(settings, executor.runner, settings.measure),
                         settings.objective, settings.max_slowdown.has_value());
}

ValidationSettings get_validation_settings(const Settings& settings, Runner& runner) {
  return {.objective = settings.objective,
          .static_checks = settings.get_static_check_options(),
          .emulate = settings.emulate,
          .seed = settings.seed,
          .test = settings.test.empty()
                      ? std::nullopt
                      : std::optional(create_user_command(settings, runner, settings.test)),
          .max_slowdown_percent = settings.max_slowdown};
}

FlagOverlay get_applied_overlay(const TuningTarget& target) {
  FlagOverlay overlay{.link = target.cmake_target->applied};
  for (const TranslationUnit* unit : target.units) {
    if (!unit->applied.empty() || target.fixed_flags.contains(unit))
      overlay.flags[unit] = pin_directive_format(unit->applied);
  }
  return overlay;
}

}  // namespace smartest
