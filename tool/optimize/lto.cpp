// Enables LTO without reversing any of the project's flags. Under LTO a unit's code is generated at
// the link, inside whichever function it is inlined into, so a code-generation flag holds only if
// every LTO unit has it and the link has it too.
#include "optimize/lto.h"

#include <algorithm>
#include <set>

#include "toolchain/effective_flags.h"
#include "toolchain/settings.h"

namespace smartest {
namespace {

// Flags that take effect before bitcode is written, or that LTO merges itself.
const std::vector<std::string> kMixableFlags = {"-f*diagnostics*",
                                                "-fmessage-length=*",
                                                "-fmax-errors=*",
                                                "-ferror-limit=*",
                                                "-f*-prefix-map=*",
                                                "-f*-charset=*",
                                                "-f*debug*",
                                                "-f*var-tracking*",
                                                "-f*pch*",
                                                "-fstack-usage",
                                                "-fcallgraph-info*",
                                                "-f*signed-char",
                                                "-f*signed-bitfields",
                                                "-f*short-enums",
                                                "-fshort-wchar",
                                                "-fpack-struct*",
                                                "-f*extensions",
                                                "-fpermissive",
                                                "-f*rtti",
                                                "-f*exceptions",
                                                "-f*threadsafe-statics",
                                                "-f*use-cxa-atexit",
                                                "-fcoroutines*",
                                                "-fconstexpr-*",
                                                "-ftemplate-*",
                                                "-fmodule*",
                                                "-fsingle-precision-constant",
                                                "-fgnu89-inline",
                                                "-f*common",
                                                "-fvisibility*",
                                                "-f*pi[ce]",
                                                "-f*PI[CE]",
                                                "-f*-sections",
                                                "-f*strict-aliasing",
                                                "-fwrapv"};

std::set<std::string> get_code_generation_flags(const TranslationUnit& unit) {
  std::set<std::string> flags;
  for (std::string& flag : normalize_flags(get_effective_flags({unit.arguments, unit.directory}))) {
    if (matches_any_glob({"-f*", "-m*", "--param=*", "-Wa,*"}, flag) &&
        !matches_any_glob(kMixableFlags, flag))
      flags.insert(std::move(flag));
  }
  return flags;
}

// Bitcode must never reach an object or an archive that is installed.
std::set<const TranslationUnit*> find_installed_units(const Project& project) {
  std::set<const TranslationUnit*> units;
  for (const Target& library : project.targets) {
    for (const TranslationUnit* unit : library.units) {
      if (!library.is_linked() &&
          project.installs(library.kind == TargetKind::kObjectLibrary ? unit->object
                                                                      : library.output))
        units.insert(unit);
    }
  }
  return units;
}

// The largest group of units that agree on their code-generation flags.
TranslationUnits select_lto_units(const TuningTarget& target) {
  const std::set<const TranslationUnit*> installed = find_installed_units(*target.project);
  std::map<std::set<std::string>, TranslationUnits> units_by_flags;
  for (const TranslationUnit* unit : target.tuned) {
    // Bitcode does not record LLVM's own options.
    const bool has_llvm_options = join(unit->arguments).contains(" -mllvm");
    if (!has_llvm_options && !installed.contains(unit) &&
        !target.constraints.lto_barriers.contains(unit) &&
        !std::ranges::contains(unit->arguments, "-fno-lto"))
      units_by_flags[get_code_generation_flags(*unit)].push_back(unit);
  }
  TranslationUnits largest;
  for (const auto& [flags, units] : units_by_flags) {
    if (units.size() > largest.size()) largest = units;
  }
  return largest;
}

// GCC's objects record only some of their flags. Clang's record all but how to split sections.
Arguments get_flags_to_repeat_at_link(const TranslationUnit& unit, const Compiler& compiler,
                                      const Arguments& link_command) {
  const std::set<std::string> code_generation_flags = get_code_generation_flags(unit);
  const Arguments link_flags = normalize_flags(link_command);
  Arguments flags = normalize_flags(unit.arguments);
  std::erase_if(flags, [&](const std::string& flag) {
    const bool is_needed = flag == "-ffunction-sections" || flag == "-fdata-sections" ||
                           (compiler.family == "gcc" && code_generation_flags.contains(flag));
    return !is_needed || std::ranges::contains(link_flags, flag) || flag.contains('/');
  });
  return flags;
}

}  // namespace

std::expected<TuningConfig, std::string> create_lto_config(const TuningTarget& target,
                                                           const SearchSettings& settings,
                                                           Executor& executor,
                                                           const TuningConfig& base) {
  if (!target.cmake_target->is_linked())
    return std::unexpected("the target is a library that has no link");
  if (std::ranges::contains(target.get_link_command(), "-fno-lto"))
    return std::unexpected("the project's link has -fno-lto");
  if (matches_any_glob(settings.forbid, "-flto")) return std::unexpected("FORBID matches -flto");
  const TranslationUnits units = select_lto_units(target);
  if (units.empty())
    return std::unexpected(
        "every tuned file has -fno-lto, -mllvm or a compiler barrier, or is in an installed "
        "library");

  const std::string name(kLtoOption);
  Arguments link_flags{"-flto"};
  link_flags.append_range(get_flags_to_repeat_at_link(
      *units[0], executor.scanner.get_compiler(*units[0]), target.get_link_command()));
  TuningConfig config{{{}, name, link_flags, name, true}};
  if (const OptionAssignment* level = base.find_option(kLevelOption))
    config.add({{}, level->option, level->value, level->option_class, true});
  for (const TranslationUnit* unit : units)
    config.add({CodeRegion::from_unit(*unit), name, Arguments{"-flto"}, name, true});
  return config;
}

bool adds_lto(const TuningConfig& config) {
  return std::ranges::any_of(config, [](const OptionAssignment& assignment) {
    return !assignment.region.is_image() && assignment.value == OptionValue(Arguments{"-flto"});
  });
}

}  // namespace smartest
