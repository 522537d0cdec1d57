#pragma once

#include <set>

#include "build/runner.h"
#include "project/project.h"
#include "support/overlay_file_system.h"

namespace smartest {

// A replica of the build tree in scratch space. A candidate's objects and libraries have the same
// relative paths as the user's, because linker scripts match on those names. Every other entry is a
// symbolic link to the user's file.
class Sandbox {
 public:
  Sandbox(const fs::path& scratch, fs::path build_dir);

  // Declares that the candidate builds its own version of `file`, and returns that version's path.
  fs::path add_output(const fs::path& file);

  // Declares a script of the project. It may write files that it does not declare, so those in its
  // directories are copies, not links.
  void add_script(const Script& script);

  // Call once, after every add_output() and add_script(). `targets` are those whose commands will
  // run here.
  void link_remaining_files(const std::vector<const Target*>& targets) const;

  fs::path get_path(const fs::path& file) const { return directory_.path() / file.relative_path(); }
  const fs::path& get_root() const { return directory_.path(); }

  // The target's command, with its outputs and rebuilt inputs in the sandbox.
  std::vector<std::string> redirect_command(const Target& target, const Arguments& command) const;

  // Replaces the paths of the build tree by the sandbox's.
  std::string redirect_argument(std::string argument) const;

  // An isolated job that runs `script` on the sandbox's files.
  Job create_script_job(const Script& script) const;

  // The job's writes outside scratch space become visible only to this sandbox's isolated jobs.
  Job isolate_job(Job job) const;
  bool has_external_writes() const { return overlay_.has_changes(); }

  // A link command whose program will load the sandbox's shared libraries rather than the user's.
  std::vector<std::string> redirect_rpath(Arguments command) const;

  // Replaces the absolute paths of the outputs of `targets` by the sandbox's.
  std::string redirect_target_paths(std::string text,
                                    const std::vector<const Target*>& targets) const;

 private:
  void link_entries(const fs::path& directory) const;
  std::vector<fs::path> list_redirected_paths() const;

  TemporaryDirectory directory_;
  fs::path build_dir_;
  OverlayFileSystem overlay_;
  std::set<fs::path> outputs_;
  std::set<fs::path> script_directories_;
  std::set<fs::path> script_files_;
};

}  // namespace smartest
