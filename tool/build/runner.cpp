#include "build/runner.h"

#include <algorithm>
#include <format>

#include "support/error.h"
#include "support/overlay_file_system.h"

namespace smartest {
namespace {

struct DeadlineExceeded {};

fs::path clear_directory(fs::path directory) {
  std::error_code ignored;
  fs::remove_all(directory, ignored);
  return directory;
}

// Arguments reach the command through this file, so no shell or Ninja ever reads the user's text.
void write_job(const fs::path& file, const Job& job) {
  std::vector<std::string> fields{std::to_string(static_cast<long>(job.limit.seconds + 0.999)),
                                  std::to_string(job.limit.memory), job.directory,
                                  std::to_string(job.environment.size())};
  fields.append_range(job.environment);
  for (const Arguments& command : job.commands) {
    fields.push_back(std::to_string(command.size()));
    fields.append_range(command);
  }
  write_file(file, join(fields, {"\0", 1}) + '\0');
}

std::string take_output(const fs::path& file) {
  constexpr std::uintmax_t kMaxOutputSize = 64 << 20;
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  if (missing) throw Error("cannot write {}. Free some disk space and run again.", file.string());
  if (size > kMaxOutputSize) fs::resize_file(file, kMaxOutputSize);
  std::string text = size == 0 ? "" : read_file(file);
  fs::remove(file);
  return text;
}

// `report` is the line that smartest-step prints, split.
JobResult read_job_result(const fs::path& directory, const std::vector<std::string>& report) {
  const std::string job = directory / report[1];
  const int code = std::stoi(report[2]);
  fs::remove(job);
  return {code,
          code < 0,
          take_output(job + ".out"),
          take_output(job + ".err"),
          {std::stod(report[3]) / 1000, std::stoll(report[4]) * 1024}};
}

// Throws if the job failed because of the host rather than its commands.
void throw_if_host_failed(const JobResult& result, const fs::path& directory) {
  static const std::vector<std::string> disk_full_messages = {
      "*No space left on device*", "*Disk quota exceeded*", "*File size limit exceeded*",
      "*File too large*"};
  // On a full disk the compiler's diagnostic cannot be written either.
  if (!result.ok() && (matches_any_glob(disk_full_messages, result.err) ||
                       fs::space(directory).available < 65536)) {
    throw Error(
        "no space is left for candidates in {}. Free some disk space and run again; "
        "finished compiles are kept.\n{}",
        directory.string(), result.err);
  }
  if (result.code == OverlayFileSystem::kFailureExitCode &&
      result.err.starts_with(OverlayFileSystem::kErrorPrefix))
    throw Error("{}", trim(result.err));
}

}  // namespace

ResourceUsage ResourceUsage::get_candidate_limit() const {
  return {10 + 20 * seconds, (std::int64_t{2} << 30) + 4 * memory};
}

std::string JobResult::format_messages() const {
  std::string text(trim(out + err));
  if (timed_out) return text + std::format("\n(stopped after {:.0f} s)", usage.seconds);
  if (!ok() && text.empty()) return std::format("(exit code {}, and no message)", code);
  return text;
}

std::string find_ninja_on_path() {
  const fs::path ninja = find_program("ninja");
  if (ninja.empty())
    throw Error("candidates are built with Ninja, which is not on PATH. Install ninja-build.");
  return ninja;
}

Runner::Runner(const fs::path& scratch, int job_count)
    : scratch_directory_(clear_directory(scratch)), job_count_(job_count) {}

JobResult Runner::run_one(const Job& job) {
  JobResult only_result{.code = -1, .timed_out = true};
  run({job}, [&](std::size_t, JobResult result) { only_result = std::move(result); });
  return only_result;
}

NinjaRunner::NinjaRunner(const fs::path& scratch, std::string ninja, int job_count)
    : Runner(scratch, job_count), ninja_(std::move(ninja)) {
  fs::create_symlink(get_helper_program("smartest-step"), this->get_scratch_directory() / "step");
}

void NinjaRunner::run(const std::vector<Job>& jobs, const OnResult& on_result) {
  if (jobs.empty() || is_past_deadline()) return;
  const TemporaryDirectory batch(get_scratch_directory());
  std::string manifest = "rule step\n  command = exec ../step $job\n  description = $job\n";
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    write_job(batch.path() / std::to_string(i), jobs[i]);
    manifest += std::format("build {}.done: step", i);
    for (const std::size_t dependency : jobs[i].dependencies)
      manifest += std::format(" {}.done", dependency);
    manifest += std::format("\n  job = {}\n", i);
  }
  write_file(batch.path() / "build.ninja", manifest);

  const Command ninja{{ninja_, "-k", "0", "-j", std::to_string(this->get_job_count())},
                      batch.path(),
                      {"LC_ALL=C", "CCACHE_DISABLE=1", "SMARTEST_IS_TUNING=1",
                       "MAKEFLAGS=", "NINJA_STATUS=", "TMPDIR=" + batch.path().string()}};
  std::size_t finished_count = 0;
  std::vector<std::optional<bool>> succeeded(jobs.size());
  std::string ninja_output;
  try {
    smartest::run(ninja, [&](std::string_view line) {
      if (!line.starts_with("step ")) {
        if (line.find_first_not_of("0123456789") != line.npos) (ninja_output += line) += '\n';
        return;
      }
      const std::vector<std::string> report = split(line, " ");
      JobResult result = read_job_result(batch.path(), report);
      throw_if_host_failed(result, get_scratch_directory());
      busy_seconds += result.usage.seconds;
      const std::size_t index = std::stoul(report[1]);
      succeeded.at(index) = result.ok();
      on_result(index, std::move(result));
      if (++finished_count < jobs.size() && is_past_deadline()) throw DeadlineExceeded{};
    });
  } catch (const DeadlineExceeded&) {
    return;
  }
  throw_if_interrupted();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto has_succeeded = [&](std::size_t index) { return succeeded[index] == true; };
    if (succeeded[i].has_value() || !std::ranges::all_of(jobs[i].dependencies, has_succeeded))
      continue;
    throw Error(
        "Ninja ({}) stopped before the batch was done. Check that it is installed and that "
        "the disk has free space, and run again.\n{}",
        ninja_, ninja_output);
  }
}

JobResult NinjaRunner::run_alone(const Job& job) {
  write_job(get_scratch_directory() / "alone", job);
  const ProcessResult exit = smartest::run({{"./step", "alone"}, get_scratch_directory()});
  throw_if_interrupted();
  if (!exit.output.starts_with("step "))
    throw Error("cannot run {}: {}", job.commands[0][0], exit.output);
  return read_job_result(get_scratch_directory(), split(exit.output, " \n"));
}

}  // namespace smartest
