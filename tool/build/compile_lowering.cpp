#include "build/compile_lowering.h"

namespace smartest {

BuildAction CompileLowering::create_action(const Compile& compile, const Digest& key) const {
  const TranslationUnit& unit = *compile.unit;
  const UnitScan& scan = scanner_.get_scan(unit);
  BuildAction action{
      .kind = BuildAction::Kind::kCompile,
      .output = scanner_.get_object_path(directory_, compile),
      .key = ContentKey{key, scan.digest, &scan.files},
      .keeps_output = keeps_objects_,
      // A failure with the project's own flags ends the run, and may be fixed outside the key.
      .caches_failure = !compile.flags.empty(),
      .estimated_seconds = scan.usage.value_or(ResourceUsage{}).seconds};
  Arguments command;
  if (needs_launcher(compile.flags)) command = {"sh", get_data_file("cmake/launch.sh")};
  command.append_range(unit.launcher);
  command.append_range(unit.arguments);
  command.append_range(scanner_.get_appended_flags(compile));
  if (scan.text != unit.source) {
    action.dependency_file = fs::path(action.output).replace_extension(".d");
    command.insert(command.end(), {"-MD", "-MT", "x", "-MF", action.dependency_file});
  }
  command.insert(command.end(), {"-o", action.output, "-c", unit.source});
  action.job.commands.push_back(std::move(command));
  action.job.directory = unit.directory;
  if (scan.usage && !compile.flags.empty()) action.job.limit = scan.usage->get_candidate_limit();
  return action;
}

ActionId CompileLowering::add_compile(const Compile& compile) {
  const auto [entry, is_new] = ids_by_key_.emplace(scanner_.compute_key(compile), graph_.size());
  if (is_new) graph_.push_back(create_action(compile, entry->first));
  ids_by_unit_.emplace_back(compile.unit, entry->second);
  return entry->second;
}

void CompileLowering::record_usage(const std::vector<ActionResult>& results) const {
  for (const auto& [unit, id] : ids_by_unit_) {
    if (results[id]) scanner_.record_usage(*unit, results[id]->usage);
  }
}

}  // namespace smartest
