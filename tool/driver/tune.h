#pragma once

#include <functional>
#include <memory>

#include "driver/tuning_job.h"
#include "report/report.h"

namespace smartest {

// What the command line asks for.
struct Request {
  fs::path build_dir;
  std::string config;
  std::vector<std::string> targets;  // Empty for every target that has a call.
  bool inside_build = false;  // Run by the user's Ninja, which has brought the tree up to date.
  bool exclusive = true;      // Waits for other tuners in the tree, and keeps them out.
  Keywords keywords;          // These win over the project's.
};

// A build tree, read, with the targets that a request names. No other tuner works in it meanwhile.
class ProjectSnapshot {
 public:
  explicit ProjectSnapshot(Request request);

  // A library with a call of its own comes before the targets that link it.
  const std::vector<const Target*>& targets() const { return targets_; }

  const BuildTree& tree() const { return project_->tree; }
  TuningJob create_job(const Target& target) const;

 private:
  Request request_;
  std::optional<FileLock> lock_;
  std::unique_ptr<Project> project_;
  std::vector<Call> calls_;
  std::vector<const Target*> targets_;
};

// One target's failure does not stop the others. Throws at the end if there was one.
void for_each_target(const ProjectSnapshot& capture,
                     const std::function<void(const Target&)>& work);

// Searches, and writes the generated files and the report.
Report tune_target(TuningJob job);

// The report of the project's own image, without a search.
Report describe_target(TuningJob job);

// Throws unless this tree builds the recorded image and that is valid. Returns sentences to print.
std::vector<std::string> verify_target(TuningJob job);

// Throws if the image that the user's build has just linked fails the static checks.
void check_linked_image(TuningJob job);

}  // namespace smartest
