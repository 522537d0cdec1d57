// How `features` and `predict` are told which files to look at: those of a build tree's targets,
// or loose files with a compiler and flags.
#pragma once

#include "driver/command_line.h"

namespace smartest {

struct SelectedSource {
  std::string name;
  TranslationUnit unit;
  std::vector<std::string> forbid;
};

// Of a target's C and C++ files: all, or only those that tuning would not leave alone.
enum class Sources { kAll, kTuned };

// The parameters that select_sources() reads, with those of smartest_optimize() in `keywords`.
std::vector<Parameter> make_source_parameters(std::vector<std::string> keywords);

std::vector<SelectedSource> select_sources(const ParsedOptions& arguments, Sources which);

}  // namespace smartest
