#pragma once

#include "build/build.h"

namespace smartest {

// TEST or MEASURE: a command of the user's that runs a candidate.
class UserCommand {
 public:
  // Without `timeout`, the limit is an hour until one run passes, then a multiple of its time.
  UserCommand(Runner& runner, Arguments command, fs::path directory, std::optional<double> timeout);

  // Runs alone: it may be flashing the only board, or being timed.
  JobResult run(const Build& candidate);

  std::string format_command() const { return shell_join(command_); }

 private:
  Runner& runner_;
  Arguments command_;
  fs::path directory_;
  std::optional<double> timeout_;
};

// The number on the last line that a command printed, if that line is only a number.
std::optional<double> parse_printed_number(const JobResult& result);

}  // namespace smartest
