#include "support/paths.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

TEST_CASE("a path matches only as whole components") {
  for (const char* text : {"/a/build", "-I/a/build/include", "X:PATH=/a/build;/b", "@/a/build/rsp",
                           "\"/a/build\"", "-ffile-prefix-map=/a/build=."})
    CHECK_MESSAGE(contains_path(text, "/a/build"), text);
  for (const char* text : {"/a/build_support", "/a/build.old/x", "/mnt/a/build", "-I/mnt/a/build",
                           "label=linux/a/build", "../a/build"})
    CHECK_FALSE_MESSAGE(contains_path(text, "/a/build"), text);
  CHECK_FALSE(contains_path("/a/build/app", "/a/build", PathMatch::kExact));
  CHECK(replace_path("/b /b2 /b/x", "/b", "/s/b") == "/s/b /b2 /s/b/x");
}

TEST_CASE("an existing sibling whose name contains a delimiter is another path") {
  const TemporaryDirectory directory;
  const fs::path build = directory.path() / "build";
  for (const char* suffix : {"=debug", " old", ",v2"}) {
    const std::string sibling = build.native() + suffix;
    CHECK(contains_path(sibling + "/x", build));
    fs::create_directory(sibling);
    CHECK_FALSE(contains_path(sibling + "/x", build));
  }
}

}  // namespace
}  // namespace smartest
