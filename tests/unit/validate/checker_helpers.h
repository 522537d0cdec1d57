#pragma once

#include "test_project.h"
#include "validate/static_checker.h"

namespace smartest {

inline std::string format_violations(const StaticCheckResult& result) {
  std::string text;
  for (const Violation& violation : result.violations) {
    text += violation.message + "\n";
  }
  return text;
}

// The violations of a build with `flags`, against a baseline with none.
inline std::string check_flags(TestProject& project, const std::string& flags,
                               const std::string& link = "") {
  const StaticChecker checker(project.link());
  return format_violations(checker.check(project.link(flags, link)));
}

// Equal to any text that contains it.
struct Contains {
  std::string part;

  friend bool operator==(const std::string& text, const Contains& matcher) {
    return text.contains(matcher.part);
  }
};

// The same of a library's objects.
inline std::string check_object_flags(TestProject& project, const std::string& before,
                                      const std::string& after,
                                      const StaticCheckOptions& options = {}) {
  const StaticChecker checker(project.compile(before), options);
  return format_violations(checker.check(project.compile(after)));
}

}  // namespace smartest
