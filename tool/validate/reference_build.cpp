#include "validate/reference_build.h"

#include <algorithm>
#include <format>

#include "binary/elf_file.h"
#include "project/post_build_filter.h"
#include "support/error.h"
#include "support/paths.h"

namespace smartest {
namespace {

constexpr double kBuildTimeoutSeconds = 6 * 3600;

// Whether a cache entry that contains the build directory's path names something that a new tree
// generates, rather than what a package manager or the user has put there.
bool is_relocatable_entry(const BuildTree& tree, const std::string& name) {
  if (name == "CMAKE_CACHEFILE_DIR" || name.ends_with("_BINARY_DIR") ||
      name == "FETCHCONTENT_BASE_DIR" || name == "CMAKE_FIND_PACKAGE_REDIRECTS_DIR")
    return true;
  static const std::vector<std::string> input_variables = {"*_PATH", "*_ROOT", "*TOOLCHAIN*",
                                                           "VCPKG_*", "SMARTEST_*"};
  const std::string value = tree.get_cache_variable(name);
  std::error_code unreadable;
  const auto is_package_file = [](const fs::directory_entry& entry) {
    return matches_glob("*[Cc]onfig.cmake", entry.path().filename());
  };
  return !is_within(tree.source_dir, tree.build_dir) && !matches_any_glob(input_variables, name) &&
         !fs::is_regular_file(value, unreadable) &&
         std::ranges::none_of(fs::directory_iterator(value, unreadable), is_package_file);
}

std::string format_include(const std::string& file) {
  return "include([====[" + file + "]====])\n";
}

// The first flags.cmake that is included takes precedence, and this comes before the toolchain file
// and any call of smartest_optimize().
std::string format_preamble(const BuildTree& tree, const fs::path& output_dir) {
  std::string text;
  for (const std::string& file :
       split(tree.get_cache_variable("CMAKE_PROJECT_INCLUDE_BEFORE"), ";"))
    text += format_include(file);
  text +=
      "get_property(_smartest_is_reference GLOBAL PROPERTY _SMARTEST_IS_REFERENCE)\n"
      "if(NOT _smartest_is_reference)\n  set_property(GLOBAL PROPERTY _SMARTEST_IS_REFERENCE "
      "TRUE)\n";
  text += std::format("  cmake_language(DEFER CALL set SMARTEST_MODE {})\n",
                      output_dir.empty() ? "off" : "auto");
  if (!output_dir.empty()) text += "  " + format_include(output_dir / "flags.cmake");
  return text + "endif()\n";
}

// Links FetchContent's downloads into `reference_dir`, and returns the options that select them.
Arguments share_downloads(const BuildTree& tree, const fs::path& reference_dir) {
  Arguments options;
  std::error_code ignored;
  for (const fs::path& directory :
       fs::directory_iterator(tree.get_cache_variable("FETCHCONTENT_BASE_DIR"), ignored)) {
    std::string name = directory.filename();
    if (!name.ends_with("-src") || !is_within(directory, tree.build_dir)) continue;
    const fs::path link = reference_dir / directory.lexically_relative(tree.build_dir);
    fs::create_directories(link.parent_path());
    fs::create_directory_symlink(directory, link, ignored);
    name.resize(name.size() - 4);
    const std::string variable = "FETCHCONTENT_SOURCE_DIR_" + to_upper(name);
    if (tree.get_cache_variable(variable).empty())
      options.push_back(std::format("-D{}={}", variable, link.string()));
  }
  return options;
}

bool contains_loaded_text(const fs::path& file, const std::string& text) {
  const ElfFile elf(file);
  return std::ranges::any_of(elf.sections, [&](const ElfFile::Section& section) {
    return section.loaded && section.bytes.contains(text);
  });
}

}  // namespace

ReferenceBuild::ReferenceBuild(const Project& project, const Executor& executor, fs::path directory)
    : project_(project),
      executor_(executor),
      runner_(executor.runner),
      directory_(std::move(directory)),
      overlay_(directory_ / "smartest-overlay", {directory_, runner_.get_scratch_directory()}) {}

// With the user's cache and what CMake detected, configuring is equivalent to regenerating the
// user's tree.
void ReferenceBuild::copy_settings() const {
  const BuildTree& tree = project_.tree;
  std::string cache;
  for (const std::string& line : split(read_file(tree.build_dir / "CMakeCache.txt"), "\n")) {
    const bool is_relocated = contains_path(line, tree.build_dir) &&
                              is_relocatable_entry(tree, line.substr(0, line.find(':')));
    cache += (is_relocated ? replace_path(line, tree.build_dir, directory_.native()) : line) + '\n';
  }
  const fs::path stamp = directory_ / "smartest-origin.txt";
  const std::string origin = join({directory_, tree.generator, tree.platform_dir});
  if (!fs::exists(stamp) || read_file(stamp) != origin) discard();
  write_file(stamp, origin);
  write_file(directory_ / "CMakeCache.txt", cache);
  for (const fs::path& file : fs::directory_iterator(tree.platform_dir)) {
    if (file.extension() == ".cmake")
      write_atomically(directory_ / file.lexically_relative(tree.build_dir), read_file(file));
  }
  request_file_api(directory_);
}

JobResult ReferenceBuild::run_cmake(const fs::path& output_dir, const std::string& variant) const {
  const BuildTree& tree = project_.tree;
  copy_settings();
  overlay_.discard_changes();
  const fs::path preamble = directory_ / "smartest-preamble.cmake";
  write_atomically(preamble, format_preamble(tree, output_dir));
  Arguments command{tree.get_cache_variable("CMAKE_COMMAND"),
                    "-S",
                    tree.source_dir,
                    "-B",
                    directory_,
                    "--no-warn-unused-cli",
                    "-DCMAKE_SUPPRESS_REGENERATION=ON",
                    "-DCMAKE_PROJECT_INCLUDE_BEFORE=" + preamble.string(),
                    "-DSMARTEST_MODE=auto"};
  if (!variant.empty()) command.push_back("-DSMARTEST_VARIANT=" + variant);
  command.append_range(share_downloads(tree, directory_));
  // SMARTEST_IS_TUNING makes the generated files apply whether or not inputs are private.
  return runner_.run_alone(
      {{overlay_.wrap_command(command)},
       directory_,
       {kBuildTimeoutSeconds},
       {"SMARTEST_IS_TUNING=1", "TMPDIR=" + runner_.get_scratch_directory().string()}});
}

JobResult ReferenceBuild::run_build_tool(const BuildTree& tree, const std::string& target) const {
  Arguments command = tree.get_build_tool();
  command.insert(command.end(), {"-j", std::to_string(runner_.get_job_count()), target});
  Job job{{overlay_.wrap_command(command)}, directory_, {kBuildTimeoutSeconds}};
  const auto uses_date = [&](const TranslationUnit* unit) {
    return executor_.get_graph().is_scanned(*unit) && executor_.scanner.get_scan(*unit).uses_date;
  };
  if (std::ranges::any_of(executor_.get_graph().get_slice().units, uses_date))
    job.environment.push_back(std::format("SOURCE_DATE_EPOCH={}", kFixedEpoch));
  return runner_.run_one(job);
}

JobResult ReferenceBuild::build_target(const Project& reference, const Target& target) const {
  // The build tool would take the user's own outputs outside the build tree for up to date.
  for (const Action* action : executor_.get_graph().get_slice().steps) {
    for (const fs::path& output : action->outputs) {
      if (!is_within(output, project_.tree.build_dir)) overlay_.remove_file(output);
    }
  }
  const PostBuildFilter filter(reference, target);
  std::vector<const Target*> retained_targets;
  const auto retain_post_build = [&](const Target& original) {
    overlay_.remove_file(retained_targets.emplace_back(&reference.target(original.name))->output);
  };
  for (const Target* library : executor_.get_graph().get_slice().targets) {
    if (executor_.get_graph().runs_post_build(*library)) retain_post_build(*library);
  }
  filter.write_build_files(retained_targets);
  JobResult result = run_build_tool(reference.tree, target.name);
  if (result.ok()) return result;

  // A prerequisite's POST_BUILD step may make a file that the build needs. It has run in the user's
  // tree.
  const std::size_t library_count = retained_targets.size();
  for (const Action* action : executor_.get_graph().get_slice().prerequisites) {
    if (action->target != nullptr && !action->target->post_build.lines.empty())
      retain_post_build(*action->target);
  }
  if (retained_targets.size() == library_count) return result;
  filter.write_build_files(retained_targets);
  return run_build_tool(reference.tree, target.name);
}

ReferenceBuild::Result ReferenceBuild::build(const fs::path& output_dir,
                                             const std::string& variant) {
  const JobResult configured = run_cmake(output_dir, variant);
  Result result{.image = std::unexpected(configured.format_messages()),
                .configure_output = configured.format_messages()};
  if (!configured.ok()) return result;
  const Project reference(read_generated_build_tree(directory_, project_.tree.config));
  const Target& target = reference.target(executor_.get_graph().get_target().name);
  if (target.is_linked()) result.link_command = target.commands[0];
  const std::vector<const TranslationUnit*> units = get_units(target);
  for (const TranslationUnit* unit : units) {
    result.compile_commands[project_.tree.build_dir / unit->object.lexically_relative(directory_)] =
        unit->arguments;
  }

  const JobResult built = build_target(reference, target);
  result.overflow = read_overflow(built.out);
  result.overflow.other_errors |=
      std::ranges::any_of(units, [](auto* unit) { return !fs::exists(unit->object); });
  result.image = std::unexpected(built.format_messages());
  if (!built.ok()) return result;

  std::vector<fs::path> files;
  if (target.is_linked()) {
    files.push_back(overlay_.get_read_path(target.output));
  } else {
    for (const TranslationUnit* unit : target.units) files.push_back(unit->object);
  }
  std::vector<Measurement> measurements;
  for (const fs::path& file : files) {
    measurements.push_back(measure(file));
    result.embeds_path = result.embeds_path || contains_loaded_text(file, directory_);
  }
  result.image = target.is_linked() ? ActionOutput{measurements[0]} : sum_objects(measurements);
  return result;
}

}  // namespace smartest
