// Some rules must hold where there is only CMake: what tells boards apart, which values may be
// written down, and which of the project's flags win. They are written once, in
// cmake/generated/identity.cmake and precedence.cmake, and the tuner runs CMake to evaluate them.
#pragma once

#include <string>
#include <vector>

#include "support/text.h"

namespace smartest {

class SharedRules {
 public:
  // `cmake` is the program, found on PATH if empty. `setup` is CMake code to run first.
  explicit SharedRules(const std::string& cmake, std::string setup = {});

  // Calls _smartest_<function>(<out> <arguments>...) for each row, all in one process.
  std::vector<std::string> ask(const std::string& function,
                               const std::vector<std::vector<std::string>>& rows) const;
  std::vector<std::string> ask_each(const std::string& function, const Arguments& arguments) const;

  // The results that are not empty, sorted, each once.
  std::vector<std::string> collect(const std::string& function, const Arguments& arguments) const;

 private:
  std::string cmake_;
  std::string setup_;
};

// `words` as one argument that is a CMake list. Characters that would break the list are replaced.
std::string format_cmake_list(const std::vector<std::string>& words);

// CMake code that notes, for each flag of the catalogue, the project's flags that rule it out.
std::string format_flag_conflicts();

}  // namespace smartest
