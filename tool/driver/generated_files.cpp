#include "driver/generated_files.h"

#include <algorithm>

#include "config/lowering.h"
#include "lockfile/inputs.h"

namespace smartest {
namespace {

FilesRead collect_input_files(const TuningTarget& target, const Executor& executor) {
  FilesRead reads;
  for (const TranslationUnit* unit : target.units) {
    if (!executor.get_graph().is_scanned(*unit)) continue;
    for (const InputDigests::File* file : executor.scanner.get_scan(*unit).files)
      reads.all.insert(fs::path(file->path).lexically_normal());
  }
  for (const InputDigests::File* file : executor.get_inputs().get_link_inputs())
    reads.all.insert(file->path);
  reads.all.merge(get_configure_inputs(target.project->tree));
  for (const Action* action : collect_predecessors(get_producing_actions(*target.cmake_target))) {
    if (action->kind == Action::Kind::kGroup) continue;
    reads.built.insert(action->outputs.begin(), action->outputs.end());
    reads.all.insert(action->sources.begin(), action->sources.end());
  }
  std::erase_if(reads.built, [&](const fs::path& file) { return !reads.all.contains(file); });
  return reads;
}

LockFile create_lock_file(const TuningJob& job, Executor& executor, const TuningConfig& config) {
  const TuningTarget& target = job.target;
  const FlagOverlay overlay = lower_config(config);
  const ActionOutput image = executor.measure(overlay).value();
  LockFile lock_file = job.identity;
  lock_file.seed = job.settings.seed;
  lock_file.baseline = executor.get_baseline().measured.sizes;
  lock_file.tuned = image.measured.sizes;
  lock_file.inputs_hash = executor.get_inputs().compute_portable_digest().hex();
  lock_file.image_hash = image.measured.fingerprint.hex();
  lock_file.link_flags = overlay.link;
  if (!overlay.link.empty()) {
    for (const Target* pass : executor.get_graph().get_earlier_passes())
      lock_file.earlier_links.push_back(pass->name);
  }
  for (const TranslationUnit* unit : target.owned) {
    lock_file.sources.push_back(
        {unit->target, target.names.at(unit),
         executor.scanner.add_companion_flags(executor.get_graph().get_compile(overlay, *unit))});
  }
  std::set<std::string> classes;
  for (const OptionAssignment& assignment : config) classes.insert(assignment.option_class);
  classes.erase("safe");
  lock_file.classes.assign_range(classes);
  record_inputs(lock_file, job.get_tree(), *target.cmake_target,
                collect_input_files(target, executor),
                {job.settings.output_dir, job.settings.public_inputs});
  return lock_file;
}

}  // namespace

void write_generated_files(const TuningJob& job, Executor& executor, const TuningConfig& config,
                           const fs::path& output_directory) {
  const LockFile lock_file = create_lock_file(job, executor, config);
  const fs::path variant_directory = output_directory / job.variant_directory.filename();
  const BuildTree& tree = job.get_tree();
  const ToolchainFacts facts{tree.source_dir, tree.build_dir, tree.cache};
  write_lock_file(variant_directory, lock_file, facts);
  // A library whose owner has changed must not get flags from both lock files.
  for (LockFile other :
       read_lock_files(variant_directory, tree.get_cache_variable("CMAKE_COMMAND"))) {
    const auto is_owned_here = [&](const TunedSource& source) {
      return std::ranges::contains(lock_file.sources, source.target, &TunedSource::target);
    };
    if (other.target != lock_file.target && std::erase_if(other.sources, is_owned_here) > 0)
      write_lock_file(variant_directory, other, facts);
  }
}

}  // namespace smartest
