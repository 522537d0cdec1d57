// Removes POST_BUILD steps from the generated build files of a reference build tree.
#pragma once

#include "project/project.h"

namespace smartest {

class PostBuildFilter {
 public:
  // Reads the build files that building `target` uses.
  PostBuildFilter(const Project& project, const Target& target);

  // Rewrites them so that only `retained_targets` have POST_BUILD steps.
  void write_build_files(const std::vector<const Target*>& retained_targets) const;

 private:
  const BuildTree& tree_;
  std::map<fs::path, std::string> generated_files_;
};

}  // namespace smartest
