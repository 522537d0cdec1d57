#include <algorithm>
#include <print>

#include "driver/tune.h"
#include "support/error.h"

namespace smartest {

ProjectSnapshot::ProjectSnapshot(Request request) : request_(std::move(request)) {
  const BuildTree opened = open_build_tree(request_.build_dir);
  std::error_code ignored;  // Locking reports the error.
  fs::create_directories(opened.get_work_directory(), ignored);
  if (request_.exclusive && !lock_.emplace(opened.get_work_directory() / ".lock").try_acquire()) {
    std::print(stderr, "Waiting for another tuner in this build tree.\n");
    lock_->acquire();
  }
  if (!request_.inside_build) regenerate(opened);
  project_ = std::make_unique<Project>(read_build_tree(request_.build_dir, request_.config));
  remove_applied_flags(*project_);
  calls_ = read_calls(project_->tree);

  std::vector<std::string> names = request_.targets;
  for (const Call& call : calls_) {
    if (request_.targets.empty()) names.push_back(call.target);
  }
  if (names.empty())
    throw Error("name the target with --target; the project has no smartest_optimize() call.");
  for (const std::string& name : names) {
    // A target that cannot be tuned must not stop the others, so only its name is checked here.
    const Target* target = project_->find_target(name);
    if (target == nullptr) target = &project_->target(name);
    if (std::ranges::find(targets_, target) == targets_.end()) targets_.push_back(target);
  }
  std::ranges::stable_sort(targets_, {}, [&](const Target* target) {
    return std::pair(target->kind, std::ranges::find(calls_, target->name, &Call::target));
  });
}

TuningJob ProjectSnapshot::create_job(const Target& target) const {
  Keywords keywords = request_.keywords;
  const auto call = std::ranges::find(calls_, target.name, &Call::target);
  if (call != calls_.end()) keywords.insert(call->keywords.begin(), call->keywords.end());
  // The module has checked its own, among which may be targets that build nothing.
  if (request_.keywords.contains("exclude_targets")) {
    for (const std::string& name : keywords["exclude_targets"]) project_->target(name);
  }
  return create_tuning_job(*project_, project_->target(target.name),
                           parse_settings(keywords, *project_), calls_);
}

void for_each_target(const ProjectSnapshot& capture,
                     const std::function<void(const Target&)>& work) {
  std::vector<std::string> failed;
  for (const Target* target : capture.targets()) {
    try {
      work(*target);
    } catch (const Error& failure) {
      if (capture.targets().size() == 1) throw;
      std::print(stderr, "smartest: error: {}: {}\n", target->name, failure.what());
      failed.push_back(target->name);
    }
    std::fflush(stdout);
  }
  if (!failed.empty())
    throw Error("{} of {} targets failed, as said above: {}.", failed.size(),
                capture.targets().size(), join(failed, ", "));
}

}  // namespace smartest
