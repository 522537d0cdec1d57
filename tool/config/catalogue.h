// The allow-list of options in rules/. rules/README.md describes the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/search_space.h"

namespace smartest {

// An option, and the conditions under which it is offered.
struct Rule {
  Option option;
  std::vector<std::string> architectures;  // Empty means any, here and in the next two.
  std::vector<std::string> kinds;
  std::vector<std::string> languages;
  std::vector<std::string> unless;  // Globs: not if the project has one of these settings.
  std::vector<std::string> needs;   // Globs: only if the project has one of these.
  std::vector<std::string>
      repeat;  // Globs: the project's settings that the value overrides, and so repeats.
  std::vector<std::string>
      with;  // Globs. If there are any, this is a companion flag of each matching value.
  // If not empty, this is not an option: its flag miscompiles under the conditions above.
  std::string unsound_reason;
  std::vector<std::string> except;  // Globs: the flags with which it does not.
  int after = 0;                    // Compilers up to this major version are known to lack it.
  bool for_speed = false;
  bool for_lto = false;
};

// `source` names the text in errors.
std::vector<Rule> parse_catalogue(std::string_view text, const std::string& source);

// The rules for "gcc" or "clang", followed by those that apply to both.
const std::vector<Rule>& get_shipped_catalogue(std::string_view family);

}  // namespace smartest
