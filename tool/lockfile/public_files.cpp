#include "lockfile/public_files.h"

#include <algorithm>
#include <array>
#include <optional>

#include "toolchain/flag_syntax.h"

namespace smartest {
namespace {

// Empty if `path` cannot be resolved.
fs::path resolve_symlinks(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return error ? fs::path() : (resolved / "").parent_path();
}

// The nearest directory, from `directory` upwards, that a version control system manages.
std::optional<fs::path> find_repository_root(fs::path directory) {
  constexpr auto kMarkers = std::to_array<std::string_view>(
      {".git", ".hg", ".svn", ".bzr", ".jj", ".fslckout", ".p4config", ".p4ignore", "CVS"});
  for (;; directory = directory.parent_path()) {
    for (const std::string_view marker : kMarkers) {
      std::error_code error;
      if (fs::symlink_status(directory / marker, error).type() != fs::file_type::not_found)
        return directory;
    }
    if (!directory.has_relative_path()) return std::nullopt;
  }
}

// The NUL-separated output of git, or nothing if it fails. In a git hook, the environment would
// select another repository or index than that of `work_tree`.
std::optional<std::vector<std::string>> run_git(const fs::path& work_tree,
                                                const fs::path& git_directory,
                                                const Arguments& arguments) {
  Arguments command = {"env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE", "git"};
  if (!git_directory.empty())
    command.insert(command.end(), {"--git-dir", git_directory, "--work-tree", work_tree});
  command.append_range(arguments);
  const ProcessResult result = run({command, work_tree});
  return result.ok() ? std::optional(split(result.output, {"\0", 1})) : std::nullopt;
}

// Leaves out files whose contents in the work tree are not what gets committed: those marked
// skip-worktree or assume-unchanged, and those with a filter, such as git-crypt's.
std::set<fs::path> list_tracked_files(const fs::path& root) {
  if (std::error_code error; !fs::exists(root / ".git", error)) return {};
  const auto tracked = run_git(root, {}, {"ls-files", "-z", "-v", "--recurse-submodules"});
  const auto filtered = run_git(
      root, {}, {"ls-files", "-z", ".", ":(exclude,attr:!filter)", ":(exclude,attr:filter=lfs)"});
  if (!tracked || !filtered) return {};
  std::set<fs::path> files;
  for (const std::string& entry : *tracked) {
    if (entry.starts_with("H ")) files.insert(root / entry.substr(2));
  }
  for (const std::string& name : *filtered) files.erase(root / name);
  return files;
}

// A source tree without version control is distributed as a whole. This lists what a first commit
// would add, so ignore files and nested repositories are still respected.
std::set<fs::path> list_unversioned_files(const fs::path& root) {
  const TemporaryDirectory empty_repository;
  if (!run_git(empty_repository.path(), {}, {"init", "--quiet"})) return {};
  const auto names = run_git(root, empty_repository.path() / ".git",
                             {"ls-files", "-z", "--others", "--exclude-standard"});
  std::set<fs::path> files;
  for (const std::string& name : names.value_or(std::vector<std::string>()))
    files.insert(root / name);
  return files;
}

std::set<fs::path> list_distributed_files(const BuildTree& tree, const fs::path& output_directory) {
  if (output_directory.empty()) return {};
  if (const auto root = find_repository_root(output_directory)) return list_tracked_files(*root);
  const fs::path source_directory = resolve_symlinks(tree.source_dir);
  if (!is_within(output_directory, source_directory)) return {};
  std::set<fs::path> files = list_unversioned_files(source_directory);
  const fs::path build_directory = resolve_symlinks(tree.build_dir);
  if (!is_within(source_directory, build_directory))
    std::erase_if(files, [&](const fs::path& file) { return is_within(file, build_directory); });
  return files;
}

// The compiler and those flags that select a multilib or a C library of its own installation.
Arguments get_toolchain_command(const TranslationUnit& unit) {
  Arguments command = {unit.arguments[0]};
  for (const ParsedArgument& argument : parse_arguments(get_machine_flags(unit.arguments))) {
    const bool selects_multilib =
        matches_any_glob({"-m*", "-target", "--target*", "-specs*", "--specs*"}, argument.words[0]);
    if (selects_multilib && !join(argument.words).contains('/'))
      command.append_range(argument.words);
  }
  command.insert(command.end(), {"-x", unit.language == "c++" ? "c++" : "c"});
  return command;
}

// The compiler's built-in include and library directories, without those of the environment.
std::vector<std::string> list_search_directories(const Arguments& toolchain_command) {
  const auto query_compiler = [&](const Arguments& arguments) {
    Arguments command = {
        "env", "-uCPATH", "-uC_INCLUDE_PATH", "-uCPLUS_INCLUDE_PATH", "-uLIBRARY_PATH", "LC_ALL=C",
        "sh",  "-c",      R"(exec "$0" "$@")"};
    command.append_range(toolchain_command);
    command.append_range(arguments);
    const ProcessResult result = run({command, "/"});
    return result.ok() ? split(result.output, "\n") : std::vector<std::string>();
  };
  std::vector<std::string> directories;
  bool is_in_include_list = false;
  for (const std::string& line : query_compiler({"-E", "-v", "/dev/null"})) {
    if (line == "End of search list.") break;
    if (is_in_include_list) directories.emplace_back(trim(line));
    if (line == "#include <...> search starts here:") is_in_include_list = true;
  }
  constexpr std::string_view kPrefix = "libraries: =";
  for (const std::string& line : query_compiler({"-print-search-dirs"})) {
    if (line.starts_with(kPrefix))
      directories.append_range(split(line.substr(kPrefix.size()), ":"));
  }
  return directories;
}

std::set<fs::path> list_toolchain_directories(const BuildTree& tree, const Target& target) {
  std::set<Arguments> commands;
  for (const TranslationUnit* unit : get_units(target)) {
    if (!unit->language.empty()) commands.insert(get_toolchain_command(*unit));
  }
  const fs::path source_directory = resolve_symlinks(tree.source_dir);
  std::set<fs::path> directories;
  for (const Arguments& command : commands) {
    for (const std::string& name : list_search_directories(command)) {
      const fs::path directory = resolve_symlinks(name);
      // Compilers search these two, but they hold whatever was installed on this machine by hand.
      const bool is_local = directory == "/usr/local/include" || directory == "/usr/local/lib";
      if (directory.is_absolute() && !is_local && !is_within(source_directory, directory))
        directories.insert(directory);
    }
  }
  return directories;
}

}  // namespace

PublicFiles::PublicFiles(const BuildTree& tree, const Target& target, const PublicationScope& scope)
    : files_(list_distributed_files(tree, resolve_symlinks(scope.output_directory))),
      directories_(list_toolchain_directories(tree, target)) {
  for (const fs::path& path : scope.public_inputs) directories_.insert(resolve_symlinks(path));
}

bool PublicFiles::contains(const fs::path& file) const {
  const fs::path resolved = resolve_symlinks(file);
  if (resolved.empty()) return false;
  return files_.contains(resolved) ||
         std::ranges::any_of(directories_, [&](const fs::path& directory) {
           return is_within(resolved, directory);
         });
}

}  // namespace smartest
