// The system calls that take a path, and the registers of their arguments, for smartest-isolate.
#pragma once

#include <sys/syscall.h>
#include <sys/user.h>

#include <linux/audit.h>

#include <array>
#include <vector>

#include "support/overlay_file_system.h"

namespace smartest {

using Registers = user_regs_struct;

#if defined(__x86_64__)
inline constexpr unsigned kAuditArchitecture = AUDIT_ARCH_X86_64;
inline constexpr int kFirstPreservedArgument = 0;

inline unsigned long long& get_argument(Registers& registers, int index) {
  return *std::array{&registers.rdi, &registers.rsi, &registers.rdx,
                     &registers.r10, &registers.r8,  &registers.r9}[index];
}
inline unsigned long long get_stack_pointer(const Registers& registers) {
  return registers.rsp;
}
#elif defined(__aarch64__)
inline constexpr unsigned kAuditArchitecture = AUDIT_ARCH_AARCH64;
inline constexpr int kFirstPreservedArgument = 1;  // x0 receives the result.

inline unsigned long long& get_argument(Registers& registers, int index) {
  return registers.regs[index];
}
inline unsigned long long get_stack_pointer(const Registers& registers) {
  return registers.sp;
}
#else
#error "smartest-isolate supports x86-64 and AArch64 hosts"
#endif

enum class SymlinkPolicy {
  kFollow,
  kNoFollow,
  kFollowUnlessFlag,  // AT_SYMLINK_NOFOLLOW
  kFollowIfFlag,      // AT_SYMLINK_FOLLOW
  kOpenFlags,         // The flags of open() also determine the access.
};

struct PathParameter {
  static constexpr int kNone = -1;

  int directory_index;  // Of the descriptor that the path is relative to.
  int path_index;
  OverlayFileSystem::Access access;
  SymlinkPolicy symlinks;
  int flags_index = kNone;
};

struct SystemCall {
  unsigned number;
  std::vector<PathParameter> paths;
};

inline std::vector<SystemCall> list_path_system_calls() {
  using enum OverlayFileSystem::Access;
  using enum SymlinkPolicy;
  constexpr int kNone = PathParameter::kNone;
  constexpr unsigned kFchmodat2 = 452;  // Since Linux 6.6, so not in every <sys/syscall.h>.
  return {
      {SYS_openat, {{0, 1, kRead, kOpenFlags, 2}}},
      {SYS_newfstatat, {{0, 1, kRead, kFollowUnlessFlag, 3}}},
      {SYS_statx, {{0, 1, kRead, kFollowUnlessFlag, 2}}},
      {SYS_statfs, {{kNone, 0, kRead, kFollow}}},
      {SYS_faccessat, {{0, 1, kRead, kFollow}}},
      {SYS_faccessat2, {{0, 1, kRead, kFollowUnlessFlag, 3}}},
      {SYS_readlinkat, {{0, 1, kRead, kNoFollow}}},
      {SYS_execve, {{kNone, 0, kRead, kFollow}}},
      {SYS_execveat, {{0, 1, kRead, kFollowUnlessFlag, 4}}},
      {SYS_getxattr, {{kNone, 0, kRead, kFollow}}},
      {SYS_lgetxattr, {{kNone, 0, kRead, kNoFollow}}},
      {SYS_listxattr, {{kNone, 0, kRead, kFollow}}},
      {SYS_llistxattr, {{kNone, 0, kRead, kNoFollow}}},
      {SYS_chdir, {{kNone, 0, kChangeDirectory, kFollow}}},
      {SYS_truncate, {{kNone, 0, kWrite, kFollow}}},
      {SYS_fchmodat, {{0, 1, kWrite, kFollow}}},
      {kFchmodat2, {{0, 1, kWrite, kFollowUnlessFlag, 3}}},
      {SYS_fchownat, {{0, 1, kWrite, kFollowUnlessFlag, 4}}},
      {SYS_utimensat, {{0, 1, kWrite, kFollowUnlessFlag, 3}}},
      {SYS_setxattr, {{kNone, 0, kWrite, kFollow}}},
      {SYS_lsetxattr, {{kNone, 0, kWrite, kNoFollow}}},
      {SYS_removexattr, {{kNone, 0, kWrite, kFollow}}},
      {SYS_lremovexattr, {{kNone, 0, kWrite, kNoFollow}}},
      {SYS_mkdirat, {{0, 1, kCreate, kNoFollow}}},
      {SYS_mknodat, {{0, 1, kCreate, kNoFollow}}},
      {SYS_symlinkat, {{1, 2, kCreate, kNoFollow}}},
      {SYS_linkat, {{0, 1, kRename, kFollowIfFlag, 4}, {2, 3, kCreate, kNoFollow}}},
      {SYS_unlinkat, {{0, 1, kRemove, kNoFollow}}},
      {SYS_renameat, {{0, 1, kRename, kNoFollow}, {2, 3, kRename, kNoFollow}}},
      {SYS_renameat2, {{0, 1, kRename, kNoFollow}, {2, 3, kRename, kNoFollow}}},
#if defined(__x86_64__)
      {SYS_open, {{kNone, 0, kRead, kOpenFlags, 1}}},
      {SYS_stat, {{kNone, 0, kRead, kFollow}}},
      {SYS_lstat, {{kNone, 0, kRead, kNoFollow}}},
      {SYS_access, {{kNone, 0, kRead, kFollow}}},
      {SYS_readlink, {{kNone, 0, kRead, kNoFollow}}},
      {SYS_creat, {{kNone, 0, kWrite, kFollow}}},
      {SYS_chmod, {{kNone, 0, kWrite, kFollow}}},
      {SYS_chown, {{kNone, 0, kWrite, kFollow}}},
      {SYS_lchown, {{kNone, 0, kWrite, kNoFollow}}},
      {SYS_utime, {{kNone, 0, kWrite, kFollow}}},
      {SYS_utimes, {{kNone, 0, kWrite, kFollow}}},
      {SYS_futimesat, {{0, 1, kWrite, kFollow}}},
      {SYS_mkdir, {{kNone, 0, kCreate, kNoFollow}}},
      {SYS_mknod, {{kNone, 0, kCreate, kNoFollow}}},
      {SYS_symlink, {{kNone, 1, kCreate, kNoFollow}}},
      {SYS_link, {{kNone, 0, kRename, kNoFollow}, {kNone, 1, kCreate, kNoFollow}}},
      {SYS_unlink, {{kNone, 0, kRemove, kNoFollow}}},
      {SYS_rmdir, {{kNone, 0, kRemove, kNoFollow}}},
      {SYS_rename, {{kNone, 0, kRename, kNoFollow}, {kNone, 1, kRename, kNoFollow}}},
#endif
  };
}

// These would bypass the redirection. They fail with ENOSYS, as on an older kernel, and their
// callers fall back to the calls above.
inline constexpr std::array<unsigned, 2> kDisabledSystemCalls{SYS_openat2, SYS_io_uring_setup};

}  // namespace smartest
