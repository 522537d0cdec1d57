#include "toolchain/diagnostics.h"

#include <doctest/doctest.h>

#include "support/process.h"

namespace smartest {
namespace {

TEST_CASE("the user's names and text do not make an error look like an accident") {
  const TemporaryDirectory directory;
  for (const std::string& name :
       std::vector<std::string>{"memory.c", "signal.c", "distcc.c", "truncated.c"}) {
    write_file(directory.path() / name,
               "int missing_signal(void);\n#ifdef BAD\n"
               "const char *p = \"x: fatal error: y: No space left on device\" oops;\n"
               "#endif\nint main(void) { return missing_signal(); }\n");
    for (const std::string& compiler : std::vector<std::string>{"gcc", "clang-14"}) {
      for (const std::string& flag : std::vector<std::string>{"-DBAD", "-DUNLINKABLE"}) {
        const ProcessResult exit = run({{compiler, flag, name}, directory.path()});
        CAPTURE(exit.output);
        CHECK(is_diagnosed_error(exit.output));
      }
    }
  }
  CHECK(is_diagnosed_error("a.o:(.text+0x4): relocation truncated to fit: R_AVR_13_PCREL\n"));
  CHECK(is_diagnosed_error("/tmp/cc.s:12: Error: branch out of range\n"));
}

TEST_CASE("crashes, kills and a failing disk are accidents, even beside an error") {
  const std::vector<std::string> accidents = {
      "a.c:3:1: internal compiler error: Segmentation fault",
      "gcc: fatal error: Killed signal terminated program cc1",
      "collect2: fatal error: ld terminated with signal 9 [Killed]",
      "clang: error: unable to execute command: Killed",
      "clang: error: linker command failed due to signal (use -v to see invocation)",
      "cc1: out of memory allocating 4064 bytes after a total of 10 bytes",
      "virtual memory exhausted: Cannot allocate memory",
      "a.c:9:1: fatal error: error writing to /tmp/cc.s: No space left on device",
      "/usr/bin/ld: final link failed: No space left on device",
      "/usr/bin/ld: a.o: file not recognized: file truncated",
      "ld.lld: error: cannot open a.o: Input/output error",
      "distcc[71] ERROR: compile a.c on builder failed",
      "(stopped after 30 s)"};
  for (const std::string& accident : accidents) {
    CAPTURE(accident);
    CHECK_FALSE(is_diagnosed_error(accident + "\ncollect2: error: ld returned 1 exit status\n"));
  }
  CHECK_FALSE(is_diagnosed_error(""));
}

}  // namespace
}  // namespace smartest
