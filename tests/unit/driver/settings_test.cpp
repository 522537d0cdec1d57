#include "driver/settings.h"

#include <doctest/doctest.h>

#include "lockfile/identity.h"
#include "support/error.h"

namespace smartest {
namespace {

TEST_CASE("a size is parsed as a setting is, and its error names the option") {
  CHECK(parse_bytes("--trim", "64 KiB") == 65536);
  CHECK_THROWS_WITH(parse_bytes("--trim", "64Q"), doctest::Contains("--trim is '64Q'"));
}

TEST_CASE("a relative cache directory is taken from the top source directory") {
  const BuildTree tree{
      .source_dir = "/p", .build_dir = "/b", .cache = {{"SMARTEST_CACHE_DIR", "c"}}};
  CHECK(get_cache_directory({}, tree) == "/p/c");
}

TEST_CASE("sources are named with no path of this machine") {
  const BuildTree tree{.source_dir = "/p", .build_dir = "/p/build"};
  const TranslationUnit inside{.source = "/p/src/../lib/a.c"};
  const TranslationUnit generated{.source = "/p/build/gen/a.c"};
  const TranslationUnit uart{.source = "/sdk/uart/init.c"};
  const TranslationUnit spi{.source = "/sdk/spi/init.c"};
  const TranslationUnit clock{.source = "/sdk/clock.c"};
  auto names = get_source_names(tree, {&inside, &generated, &uart, &spi, &clock});
  CHECK(names[&inside] == "lib/a.c");
  CHECK(names[&generated] == "<build>/gen/a.c");
  CHECK(names[&uart] == "<outside>/uart/init.c");
  CHECK(names[&clock] == "<outside>/clock.c");
}

}  // namespace
}  // namespace smartest
