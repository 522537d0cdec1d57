#include "binary/binary_image.h"

#include "binary/debug_info.h"
#include "binary/prebuilt_symbols.h"
#include "test_project.h"

namespace smartest {
namespace {

TEST_CASE("an image takes its input sections from an adjacent map only if that is consistent") {
  TestProject project(kArmGcc, LinkerScript{},
                      {{"main.c", "int main(void) { volatile int a[4]; FILL; }"}});
  const LinkArtifacts stale = project.link("-DFILL=");
  const LinkArtifacts linked = project.link("-DFILL=a[0]=a[1]=a[2]=a[3]=7");
  const fs::path adjacent = fs::path(linked.image) += ".map";
  CHECK(BinaryImage(linked.image).inputs.empty());
  write_file(adjacent, read_file(stale.map));
  CHECK(BinaryImage(linked.image).inputs.empty());
  write_file(adjacent, read_file(linked.map));
  const BinaryImage image(linked.image);
  REQUIRE_FALSE(image.inputs.empty());
  CHECK(image.inputs[0].file == "build2/main.c.o");
}

TEST_CASE("the symbol tables of prebuilt members tell which references are weak") {
  TestProject project(
      kHostGcc,
      {{"main.c", "int run(void); int main(void) { return run(); }"},
       {"run.c",
        "int hook(void) __attribute__((weak)); int run(void) { return hook ? hook() : 0; }"}});
  LinkArtifacts linked = project.link_with_archive("");
  const std::string member = linked.objects.back().link_name;
  linked.objects.pop_back();
  const BinaryImage image(linked.image, linked.map, DefinitionIndex(linked.objects));
  const PrebuiltSymbols symbols = read_prebuilt_symbols(image, project.path()).at(member);
  CHECK(symbols.defined == Names{"run"});
  CHECK(symbols.weakly_referenced == Names{"hook"});
  CHECK(read_prebuilt_symbols(image, project.path() / "missing").at(member).defined.empty());
}

TEST_CASE("DWARF maps an address to its source line, and a missing DWARF to nothing") {
  TestProject project(kArmGcc, LinkerScript{}, {{"main.c", "\n\nint main(void) { return 0; }"}});
  for (const auto& [flags, expected] : {std::pair("-g", "main.c:3"), std::pair("", "")}) {
    const LinkArtifacts linked = project.link(flags);
    const BinaryImage image(linked.image, linked.map, DefinitionIndex(linked.objects));
    CHECK(DebugInfo(linked.image)
              .find_source_line(image.find_by_name("main").at(0)->address, project.path()) ==
          expected);
  }
}

}  // namespace
}  // namespace smartest
