// What a function does that depends on how it was optimised.

#include "checker_helpers.h"

namespace smartest {
namespace {

const std::string kNoTailCalls = "-fno-optimize-sibling-calls";

TEST_CASE("a tail call that may recur stays a jump") {
  const std::string lost = "no longer a jump";
  const std::string recursive = "is now recursive";
  const std::vector<std::pair<TestProject::Sources, std::string>> programs = {
      {{{"a.c", R"(
         struct state { int (*next)(struct state*); volatile int left; };
         int step(struct state* s) { return s->left-- ? s->next(s) : 0; })"}},
       lost},
      {{{"ping.c", "int pong(int); int ping(int n) { return n ? pong(n - 1) : 0; }"},
        {"pong.c", "int ping(int); int pong(int n) { return n ? ping(n - 1) : 1; }"}},
       recursive},
      {{{"a.c", "void count(volatile int* n) { if (--*n) count(n); }"}}, recursive},
      {{{"a.c", R"(
         struct tree { struct tree *left, *right; volatile int seen; };
         void visit(struct tree* t) { if (t) { visit(t->left); t->seen = 1; visit(t->right); } })"}},
       lost}};
  for (const Toolchain& toolchain : {kHostGcc, kArmGcc, kRiscV, kAvr, kAArch64}) {
    for (const auto& program : programs) {
      INFO(toolchain.driver, program.first[0].second);
      TestProject library(toolchain, program.first);
      CHECK(check_object_flags(library, "", kNoTailCalls) == Contains{program.second});
    }
  }
}

TEST_CASE("a tail call stays a jump when its dispatcher is inlined, or its loop has a callback") {
  TestProject machine(kHostGcc, {{"a.c", R"(
    struct state { int (*next)(struct state*); volatile int left; };
    int dispatch(struct state* s) { return s->next(s); }
    int step(struct state* s) { return s->left-- ? dispatch(s) : 0; })"}});
  CHECK(check_object_flags(machine, "-fno-inline", kNoTailCalls) ==
        Contains{"a tail call in step"});
  TestProject list(kHostGcc, {{"a.c", R"(
    struct item { struct item* next; };
    void each(struct item* i, void (*f)(struct item*)) { if (i) { f(i); each(i->next, f); } })"}});
  CHECK(check_object_flags(list, "", kNoTailCalls) == Contains{"each ran in constant stack"});
}

TEST_CASE("in an image only the tail calls on a cycle matter") {
  TestProject project(kHostGcc, {{"main.c", R"(
    int puts(const char*), idle(int);
    int report(int x) { return puts(x ? "on" : "off"); }
    int main(int count, char** words) { return report(idle(count)); })"},
                                 {"states.c", R"(
    int idle(int), busy(int);
    int (*volatile next[])(int) = {idle, busy};
    int idle(int n) { return n ? next[1](n - 1) : 0; }
    int busy(int n) { return n ? next[0](n - 2) : 1; })"}});
  const StaticChecker checker(project.link());
  CHECK(format_violations(checker.check(project.link("-flto"))) == "");
  const StaticCheckResult result = checker.check(project.link(kNoTailCalls));
  REQUIRE(result.violations.size() == 2);
  for (const Violation& violation : result.violations) {
    CHECK(violation.objects == std::vector<std::string>{"build1/states.c.o"});
  }
}

TEST_CASE("checks of a buffer's size stay, however the code is inlined") {
  for (const Toolchain& toolchain : {kHostGcc, kAArch64}) {
    INFO(toolchain.driver);
    TestProject project(toolchain, {{"a.c", R"(
      #include <string.h>
      char user[12], group[20], note[30];
      static void put(char* to, const char* from, size_t n) { memcpy(to, from, n); }
      static void annotate(const char* text, size_t n) { memcpy(note, text, n); }
      void fill(const char* text, size_t n) {
        put(user, text, n); put(group, text + 1, n); annotate(text, n); annotate(user, n); })"}});
    const std::string fortified = "-O2 -D_FORTIFY_SOURCE=2 ";
    CHECK(check_object_flags(project, fortified, fortified + "-fno-inline") ==
          Contains{"fill has lost a _FORTIFY_SOURCE"});
    CHECK(check_object_flags(project, fortified, fortified + "-fno-inline",
                             {.allow_no_hardening = true}) == "");
    CHECK(check_object_flags(project, fortified + "-fno-inline", fortified) == "");
  }
}

TEST_CASE("a stack protector stays while there is a buffer to protect") {
  for (const Toolchain& toolchain : {kHostGcc, kArmGcc, kRiscV, kAArch64}) {
    INFO(toolchain.driver);
    TestProject project(toolchain, {{"a.c", R"(
      int read_into(char*);
      static int parse(void) { char line[40]; return read_into(line) + 1; }
      static void twice(int* x) { *x *= 2; }
      int command(void) { return parse() * 3; }
      int doubled(int x) { twice(&x); return x; })"}});
    const std::string strong = "-fstack-protector-strong ";
    CHECK(check_object_flags(project, strong + "-fno-inline", strong) == "");
    CHECK(check_object_flags(project, strong, strong + "-fno-inline") == "");
    CHECK(check_object_flags(project, strong, "-fno-stack-protector") ==
          "command has lost its stack protector\n");
  }
}

TEST_CASE("the loader's protections stay") {
  TestProject project(kHostGcc, {kMain});
  CHECK(check_flags(project, "", "-Wl,-z,norelro") == Contains{"RELRO"});
  CHECK(check_flags(project, "", "-Wl,-z,execstack") == Contains{"non-executable stack"});
}

TEST_CASE("the same multiplications stay fused") {
  const Toolchain x86_fma{"gcc", "gcc -mfma", ""};
  for (const Toolchain& toolchain : {x86_fma, kArmFpu, kRiscVFpu, kAArch64}) {
    INFO(toolchain.driver);
    TestProject across(toolchain, {{"a.c", R"(
      static float area(float w, float h) { return w * h; }
      float total(float w, float h, float rest) { return area(w, h) + rest; })"}});
    CHECK(check_object_flags(across, "-O2", "-O2 -fno-inline") == Contains{"total fuses other"});
    CHECK(check_object_flags(across, "-O2 -fno-inline", "-O2") == Contains{"total fuses other"});
    CHECK(check_object_flags(across, "-O2", "-O2 -fno-inline", {.allow_fast_math = true}) == "");

    TestProject either(toolchain, {{"a.c", R"(
      static float area(float w, float h) { return w * h; }
      float both(const float* p) { return area(p[0], p[1]) + p[2] * p[3]; })"}});
    CHECK(check_object_flags(either, "-O2", "-O2 -fno-inline") == Contains{"both fuses other"});

    TestProject within(toolchain, {{"a.c", R"(
      static float step(float sum, float x) { return sum + x * x; }
      float norm(const float* v) { float sum = v[0]; for (int i = 1; i < 4; ++i) sum = step(sum, v[i]);
                                   return sum; })"}});
    CHECK(check_object_flags(within, "-O2 -funroll-loops", "-O2 -fno-inline") == "");
    CHECK(check_object_flags(within, "-O2", "-O2 -ffp-contract=off") ==
          Contains{"norm fuses other"});
  }
}

TEST_CASE("nothing uses the FPU before start-up turns it on") {
  const std::vector<std::pair<Toolchain, std::string>> chips = {
      {kArmFpu, "*(volatile unsigned*)0xe000ed88 |= 0xf00000"},
      {kRiscVFpu, R"(__asm__ volatile("csrs mstatus, %0" :: "r"(0x2000)))"}};
  for (const auto& chip : chips) {
    INFO(chip.first.driver);
    TestProject project(chip.first, LinkerScript{}, {{"main.c", R"(
      volatile float input;
      __attribute__((noipa)) float filter(float x) { return x + input; }
      int main(void) { float kept = input; return filter(input) + kept; })"}});
    const std::string start = "int main(void); static void set_up(void) { " + chip.second + "; }\n";
    project.edit("startup.c",
                 start + "volatile int end; void reset(void) { set_up(); end = main(); }");
    const StaticChecker checker(project.link());
    CHECK(format_violations(checker.check(project.link("-fno-inline"))) == "");
    CHECK(format_violations(checker.check(project.link("-flto -fno-inline"))) == "");
    CHECK(format_violations(checker.check(project.link("-flto -fwhole-program -Wl,-u,reset"))) ==
          Contains{"reset now uses the FPU before"});
  }
}

}  // namespace
}  // namespace smartest
