// The part of the CMake language that the generated files use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

namespace smartest {

// For use between double quotes, where it then stands for exactly `text`.
std::string cmake_escape(std::string_view text);

// Each word as a quoted argument after a space. A word stays one item of a list.
std::string cmake_arguments(const std::vector<std::string>& words);

struct CMakeCall {
  std::string command;  // In lower case.
  Arguments arguments;
  int line = 0;
};

// Reads commands whose arguments are constants. Throws an Error that names the line.
std::vector<CMakeCall> parse_cmake(std::string_view text);

}  // namespace smartest
