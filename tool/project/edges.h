// A generator's rules as files and shell text, with no meaning yet. Private to this directory.
#pragma once

#include "project/project.h"

namespace smartest {

struct Edge {
  std::vector<fs::path> outputs;  // Absolute, like the inputs.
  std::vector<fs::path> inputs;
  std::vector<fs::path> order_only;
  Script script;
  fs::path makefile;
};

std::vector<Edge> read_ninja_edges(const BuildTree& tree);
std::vector<Edge> read_makefile_edges(const BuildTree& tree);

}  // namespace smartest
