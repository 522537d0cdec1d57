#include "validate/emulation.h"

#include <doctest/doctest.h>
#include <sys/resource.h>

#include "support/error.h"
#include "support/process.h"

namespace smartest {
namespace {

class EmulationFixture {
 protected:
  fs::path build_image(const std::string& name, const std::string& source,
                       const Arguments& flags = {}) const {
    const fs::path programs = SMARTEST_SOURCE_DIR "/tests/projects/execution";
    fs::path image = directory_.path() / name;
    Command command{{programs / "compile", "cortex-m3", programs / source, image}};
    command.arguments.append_range(flags);
    REQUIRE(run(command).ok());
    return image;
  }

  TemporaryDirectory directory_;
  Cache cache_{directory_.path() / "cache"};
};

TEST_CASE_FIXTURE(EmulationFixture, "a check outlives its baseline file, and caches its results") {
  const fs::path correct = build_image("correct", "faults/lost_pulse.c", {"-O0"});
  const fs::path faulty = build_image("faulty", "faults/lost_pulse.c", {"-DFAULT"});
  const fs::path baseline = build_image("baseline", "faults/lost_pulse.c");
  const auto check = EmulationCheck::create(baseline, cache_, 1, {"pulse", "main", "send"});
  fs::remove(baseline);
  REQUIRE(check.has_value());
  CHECK(check->get_executed_functions().contains("pulse"));
  CHECK(check->get_executed_functions().contains("start"));
  CHECK(check->get_executed_functions().contains("reset_handler"));  // An alias of start.
  CHECK_FALSE(check->get_executed_functions().contains("send"));

  const EmulationResult passed = check->compare(correct);
  CHECK(passed.mismatch.empty());
  CHECK(passed.accesses == 2);
  CHECK(passed.functions_not_run == std::vector<std::string>{"send"});

  const EmulationResult rejected = check->compare(faulty);
  CHECK(rejected.kind == "access");
  CHECK(rejected.symbols.at(0) == "pulse");

  CHECK(cache_.get_usage().entries == 3);
  CHECK(check->compare(faulty).mismatch == rejected.mismatch);
  CHECK(cache_.get_usage().entries == 3);
}

TEST_CASE_FIXTURE(EmulationFixture,
                  "cached scenarios are reused, and cannot be read from the cache file") {
  // The fault shows only in a scenario that contains a constant of the image.
  const fs::path baseline = build_image("baseline", "faults/behind_identifier.c");
  const fs::path faulty = build_image("faulty", "faults/behind_identifier.c", {"-DFAULT"});
  const auto first = EmulationCheck::create(baseline, cache_, 1, {});
  const auto second = EmulationCheck::create(baseline, cache_, 1, {});
  REQUIRE(second.has_value());
  CHECK(second->get_executed_functions() == first.value().get_executed_functions());
  CHECK(second->compare(faulty).kind == "access");

  std::string stored;
  for (const auto& file : fs::directory_iterator(directory_.path() / "cache")) {
    stored += read_file(file);
  }
  CHECK(cache_.get_usage().entries == 2);
  CHECK_FALSE(stored.empty());
  CHECK_FALSE(stored.contains("overrides"));
}

// AddressSanitizer itself needs more address space than the limit.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE_FIXTURE(EmulationFixture, "an emulator that lacks memory throws, and is not cached") {
  const fs::path baseline = build_image("baseline", "faults/lost_pulse.c");
  const auto check = EmulationCheck::create(baseline, cache_, 1, {});
  REQUIRE(check.has_value());
  rlimit original{};
  getrlimit(RLIMIT_AS, &original);
  const rlimit reduced{rlim_t{2} << 30, original.rlim_max};
  setrlimit(RLIMIT_AS, &reduced);
  const doctest::Contains remedy("ulimit -v");
  CHECK_THROWS_WITH_AS(std::ignore = EmulationCheck::create(baseline, cache_, 2, {}), remedy,
                       Error);
  CHECK_THROWS_WITH_AS(check->compare(baseline), remedy, Error);
  setrlimit(RLIMIT_AS, &original);
  CHECK(cache_.get_usage().entries == 1);
  CHECK(check->compare(baseline).accesses == 2);
}
#endif

TEST_CASE_FIXTURE(EmulationFixture, "a hosted program is unsupported without a run") {
  CHECK(EmulationCheck::create(find_program("sh"), cache_, 1, {}).error_or("") ==
        "it needs an operating system");
  CHECK(cache_.get_usage().entries == 0);
}

TEST_CASE_FIXTURE(EmulationFixture, "firmware without a vector table is unsupported") {
  const fs::path image = build_image("image", "faults/lost_pulse.c", {"-Dused=unused", "-flto"});
  CHECK(EmulationCheck::create(image, cache_, 1, {}).error_or("") == "it has no vector table");
}

}  // namespace
}  // namespace smartest
