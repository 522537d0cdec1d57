#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "support/process.h"

namespace smartest {

// The resources that a job used, or its limits.
struct ResourceUsage {
  double seconds = 0;
  std::int64_t memory = 0;  // Bytes. As a limit, 0 is none.

  // The limits for a candidate of a job that had this usage with the project's own flags.
  ResourceUsage get_candidate_limit() const;
};

struct Job {
  std::vector<Arguments> commands;  // Run in order until one fails.
  fs::path directory;
  ResourceUsage limit{3600};
  std::vector<std::string> environment;   // NAME=value
  std::vector<std::size_t> dependencies;  // Indexes of earlier jobs of the batch.
};

struct JobResult {
  int code = 0;
  bool timed_out = false;
  std::string out;
  std::string err;
  ResourceUsage usage;

  bool ok() const { return code == 0; }

  // Its output, and how it ended if the output does not show that.
  std::string format_messages() const;
};

std::string find_ninja_on_path();  // Throws if there is none.

// Runs jobs in scratch space. Tests use a fake.
class Runner {
 public:
  using Clock = std::chrono::steady_clock;
  using OnResult = std::function<void(std::size_t, JobResult)>;

  // Empties `scratch`, which a killed run may have left; the caller holds its lock.
  Runner(const fs::path& scratch, int job_count);
  virtual ~Runner() = default;

  // Calls `on_result` as each job ends, so that a killed run loses no finished work. A job whose
  // dependency failed is skipped, as are all that remain at the deadline. A full disk is an Error,
  // not a failed job.
  virtual void run(const std::vector<Job>& jobs, const OnResult& on_result) = 0;

  // Runs a user's command while no other job runs, in the user's own environment.
  virtual JobResult run_alone(const Job& job) = 0;

  JobResult run_one(const Job& job);
  const fs::path& get_scratch_directory() const { return scratch_directory_.path(); }
  int get_job_count() const { return job_count_; }
  bool is_past_deadline() const { return deadline && Clock::now() > *deadline; }

  std::optional<Clock::time_point> deadline;
  double busy_seconds = 0;

 private:
  TemporaryDirectory scratch_directory_;
  int job_count_;
};

// One Ninja run for each batch.
class NinjaRunner : public Runner {
 public:
  NinjaRunner(const fs::path& scratch, std::string ninja, int job_count);

  void run(const std::vector<Job>& jobs, const OnResult& on_result) override;
  JobResult run_alone(const Job& job) override;

 private:
  std::string ninja_;
};

}  // namespace smartest
