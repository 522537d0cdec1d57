// The static checks in an ordinary build: they compare the image that has just been linked with the
// same sources under the project's own flags. Only the files that changed are compiled for that.
#include <algorithm>

#include "driver/build_environment.h"
#include "driver/tune.h"
#include "lockfile/inputs.h"
#include "lockfile/shared_rules.h"
#include "support/error.h"

namespace smartest {
namespace {

std::optional<LockFile> read_applied_lock_file(const TuningJob& job) {
  const BuildTree& tree = job.get_tree();
  const std::string variant = read_applied(tree.build_dir, tree.config).variants[job.get_name()];
  const fs::path directory = job.variant_directory.parent_path() / variant;
  for (LockFile& lock_file : read_lock_files(directory, tree.get_cache_variable("CMAKE_COMMAND"))) {
    if (lock_file.target != job.get_name()) continue;
    read_private_hashes(directory, tree, lock_file);
    return lock_file;
  }
  return std::nullopt;
}

// An equal image is not enough under LTO or section GC, which may have dropped just what is new.
bool matches_lock_file(const TuningJob& job, const LockFile& lock_file) {
  if (measure(job.target.cmake_target->output).fingerprint.hex() != lock_file.image_hash)
    return false;
  if (!needs_validation(lock_file)) return true;
  const BuildTree& tree = job.get_tree();
  std::set<fs::path> files;
  for (const TranslationUnit* unit : job.target.units) {
    if (!is_within(unit->source, tree.build_dir) || tree.build_dir == tree.source_dir)
      files.insert(unit->source);
  }
  std::set<std::string> digests;
  for (const std::string& input : lock_file.inputs) {
    const std::string name = input.substr(input.find(' ') + 1);
    digests.insert(input.substr(0, input.find(' ')));
    if (!name.starts_with('<')) files.insert(tree.source_dir / name);
  }
  const SharedRules rules(tree.get_cache_variable("CMAKE_COMMAND"));
  return std::ranges::all_of(rules.ask_each("file_digest", {files.begin(), files.end()}),
                             [&](const std::string& digest) { return digests.contains(digest); });
}

}  // namespace

void check_linked_image(TuningJob job) {
  const Target& target = *job.target.cmake_target;
  const LockFile lock_file = read_applied_lock_file(job).value_or(LockFile{});
  if (matches_lock_file(job, lock_file)) return;
  const FlagOverlay overlay = get_applied_overlay(job.target);
  if (overlay.link.empty() &&
      std::ranges::all_of(overlay.flags, [](auto& entry) { return entry.second.empty(); }))
    return;

  // Their objects may not have been made yet.
  job.target.dependents.clear();
  const TemporaryDirectory scratch(job.get_tree().get_work_directory() / ".check");
  BuildEnvironment environment(job, scratch.path() / "scratch");
  const Build baseline = environment.executor.prepare_target_inside_build(get_target_scope(job));
  const Build tuned = environment.executor.build(
      overlay, {.keep_symbols = true, .emit_artifacts = true, .take_built_objects = true});
  constexpr std::string_view kRemedies =
      "tune it again, or configure with -DSMARTEST_MODE=off to build without the tuning";
  for (const Build* build : {&baseline, &tuned}) {
    if (build->artifacts.contains(&target)) continue;
    throw Error(
        "'{}' has changed since it was tuned, and cannot be linked for validation. Fix that and "
        "{}:\n{}",
        target.name, kRemedies, build->images.at(&target).error());
  }
  job.settings.allow.append_range(lock_file.classes);
  const StaticCheckResult result =
      StaticChecker(baseline.artifacts.at(&target), job.settings.get_static_check_options())
          .check(tuned.artifacts.at(&target));
  if (result.violations.empty()) return;
  const Violation& first = result.violations[0];
  throw Error(
      "'{}' has changed since it was tuned, and its tuned flags now break it: {}. {} Or {}.",
      target.name, first.message, get_default_remedy(first.kind), kRemedies);
}

}  // namespace smartest
