#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace smartest {

struct NextStep {
  std::int64_t bytes = 0;  // Of flash.
  std::string what;
  std::string detail;  // For advice: the call behind it, and how the bytes were found.
};

// The three largest savings that are left to the user: advice on the libraries, classes that are
// off, and rejected options. They may overlap.
std::vector<NextStep> collect_next_steps(const Report& report);

}  // namespace smartest
