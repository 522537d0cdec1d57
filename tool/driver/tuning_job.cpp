#include "driver/tuning_job.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "driver/baseline_level.h"
#include "lockfile/identity.h"
#include "project/slice.h"
#include "support/error.h"
#include "toolchain/effective_flags.h"
#include "toolchain/flag_syntax.h"

namespace smartest {
namespace {

constexpr std::size_t kMaxUnits = 20'000;

// Removes the last occurrence of `flags` from `command`, and returns whether there was one.
bool erase_flags(Arguments& command, const Arguments& flags) {
  const auto found = std::ranges::find_end(command, flags);
  command.erase(found.begin(), found.end());
  return !found.empty();
}

// A library has one owner: its own call, else the first call that reaches it. A target tuned from
// the command line counts as a call after those in the project.
std::map<std::string, std::string> find_library_owners(const TuningTarget& target,
                                                       const std::vector<Call>& calls,
                                                       const std::vector<LockFile>& lock_files) {
  const std::string& name = target.cmake_target->name;
  std::map<std::string, std::string> owners{{name, name}};
  for (const Call& call : calls) owners.emplace(call.target, call.target);
  for (const Call& call : calls) {
    const Target* called = target.project->find_target(call.target);
    if (called == nullptr) continue;
    for (const TranslationUnit* unit : get_units(*called))
      owners.emplace(unit->target, call.target);
  }
  for (const LockFile& lock_file : lock_files) {
    if (target.project->find_target(lock_file.target) == nullptr) continue;
    for (const TunedSource& source : lock_file.sources)
      owners.emplace(source.target, lock_file.target);
  }
  for (const TranslationUnit* unit : target.units) owners.emplace(unit->target, name);
  return owners;
}

bool is_excluded(const fs::path& source, const std::string& name, const Settings& settings) {
  const std::vector<std::string> spellings{
      name, source, source.lexically_relative(settings.source_dir), source.filename()};
  return std::ranges::any_of(settings.exclude_sources, [&](const std::string& glob) {
    const std::string pattern = fs::path(glob).lexically_normal();
    return std::ranges::any_of(
        spellings, [&](auto& text) { return text == pattern || matches_glob(pattern, text); });
  });
}

// CMake's unity file is a list of #include lines.
std::vector<fs::path> read_unity_members(const TranslationUnit& unit) {
  std::vector<fs::path> members;
  if (!matches_glob("*/Unity/unity_*", unit.source)) return members;
  constexpr std::string_view kInclude = "#include \"";
  for (const std::string& line : split(read_file(unit.source), "\n")) {
    if (line.starts_with(kInclude))
      members.push_back(
          resolve_path(unit.source.parent_path(),
                       line.substr(kInclude.size(), line.rfind('"') - kInclude.size())));
  }
  return members;
}

// Any file may include such a header, so each candidate for that one object would cost a full
// build.
UnitMap<fs::path> find_headers_generated_from_objects(const Target& target) {
  constexpr std::array<std::string_view, 5> kHeaderExtensions{".h", ".hh", ".hpp", ".hxx", ".inc"};
  UnitMap<fs::path> headers;
  for (const Action* action : collect_predecessors(get_producing_actions(target))) {
    const auto header = std::ranges::find_if(action->outputs, [&](const fs::path& output) {
      return std::ranges::contains(kHeaderExtensions, output.extension().native());
    });
    if (action->kind != Action::Kind::kCustom || header == action->outputs.end()) continue;
    for (const Action* input : action->reads) headers[input->unit] = header->filename();
  }
  return headers;
}

std::optional<std::string> find_exclusion(const TranslationUnit& unit, const TuningJob& job) {
  const Settings& settings = job.settings;
  if (std::ranges::contains(settings.exclude_targets, unit.target))
    return "Excluded by EXCLUDE_TARGETS.";
  if (is_excluded(unit.source.lexically_normal(), job.target.names.at(&unit), settings))
    return "Excluded by EXCLUDE_SOURCES.";
  for (const fs::path& member : read_unity_members(unit)) {
    if (is_excluded(member, member.lexically_relative(job.get_tree().source_dir), settings)) {
      return std::format(
          "It holds {}, which EXCLUDE_SOURCES names. Set SKIP_UNITY_BUILD_INCLUSION on that file "
          "to have the others tuned.",
          member.filename().string());
    }
  }
  return std::nullopt;
}

void classify_owned_unit(const TranslationUnit& unit, const Arguments& baseline_levels,
                         const UnitMap<fs::path>& generated_headers, TuningJob& job) {
  TuningTarget& target = job.target;
  target.owned.push_back(&unit);
  const Arguments levels = get_unit_levels(unit);
  if (const auto header = generated_headers.find(&unit); header != generated_headers.end()) {
    target.skip_reasons[&unit] =
        std::format("The build reads its object to generate {}.", header->second.string());
  } else if (const std::optional<std::string> exclusion = find_exclusion(unit, job)) {
    target.skip_reasons[&unit] = *exclusion;
    target.excluded.push_back(&unit);
  } else if (is_unoptimised(levels) || !std::ranges::starts_with(baseline_levels, levels)) {
    target.skip_reasons[&unit] =
        std::format("It has a level of its own ({}).", levels.empty() ? "-O0" : levels.back());
  } else {
    target.tuned.push_back(&unit);
  }
}

void classify_units(TuningJob& job, const std::vector<Call>& calls,
                    const Arguments& baseline_levels) {
  TuningTarget& target = job.target;
  const std::vector<LockFile> lock_files =
      read_lock_files(job.variant_directory, job.get_tree().get_cache_variable("CMAKE_COMMAND"));
  const std::map<std::string, std::string> owners = find_library_owners(target, calls, lock_files);
  std::map<std::pair<std::string, std::string>, Arguments> committed_flags;
  for (const LockFile& lock_file : lock_files) {
    if (lock_file.compiler_version != job.identity.compiler_version) continue;
    if (lock_file.target == job.get_name()) target.committed_link_flags = lock_file.link_flags;
    for (const TunedSource& source : lock_file.sources) {
      const auto owner = owners.find(source.target);
      if (owner != owners.end() && owner->second == lock_file.target)
        committed_flags[{source.target, source.name}] = source.flags;
    }
  }
  const UnitMap<fs::path> headers = find_headers_generated_from_objects(*target.cmake_target);
  for (const TranslationUnit* unit : target.units) {
    const std::string& owner = owners.at(unit->target);
    const Arguments& flags = committed_flags[{unit->target, target.names[unit]}];
    if (unit->provides_module) {
      target.skip_reasons[unit] = "It provides a C++ module, which its importers must agree with.";
    } else if (unit->language.empty()) {
      target.skip_reasons[unit] = "Not C or C++, so built unchanged.";
    } else if (owner != job.get_name()) {
      target.skip_reasons[unit] = std::format("Tuned with '{}'.", owner);
      target.fixed_flags[unit] = flags;
    } else {
      target.committed_flags[unit] = flags;
      classify_owned_unit(*unit, baseline_levels, headers, job);
    }
  }
}

std::vector<const Target*> find_dependents(const TuningTarget& target) {
  const std::set<const TranslationUnit*> tuned(std::from_range, target.tuned);
  std::vector<const Target*> dependents;
  for (const Target& other : target.project->targets) {
    if (&other == target.cmake_target || !other.is_linked() || !other.obstacle.empty()) continue;
    if (std::ranges::any_of(get_units(other), [&](auto* unit) { return tuned.contains(unit); }))
      dependents.push_back(&other);
  }
  // A link may also take symbols from another image, or from its import library. A link command
  // names the public dependencies of shared libraries, but not their private ones.
  std::set<const Target*> affected(std::from_range, dependents);
  affected.insert(target.cmake_target);
  for (std::size_t count = 0; std::exchange(count, affected.size()) < affected.size();) {
    for (const Target& other : target.project->targets) {
      const bool reads_affected = std::ranges::any_of(other.libraries, [&](auto* library) {
        return library->is_linked() && affected.contains(library);
      });
      if (other.is_linked() && reads_affected && affected.insert(&other).second)
        dependents.push_back(&other);
    }
  }
  std::ranges::sort(dependents, {}, &Target::name);
  return dependents;
}

// The C and C++ units that the target compiles itself, or those of its libraries if it has none.
TranslationUnits find_own_units(const TuningTarget& target) {
  const std::string& name = target.cmake_target->name;
  TranslationUnits units = target.units;
  std::erase_if(units, [](const TranslationUnit* unit) { return unit->language.empty(); });
  if (units.empty()) throw Error("'{}' has no C or C++ file to tune.", name);
  if (std::ranges::contains(units, name, &TranslationUnit::target))
    std::erase_if(units, [&](const TranslationUnit* unit) { return unit->target != name; });
  return units;
}

}  // namespace

SearchSettings TuningJob::get_search_settings() const {
  const auto& stack_limit = settings.max_stack_growth;
  return {.scope = settings.scope,
          .objective = settings.objective,
          .strategy = settings.strategy,
          .seed = settings.seed,
          .allow = settings.allow,
          .forbid = settings.forbid,
          .model = settings.model,
          .max_flash = settings.max_flash,
          .keep_flags = settings.keep_flags,
          .stack_growth_limit =
              stack_limit ? std::format("{} {}", stack_limit->bytes, stack_limit->percent) : ""};
}

void remove_applied_flags(Project& project) {
  const Applied applied = read_applied(project.tree.build_dir, project.tree.config);
  std::map<std::pair<std::string, fs::path>, Arguments> flags_by_source;
  for (const Applied::Source& source : applied.sources)
    flags_by_source[{source.target, source.file.lexically_normal()}] = source.flags;
  for (TranslationUnit& unit : project.units) {
    const auto found = flags_by_source.find({unit.target, unit.source.lexically_normal()});
    if (found != flags_by_source.end() && erase_flags(unit.arguments, found->second))
      unit.applied = found->second;
  }
  for (Target& target : project.targets) {
    const auto found = applied.link_flags.find(target.name);
    if (found != applied.link_flags.end() && target.is_linked() && !target.commands.empty() &&
        erase_flags(target.commands[0], found->second)) {
      target.applied = found->second;
    }
  }
}

TuningJob create_tuning_job(const Project& project, const Target& cmake_target,
                            const Settings& settings, const std::vector<Call>& calls) {
  TuningJob job{{&project, &cmake_target, get_units(cmake_target)}, settings};
  TuningTarget& target = job.target;
  if (target.units.size() > kMaxUnits) {
    throw Error("'{}' has {} files, and the limit is {}. Tune its libraries one by one.",
                cmake_target.name, target.units.size(), kMaxUnits);
  }
  target.names = get_source_names(project.tree, target.units);
  std::ranges::sort(target.units, {}, [&](const TranslationUnit* unit) {
    return std::tie(unit->target, target.names[unit]);
  });
  const TranslationUnits own_units = find_own_units(target);
  const LockFile& identity = job.identity = identify_build(project.tree, cmake_target, own_units);
  job.variant_directory = get_variant_directory(
      settings.output_dir,
      settings.variant.empty()
          ? get_default_variant(identity.processor, identity.compiler_id, identity.config)
          : settings.variant);
  const Arguments baseline_levels = find_baseline_levels(target, own_units);
  target.level = baseline_levels.back();
  classify_units(job, calls, baseline_levels);
  target.uses_lto = cmake_target.is_linked() && std::ranges::any_of(target.tuned, [](auto* unit) {
                      return enables_lto(get_effective_flags({unit->arguments, unit->directory}));
                    });
  target.dependents = find_dependents(target);
  return job;
}

}  // namespace smartest
