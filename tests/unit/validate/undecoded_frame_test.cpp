#include "checker_helpers.h"

namespace smartest {
namespace {

TEST_CASE("a frame with undecoded instructions passes only if those are unchanged") {
  // The encoding is in an opcode that vendors define.
  TestProject project(kRiscV, LinkerScript{.more = "_estack = ORIGIN(RAM) + LENGTH(RAM);"},
                      {{"main.c", R"(
      int main(void) {
        volatile char buffer[SIZE];
        __asm__ volatile(".insn r 0x2b, 0, %0, x0, x0, x0" : : "i"(OPERATION));
        return buffer[buffer[0]];
      })"}});
  const StaticChecker checker(project.link("-DSIZE=16 -DOPERATION=1"));
  const auto check = [&](const std::string& flags) {
    return format_violations(checker.check(project.link(flags)));
  };
  CHECK(check("-DSIZE=32 -DOPERATION=1") == "");
  CHECK(check("-DSIZE=16 -DOPERATION=2") == Contains{"the stack usage of main is unknown"});
  // The stack is large, but how much of it is free is not known.
  CHECK(check("-DSIZE=400 -DOPERATION=1") != "");
}

}  // namespace
}  // namespace smartest
