#include "config/function_attributes.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>

#include "binary/elf_file.h"
#include "source/features.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {
namespace {

constexpr std::string_view kOptimizeDirective = "-DSMARTEST_FUNCTION_";
constexpr std::string_view kInliningDirective = "-DSMARTEST_INLINE_";
constexpr std::string_view kFormatDirective = "-DSMARTEST_DIRECTIVES_V";

// The attribute needs an option. This one affects only debug information.
constexpr std::string_view kNoOpOption = "no-var-tracking-uninit";

// Removing a function's attribute can change its callers, so the remaining set is probed again.
constexpr int kMaxProbeRounds = 3;

// The functions that the launcher skips, as its scan of the preprocessed text reports them.
class SourceAttributes {
 public:
  explicit SourceAttributes(const fs::path& preprocessed) {
    const ProcessResult result =
        run({{"sh", get_data_file("cmake/launch.sh"), "--list-attributes", preprocessed}});
    if (!result.ok())
      throw Error("launch.sh, which needs sh and awk, failed: {}", trim(result.output));
    entries_.insert_range(split(result.output, "\n"));
  }

  bool has_unterminated_pragma() const { return entries_.contains("pragma"); }
  bool has_own_options(const std::string& function) const {
    return entries_.contains("optimize:" + function);
  }

 private:
  std::set<std::string> entries_;
};

AttributeSupport find_redeclarable_functions(const TranslationUnit& unit,
                                             const fs::path& preprocessed) {
  const SourceAttributes attributes(preprocessed);
  if (attributes.has_unterminated_pragma())
    return {.unsupported_reason = "a #pragma GCC optimize or target lasts to the end of the file"};
  const auto features = extract_source_features({unit.arguments, unit.directory}, unit.source);
  if (!features) return {.unsupported_reason = "libclang cannot parse the file"};
  AttributeSupport support;
  for (const FunctionFeatures& function : features->functions) {
    if (!function.is_inline && function.symbol == function.name &&
        !attributes.has_own_options(function.name))
      support.functions.push_back(function.name);
  }
  if (support.functions.empty())
    support.unsupported_reason = "every function is inline, renamed or has options of its own";
  return support;
}

// The digest of each function's instructions and relocations, with those of its clones.
std::map<std::string, Digest> hash_functions(const fs::path& object) {
  const ElfFile file(object);
  std::multimap<std::string_view, const ElfFile::Symbol*> functions;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (symbol.function() && symbol.section != 0) functions.emplace(symbol.name, &symbol);
  }
  std::map<std::string, Digest> digests;
  for (const auto& [name, symbol] : functions) {
    const ElfFile::Section& section = file.sections[symbol->section];
    Digest& digest = digests[fold_clones(name)];
    Hasher hasher;
    hasher.add(digest).add(section.name).add(section.alignment);
    hasher.add(section.bytes.substr(symbol->address, symbol->size));
    for (const ElfFile::Relocation& relocation : section.relocations) {
      const std::uint64_t offset = relocation.offset - symbol->address;
      if (offset >= symbol->size) continue;
      const ElfFile::Symbol& target = file.symbols[relocation.symbol];
      // The numbers of local labels depend on the preceding functions.
      hasher.add(target.local() ? file.sections[target.section].name : target.name);
      hasher.add(offset).add(relocation.type);
      hasher.add((target.local() ? target.address : 0) + relocation.addend.value_or(0));
    }
    digest = hasher.digest();
  }
  return digests;
}

// GCC does not inline a function with the attribute into one without, so neither compile inlines.
Compile make_probe_compile(Compile compile, const std::vector<std::string>& functions) {
  compile.flags.append_range(
      Arguments{"-w", "-fno-lto", "-fno-inline", "-U__NO_INLINE__", "-ffunction-sections"});
  for (const std::string& function : functions)
    compile.flags.push_back(std::format("{}{}={}", kOptimizeDirective, function, kNoOpOption));
  return compile;
}

std::set<std::string> find_changed_functions(const fs::path& plain_object,
                                             const fs::path& attributed_object) {
  std::map<std::string, Digest> expected = hash_functions(plain_object);
  std::set<std::string> changed;
  for (const auto& [function, digest] : hash_functions(attributed_object)) {
    const auto entry = expected.extract(function);
    if (entry.empty() || entry.mapped() != digest) changed.insert(function);
  }
  changed.insert_range(std::views::keys(expected));
  return changed;
}

// Probes the compiles at the indices `pending`, and removes the changed functions from `supports`.
// Returns the indices that need another round.
std::vector<std::size_t> run_probe_round(Executor& executor, const std::vector<Compile>& compiles,
                                         const std::vector<std::size_t>& pending,
                                         std::vector<AttributeSupport>& supports) {
  std::vector<Compile> probes;
  for (const std::size_t index : pending) {
    probes.push_back(make_probe_compile(compiles[index], {}));
    probes.push_back(make_probe_compile(compiles[index], supports[index].functions));
  }
  const TemporaryDirectory directory(executor.runner.get_scratch_directory());
  const std::vector<ActionResult> results = executor.compile(probes, directory.path());
  std::vector<std::size_t> unresolved;
  for (std::size_t i = 0; i < pending.size(); ++i) {
    AttributeSupport& support = supports[pending[i]];
    const std::size_t plain = 2 * i;
    const std::size_t attributed = plain + 1;
    if (!results[plain] || !results[attributed]) {
      support = {.unsupported_reason = "the compile that checks the optimize attribute failed"};
      continue;
    }
    const std::set<std::string> changed = find_changed_functions(
        executor.scanner.get_object_path(directory.path(), probes[plain]),
        executor.scanner.get_object_path(directory.path(), probes[attributed]));
    if (changed.empty()) continue;
    // A change outside the listed functions cannot be attributed to one of them.
    if (std::erase_if(support.functions, [&](auto& name) { return changed.contains(name); }) == 0)
      support.functions.clear();
    if (!support.functions.empty()) unresolved.push_back(pending[i]);
  }
  return unresolved;
}

// Before version 9, `-Q --help=optimizers` may omit the back end's overrides, so the launcher could
// not restore the one that Thumb-1 depends on.
bool hides_required_overrides(const Compiler& compiler) {
  return compiler.architecture == "arm" && std::stoi(compiler.version) < 9;
}

std::vector<std::string> get_directive_functions(const Arguments& flags, std::string_view prefix) {
  std::vector<std::string> functions;
  for (const std::string& flag : flags) {
    if (flag.starts_with(prefix))
      functions.push_back(flag.substr(prefix.size(), flag.find('=') - prefix.size()));
  }
  return functions;
}

bool has_first_format_directives(const Arguments& flags) {
  const auto has_prefix = [&](std::string_view prefix) {
    return std::ranges::any_of(flags, [&](auto& flag) { return flag.starts_with(prefix); });
  };
  return (has_prefix(kOptimizeDirective) || has_prefix(kInliningDirective)) &&
         !has_prefix(kFormatDirective);
}

bool targets_thumb1(const TranslationUnit& unit) {
  Command query{{unit.arguments[0]}, unit.directory};
  query.arguments.append_range(get_machine_flags(unit.arguments));
  query.arguments.append_range(Arguments{"-dM", "-E", "-x", "c", "/dev/null"});
  const std::string macros = run(query).output;
  return macros.contains("#define __thumb__ ") && !macros.contains("#define __thumb2__ ");
}

}  // namespace

bool supports_function_attributes(Executor& executor, const TranslationUnit& unit) {
  return unit.language == "c" && executor.scanner.get_compiler(unit).family == "gcc";
}

std::vector<AttributeSupport> probe_function_attributes(Executor& executor,
                                                        const std::vector<Compile>& compiles) {
  std::vector<AttributeSupport> supports(compiles.size());
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < compiles.size(); ++i) {
    const TranslationUnit& unit = *compiles[i].unit;
    if (!supports_function_attributes(executor, unit)) {
      supports[i].unsupported_reason = "SCOPE function is for C with GCC";
    } else if (hides_required_overrides(executor.scanner.get_compiler(unit))) {
      supports[i].unsupported_reason = "SCOPE function on Arm needs GCC 9 or later";
    } else {
      pending.push_back(i);
    }
  }
  parallel_for(pending.size(), [&](std::size_t i) {
    const TranslationUnit& unit = *compiles[pending[i]].unit;
    supports[pending[i]] = find_redeclarable_functions(unit, executor.scanner.get_scan(unit).text);
  });
  std::erase_if(pending, [&](std::size_t index) { return supports[index].functions.empty(); });

  for (int round = 0; round < kMaxProbeRounds && !pending.empty(); ++round)
    pending = run_probe_round(executor, compiles, pending, supports);
  for (const std::size_t index : pending) supports[index].functions.clear();
  for (AttributeSupport& support : supports) {
    if (support.functions.empty() && support.unsupported_reason.empty())
      support.unsupported_reason = "an optimize attribute that sets no option changes the code";
  }
  return supports;
}

Arguments pin_directive_format(Arguments stored_flags) {
  if (has_first_format_directives(stored_flags))
    stored_flags.insert(stored_flags.begin(), std::format("{}1", kFormatDirective));
  return stored_flags;
}

Arguments unpin_directive_format(Arguments flags) {
  std::erase(flags, std::format("{}1", kFormatDirective));
  return flags;
}

std::optional<std::string> find_unsound_directive(const TranslationUnit& unit,
                                                  const Arguments& stored_flags) {
  if (!has_first_format_directives(stored_flags)) return std::nullopt;
  const auto has_flag = [&](std::string_view flag) {
    return std::ranges::contains(unit.arguments, flag) || std::ranges::contains(stored_flags, flag);
  };
  std::vector<std::string> functions = get_directive_functions(stored_flags, kOptimizeDirective);
  if (!functions.empty() && !has_flag("-fno-ipa-ra") && targets_thumb1(unit)) {
    return std::format("the optimize attribute of {} turns on -fipa-ra, which miscompiles Thumb-1",
                       functions[0]);
  }
  if (!functions.empty() && has_flag("-fno-hosted") && !has_flag("-ffreestanding") &&
      !has_flag("-fno-builtin")) {
    return std::format(
        "the optimize attribute of {} ignores -fno-hosted, so its loops may become library calls",
        functions[0]);
  }

  const TemporaryDirectory directory;
  const fs::path preprocessed = directory.path() / "source.i";
  Command preprocess{unit.arguments, unit.directory};
  preprocess.arguments.append_range(Arguments{"-w", "-E", "-o", preprocessed, unit.source});
  // A generated file may not exist yet. The comparison of the images still covers such a unit.
  if (!run(preprocess).ok()) return std::nullopt;
  const SourceAttributes attributes(preprocessed);
  functions.append_range(get_directive_functions(stored_flags, kInliningDirective));
  for (const std::string& function : functions) {
    if (attributes.has_own_options(function))
      return std::format("the tuning overrides the attribute or pragma of {}", function);
    if (attributes.has_unterminated_pragma())
      return std::format("the tuning extends a #pragma GCC optimize or target to {}", function);
  }
  return std::nullopt;
}

}  // namespace smartest
