#include "validate/static_checker.h"

#include "checker_helpers.h"

namespace smartest {
namespace {

TEST_CASE("inlining, folding, LTO and the loss of dead code are no violations") {
  const TestProject::Sources sources = {{"a.c", R"(
    int twin_a(int), twin_b(int), hook(int);
    static int zero = 0, never_written = 7;
    static int helper(int x) { static int calls = 3; return x * calls++ + never_written; }
    int (*volatile steps[])(int) = {twin_a, twin_b, helper};
    __attribute__((weak)) int hook(int x) { return x; }
    int main(void) { return steps[zero++](1) + hook(helper(2)); })"},
                                        {"b.c", R"(
    static int helper(int x) { static int calls; return x + calls++; }
    int twin_a(int x) { return x * 3 + 1; }
    int twin_b(int x) { return x * 3 + 1; }
    int hook(int x) { return helper(x) + helper(2); }
    int dead_data[4] = {1};
    void dead(void) { ++dead_data[1]; })"}};
  for (const Toolchain& toolchain :
       {kHostGcc, kHostClang, kArmGcc, kArmClang, kRiscV, kAvr, kAArch64}) {
    INFO(toolchain.driver);
    const auto project = toolchain.link_flags.contains("-nost")
                             ? std::make_unique<TestProject>(toolchain, LinkerScript{}, sources)
                             : std::make_unique<TestProject>(toolchain, sources);
    if (toolchain.link_flags.contains("-nost")) project->edit("startup.c", kStartup + kVectors);
    const std::string link = kGcSections + (toolchain.family == "clang" ? " -Wl,--icf=safe" : "");
    const StaticChecker checker(project->link());
    CHECK(format_violations(
              checker.check(project->link("-fno-inline -fno-zero-initialized-in-bss"))) == "");
    CHECK(format_violations(checker.check(project->link(kSplitSections, link))) == "");
    CHECK(format_violations(checker.check(project->link("-flto " + kSplitSections, link))) == "");
  }
}

TEST_CASE("a lost table names the symbol that rescues it") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang, kRiscV}) {
    TestProject project(toolchain, {.flash = "*(.rodata.header) *(.text*)"},
                        {kMain, {"header.c", R"(
      __attribute__((section(".rodata.header"))) void (*const header[2])(void) = {(void*)5};)"}});
    const StaticChecker checker(project.link());
    const StaticCheckResult result = checker.check(project.link("", kGcSections));
    REQUIRE(format_violations(result) == "header is lost from section .rodata.header\n");
    CHECK(result.violations[0].symbols == std::vector<std::string>{"header"});
    CHECK(result.violations[0].objects == std::vector<std::string>{"build1/header.c.o"});
    CHECK(format_violations(
              checker.check(project.link("", kGcSections + " -Wl,--undefined=header"))) == "");
  }
}

TEST_CASE("a vector table in assembly must stay, and keep its real handlers") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang}) {
    TestProject project(
        toolchain, {.flash = "*(.vectors) *(.text*)"},
        {kMain, {"tick.c", "int ticks; void tick(void) { ++ticks; }"}, {"table.s", R"(
      .syntax unified
      .section .vectors, "a"
      .word 0x20001000, reset, tick
      .text
      .thumb_func
      fallback: b fallback
      .weak tick
      .thumb_set tick, fallback
    )"}});
    const StaticChecker checker(project.link());
    CHECK(format_violations(checker.check(project.link("-flto"))) == "");
    CHECK(format_violations(checker.check(project.link("", kGcSections))) ==
          Contains{"section .vectors of table"});
    CHECK(format_violations(checker.check(project.link("-flto -Dtick=other"))) ==
          Contains{"a weak default"});
  }
}

TEST_CASE("an archive member that overrides a weak function must stay in the link") {
  for (const Toolchain& toolchain : {kHostGcc, kHostClang}) {
    TestProject project(toolchain, {{"main.c", R"(
      __attribute__((weak)) int on_event(void) { return 1; }
      int set_up(void);
      int main(void) { return on_event() + (SET_UP ? set_up() : 0); })"},
                                    {"events.c", R"(
      int on_event(void) { return 0; }
      int set_up(void) { return 0; })"}});
    const StaticChecker checker(project.link_with_archive("-DSET_UP=1"));
    const StaticCheckResult result = checker.check(project.link_with_archive("-DSET_UP=0 -flto"));
    REQUIRE(format_violations(result) == Contains{"may replace on_event of libx.a(events.c.o)"});
    CHECK(result.violations.back().symbols == std::vector<std::string>{"set_up"});
    CHECK(format_violations(
              checker.check(project.link_with_archive("-DSET_UP=0 -flto", "-u set_up"))) == "");
    if (toolchain.family == "gcc") {
      CHECK(format_violations(checker.check(project.link_with_archive("-DSET_UP=1 -flto"))) == "");
    }
  }
}

TEST_CASE("AVR's interrupt handlers must not give way to the library's default") {
  TestProject project(kAvr,
                      {kMain, {"timer.c", "__attribute__((signal)) void __vector_16(void) {}"}});
  CHECK(check_flags(project, "-mrelax -mcall-prologues", "-mrelax") == "");
  CHECK(check_flags(project, "-D__vector_16=__vector_other") == Contains{"replaced the project's"});
}

TEST_CASE("a table between __start_ and __stop_ keeps its entries, order and spacing") {
  TestProject project(kHostGcc, {{"a.c", R"(
    struct entry { int (*run)(void); long pad[2]; };
    static int one(void) { return 1; }
    static int two(void) { return 2; }
    #ifndef SECOND
    #define SECOND two
    #endif
    #ifndef ALIGN
    #define ALIGN 8
    #endif
    #define ENTRY __attribute__((section("list"), used, aligned(ALIGN))) static struct entry
    ENTRY first = {one};
    ENTRY second = {SECOND};
    extern struct entry __start_list[], __stop_list[];
    int main(void) { return __start_list->run() + (__stop_list - __start_list); })"}});
  CHECK(check_flags(project, "-flto -fno-inline", kGcSections) == "");
  CHECK(check_flags(project, "-fno-toplevel-reorder") == Contains{"changed their order"});
  CHECK(check_flags(project, "-DALIGN=32") == Contains{"changed their spacing"});
  CHECK(check_flags(project, "-DSECOND=one") == Contains{"no longer points to two"});
}

TEST_CASE("constructors keep their order, which GCC's LTO reverses") {
  const auto constructor = [](const std::string& name) {
    return "int puts(const char*); __attribute__((constructor)) static void " + name +
           "(void) { puts(__func__); }";
  };
  TestProject project(kHostGcc, {kMain, {"a.c", constructor("a")}});
  CHECK(check_flags(project, "-flto") == "");
  project.edit("b.c", constructor("b"));
  CHECK(check_flags(project, "-flto") == Contains{"in the original order"});
}

TEST_CASE("a table that only the script's order puts first must stay first") {
  TestProject project(
      kArmGcc, {.flash = "*table.c.o(.rodata) *(.text*) *(.rodata*)"},
      {kMain, {"table.c", "void reset(void); void (*const table[])(void) = {0, reset};"}});
  CHECK(check_flags(project, "-fdata-sections") == Contains{"no longer starts with table"});
}

TEST_CASE("what the script keeps under an ordinary name must survive LTO") {
  TestProject project(kArmGcc, {.flash = "*(.text*) KEEP(*(.rodata.version))"},
                      {{"main.c", "const int version = 3, dead = 4; " + kMain.second}});
  const StaticChecker checker(project.link(kSplitSections, kGcSections));
  CHECK(format_violations(checker.check(project.link("-flto " + kSplitSections, kGcSections))) ==
        "version, which the link retains without a reference, is lost\n");
}

TEST_CASE("the entry point stays") {
  TestProject project(kArmGcc, LinkerScript{}, {kMain});
  CHECK(check_flags(project, "", "-Wl,-e,main") == Contains{"the entry point is no longer reset"});
}

TEST_CASE("a shared library keeps its exports, but not its copies of inline functions") {
  TestProject project(kHostGcc, {{"a.cpp", R"(
    inline int twice(int x) { return 2 * x; }
    int api(int x) { return twice(x); })"}});
  const StaticChecker checker(project.link("-fPIC -fno-inline", "-shared"));
  CHECK(format_violations(checker.check(project.link("-fPIC -flto", "-shared"))) == "");
  CHECK(format_violations(checker.check(project.link("-fPIC -fvisibility=hidden", "-shared"))) ==
        "api(int) is no longer exported\n");
}

TEST_CASE("a library must not come to need an inline function that has no definition") {
  TestProject project(kHostGcc, {{"a.c", R"(
    inline int twice(int x) { return 2 * x; }
    int api(int x) { return twice(x); }
    void clear(char* p, int n) { while (n--) *p++ = 0; })"}});
  const StaticChecker shared(project.link("-fPIC -O1", "-shared"));
  const StaticChecker objects(project.compile("-O1"));
  CHECK(format_violations(shared.check(project.link("-fPIC -O2", "-shared"))) == "");
  CHECK(format_violations(objects.check(project.compile("-O2"))) == "");
  CHECK(format_violations(shared.check(project.link("-fPIC -fno-inline", "-shared"))) ==
        Contains{"api now imports twice"});
  CHECK(format_violations(objects.check(project.compile("-fno-inline"))) ==
        Contains{"api now imports twice"});
}

TEST_CASE("a stub must not give way to the C library's") {
  TestProject project(kArmGcc, LinkerScript{},
                      {{"main.c", "int _getpid(void); int main(void) { return _getpid(); }"},
                       {"stub.c", "#ifndef GONE\nint _getpid(void) { return 1; }\n#endif"}});
  const StaticChecker checker(project.link("", "--specs=nosys.specs"));
  CHECK(format_violations(checker.check(project.link("-DGONE", "--specs=nosys.specs"))) ==
        Contains{"a library's version replaced the project's definition of _getpid"});
}

TEST_CASE("variables stay in their memory and within the initialised ranges") {
  const TestProject::Sources sources = {
      {"main.c", "extern volatile int a, b; int main(void) { return a + b; }"},
      {"data.c", "volatile int a = 1, b = 0;"}};
  for (const Toolchain& toolchain : {kArmGcc, kArmClang}) {
    TestProject orphans(toolchain, {.copied = "*(.data)"}, sources);
    CHECK(check_flags(orphans, "-fdata-sections") == Contains{"a is in orphan section .data.a"});
    TestProject late(toolchain, {.cleared = "*(.bss) cleared = .; *(.bss.*)"}, sources);
    late.edit("startup.c", replace_all(kStartup, "ebss", "cleared"));
    CHECK(check_flags(late, "-fdata-sections") ==
          Contains{"b lies outside the range that start-up code clears"});
    TestProject by_name(toolchain,
                        {.cleared = "*(EXCLUDE_FILE(*data.c.o) .bss*)",
                         .more = ".dma (NOLOAD) : { *data.c.o(.bss*) } > FAST"},
                        sources);
    CHECK(check_flags(by_name, "-flto") == Contains{"b moved from .dma to .bss"});
  }
}

TEST_CASE("start-up code that copies nothing gets nothing to copy") {
  TestProject project(kArmGcc, LinkerScript{},
                      {{"a.c", "volatile int n = 0; int main(void) { return n; }"}});
  project.edit("startup.c", replace_all(kStartup, "p = sdata; p < edata", "p = sbss; p < ebss"));
  CHECK(check_flags(project, "-fno-zero-initialized-in-bss") == Contains{"start-up code copies"});
}

TEST_CASE("code in RAM stays there, is still called, and gains no use of flash") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang, kRiscV}) {
    INFO(toolchain.driver);
    TestProject project(
        toolchain, LinkerScript{},
        {{"main.c", "void erase(void); int main(void) { erase(); return 0; }"},
         {"erase.c", R"(
      void log_it(void);
      static inline void poke(int x) { *(volatile int*)0x40000000 = x; }
      __attribute__((section(".ramfunc"), used, always_inline)) void erase(void) { log_it(); poke(1); })"},
         {"log.c", "__attribute__((noinline)) void log_it(void) { __asm__(\"nop\"); }"}});
    CHECK(check_flags(project, kSplitSections, kGcSections) == "");
    CHECK(check_flags(project, "-fno-inline") ==
          Contains{"erase runs from RAM and now references poke in flash"});
    CHECK(check_flags(project, "-flto") == Contains{"no longer calls erase in .data"});
  }
}

TEST_CASE("an address in RAM less a constant is no use of flash") {
  TestProject project(
      kArmGcc, LinkerScript{},
      {{"main.c", "char* fast(void); int main(void) { return *fast(); }"}, {"fast.c", R"(
      static char copy[64];
      __attribute__((section(".ramfunc"))) char* fast(void) {
        char* address;
        __asm__("ldr %0, =%c1 - %c2" : "=r"(address) : "i"(copy), "i"(BIAS));
        return address;
      })"}});
  const StaticChecker checker(project.link("-DBIAS=0"));
  CHECK(format_violations(checker.check(project.link("-DBIAS=0x18000000"))) == "");
}

TEST_CASE("a script with names of its own is understood by where things lie") {
  TestProject project(
      kArmGcc, {.flash = "", .more = R"(
      .quick : { *quick.c.o(.text*) } > RAM
      .rom : { *(.text*) } > FLASH)"},
      {{"main.c", "int quick(int); int main(void) { return quick(3); }"},
       {"quick.c", "int quick(int x) { return x + __builtin_popcount(x) * COUNT; }"}});
  const StaticChecker checker(project.link("-DCOUNT=0"));
  CHECK(format_violations(
            checker.check(project.link("-DCOUNT=0 " + kSplitSections, kGcSections))) == "");
  CHECK(format_violations(checker.check(project.link("-DCOUNT=1"))) ==
        Contains{"now references __popcountsi2"});
  CHECK(format_violations(checker.check(project.link("-DCOUNT=0 -flto"))) ==
        Contains{"no longer calls quick"});
}

TEST_CASE("memset must not call itself, by any kind of branch") {
  const std::string source = R"(
    #ifdef BY_ALIAS
    static void* again(void*, int, __SIZE_TYPE__) __attribute__((alias("memset")));
    #else
    __attribute__((noinline)) static void* again(void* p, int c, __SIZE_TYPE__ n);
    #endif
    __attribute__((noinline))
    void* memset(void* p, int c, __SIZE_TYPE__ n) { return again(p, c, n) + AFTER; }
    #ifndef BY_ALIAS
    static void* again(void* p, int c, __SIZE_TYPE__ n) { HELPER; return p; }
    #endif
  )";
  for (const Toolchain& toolchain : {kHostGcc, kArmGcc, kRiscV, kAvr, kAArch64}) {
    INFO(toolchain.driver);
    TestProject library(toolchain, {{"a.c", source}});
    const StaticChecker checker(
        library.compile("-DAFTER=0 '-DHELPER=while (n--) ((volatile char*)p)[n] = c'"));
    for (const char* flags :
         {"-DAFTER=1 -DBY_ALIAS -fno-inline", "-DAFTER=0 -DBY_ALIAS",
          "-DAFTER=0 '-DHELPER=memset(p, c, n); *(volatile char*)p = 1' -fno-builtin"}) {
      INFO(std::string(flags));
      CHECK(format_violations(checker.check(library.compile(flags))) ==
            Contains{"now calls itself"});
    }
  }
}

TEST_CASE("an exception must still get through C") {
  for (const Toolchain& toolchain : {kHostGcc, kHostClang}) {
    TestProject project(toolchain, {{"main.cpp", R"(
      extern "C" int visit(void (*)()), triple(int);
      int main() { try { return visit([] { throw triple(1); }); } catch (int) {} })"},
                                    {"visit.c", "int visit(void (*f)(void)) { f(); return 1; }"},
                                    {"pure.c", "int triple(int x) { return 3 * x; }"}});
    const StaticChecker checker(project.link("", "-lstdc++"));
    for (const char* flags : {"-flto", "-fno-asynchronous-unwind-tables -fno-unwind-tables"}) {
      const StaticCheckResult result = checker.check(project.link(flags, "-lstdc++"));
      REQUIRE(format_violations(result) == Contains{"unwind through the C function visit"});
      CHECK(result.violations.size() == 1);
    }
  }
}

TEST_CASE("a link by gold is read from its inputs") {
  TestProject project(
      kGold, {{"main.c", R"(
    int triple(int);
    static int one(void) { return 1; }
    static int two(void) { return 2; }
    __attribute__((section("list"), used)) static int (*entries[])(void) = {one, SECOND};
    extern int (*__start_list[])(void);
    int main(void) { return triple(__start_list[1]()); })"},
              {"triple.c", "int triple(int x) { volatile char a[SIZE]; return 3 * a[x]; }"}});
  const StaticChecker checker(
      project.link_with_archive("-DSECOND=two -DSIZE=8 " + kSplitSections, kGcSections));
  const auto with = [&](const std::string& flags) {
    return format_violations(
        checker.check(project.link_with_archive(flags, kGcSections + ",--icf=safe")));
  };
  CHECK(with("-DSECOND=two -DSIZE=8 -flto") == "");
  CHECK(with("-DSECOND=one -DSIZE=8") == Contains{"no longer points to two"});
  CHECK(with("-DSECOND=one -DSIZE=8 -flto") == Contains{"no longer points to two"});
  CHECK(with("-DSECOND=two -DSIZE=9000") == Contains{"stack usage from main"});
}

TEST_CASE("the checker lists the symbols that the baseline's link discarded") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang}) {
    TestProject project(toolchain, LinkerScript{}, {{"a.c", "void dead(void) {} " + kMain.second}});
    const StaticChecker checker(project.link(kSplitSections, kGcSections));
    CHECK(checker.get_discarded_symbols("build1/a.c.o") == std::vector<std::string>{"dead"});
    CHECK_FALSE(checker.get_discarded_symbols("libx.a(b.c.o)").has_value());
  }
}

}  // namespace
}  // namespace smartest
