#pragma once

#include "driver/settings.h"
#include "lockfile/lock_file.h"
#include "optimize/search_settings.h"
#include "project/tuning_target.h"

namespace smartest {

// One smartest_optimize() call, resolved against the build tree.
struct TuningJob {
  TuningTarget target;
  Settings settings;
  LockFile identity;  // Only the fields that identify the build.
  fs::path variant_directory;

  const BuildTree& get_tree() const { return target.project->tree; }
  const std::string& get_name() const { return target.cmake_target->name; }
  SearchSettings get_search_settings() const;
};

// Removes the flags of earlier tunings from the project's commands.
void remove_applied_flags(Project& project);

// Throws, with the reason, if `cmake_target` cannot be tuned.
TuningJob create_tuning_job(const Project& project, const Target& cmake_target,
                            const Settings& settings, const std::vector<Call>& calls);

}  // namespace smartest
