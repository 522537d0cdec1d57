#include "build/baseline_profile.h"

#include <algorithm>

#include "binary/elf_file.h"
#include "build/sandbox_jobs.h"
#include "project/commands.h"
#include "support/error.h"

namespace smartest {
namespace {

// Other PRE_LINK steps may have any side effect, so they run only if the link fails without them.
bool pre_link_names_link_input(const Target& target) {
  if (target.pre_link.lines.empty()) return false;
  std::set<fs::path> link_inputs;
  for (const Arguments& command : target.commands) {
    for (const fs::path& file :
         list_named_files({{command.begin() + 1, command.end()}, target.directory}))
      link_inputs.insert(file.filename());
  }
  return std::ranges::any_of(list_commands(target.pre_link), [&](const Command& command) {
    return std::ranges::any_of(list_named_files(command), [&](const fs::path& file) {
      return file.has_extension() && link_inputs.contains(file.filename());
    });
  });
}

bool has_edited_members(const Target& library, const Sandbox& sandbox) {
  std::multiset<std::string> objects;
  std::multiset<std::string> members;
  for (const TranslationUnit* unit : library.units)
    objects.insert(read_file(sandbox.get_path(unit->object)));
  for (auto& [name, contents] : read_archive_members(sandbox.get_path(library.output))) {
    if (!name.starts_with('/')) members.insert(std::move(contents));  // Not an index.
  }
  return !members.empty() && objects != members;  // A thin archive has no members of its own.
}

}  // namespace

BaselineProfile create_initial_profile(const TargetGraph& graph) {
  BaselineProfile profile;
  for (const Target* target : graph.get_subgraph(true).slice.targets) {
    if (pre_link_names_link_input(*target)) profile.pre_link_targets.insert(target);
  }
  return profile;
}

bool enable_all_pre_link_steps(const TargetGraph& graph, BaselineProfile& profile) {
  bool is_changed = false;
  for (const Target* target : graph.get_subgraph(true).slice.targets) {
    if (!target->pre_link.lines.empty())
      is_changed |= profile.pre_link_targets.insert(target).second;
  }
  return is_changed;
}

void complete_profile(const TargetGraph& graph, const Build& baseline, BaselineProfile& profile) {
  profile.isolates_links = baseline.sandbox->has_external_writes();
  for (const auto& [target, image] : baseline.images) {
    if (!image) continue;
    if (image->overflow.bytes == 0) profile.fitting_targets.insert(target);
    if (graph.runs_post_build(*target) && !graph.contains_bitcode(*target, {}) &&
        has_edited_members(*target, *baseline.sandbox))
      profile.edited_archives.insert(target);
  }
  // LTO moves the compilers' work into the link.
  const ActionResult& image = baseline.images.at(&graph.get_target());
  ResourceUsage& usage = profile.usage.emplace(image ? image->usage : ResourceUsage{});
  for (const auto& [unit, object] : baseline.objects) {
    if (!object) continue;
    usage.seconds += object->usage.seconds;
    usage.memory = std::max(usage.memory, 2 * object->usage.memory);
  }
}

// The linker identifies itself, since -B, a symbolic link or a launcher may also select it.
void require_supported_linkers(const TargetGraph& graph, const Build& baseline, Runner& runner) {
  std::vector<const Target*> targets = baseline.targets;
  std::erase_if(targets,
                [](auto* target) { return !target->is_linked() || target->commands.empty(); });
  std::vector<Job> jobs;
  for (const Target* target : targets) {
    Job& job = jobs.emplace_back(create_link_job(graph, *baseline.sandbox, *target, {}, {}));
    job.commands[0].emplace_back("-Wl,--version");
  }
  runner.run(jobs, [&](std::size_t index, const JobResult& result) {
    if (!result.out.starts_with("mold ")) return;
    throw Error(
        "'{}' is linked by mold, whose maps and relocations Smartest cannot validate. Link it "
        "with GNU ld, gold or lld, for example with -DCMAKE_LINKER_TYPE=LLD.",
        targets[index]->name);
  });
}

}  // namespace smartest
