#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace smartest {

namespace fs = std::filesystem;

// These throw an Error that names the file and the system's reason.
std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view bytes);  // Creates its directories.

// Readers see the old file or the whole new one. A file that would not change is left alone.
void write_atomically(const fs::path& path, std::string_view bytes);

// Whether `path` is `directory` or lies below it, going by names alone.
bool is_within(const fs::path& path, const fs::path& directory);

// Parts of the installation: "rules/gcc.json" or "cmake/...", and programs of libexec/smartest.
fs::path get_data_file(const fs::path& name);
fs::path get_helper_program(const fs::path& name);

// A new directory below `parent`, removed with its contents.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path());
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// Excludes other processes until it is destroyed or this process dies. The path may be a directory.
class FileLock {
 public:
  explicit FileLock(const fs::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  [[nodiscard]] bool try_acquire() const;
  void acquire() const;  // Waits, but not past Ctrl-C.

 private:
  int descriptor_;
};

}  // namespace smartest
