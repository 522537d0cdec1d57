#include "support/overlay_file_system.h"

#include <sys/stat.h>

#include <algorithm>
#include <deque>

namespace smartest {
namespace {

constexpr int kMaxSymlinkCount = 40;  // As in Linux.

// Returns 0 if `path` does not exist. Does not follow a symbolic link.
mode_t get_file_mode(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? status.st_mode : 0;
}

bool is_placeholder(mode_t mode) {
  return (mode & S_ISVTX) != 0;
}

// For normalised absolute paths. Faster than is_within(), and this runs in every system call.
bool has_path_prefix(const fs::path& path, const fs::path& prefix) {
  return path.native().starts_with(prefix.native()) &&
         (path.native().size() == prefix.native().size() ||
          path.native()[prefix.native().size()] == '/');
}

void create_placeholder(const fs::path& path, bool is_directory) {
  if (get_file_mode(path) != 0) return;
  if (is_directory)
    fs::create_directory(path);
  else
    write_file(path, "");
  fs::permissions(path, fs::perms::owner_all | fs::perms::sticky_bit);
}

}  // namespace

struct OverlayFileSystem::ResolvedPath {
  fs::path path;      // In the view, with symbolic links resolved.
  fs::path location;  // On the real file system.
  mode_t mode = 0;
  bool has_parent = true;
  bool depends_on_upper = false;  // The kernel alone would resolve the path differently.
};

OverlayFileSystem::OverlayFileSystem(const fs::path& upper_directory,
                                     std::vector<fs::path> writable_directories)
    : upper_directory_(fs::weakly_canonical(upper_directory)),
      writable_directories_(std::move(writable_directories)) {
  for (fs::path& directory : writable_directories_) directory = fs::weakly_canonical(directory);
}

bool OverlayFileSystem::is_writable(const fs::path& path) const {
  return std::ranges::any_of(writable_directories_, [&](const fs::path& directory) {
    return has_path_prefix(path, directory);
  });
}

fs::path OverlayFileSystem::get_upper_path(const fs::path& path) const {
  return upper_directory_.native() + path.native();
}

// The parent of `path` must exist in the view, with no symbolic link in its name.
fs::path OverlayFileSystem::locate(const fs::path& path) const {
  if (is_writable(path)) return path;
  const fs::path upper_path = get_upper_path(path);
  mode_t mode = get_file_mode(upper_path);
  if (mode == 0) mode = get_file_mode(upper_path.parent_path());
  return mode == 0 || is_placeholder(mode) ? path : upper_path;
}

std::optional<OverlayFileSystem::ResolvedPath> OverlayFileSystem::resolve(
    const fs::path& path, bool follow_symlink) const {
  ResolvedPath resolved{.path = "/", .depends_on_upper = has_path_prefix(path, upper_directory_)};
  // A working directory or a descriptor may refer to the upper directory.
  const std::size_t offset = resolved.depends_on_upper ? upper_directory_.native().size() : 0;
  std::deque<std::string> components(std::from_range, split(path.native().substr(offset), "/"));
  if (components.empty()) components.emplace_back(".");
  for (int symlink_count = 0; !components.empty();) {
    const std::string name = std::move(components.front());
    components.pop_front();
    if (name == "..")
      resolved.path = resolved.path.parent_path();
    else if (name != ".")
      resolved.path /= name;
    // The links in /proc depend on the process that reads them.
    if (resolved.path.native() == "/proc" || symlink_count > kMaxSymlinkCount) return std::nullopt;
    resolved.location = locate(resolved.path);
    resolved.mode = get_file_mode(resolved.location);
    if (resolved.location.native() != resolved.path.native())
      resolved.depends_on_upper |=
          !S_ISDIR(resolved.mode) || !S_ISDIR(get_file_mode(resolved.path));
    if (S_ISLNK(resolved.mode) && (follow_symlink || !components.empty())) {
      ++symlink_count;
      const fs::path target = fs::read_symlink(resolved.location);
      components.insert_range(components.begin(), split("./" + target.native(), "/"));
      resolved.path = target.is_absolute() ? "/" : resolved.path.parent_path();
    } else if (!S_ISDIR(resolved.mode) && !components.empty()) {
      resolved.location /= components.front();
      resolved.has_parent = false;
      break;
    }
  }
  return resolved;
}

void OverlayFileSystem::copy_up_directory(const fs::path& directory) const {
  const fs::path upper_path = get_upper_path(directory);
  if (const mode_t mode = get_file_mode(upper_path); mode != 0 && !is_placeholder(mode)) return;
  fs::path ancestor;
  for (const fs::path& component : directory)
    create_placeholder(get_upper_path(ancestor /= component), true);
  for (const fs::directory_entry& entry :
       fs::directory_iterator(directory, fs::directory_options::skip_permission_denied))
    create_placeholder(get_upper_path(entry), S_ISDIR(get_file_mode(entry)));
  fs::permissions(upper_path,
                  (fs::status(directory).permissions() & fs::perms::all) | fs::perms::owner_all);
}

void OverlayFileSystem::copy_up(const fs::path& path, bool recursive) const {
  const fs::path upper_path = get_upper_path(path);
  const fs::path location = locate(path);
  const mode_t mode = get_file_mode(location);
  if (S_ISDIR(mode)) {
    copy_up_directory(path);
    if (!recursive) return;
    for (const fs::path& child :
         std::vector<fs::path>(fs::directory_iterator(upper_path), fs::directory_iterator()))
      copy_up(path / child.filename(), true);
  } else if (location != upper_path && (S_ISREG(mode) || S_ISLNK(mode))) {
    const fs::path temporary = upper_directory_.native() + ".tmp";
    fs::remove(temporary);
    fs::copy(path, temporary, fs::copy_options::copy_symlinks);
    if (S_ISREG(mode)) fs::last_write_time(temporary, fs::last_write_time(path));
    fs::rename(temporary, upper_path);
  }
}

std::optional<fs::path> OverlayFileSystem::redirect(const fs::path& path, Access access,
                                                    bool follow_symlink) const {
  const bool has_trailing_slash = path.native().ends_with('/');
  std::optional<ResolvedPath> resolved = resolve(path, follow_symlink || has_trailing_slash);
  if (!resolved) return std::nullopt;
  const mode_t mode = resolved->mode;
  const bool is_device = mode != 0 && !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode);
  const bool modifies = (access == Access::kWrite && !is_device) ||
                        (access == Access::kCreate && mode == 0) ||
                        (access == Access::kRemove && mode != 0) || access == Access::kRename;
  if (modifies && resolved->has_parent && !is_writable(resolved->path)) {
    const FileLock lock(upper_directory_.native() + ".lock");
    lock.acquire();
    copy_up_directory(resolved->path.parent_path());
    if (access != Access::kRemove || S_ISDIR(mode))
      copy_up(resolved->path, access == Access::kRename);
    resolved->location = get_upper_path(resolved->path);
  } else if (access == Access::kChangeDirectory && S_ISDIR(mode) &&
             S_ISDIR(get_file_mode(resolved->path))) {
    resolved->location = resolved->path;  // So that getcwd() returns the expected name.
  }
  if (!resolved->depends_on_upper && !has_path_prefix(resolved->location, upper_directory_))
    return std::nullopt;
  return has_trailing_slash ? resolved->location / "" : resolved->location;
}

fs::path OverlayFileSystem::get_read_path(const fs::path& path) const {
  return redirect(path, Access::kRead, true).value_or(path);
}

void OverlayFileSystem::remove_file(const fs::path& path) const {
  fs::remove(redirect(path, Access::kRemove, false).value_or(path));
}

Arguments OverlayFileSystem::wrap_command(const Arguments& command) const {
  Arguments wrapped{get_helper_program("smartest-isolate"), upper_directory_};
  wrapped.append_range(writable_directories_);
  wrapped.emplace_back("--");
  wrapped.append_range(command);
  return wrapped;
}

}  // namespace smartest
