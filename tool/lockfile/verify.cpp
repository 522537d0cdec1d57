#include "lockfile/verify.h"

#include <algorithm>
#include <format>

#include "config/function_attributes.h"
#include "config/unsound_flags.h"
#include "lockfile/cmake_syntax.h"
#include "lockfile/identity.h"
#include "lockfile/inputs.h"
#include "lockfile/shared_rules.h"
#include "support/error.h"

namespace smartest {
namespace {

// A compile or the link.
struct TunedCommand {
  std::string name;
  std::vector<std::string> tuned;
  Arguments applied;
  std::string project_settings;
  const TranslationUnit* unit = nullptr;  // Null for the link.
};

LockFile read_target_lock_file(const BuildTree& tree, const std::string& name,
                               const fs::path& directory) {
  const std::vector<LockFile> lock_files =
      read_lock_files(directory, tree.get_cache_variable("CMAKE_COMMAND"));
  const auto lock_file = std::ranges::find(lock_files, name, &LockFile::target);
  if (lock_file == lock_files.end()) {
    throw Error("'{0}' has no tuning in {1}. Build the target smartest-{0}, and commit the result.",
                name, directory.string());
  }
  if (lock_file->merge_damage) {
    throw Error("{} is not settled: {}. Tune '{}' again.",
                get_lock_file_path(directory, name).string(), *lock_file->merge_damage, name);
  }
  return *lock_file;
}

// Adds the files that the tuning does not know to its `new_files`.
std::vector<TunedCommand> collect_tuned_compiles(
    const BuildTree& tree, const Target& target, const std::vector<const TranslationUnit*>& owned,
    const std::vector<const TranslationUnit*>& excluded, AppliedLockFile& result) {
  const std::map<const TranslationUnit*, std::string> names =
      get_source_names(tree, get_units(target));
  const std::set<const TranslationUnit*> is_excluded(excluded.begin(), excluded.end());
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> recorded;
  for (const TunedSource& source : result.tuning.sources) {
    recorded[{source.target, source.name}] = source.flags;
  }
  std::vector<TunedCommand> commands;
  for (const TranslationUnit* unit : owned) {
    const std::string& name = names.at(unit);
    const auto source = recorded.extract({unit->target, name});
    if (source.empty()) {
      result.new_files.push_back(name);
    } else if (!source.mapped().empty() && is_excluded.contains(unit)) {
      throw Error("{} is excluded, but has tuned flags. Tune '{}' again.", name, target.name);
    } else {
      commands.push_back({name, source.mapped(), unit->applied,
                          get_project_settings(unit->arguments, unit->directory), unit});
    }
  }
  for (const auto& [source, flags] : recorded) {
    if (flags.empty()) continue;
    throw Error("{} has tuned flags but is no longer built. Tune '{}' again.", source.second,
                target.name);
  }
  return commands;
}

void require_project_precedence(const BuildTree& tree, const LockFile& lock_file,
                                std::vector<TunedCommand> commands) {
  std::erase_if(commands, [](const TunedCommand& command) { return command.tuned.empty(); });
  std::string setup = format_flag_conflicts();
  if (lock_file.overridden) {
    setup += std::format("set(smartest_overridden{})\n",
                         cmake_arguments({""}) + cmake_arguments(*lock_file.overridden));
  }
  std::vector<std::vector<std::string>> rows;
  rows.reserve(commands.size());
  for (const TunedCommand& command : commands) {
    rows.push_back({format_cmake_list(command.tuned), command.project_settings, ""});
  }
  const std::vector<std::string> conflicts =
      SharedRules(tree.get_cache_variable("CMAKE_COMMAND"), setup).ask("find_new_conflict", rows);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (conflicts[i].empty()) continue;
    throw Error("the project now gives {} to {}, which its tuned flags {}. Tune '{}' again.",
                conflicts[i], commands[i].name,
                commands[i].applied.empty() ? "would override" : "override", lock_file.target);
  }
}

// An earlier release may have stored options that are now known to miscompile.
void require_sound_options(const Target& target, const LockFile& lock_file,
                           const std::vector<TunedCommand>& compiles) {
  std::map<Arguments, Compiler> compilers;
  for (const TunedCommand& compile : compiles) {
    if (compile.tuned.empty()) continue;
    const TranslationUnit& unit = *compile.unit;
    Arguments driver{unit.arguments[0]};
    driver.append_range(get_machine_flags(unit.arguments));
    if (!compilers.contains(driver))
      compilers[driver] = identify_compiler({driver, unit.directory});

    const std::optional<std::string> reason =
        find_unsound_flag(compilers.at(driver), unit, compile.tuned, target, lock_file.link_flags)
            .or_else([&] { return find_unsound_directive(unit, compile.tuned); });
    if (reason) {
      throw Error("the tuning of '{}' can miscompile {}: {}. Do not release it; tune again.",
                  target.name, compile.name, *reason);
    }
  }
}

}  // namespace

AppliedLockFile require_lock_file_applied(const BuildTree& tree, const Target& target,
                                          const fs::path& variant_dir, const LockFile& identity,
                                          const std::vector<const TranslationUnit*>& owned,
                                          const std::vector<const TranslationUnit*>& excluded) {
  // With no SMARTEST_VARIANT, any directory that matches the build is applied.
  const Applied applied = read_applied(tree.build_dir, tree.config);
  const auto variant = applied.variants.find(target.name);
  const bool is_applied = variant != applied.variants.end();
  const fs::path directory = is_applied ? variant_dir.parent_path() / variant->second : variant_dir;
  AppliedLockFile result{read_target_lock_file(tree, target.name, directory), {}};
  const LockFile& lock_file = result.tuning;

  if (const IdentityMatch match = match_identity(directory, lock_file, identity, &tree); !match) {
    throw Error(
        "the tuning of '{}' in {} is for another board or build ({}). Set SMARTEST_VARIANT to a "
        "name for this one, and tune it.",
        target.name, directory.string(), match.error());
  }
  if (!is_applied) {
    throw Error(
        "the tuning of '{}' in {} is not applied in this build tree. Configure it again: CMake "
        "says why, unless SMARTEST_MODE is off or nothing includes the generated files.",
        target.name, directory.string());
  }

  std::vector<TunedCommand> commands =
      collect_tuned_compiles(tree, target, owned, excluded, result);
  require_sound_options(target, lock_file, commands);
  if (target.is_linked()) {
    commands.push_back({"the link", lock_file.link_flags, target.applied,
                        get_project_settings(target.commands[0], target.directory)});
  }
  require_project_precedence(tree, lock_file, commands);
  for (const TunedCommand& command : commands) {
    if (command.tuned == command.applied) continue;
    throw Error(
        "{} is not built with its tuned flags ({}). Configure this tree again, and if CMake warns, "
        "tune '{}' again.",
        command.name, join(command.tuned), target.name);
  }
  read_private_hashes(directory, tree, result.tuning);
  return result;
}

}  // namespace smartest
