// smartest-isolate <upper directory> <writable directory>... -- <command>...
//
// Runs the command in an OverlayFileSystem. A seccomp filter stops each system call that takes a
// path, and this process, as the tracer, points the argument at the redirected path. That also
// covers statically linked programs. If the tracer is killed, so is every traced process. This
// contains a build's side effects; it is not a security boundary.
#include <elf.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <map>
#include <print>

#include "support/error.h"
#include "system_calls.h"

namespace smartest {
namespace {

using Access = OverlayFileSystem::Access;
using Address = unsigned long long;

[[noreturn]] void throw_tracing_error() {
  throw Error(
      "cannot trace a child process: {}. Smartest uses ptrace and seccomp to keep the project's "
      "build steps from writing outside the build tree. Run it outside a debugger or CPU "
      "emulator, with kernel.yama.ptrace_scope at most 1.",
      std::strerror(errno));
}

// The data of SECCOMP_RET_TRACE is the index in `calls`.
void install_filter(const std::vector<SystemCall>& calls) {
  std::vector<sock_filter> program{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kAuditArchitecture, 1, 0),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                                   BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  const auto add_rule = [&](unsigned number, unsigned action) {
    program.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1));
    program.push_back(BPF_STMT(BPF_RET | BPF_K, action));
  };
  for (unsigned index = 0; index < calls.size(); ++index)
    add_rule(calls[index].number, SECCOMP_RET_TRACE | index);
  for (const unsigned number : kDisabledSystemCalls) add_rule(number, SECCOMP_RET_ERRNO | ENOSYS);
  program.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    throw_tracing_error();
}

pid_t start_tracee(char** command, const std::vector<SystemCall>& calls) {
  std::array<int, 2> pipe_ends{};
  const pid_t child = pipe2(pipe_ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw Error("cannot start {}: {}.", command[0], std::strerror(errno));
  if (child == 0) {
    close(pipe_ends[1]);
    char attached = 0;
    if (read(pipe_ends[0], &attached, 1) != 1) _exit(OverlayFileSystem::kFailureExitCode);
    install_filter(calls);
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);  // LeakSanitizer aborts in a traced process.
    execvp(command[0], command);
    std::println(stderr, "cannot run {}: {}", command[0], std::strerror(errno));
    _exit(127);
  }
  constexpr long kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
                            PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                            PTRACE_O_TRACEEXEC;
  if (ptrace(PTRACE_SEIZE, child, 0L, kOptions) != 0 || write(pipe_ends[1], "", 1) != 1)
    throw_tracing_error();
  return child;
}

// Returns false if the process has been killed.
bool transfer_registers(__ptrace_request request, pid_t process, Registers& registers) {
  iovec buffer{&registers, sizeof registers};
  return ptrace(request, process, long{NT_PRSTATUS}, &buffer) == 0;
}

// Returns an empty string for an invalid address.
std::string read_string(pid_t process, Address address) {
  std::string text;
  const std::size_t misalignment = address % sizeof(long);
  for (address -= misalignment; text.size() < PATH_MAX; address += sizeof(long)) {
    errno = 0;
    const long word = ptrace(PTRACE_PEEKDATA, process, address, 0L);
    if (errno != 0) break;
    text.append(reinterpret_cast<const char*>(&word), sizeof word);
    if (text.find('\0', misalignment) != std::string::npos) return text.data() + misalignment;
  }
  return "";
}

// Copies `text` below `address`, and returns the address of the copy.
Address push_string(pid_t process, Address address, std::string text) {
  text.resize((text.size() / sizeof(long) + 1) * sizeof(long));
  address -= text.size();
  for (std::size_t offset = 0; offset < text.size(); offset += sizeof(long)) {
    long word = 0;
    std::memcpy(&word, text.data() + offset, sizeof word);
    ptrace(PTRACE_POKEDATA, process, address + offset, word);
  }
  return address;
}

// Returns the access, and whether a symbolic link in the last component is followed.
std::pair<Access, bool> decode_access(const PathParameter& parameter, Registers& registers) {
  if (parameter.flags_index == PathParameter::kNone)
    return {parameter.access, parameter.symlinks == SymlinkPolicy::kFollow};
  const auto flags = static_cast<int>(get_argument(registers, parameter.flags_index));
  if (parameter.symlinks == SymlinkPolicy::kFollowIfFlag)
    return {parameter.access, (flags & AT_SYMLINK_FOLLOW) != 0};
  if (parameter.symlinks == SymlinkPolicy::kFollowUnlessFlag)
    return {parameter.access, (flags & AT_SYMLINK_NOFOLLOW) == 0};
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return {Access::kCreate, false};
  const bool writes = (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) != 0;
  return {writes ? Access::kWrite : Access::kRead, (flags & O_NOFOLLOW) == 0};
}

// Returns an empty path if the call has none, or the kernel will reject it.
fs::path read_absolute_path(pid_t process, const PathParameter& parameter, Registers& registers) {
  fs::path path = read_string(process, get_argument(registers, parameter.path_index));
  if (path.empty() || path.is_absolute()) return path;
  const int descriptor = parameter.directory_index == PathParameter::kNone
                             ? AT_FDCWD
                             : static_cast<int>(get_argument(registers, parameter.directory_index));
  std::error_code invalid_descriptor;
  const fs::path directory =
      fs::read_symlink(descriptor == AT_FDCWD ? std::format("/proc/{}/cwd", process)
                                              : std::format("/proc/{}/fd/{}", process, descriptor),
                       invalid_descriptor);
  return directory.is_absolute() ? directory / path : fs::path();
}

class Tracer {
 public:
  explicit Tracer(OverlayFileSystem overlay) : overlay_(std::move(overlay)) {}

  // Returns the command's exit code.
  int run_command(char** command) {
    const pid_t child = start_tracee(command, calls_);
    while (true) {
      int status = 0;
      const pid_t process = waitpid(-1, &status, __WALL);
      if (process < 0) throw_tracing_error();
      if (WIFSTOPPED(status))
        resume_process(process, WSTOPSIG(status), status >> 16);
      else if (process == child)
        return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
  }

 private:
  void resume_process(pid_t process, int signal, int event) {
    constexpr int kSystemCallStop = SIGTRAP | 0x80;
    if (event == PTRACE_EVENT_SECCOMP) {
      ptrace(redirect_arguments(process) ? PTRACE_SYSCALL : PTRACE_CONT, process, 0L, 0L);
    } else if (signal == kSystemCallStop) {
      restore_arguments(process);
      ptrace(PTRACE_CONT, process, 0L, 0L);
    } else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
      ptrace(PTRACE_LISTEN, process, 0L, 0L);
    } else {
      ptrace(PTRACE_CONT, process, 0L, long{event == 0 ? signal : 0});
    }
  }

  // Returns whether any argument was changed.
  bool redirect_arguments(pid_t process) {
    unsigned long call_index = 0;
    Registers original{};
    if (ptrace(PTRACE_GETEVENTMSG, process, 0L, &call_index) != 0 ||
        !transfer_registers(PTRACE_GETREGSET, process, original))
      return false;
    constexpr Address kRedZoneSize = 128;
    Registers modified = original;
    Address stack = get_stack_pointer(original) - kRedZoneSize;
    bool is_modified = false;
    for (const PathParameter& parameter : calls_.at(call_index).paths) {
      const auto [access, follow_symlink] = decode_access(parameter, original);
      if (access == Access::kRead && !overlay_.has_changes()) continue;
      const fs::path path = read_absolute_path(process, parameter, original);
      if (path.empty()) continue;
      if (const auto redirected = overlay_.redirect(path, access, follow_symlink)) {
        stack = push_string(process, stack, *redirected);
        get_argument(modified, parameter.path_index) = stack;
        is_modified = true;
      }
    }
    if (!is_modified) return false;
    saved_registers_[process] = original;
    return transfer_registers(PTRACE_SETREGSET, process, modified);
  }

  // The caller may rely on a system call to preserve the registers of its arguments.
  void restore_arguments(pid_t process) {
    auto saved = saved_registers_.extract(process);
    Registers registers{};
    if (saved.empty() || !transfer_registers(PTRACE_GETREGSET, process, registers)) return;
    for (int index = kFirstPreservedArgument; index < 6; ++index)
      get_argument(registers, index) = get_argument(saved.mapped(), index);
    transfer_registers(PTRACE_SETREGSET, process, registers);
  }

  OverlayFileSystem overlay_;
  const std::vector<SystemCall> calls_ = list_path_system_calls();
  std::map<pid_t, Registers> saved_registers_;
};

}  // namespace
}  // namespace smartest

int main(int argument_count, char** arguments) {
  using namespace smartest;
  try {
    char** const end = arguments + argument_count;
    char** const separator = std::find(arguments, end, std::string_view("--"));
    if (separator - arguments < 2 || end - separator < 2)
      throw Error("expected <upper directory> <writable directory>... -- <command>...");
    return Tracer({arguments[1], {arguments + 2, separator}}).run_command(separator + 1);
  } catch (const std::exception& error) {
    std::println(stderr, "{}{}", OverlayFileSystem::kErrorPrefix, error.what());
    return OverlayFileSystem::kFailureExitCode;
  }
}
