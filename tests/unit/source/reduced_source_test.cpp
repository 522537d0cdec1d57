#include "source/reduced_source.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

// `helper` has a live caller and two dead ones. With one caller it would be inlined.
const std::string kDriver = R"(
  extern volatile int port;
  static int helper(int n) {
    for (int i = 0; i < n; i++) { port = port * i / 7 + n; port ^= port % 11; port -= port / n; }
    return port;
  }
  static void fallback(void) { port = 1; }
  void handler(void) __attribute__((weak, alias("fallback")));
  int used(int n) { return helper(n) + 1; }
  int small(int n) { return helper(n + 5) * 2; }
  int large(int n) { return helper(n) * helper(n + 1) + port * 12345; }
  int unrelated(int n) { return n * 54321; }
)";

struct Driver {
  Driver() {
    write_file(unit.source, kDriver);
    executor.scanner.scan_units({&unit});
    live.object = executor.compile({live.compile})[0].value().measured;
  }

  std::string read_source(const TranslationUnit* reduced) const {
    return read_file(reduced->source);
  }

  TemporaryDirectory directory;
  NinjaRunner runner{directory.path() / "scratch", "ninja", 2};
  Cache cache{directory.path() / "cache"};
  Executor executor{runner, cache};
  TranslationUnit unit{.language = "c",
                       .source = directory.path() / "driver.c",
                       .directory = directory.path(),
                       .arguments = {"gcc", "-Os", "-g", "-fno-asynchronous-unwind-tables"}};
  LiveUnit live{{&unit}, {}, {"large", "small", "unrelated"}};
};

TEST_CASE("a reduced source keeps a function out of line that only dead code calls again") {
  Driver driver;
  const std::string text =
      driver.read_source(create_verified_reduced_sources(driver.executor, {driver.live})[0]);
  CHECK(text.contains("helper __attribute__((__noinline__))"));
  CHECK(!text.contains("n + 5"));
  CHECK(text.contains("port = 1"));
  CHECK(!text.contains("12345"));
  CHECK(!text.contains("54321"));
  CHECK(!driver.read_source(create_minimal_reduced_sources(driver.executor, {driver.live})[0])
             .contains("noinline"));
}

TEST_CASE("a file whose reduced sources are all inaccurate is compiled from its source") {
  Driver driver;
  for (SymbolSize& symbol : driver.live.object.symbols) symbol.sizes.flash += 20;
  CHECK(create_verified_reduced_sources(driver.executor, {driver.live})[0] == &driver.unit);
}

}  // namespace
}  // namespace smartest
