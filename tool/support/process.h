#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "support/files.h"
#include "support/text.h"

namespace smartest {

struct Command {
  Arguments arguments;  // The first is looked up on PATH. No shell is involved.
  fs::path directory;
  std::vector<std::string> environment;  // NAME=value, on top of this process's.
};

struct ProcessResult {
  int code = 0;        // 128 + the signal if killed, 127 if the program could not be started.
  std::string output;  // Standard output and error together.

  bool ok() const { return code == 0; }
};

// Runs to the end. With `on_line`, output is handed over as it comes instead of being kept.
// The child is told to end if this process is interrupted or dies.
ProcessResult run(const Command& command,
                  const std::function<void(std::string_view)>& on_line = {});

// Makes SIGINT, SIGTERM and SIGHUP unwind the stack as Interrupted at the next check, and end
// the process within a second in any case.
void catch_interrupts();
void throw_if_interrupted();

// Where a program is on PATH; empty if nowhere.
fs::path find_program(const std::string& name);

}  // namespace smartest
