// A second build tree of the project, in which CMake and the user's build tool build the target
// from the generated files. It does not depend on the actions that candidates are lowered to. Both
// tools run in an overlay, so their writes outside that tree never reach the user's files.
#pragma once

#include "build/executor.h"
#include "support/overlay_file_system.h"

namespace smartest {

class ReferenceBuild {
 public:
  struct Result {
    ActionResult image;  // Its error is the build's own output.
    Overflow overflow;
    bool embeds_path = false;  // Of this tree, so it cannot equal the image of the user's.
    std::string configure_output;
    Arguments link_command;
    std::map<fs::path, Arguments> compile_commands;  // By the object's path in the user's tree.
  };

  // The tree stays in `directory`, so that a later run builds only what changed.
  ReferenceBuild(const Project& project, const Executor& executor, fs::path directory);

  // With the tunings in `output_dir`, or with none if that is empty.
  Result build(const fs::path& output_dir, const std::string& variant);

  void discard() const { fs::remove_all(directory_); }

 private:
  void copy_settings() const;
  JobResult run_cmake(const fs::path& output_dir, const std::string& variant) const;
  JobResult run_build_tool(const BuildTree& tree, const std::string& target) const;
  JobResult build_target(const Project& reference, const Target& target) const;

  const Project& project_;
  const Executor& executor_;
  Runner& runner_;
  fs::path directory_;
  OverlayFileSystem overlay_;
};

}  // namespace smartest
