#include "build/sandbox.h"

#include <algorithm>
#include <utility>

#include "project/commands.h"
#include "support/hash.h"
#include "support/paths.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

std::size_t count_parent_references(const std::vector<const Target*>& targets) {
  std::size_t max_count = 0;
  for (const Target* target : targets) {
    for (const Arguments& command : target->commands) {
      for (const std::string& argument : command) {
        max_count =
            std::max(max_count, (argument.size() - replace_all(argument, "..", "").size()) / 2);
      }
    }
  }
  return max_count;
}

// CMakeFiles/<target>.dir may hold thousands of files, and a link reads only its objects.
bool is_in_object_directory(const fs::path& directory) {
  return std::ranges::adjacent_find(directory, [](const fs::path& parent, const fs::path& child) {
           return parent == "CMakeFiles" && child.extension() == ".dir";
         }) != directory.end();
}

bool is_rpath_option(std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  return name == "-rpath" || name == "--rpath" || name == "-rpath-link" || name == "--rpath-link";
}

// As CMake writes a path between double quotes.
std::string escape_for_shell(std::string path) {
  for (const std::string special : {"\\", "$", "\"", "`"})
    path = replace_all(path, special, "\\" + special);
  return path;
}

std::string get_soname(const Target& target) {
  for (const std::string& argument : target.commands.at(0)) {
    if (argument.starts_with("-Wl,-soname,")) return argument.substr(argument.rfind(',') + 1);
  }
  return target.output.filename();
}

}  // namespace

Sandbox::Sandbox(const fs::path& scratch, fs::path build_dir)
    : directory_(scratch),
      build_dir_(std::move(build_dir)),
      overlay_(get_root() / "smartest-overlay", {scratch}) {}

fs::path Sandbox::add_output(const fs::path& file) {
  outputs_.insert(file);
  fs::create_directories(get_path(file).parent_path());
  return get_path(file);
}

void Sandbox::add_script(const Script& script) {
  script_directories_.insert(script.directory);
  for (const Command& command : list_commands(script)) {
    if (is_within(command.directory, build_dir_)) script_directories_.insert(command.directory);
    for (const fs::path& file : list_named_files(command)) {
      std::error_code not_a_path;
      if (!is_within(file.parent_path(), build_dir_)) continue;
      script_files_.insert(file);
      if (fs::is_directory(file, not_a_path)) script_directories_.insert(file);
      if (fs::is_directory(file.parent_path(), not_a_path))
        script_directories_.insert(file.parent_path());
    }
  }
}

void Sandbox::link_entries(const fs::path& directory) const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    if (outputs_.contains(entry.path())) continue;
    constexpr std::uintmax_t kMaxUndeclaredCopySize = 1 << 18;
    const bool script_may_write =
        script_directories_.contains(directory) && !entry.is_symlink() && entry.is_regular_file() &&
        (script_files_.contains(entry.path()) || entry.file_size() <= kMaxUndeclaredCopySize);
    if (script_may_write) {
      fs::copy_file(entry, get_path(entry.path()), ignored);
      continue;
    }
    // libx.so.1 must resolve to the sandbox's libx.so.1.2, and its own link is relative.
    const fs::path link_target = entry.is_symlink() ? fs::read_symlink(entry) : fs::path();
    const bool to_sibling = !link_target.empty() && !link_target.has_parent_path();
    fs::create_symlink(to_sibling ? link_target : entry.path(), get_path(entry.path()), ignored);
  }
}

void Sandbox::link_remaining_files(const std::vector<const Target*>& targets) const {
  std::set<fs::path> directories = script_directories_;
  for (const fs::path& directory : directories) fs::create_directories(get_path(directory));
  for (const Target* target : targets) {
    if (target->commands.empty()) continue;
    fs::create_directories(get_path(target->directory));
    directories.insert({target->directory, target->output.parent_path()});
    if (target->kind == TargetKind::kSharedLibrary &&
        get_soname(*target) != target->output.filename()) {
      std::error_code already_exists;
      fs::create_symlink(target->output.filename(),
                         get_path(target->output).replace_filename(get_soname(*target)),
                         already_exists);
    }
  }
  for (const fs::path& file : outputs_) directories.insert(file.parent_path());
  for (fs::path directory : std::set(directories)) {
    while (is_within(directory.parent_path(), build_dir_) && directory.has_relative_path()) {
      directories.insert(directory = directory.parent_path());
    }
  }
  fs::path ancestor = build_dir_;
  for (std::size_t level = count_parent_references(targets); level > 0; --level)
    directories.insert(ancestor = ancestor.parent_path());
  for (const fs::path& directory : directories) {
    if (script_directories_.contains(directory) ||
        !is_in_object_directory(directory.lexically_relative(build_dir_)))
      link_entries(directory);
  }
}

std::vector<std::string> Sandbox::redirect_command(const Target& target,
                                                   const Arguments& command) const {
  const auto redirect_output = [&](const std::string& argument) -> std::string {
    const fs::path file = (target.directory / argument).lexically_normal();
    const bool stays_relative = !argument.starts_with("/") && is_within(file, build_dir_);
    return outputs_.contains(file) && !stays_relative ? get_path(file).native() : argument;
  };
  // Another link may read a side output, such as an import library.
  const std::vector<std::string> with_private_side_outputs =
      redirect_side_outputs(command, [&](const std::string& name) {
        const fs::path file = resolve_path(target.directory, name);
        return outputs_.contains(file) ? name
                                       : "smartest-side-output-" + compute_digest(name).hex();
      });
  std::string previous;
  return edit_link(with_private_side_outputs, [&](const std::string& argument, bool) {
    const bool is_recorded_in_image =
        is_rpath_option(previous) || is_rpath_option(argument) || argument.starts_with("-f");
    previous = argument == "-rpath" ? argument : "";
    // The file may follow an option, as in --just-symbols=/build/boot.
    const std::size_t value = argument.starts_with("--") ? argument.find('=') + 1 : 0;
    std::string redirected = argument.substr(0, value) + redirect_output(argument.substr(value));
    if (redirected == argument && !script_directories_.empty() && !is_recorded_in_image)
      redirected = redirect_argument(argument);
    return redirected;
  });
}

std::vector<fs::path> Sandbox::list_redirected_paths() const {
  std::vector<fs::path> paths{build_dir_};
  std::ranges::copy_if(outputs_, std::back_inserter(paths),
                       [&](const fs::path& file) { return !is_within(file, build_dir_); });
  return paths;
}

std::string Sandbox::redirect_argument(std::string argument) const {
  for (const fs::path& path : list_redirected_paths())
    argument = replace_path(std::move(argument), path, get_path(path).native());
  return argument;
}

Job Sandbox::create_script_job(const Script& script) const {
  Job job{.directory = get_path(script.directory)};
  for (std::string line : script.lines) {
    for (const fs::path& path : list_redirected_paths()) {
      line =
          replace_path(std::move(line), escape_for_shell(path), escape_for_shell(get_path(path)));
    }
    job.commands.push_back({"sh", "-c", line});
  }
  return isolate_job(std::move(job));
}

Job Sandbox::isolate_job(Job job) const {
  for (Arguments& command : job.commands) command = overlay_.wrap_command(command);
  return job;
}

std::vector<std::string> Sandbox::redirect_rpath(Arguments command) const {
  constexpr std::string_view kRpath = "-Wl,-rpath,";
  for (std::string& argument : command) {
    if (!argument.starts_with(kRpath)) continue;
    std::vector<std::string> directories = split(argument.substr(kRpath.size()), ":");
    for (std::string& directory : directories) {
      if (directory.starts_with("/") && fs::exists(get_path(directory)))
        directory = get_path(directory);
    }
    argument = std::string(kRpath) + join(directories, ":");
  }
  return command;
}

std::string Sandbox::redirect_target_paths(std::string text,
                                           const std::vector<const Target*>& targets) const {
  for (const Target* target : targets) {
    if (outputs_.contains(target->output))
      text = replace_path(std::move(text), target->output, get_path(target->output).native(),
                          PathMatch::kExact);
  }
  return text;
}

}  // namespace smartest
