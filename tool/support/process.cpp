#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "support/error.h"

namespace smartest {
namespace {

std::atomic<bool> interrupted = false;

std::vector<char*> to_c_strings(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> create_environment(const std::vector<std::string>& changes) {
  std::vector<std::string> all = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(changes, [&](const auto& set) { return set.starts_with(name); })) {
      all.emplace_back(*entry);
    }
  }
  return all;
}

class Child {
 public:
  explicit Child(const Command& command) {
    const std::vector<std::string> environment = create_environment(command.environment);
    const std::vector<char*> argv = to_c_strings(command.arguments);
    const std::vector<char*> envp = to_c_strings(environment);
    std::array<int, 2> ends{};
    pid_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (pid_ < 0) {
      throw Error("cannot start {}: {}.", command.arguments[0], std::strerror(errno));
    }
    if (pid_ == 0) {
      // A group of its own, so that a SIGKILL to ours leaves it alive to end its children.
      setpgid(0, 0);
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
      dup2(ends[1], STDOUT_FILENO);
      dup2(ends[1], STDERR_FILENO);
      if (command.directory.empty() || chdir(command.directory.c_str()) == 0) {
        execvpe(argv[0], argv.data(), envp.data());
      }
      dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], std::strerror(errno));
      _exit(127);
    }
    close(ends[1]);
    output_ = ends[0];
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (pid_ > 0) {
      kill(-pid_, SIGTERM);
      for (int waited = 0; waited < 100 && waitpid(pid_, nullptr, WNOHANG) == 0; ++waited) {
        usleep(10'000);
      }
      kill(-pid_, SIGKILL);
    }
    close(output_);
  }

  // False at the end of the output.
  bool read_into(std::string& text) const {
    pollfd ready{output_, POLLIN, 0};
    while (poll(&ready, 1, 100) <= 0) throw_if_interrupted();
    throw_if_interrupted();
    std::array<char, 1 << 16> block;
    const ssize_t count = read(output_, block.data(), block.size());
    if (count > 0) text.append(block.data(), count);
    return count > 0;
  }

  int wait() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  pid_t pid_ = 0;
  int output_ = -1;
};

}  // namespace

ProcessResult run(const Command& command, const std::function<void(std::string_view)>& on_line) {
  Child child(command);
  ProcessResult exit;
  while (child.read_into(exit.output)) {
    if (!on_line) continue;
    const std::size_t whole_lines = exit.output.rfind('\n') + 1;
    for (const std::string& line : split({exit.output.data(), whole_lines}, "\n")) on_line(line);
    exit.output.erase(0, whole_lines);
  }
  exit.code = child.wait();
  return exit;
}

void catch_interrupts() {
  std::signal(SIGXFSZ, SIG_IGN);  // A file that may not grow is then an error like a full disk.
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(number, [](int) {
      if (!interrupted.exchange(true)) alarm(1);
    });
  }
  // A long computation has no checks. Ending abruptly is safe: SIGKILL must be, too.
  std::signal(SIGALRM, [](int) { _exit(130); });
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted{};
}

fs::path find_program(const std::string& name) {
  if (name.contains("/")) return access(name.c_str(), X_OK) == 0 ? name : "";
  const char* path = std::getenv("PATH");
  for (const std::string& directory : split(path != nullptr ? path : "", ":")) {
    fs::path program = fs::path(directory) / name;
    if (access(program.c_str(), X_OK) == 0 && !fs::is_directory(program)) return program;
  }
  return {};
}

}  // namespace smartest
