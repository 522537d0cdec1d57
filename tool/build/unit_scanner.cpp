#include "build/unit_scanner.h"

#include <algorithm>
#include <cstdlib>
#include <format>

#include "build/cache_encryption.h"
#include "support/error.h"
#include "support/paths.h"
#include "toolchain/effective_flags.h"

namespace smartest {
namespace {

// Bump when a stored result would no longer mean the same.
constexpr std::uint64_t kCompileKeyVersion = 3;

// An unlikely time, so that finding it in preprocessed text shows the macros' use.
const std::vector<std::string> kFixedDate = {
    "-Wno-builtin-macro-redefined", "-D__DATE__=\"Feb 29 1972\"", "-D__TIME__=\"23:59:58\"",
    "-D__TIMESTAMP__=\"Tue Feb 29 23:59:58 1972\""};

std::string get_source_date_epoch(const Compiler& compiler) {
  const char* epoch = std::getenv("SOURCE_DATE_EPOCH");
  const bool is_supported = std::stoi(compiler.version) >= (compiler.family == "gcc" ? 7 : 16);
  return epoch != nullptr && is_supported ? epoch : "";
}

Digest compute_built_object_key(const TranslationUnit& unit) {
  std::error_code not_built;
  const auto modification_time =
      fs::last_write_time(unit.object, not_built).time_since_epoch().count();
  return Hasher()
      .add("built object")
      .add(unit.object.native())
      .add(unit.arguments)
      .add(modification_time)
      .digest();
}

fs::path get_dependency_file(fs::path text_file) {
  return text_file.replace_extension(".d");
}

// The compiled C++ modules in the map that CMake gives a compile. No dependency file lists them.
std::vector<std::string> list_imported_modules(const TranslationUnit& unit) {
  std::vector<std::string> modules;
  for (const std::string& argument : unit.arguments) {
    if (!matches_any_glob({"@*.modmap", "-fmodule-mapper=*.modmap"}, argument)) continue;
    const std::string map =
        read_file(unit.directory / argument.substr(argument.find_first_of("@=") + 1));
    for (const std::string& line : split(replace_all(map, "\"", ""), "\n")) {
      if (line.ends_with(".gcm"))
        modules.push_back(line.substr(line.find(' ') + 1));
      else if (line.starts_with("-fmodule-file="))
        modules.push_back(line.substr(line.find('=', line.find('=') + 1) + 1));
    }
  }
  return modules;
}

}  // namespace

Arguments remove_path_flags(Arguments flags) {
  std::erase_if(flags, [](const std::string& flag) { return flag.contains("/"); });
  return flags;
}

bool uses_precompiled_header(const TranslationUnit& unit) {
  return std::ranges::contains(unit.arguments, "-Winvalid-pch") ||
         std::ranges::contains(unit.arguments, "-include-pch");
}

bool needs_launcher(const Arguments& flags) {
  return std::ranges::any_of(flags, [](auto& flag) { return flag.starts_with("-DSMARTEST_"); });
}

UnitScanner::UnitScanner(Runner& runner, Cache& cache, std::vector<fs::path> root_directories)
    : runner_(runner),
      cache_(cache),
      root_directories_(std::move(root_directories)),
      text_directory_(runner.get_scratch_directory()) {}

Arguments UnitScanner::add_companion_flags(const Compile& compile) const {
  Arguments flags = compile.flags;
  // Lock files record the format of the directives, so that a later launcher builds the same code.
  const std::string text = join(flags);
  if ((text.contains("-DSMARTEST_FUNCTION_") || text.contains("-DSMARTEST_INLINE_")) &&
      !text.contains("-DSMARTEST_DIRECTIVES_V"))
    flags.emplace_back("-DSMARTEST_DIRECTIVES_V2");
  if (flags.empty() || !uses_precompiled_header(*compile.unit)) return flags;
  const std::vector<std::string> companions =
      get_scan(*compile.unit).compiler->family == "gcc"
          ? std::vector<std::string>{"-Wno-invalid-pch"}
          : std::vector<std::string>{"-Xclang", "-fno-validate-pch"};
  if (flags.back() != companions.back()) flags.append_range(companions);
  return flags;
}

Arguments UnitScanner::remove_root_paths(Arguments arguments) const {
  for (std::string& argument : arguments) {
    for (const fs::path& root : root_directories_)
      argument = replace_path(std::move(argument), root, "<root>");
  }
  return arguments;
}

const Compiler& UnitScanner::get_compiler(const TranslationUnit& unit) {
  std::vector<std::string> driver{unit.arguments[0]};
  driver.append_range(get_machine_flags(unit.arguments));
  if (!compilers_.contains(driver))
    compilers_[driver] = identify_compiler({driver, unit.directory});
  return compilers_[driver];
}

void throw_unbuildable(const TranslationUnit& unit, const std::string& messages) {
  throw Error("{} does not compile with the project's own flags. Fix the build first:\n{}",
              unit.source.string(), messages);
}

void UnitScanner::scan_units(const std::vector<const TranslationUnit*>& units) {
  for (const auto& [unit, messages] : try_scan_units(units)) throw_unbuildable(*unit, messages);
}

std::map<const TranslationUnit*, std::string> UnitScanner::try_scan_units(
    const std::vector<const TranslationUnit*>& units) {
  std::map<const TranslationUnit*, std::string> failures;
  const std::size_t first_index = scans_.size();
  std::vector<const TranslationUnit*> new_units;
  std::vector<Job> jobs;
  const auto get_text_file = [&](std::size_t i) {
    return text_directory_.path() / std::format("{}.i", first_index + i);
  };
  for (const TranslationUnit* unit : units) {
    if (!scans_.try_emplace(unit, UnitScan{&get_compiler(*unit)}).second) continue;
    const fs::path text = get_text_file(jobs.size());
    Arguments arguments = unit->arguments;
    arguments.append_range(kFixedDate);
    arguments.insert(arguments.end(), {"-w", "-E", "-P", "-MD", "-MT", "x", "-MF",
                                       get_dependency_file(text), "-o", text, unit->source});
    new_units.push_back(unit);
    jobs.push_back({{arguments}, unit->directory});
  }
  runner_.run(jobs, [&](std::size_t i, const JobResult& result) {
    if (!result.ok()) {
      failures[new_units[i]] = result.format_messages();
      return;
    }
    read_scan(*new_units[i], get_text_file(i));
  });
  return failures;
}

void UnitScanner::load_scans(const std::vector<const TranslationUnit*>& units) {
  for (const TranslationUnit* unit : units) {
    const std::optional<std::vector<std::string>> fields =
        cache_.get(compute_built_object_key(*unit));
    if (!fields) continue;
    scans_[unit] = {.compiler = &get_compiler(*unit),
                    .digest = {std::stoull(fields->at(0)), std::stoull(fields->at(1))},
                    .uses_date = !fields->at(2).empty()};
  }
}

void UnitScanner::store_scans(const std::vector<const TranslationUnit*>& units) {
  for (const TranslationUnit* unit : units) {
    const UnitScan& scan = get_scan(*unit);
    if (scan.text.empty()) continue;
    cache_.put(compute_built_object_key(*unit), scan.digest,
               {std::to_string(scan.digest.high), std::to_string(scan.digest.low),
                scan.uses_date ? "1" : ""});
  }
}

void UnitScanner::read_scan(const TranslationUnit& unit, const fs::path& text_file) {
  UnitScan& scan = scans_[&unit];
  const std::string text = read_file(text_file);
  const std::string dependencies = read_file(get_dependency_file(text_file));
  scan.text = text_file;
  scan.text_size = std::ssize(text);
  scan.has_optimize_pragma = text.contains("#pragma GCC optimize");
  const bool has_date = text.contains("Feb 29 1972") || text.contains("23:59:58");
  const std::string epoch = has_date ? get_source_date_epoch(*scan.compiler) : "";
  scan.mentions_date = has_date;
  scan.uses_date = has_date && epoch.empty();
  scan.embeds_path =
      std::ranges::any_of(root_directories_, [&](auto& root) { return contains_path(text, root); });

  Hasher portable_hasher;
  portable_hasher.add(scan.compiler->version).add(text).add(epoch);
  Hasher key_hasher;  // Generated files often contain the path of their tree.
  for (const std::string& name : read_dependencies(dependencies)) {
    const InputDigests::File& file = input_digests.get_file(unit.directory / name);
    scan.files.push_back(&file);
    // These contain only #include lines with absolute paths.
    if (matches_any_glob({"*/cmake_pch.*", "*/Unity/unity_*"}, name)) continue;
    (is_generated(file.path) ? key_hasher : portable_hasher).add(file.content);
  }
  for (const std::string& name : list_imported_modules(unit)) {
    key_hasher.add(input_digests.get_file(unit.directory / name).content);
    scan.imports_modules = true;
  }
  std::ranges::sort(scan.files);
  scan.portable_digest = portable_hasher.digest();
  key_hasher.add(kCompileKeyVersion).add(scan.portable_digest).add(scan.compiler->identity);
  key_hasher.add(remove_root_paths(get_effective_flags({unit.arguments, unit.directory})))
      .add(unit.source.filename().native());
  scan.digest = stretch_digest(key_hasher.digest());
}

bool UnitScanner::is_generated(const fs::path& file) const {
  return root_directories_.size() == 2 && !is_within(root_directories_[1], root_directories_[0]) &&
         is_within(file, root_directories_[0]);
}

void UnitScanner::record_usage(const TranslationUnit& unit, const ResourceUsage& usage) {
  std::optional<ResourceUsage>& recorded = scans_.at(&unit).usage;
  if (!recorded) recorded = usage;
}

const TranslationUnit& UnitScanner::add_preprocessed(const TranslationUnit& original,
                                                     const std::string& text) {
  const UnitScan& source = get_scan(original);
  TranslationUnit& unit = preprocessed_units_.emplace_back(original);
  unit.arguments.clear();
  for (const ParsedArgument& argument :
       parse_arguments(remove_preprocessor_flags(original.arguments))) {
    if (argument.role != FlagRole::kLanguage) unit.arguments.append_range(argument.words);
  }
  // GCC promises the same code with and without -g; Clang does not.
  if (source.compiler->family == "gcc") unit.arguments.emplace_back("-g0");
  unit.arguments.insert(unit.arguments.end(),
                        {"-w", "-x", unit.language == "c" ? "cpp-output" : "c++-cpp-output"});
  unit.source = text_directory_.path() / std::format("reduced-{}", preprocessed_units_.size()) /
                original.source.filename();
  write_file(unit.source, text);
  Hasher hasher;
  hasher.add(kCompileKeyVersion)
      .add(source.compiler->identity)
      .add(remove_root_paths(get_effective_flags({unit.arguments, unit.directory})));
  hasher.add(original.source.filename().native()).add(text);
  scans_[&unit] = {.compiler = source.compiler,
                   .digest = stretch_digest(hasher.digest()),
                   .text = unit.source,
                   .text_size = std::ssize(text)};
  return unit;
}

Arguments UnitScanner::get_appended_flags(const Compile& compile) const {
  const UnitScan& scan = get_scan(*compile.unit);
  Arguments arguments = add_companion_flags(compile);
  if (scan.uses_date) arguments.append_range(kFixedDate);
  // The launcher preprocesses for itself, which GCC does not do for text that says it has been.
  if (scan.text == compile.unit->source && scan.compiler->family == "gcc" &&
      needs_launcher(arguments))
    arguments.insert(arguments.end(), {"-x", "c", "-undef", "-nostdinc"});
  return arguments;
}

Digest UnitScanner::compute_key(const Compile& compile) const {
  return Hasher().add(get_scan(*compile.unit).digest).add(get_appended_flags(compile)).digest();
}

fs::path UnitScanner::get_object_path(const fs::path& directory, const Compile& compile) const {
  return directory / (compute_key(compile).hex() + ".o");
}

}  // namespace smartest
