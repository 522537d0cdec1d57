#pragma once

#include <memory>

#include "build/action_result.h"
#include "build/sandbox.h"

namespace smartest {

// Changes to the links, beside a candidate's flags. With none, they are exactly the user's.
struct LinkRewrite {
  bool keep_symbols = false;        // Removes the project's -s.
  bool emit_artifacts = false;      // A map and relocations, for validation.
  bool load_own_libraries = false;  // Programs load the candidate's shared libraries.
  bool omit_target = false;         // To check that TEST depends on the target.
  bool link_dependents = false;     // The other targets that contain tuned code.
  bool take_built_objects = false;  // Those in the user's tree, whatever their flags.
  Arguments command;                // Replaces the target's link and the candidate's link flags.
};

inline const LinkRewrite kForValidation{
    .keep_symbols = true, .emit_artifacts = true, .link_dependents = true};
inline const LinkRewrite kForRunning{.load_own_libraries = true, .link_dependents = true};
inline const LinkRewrite kWithoutTarget{
    .load_own_libraries = true, .omit_target = true, .link_dependents = true};

// A candidate's files in scratch space, and their metrics.
struct Build {
  std::unique_ptr<Sandbox> sandbox;
  std::shared_ptr<const TemporaryDirectory> object_directory;  // The sandbox links to its files.
  std::vector<const Target*> targets;
  std::map<const TranslationUnit*, ActionResult> objects;
  std::map<const Target*, ActionResult> images;
  std::map<const Target*, LinkArtifacts> artifacts;
};

}  // namespace smartest
