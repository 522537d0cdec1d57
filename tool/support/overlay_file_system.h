// A copy-on-write view of the whole file system, for commands of the project that may write
// anywhere. It needs no mount and no privilege: smartest-isolate rewrites the paths in a command's
// system calls to those that redirect() returns.
//
// The upper directory holds each modified path under its absolute name. When an entry of a
// directory first changes, the directory is copied up with a placeholder for each of its entries,
// so that the kernel itself lists, renames and removes them. A placeholder is a file or directory
// with the sticky bit, and refers to the real file. All state is on disk, so processes can share
// it.
#pragma once

#include <optional>
#include <vector>

#include "support/files.h"
#include "support/text.h"

namespace smartest {

class OverlayFileSystem {
 public:
  enum class Access {
    kRead,
    kChangeDirectory,
    kWrite,   // Changes the contents or attributes, and may create the file.
    kCreate,  // Fails if the path exists.
    kRemove,
    kRename,  // Either path of a rename, or the source of a hard link.
  };

  // The exit code of smartest-isolate if it fails itself, and the start of its message.
  static constexpr int kFailureExitCode = 125;
  static constexpr std::string_view kErrorPrefix = "smartest-isolate: ";

  // Writes below `writable_directories` reach the real file system.
  OverlayFileSystem(const fs::path& upper_directory, std::vector<fs::path> writable_directories);

  // Prepares the access, and returns the path to use for it. Returns no value if the absolute
  // `path` can be used as it is.
  std::optional<fs::path> redirect(const fs::path& path, Access access, bool follow_symlink) const;

  fs::path get_read_path(const fs::path& path) const;
  void remove_file(const fs::path& path) const;

  bool has_changes() const { return fs::exists(upper_directory_); }
  void discard_changes() const { fs::remove_all(upper_directory_); }

  // Returns a command that runs `command` and its child processes in this view.
  Arguments wrap_command(const Arguments& command) const;

 private:
  struct ResolvedPath;

  std::optional<ResolvedPath> resolve(const fs::path& path, bool follow_symlink) const;
  bool is_writable(const fs::path& path) const;
  fs::path get_upper_path(const fs::path& path) const;
  fs::path locate(const fs::path& path) const;
  void copy_up_directory(const fs::path& directory) const;
  void copy_up(const fs::path& path, bool recursive) const;

  fs::path upper_directory_;
  std::vector<fs::path> writable_directories_;
};

}  // namespace smartest
