#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <format>

#include "driver/build_environment.h"
#include "support/error.h"

namespace smartest {
namespace {

// Runs compiles and links in this process, and answers for TEST from a list.
class FakeRunner : public Runner {
 public:
  explicit FakeRunner(const fs::path& scratch) : Runner(scratch, 1) {}

  void run(const std::vector<Job>& jobs, const OnResult& done) override {
    std::vector<bool> succeeded(jobs.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      ProcessResult exit;
      const auto has_failed = [&](std::size_t dependency) { return !succeeded[dependency]; };
      if (std::ranges::any_of(jobs[i].dependencies, has_failed)) continue;
      for (const Arguments& command : jobs[i].commands) {
        if (exit.ok()) exit = smartest::run({command, jobs[i].directory});
      }
      succeeded[i] = exit.ok();
      done(i, {.code = exit.code, .err = exit.output});
    }
  }

  JobResult run_alone(const Job& job) override {
    time_limits.push_back(job.limit.seconds);
    REQUIRE(!answers.empty());
    JobResult answer = answers.front();
    answers.pop_front();
    return answer;
  }

  std::deque<JobResult> answers;
  std::vector<double> time_limits;
};

const JobResult kPasses{.usage = {2}};
const JobResult kFails{.code = 3};

BuildTree configure_project(const fs::path& directory) {
  write_file(directory / "CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.25)\nproject(p C)\nadd_executable(app main.c)\n");
  write_file(directory / "main.c",
             "#ifdef MORE\nchar more[64];\n#endif\nint main(void) { return 0; }\n");
  REQUIRE(run({{"cmake", "-GNinja", "-DCMAKE_BUILD_TYPE=MinSizeRel", "-B", "b"}, directory}).ok());
  return read_build_tree(directory / "b", "");
}

struct ValidatorFixture {
  Validator create_validator() {
    return {job.target, executor, baseline, get_validation_settings(job.settings, runner)};
  }
  FlagOverlay create_overlay(const std::string& flag) const {
    return {{{job.target.tuned[0], {flag}}}};
  }

  TemporaryDirectory directory;
  Project project{configure_project(directory.path())};
  TuningJob job = create_tuning_job(project, project.target("app"),
                                    parse_settings({{"test", {"app"}}}, project), {});
  FakeRunner runner{directory.path() / "scratch"};
  Cache cache{directory.path() / "cache"};
  Executor executor{runner, cache};
  TuningLog log;
  Build baseline = build_baseline(job, executor, log);
};

TEST_CASE_FIXTURE(ValidatorFixture, "the validator runs TEST last, and once for each overlay") {
  runner.answers = {kPasses, kPasses};
  CHECK_THROWS_AS(create_validator(), Error);

  runner.answers = {kPasses, kFails, kFails, {.code = -1, .timed_out = true}, kPasses};
  Validator validator = create_validator();
  const auto describe_result = [&](const std::string& flag) {
    const ValidationResult& result = validator.validate(create_overlay(flag));
    return result
               ? "passed"
               : std::format("{}: {}", get_check_name(result.error().kind), result.error().message);
  };
  CHECK(describe_result("-fno-such-pass").starts_with("build-failure: it does not build"));
  CHECK(describe_result("-DMORE").starts_with("ram-growth: static RAM grows"));
  CHECK(describe_result("-fno-gcse") == "test: TEST fails with exit code 3");
  CHECK(describe_result("-fno-gcse") == "test: TEST fails with exit code 3");
  CHECK(describe_result("-fno-dce") == "test: TEST does not finish in time");
  CHECK(describe_result("-fno-dse") == "passed");
  CHECK(runner.answers.empty());
}

TEST_CASE("TEST's time limit comes from the first run that passes") {
  const TemporaryDirectory directory;
  FakeRunner runner(directory.path() / "scratch");
  runner.answers = {kFails, kPasses, kPasses};
  const Build build{std::make_unique<Sandbox>(runner.get_scratch_directory(), "/b")};
  UserCommand test(runner, {"flash"}, "/", std::nullopt);
  for (int i = 0; i < 3; ++i) test.run(build);
  CHECK(runner.time_limits == std::vector<double>{3600, 3600, 25});
}

}  // namespace
}  // namespace smartest
