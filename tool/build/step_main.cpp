// smartest-step <job>: runs one job's commands within its limits. Ninja has no time-outs, and
// signals only its direct children's groups, so every edge goes through this.
//
// <job> holds NUL-ended fields: seconds, bytes of memory (0 for no limit), the directory, the
// number of environment variables and each NAME=value, then for each command its number of
// arguments and the arguments. Output goes to <job>.out and <job>.err, and this prints "step <job>
// <exit code, or -1 for a time-out> <milliseconds> <peak KiB>".
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr int kTimedOut = -1;

struct ProcessSettings {
  rlim_t memory;
  const char* directory;
  int out;
  int err;
};

std::vector<char*> read_fields(const char* path) {
  std::vector<char*> fields;
  FILE* file = std::fopen(path, "rbe");
  std::size_t capacity = 0;
  for (char* field = nullptr; file != nullptr && getdelim(&field, &capacity, 0, file) > 0;) {
    fields.push_back(field);
    field = nullptr;
  }
  return fields;
}

[[noreturn]] void execute_command(const std::vector<char*>& arguments,
                                  const ProcessSettings& settings) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t empty_set;
  sigemptyset(&empty_set);
  sigprocmask(SIG_SETMASK, &empty_set, nullptr);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const rlimit memory{settings.memory, settings.memory};
  if (settings.memory > 0) setrlimit(RLIMIT_DATA, &memory);
  dup2(settings.out, STDOUT_FILENO);
  dup2(settings.err, STDERR_FILENO);
  if (chdir(settings.directory) == 0) execvp(arguments[0], arguments.data());
  dprintf(STDERR_FILENO, "cannot run %s in %s: %s\n", arguments[0], settings.directory,
          std::strerror(errno));
  _exit(127);
}

// This process inherits orphans, including those that left the group. None may outlive the job.
void kill_descendants(pid_t group) {
  kill(-group, SIGKILL);
  const std::string children = "/proc/self/task/" + std::to_string(getpid()) + "/children";
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    std::ifstream list(children);
    if (!list) return;
    for (pid_t child = 0; list >> child;) kill(child, SIGKILL);
    usleep(200);
  }
}

int run_command(const std::vector<char*>& arguments, const ProcessSettings& settings,
                const sigset_t& signals) {
  const pid_t child = fork();
  if (child < 0) return 127;
  if (child == 0) execute_command(arguments, settings);
  setpgid(child, child);
  int status = 0;
  int signal = SIGCHLD;
  while (signal == SIGCHLD && waitpid(child, &status, WNOHANG) == 0) sigwait(&signals, &signal);
  kill_descendants(child);
  if (signal == SIGALRM) return kTimedOut;
  if (signal != SIGCHLD) _exit(130);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

int main(int argument_count, char** arguments) {
  const std::vector<char*> fields = read_fields(argument_count == 2 ? arguments[1] : "");
  if (fields.size() < 4) {
    std::fputs("smartest-step is run by smartest, with a job file\n", stderr);
    return 2;
  }
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGCHLD, SIGALRM, SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, number);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  alarm(static_cast<unsigned>(std::strtol(fields[0], nullptr, 10)));

  const std::string job = arguments[1];
  constexpr int kMode = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  const ProcessSettings settings{std::strtoull(fields[1], nullptr, 10), fields[2],
                                 open((job + ".out").c_str(), kMode, 0666),
                                 open((job + ".err").c_str(), kMode, 0666)};
  const auto start = std::chrono::steady_clock::now();
  int code = 0;
  auto field = fields.begin() + 3;
  for (long remaining = std::strtol(*field++, nullptr, 10); remaining > 0; --remaining)
    putenv(*field++);
  while (code == 0 && field < fields.end()) {
    const long length = std::strtol(*field++, nullptr, 10);
    std::vector<char*> command(field, field + length);
    command.push_back(nullptr);
    field += length;
    code = run_command(command, settings, signals);
  }
  const std::chrono::duration<double, std::milli> duration =
      std::chrono::steady_clock::now() - start;
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  std::printf("step %s %d %.3f %ld\n", job.c_str(), code, duration.count(), usage.ru_maxrss);
  return code == 0 ? 0 : 1;  // Ninja then skips the jobs that depend on this one.
}
