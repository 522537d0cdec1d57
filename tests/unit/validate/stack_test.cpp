#include <algorithm>

#include "checker_helpers.h"

namespace smartest {
namespace {

const LinkerScript kWithStackTop{.more = "_estack = ORIGIN(RAM) + LENGTH(RAM);"};

// main calls two functions of another file, one after the other.
const TestProject::Sources kTwoSteps = {{"main.c", R"(
      void first(void), second(void);
      int main(void) { volatile char own[OWN]; first(); second(); return own[own[0]]; })"},
                                        {"steps.c", R"(
      __attribute__((noinline)) static void leaf(void) { volatile char a[LEAF]; a[a[0]] = 1; }
      void first(void) { volatile char a[200]; a[a[0]] = 1; }
      void second(void) { leaf(); __asm__(""); })"}};

std::int64_t get_stack_growth(const StaticCheckResult& result, const std::string& root) {
  const auto depth = std::ranges::find(result.stack_depths, root, &StackDepth::root);
  REQUIRE(depth != result.stack_depths.end());
  return depth->after - depth->before;
}

TEST_CASE("the stack is checked by its deepest path, not by single frames") {
  for (const Toolchain& toolchain : {kArmClang, kRiscV}) {
    TestProject project(toolchain, LinkerScript{}, kTwoSteps);
    const StaticChecker checker(project.link("-DOWN=16 -DLEAF=16"));
    const StaticCheckResult off_the_path = checker.check(project.link("-DOWN=16 -DLEAF=176"));
    CHECK(format_violations(off_the_path) == "");
    CHECK(get_stack_growth(off_the_path, "reset") == 0);
    CHECK(off_the_path.grown_frames.at(0).function == "leaf");

    const StaticCheckResult deeper = checker.check(project.link("-DOWN=144 -DLEAF=16"));
    REQUIRE(format_violations(deeper) == Contains{"worst-case stack usage from reset grows from"});
    CHECK(get_stack_growth(deeper, "main") == 128);
    CHECK(deeper.violations[0].kind == Violation::Kind::stack_depth);
    CHECK(deeper.violations[0].grown_functions == std::vector<std::string>{"main"});
    CHECK(deeper.violations[0].objects == std::vector<std::string>{"build1/main.c.o"});
  }
}

TEST_CASE("under LTO a violation names the C++ functions that were inlined") {
  TestProject project(kArmGcc, LinkerScript{},
                      {{"main.cpp", R"(
    namespace uart { void open(int), poll(int); }
    extern "C" int main() { uart::open(1); for (;;) uart::poll(2); })"},
                       {"uart.cpp", R"(
    namespace uart {
    void open(int x) { volatile char a[400]; a[a[x]] = 1; }
    __attribute__((noinline)) void poll(int x) { volatile char a[400]; a[a[x]] = 2; } })"}});
  const StaticChecker checker(project.link("-fno-exceptions"));
  const StaticCheckResult result =
      checker.check(project.link("-fno-exceptions -flto --param=large-stack-frame=999"));
  REQUIRE(format_violations(result) == Contains{"stack usage from reset"});
  CHECK(demangle(result.violations[0].inlined_functions.at(0)) == "uart::open(int)");
}

TEST_CASE("growth passes within a large stack, and never beyond the stack size") {
  TestProject large_stack(kArmGcc, kWithStackTop, kTwoSteps);
  const StaticCheckResult accepted = StaticChecker(large_stack.link("-DOWN=16 -DLEAF=16"))
                                         .check(large_stack.link("-DOWN=2000 -DLEAF=16"));
  CHECK(format_violations(accepted) == "");
  CHECK(accepted.stack_size == 32 * 1024);

  TestProject small_stack(kArmGcc, kWithStackTop, kTwoSteps);
  small_stack.edit("data.c", "char buffer[32 * 1024 - 256];");
  const StaticChecker checker(small_stack.link("-DOWN=16 -DLEAF=16"));
  CHECK(format_violations(checker.check(small_stack.link("-DOWN=56 -DLEAF=16"))) ==
        Contains{"(stack size 256)"});
}

TEST_CASE("an AVR's stack has the RAM that its data leaves") {
  TestProject project(kAvr, kTwoSteps);
  project.edit("data.c", "char buffer[1024] = {0};");
  const StaticChecker checker(project.link("-DOWN=16 -DLEAF=16"));
  const StaticCheckResult accepted = checker.check(project.link("-DOWN=100 -DLEAF=16"));
  CHECK(format_violations(accepted) == "");
  CHECK(accepted.stack_size == 1024);
  CHECK(format_violations(checker.check(project.link("-DOWN=900 -DLEAF=16"))) ==
        Contains{"(stack size 1,024)"});
}

TEST_CASE("with a heap or a scheduler, the growth limit applies to a large stack too") {
  TestProject heap(kArmGcc, {.more = kWithStackTop.more + " end = ebss;"}, kTwoSteps);
  heap.edit("heap.c", "extern char end[]; char* next = end;");
  const StaticChecker checker(heap.link("-DOWN=16 -DLEAF=16"));
  CHECK(format_violations(checker.check(heap.link("-DOWN=400 -DLEAF=16"))) ==
        Contains{"stack usage from"});

  TestProject tasks(kArmGcc, kWithStackTop, {{"main.c", R"(
    static void task(void) { volatile char a[N]; a[a[0]] = 1; }
    void (*volatile next)(void);
    __attribute__((noinline)) void run(void* stack) { __asm__ volatile("msr psp, %0" :: "r"(stack)); }
    int main(void) { next = task; run(0); return 0; })"}});
  CHECK(format_violations(StaticChecker(tasks.link("-DN=16")).check(tasks.link("-DN=400"))) ==
        Contains{"stack usage from task"});
}

TEST_CASE("start-up code and handlers share the default growth limit") {
  TestProject project(kArmGcc, LinkerScript{}, {{"main.c", R"(
    void handler(void) { volatile char a[HANDLER]; a[a[0]] = 1; }
    int main(void) { volatile char a[2000]; return a[a[0]]; })"}});
  project.edit("startup.c", kStartup + R"(
    void handler(void);
    __attribute__((section(".vectors"), used)) const void* const vectors[] = {ebss, reset, handler};)");
  const StaticChecker checker(project.link("-DHANDLER=16"));
  CHECK(format_violations(checker.check(project.link("-DHANDLER=144"))) == "");
  CHECK(format_violations(checker.check(project.link("-DHANDLER=400"))) ==
        Contains{"stack usage from handler"});
}

TEST_CASE("MAX_STACK_GROWTH replaces the default rule") {
  TestProject project(kArmGcc, kWithStackTop, kTwoSteps);
  const LinkArtifacts baseline = project.link("-DOWN=16 -DLEAF=16");
  const LinkArtifacts deeper = project.link("-DOWN=144 -DLEAF=16");
  const auto check_with_limit = [&](StackGrowthLimit growth_limit) {
    return format_violations(
        StaticChecker(baseline, {.max_stack_growth = growth_limit}).check(deeper));
  };
  CHECK(check_with_limit({.bytes = 128}) == "");
  CHECK(check_with_limit({.bytes = 127}) ==
        Contains{"from main grows from 224 to 352 bytes (limit 351)"});
  CHECK(check_with_limit({.percent = 70}) == "");
  CHECK(check_with_limit({.percent = 30}) == Contains{"stack usage from"});
}

TEST_CASE("a recursion may not take much more at each level, whatever the stack size") {
  TestProject project(kArmGcc, kWithStackTop, {{"main.c", R"(
    int walk(int n) { volatile char a[N]; return n ? a[walk(a[n])] : 0; }
    int main(void) { return walk(3); })"}});
  const StaticChecker checker(project.link("-DN=16"));
  CHECK(format_violations(checker.check(project.link("-DN=24"))) == "");
  CHECK(format_violations(checker.check(project.link("-DN=96"))) ==
        Contains{"per recursion level in walk"});
}

TEST_CASE("a library's stack is followed from object to object") {
  TestProject project(kArmGcc, kTwoSteps);
  CHECK(check_object_flags(project, "-DOWN=16 -DLEAF=200", "-DOWN=56 -DLEAF=240") ==
        Contains{"stack usage from main"});
}

}  // namespace
}  // namespace smartest
