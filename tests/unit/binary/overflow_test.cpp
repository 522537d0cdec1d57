#include "test_project.h"

namespace smartest {
namespace {

TEST_CASE("both linkers' overflow is read to the byte, whatever follows from it") {
  const TestProject::Sources sources = {
      {"a.c", "const char table[2000] = {1}; char data[64] = {1}; int main(void) { return 0; }"}};
  const LinkerScript small{
      .more = R"(limit = ASSERT(SIZEOF(.text) < 1000, "no space for a loader");)",
      .flash_size = "1000"};
  for (const Toolchain& toolchain : {kArmGcc, kArmClang}) {
    const std::int64_t flash =
        TestProject(toolchain, LinkerScript{}, sources).measure_image().sizes.flash;
    TestProject project(toolchain, small, sources);
    const LinkArtifacts objects = project.compile("");
    const ProcessResult link = project.try_execute(project.link_command(objects, ""));
    INFO(link.output);
    const Overflow overflow = read_overflow(link.output);
    CHECK(overflow.bytes == flash - 1000);
    CHECK(overflow.regions == "FLASH");
    CHECK_FALSE(overflow.other_errors);

    project.edit("b.c", "void missing(void); void f(void) { missing(); }");
    const ProcessResult broken =
        project.try_execute(project.link_command(project.compile(""), "-Wl,--noinhibit-exec"));
    CHECK(read_overflow(broken.output).other_errors);
  }
}

TEST_CASE("regions add up") {
  const Overflow overflow = read_overflow(
      "ld: region `RAM' overflowed by 1 byte\nld: region `FLASH' overflowed by 40 bytes\n"
      "ld: region RAM overflowed with stack\ncollect2: error: ld returned 1 exit status\n");
  CHECK(overflow.bytes == 41);
  CHECK(overflow.regions == "FLASH, RAM");
  CHECK_FALSE(overflow.other_errors);
}

TEST_CASE("data that is loaded past the end of flash shows in the map alone") {
  TestProject project(
      kArmGcc,
      {.more = ".late : AT(SIZEOF(.text) + ORIGIN(FLASH)) { *(.late) } > FAST",
       .flash_size = "200"},
      {{"a.c",
        R"(__attribute__((section(".late"))) char late[300] = {1}; int main(void) { return 0; })"}});
  const LinkArtifacts linked = project.link();
  const Overflow overflow = read_overflow_from_map(linked.image, linked.map);
  CHECK(overflow.bytes == measure(linked.image).sizes.flash - 200);
  CHECK(overflow.regions == "FLASH");
}

}  // namespace
}  // namespace smartest
