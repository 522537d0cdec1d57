#include "support/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <format>
#include <memory>

#include "support/error.h"
#include "support/process.h"

namespace smartest {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

[[noreturn]] void throw_write_error(const fs::path& path, int reason) {
  const bool full = reason == ENOSPC || reason == EDQUOT || reason == EFBIG;
  throw Error("cannot write {}: {}. {} and run again.", path.string(), std::strerror(reason),
              full ? "Free some disk space" : "Make its directory writable");
}

void write_bytes(const fs::path& path, std::string_view bytes, bool durable) {
  std::error_code failure;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), failure);
  if (failure) throw_write_error(path, failure.value());
  const File file(std::fopen(path.c_str(), "wbe"), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || (durable && fsync(fileno(file.get())) != 0)) {
    throw_write_error(path, errno);
  }
}

fs::path get_installation_prefix() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (file) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    bytes.append(block.data(), count);
    if (count < block.size()) break;
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error("cannot read {}: {}.", path.string(), std::strerror(errno));
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_bytes(path, bytes, false);
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  if (fs::is_regular_file(path) && read_file(path) == bytes) return;
  const fs::path draft = std::format("{}.{}.tmp", path.string(), getpid());
  try {
    write_bytes(draft, bytes, true);
    if (std::rename(draft.c_str(), path.c_str()) != 0) throw_write_error(path, errno);
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

bool is_within(const fs::path& path, const fs::path& directory) {
  const fs::path relative = path.lexically_relative(directory);
  return !relative.empty() && *relative.begin() != "..";
}

fs::path get_data_file(const fs::path& name) {
  return get_installation_prefix() / "share/smartest" / name;
}

fs::path get_helper_program(const fs::path& name) {
  return get_installation_prefix() / "libexec/smartest" / name;
}

TemporaryDirectory::TemporaryDirectory(const fs::path& parent) {
  std::error_code reported_by_mkdtemp;
  fs::create_directories(parent, reported_by_mkdtemp);
  std::string name = parent / "smartest-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_write_error(name, errno);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

FileLock::FileLock(const fs::path& path)
    // NFS locks only a file that is open for writing.
    : descriptor_(open(path.c_str(),
                       O_CLOEXEC | (fs::is_directory(path) ? O_RDONLY : O_RDWR | O_CREAT), 0666)) {
  if (descriptor_ < 0) throw_write_error(path, errno);
}

FileLock::~FileLock() {
  close(descriptor_);
}

bool FileLock::try_acquire() const {
  // Where the file system has no locks, waiting would never end.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && errno != EINTR);
}

void FileLock::acquire() const {
  while (!try_acquire()) {
    throw_if_interrupted();
    usleep(50'000);
  }
}

}  // namespace smartest
