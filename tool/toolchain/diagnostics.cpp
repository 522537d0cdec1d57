// A tool's output quotes the user's file names, symbols and source lines, and these may hold any
// word. So a failure is known by whole phrases, in the place where the tools print them.
#include "toolchain/diagnostics.h"

#include "support/text.h"

namespace smartest {
namespace {

// What the compiler or assembler says about a line of the source.
const std::vector<std::string> kAboutSource = {"*:[0-9]*: error: *", "*:[0-9]*: Error: *",
                                               "*:[0-9]*: warning: *", "*:[0-9]*: Warning: *",
                                               "*:[0-9]*: note: *"};

const std::vector<std::string> kErrors = {"*: error: *", "error: *", "*: Error: *",
                                          "*: undefined reference to *",
                                          "*: relocation truncated to fit: *"};

const std::vector<std::string> kAccidents = {
    // Crashes and kills
    "*internal compiler error: *", "*: fatal error: *", "fatal error: *", "*: Fatal error: *",
    "*: unable to execute command: *", "* command failed due to signal *",
    "* terminated with signal [0-9]*", "PLEASE submit a bug report *",
    "Stack dump:", "LLVM ERROR: *", "*: BFD * assertion fail *", "*: BFD * internal error*",
    // Memory
    "*: out of memory allocating *", "virtual memory exhausted*", "*: memory exhausted",
    // Files
    "*: cannot open *", "*: cannot find *", "*: unable to open *", "*: unable to find library *",
    "*: file truncated*", "*: file format not recognized*", "*: file not recognized*",
    "*: unknown file type",
    // The system's own reasons
    "*: Cannot allocate memory*", "*: No space left on device*", "*: Disk quota exceeded*",
    "*: Input/output error*", "*: Too many open files*", "*: Stale file handle*",
    "*: Resource temporarily unavailable*", "*: Permission denied*",
    // The launcher, and our own time limit
    "distcc\\[[0-9]*", "(stopped after *"};

bool is_caret_line(const std::string& line) {
  return line.contains("^") && line.find_first_not_of(" \t~^") == std::string::npos;
}

// GCC and newer Clang indent the source that they quote. Older Clang only puts a caret below it.
bool quotes_source(const std::vector<std::string>& lines, std::size_t index) {
  return lines[index].starts_with(' ') ||
         (index + 1 < lines.size() && is_caret_line(lines[index + 1]));
}

}  // namespace

bool is_diagnosed_error(std::string_view output) {
  const std::vector<std::string> lines = split(output, "\r\n");
  bool diagnosed = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (quotes_source(lines, i)) continue;
    if (!matches_any_glob(kAboutSource, lines[i]) && matches_any_glob(kAccidents, lines[i])) {
      return false;
    }
    diagnosed = diagnosed || matches_any_glob(kErrors, lines[i]);
  }
  return diagnosed;
}

}  // namespace smartest
