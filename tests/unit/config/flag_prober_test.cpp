#include "config/flag_prober.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

TEST_CASE("the prober finds the unsupported flags among many supported ones") {
  const TemporaryDirectory directory;
  NinjaRunner runner(directory.path() / "scratch", "ninja", 2);
  Cache cache(directory.path() / "cache");
  Executor executor(runner, cache);
  const TranslationUnit unit{.language = "c", .directory = directory.path(), .arguments = {"gcc"}};
  std::vector<Value> values(40, {{"-fno-gcse"}});
  values[3] = {{"-fno-such-pass"}};
  values[19] = {{"--param=max-combine-insns=99"}};
  values[30] = {{}, {"-Wl,--no-such-option"}};
  values[31] = {{}, {"-Wl,-O1"}};
  std::vector<bool> expected(40, true);
  expected[3] = expected[19] = expected[30] = false;
  CHECK(create_flag_prober(executor, unit)(values) == expected);
}

}  // namespace
}  // namespace smartest
