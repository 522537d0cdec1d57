// Custom placement and linker-defined symbols.

#include "checker_helpers.h"

namespace smartest {
namespace {

TEST_CASE("relaxation must not move the entries of a jump table") {
  const std::string services = "void erase(void) {} void program(void) {} " + kMain.second;
  TestProject assembly(kAvr, {{"a.c", services}, {"table.s", R"(
    .section .services, "ax", @progbits
    jmp erase
    .global second
    second: jmp program)"}});
  const StaticChecker checker(assembly.link());
  const StaticCheckResult result = checker.check(assembly.link("-mrelax"));
  REQUIRE(format_violations(result) ==
          Contains{"the jumps in section .services of table.s.o changed their offsets"});
  CHECK(result.violations[0].objects == std::vector<std::string>{"build1/table.s.o"});

  TestProject naked(kAvr, {{"a.c", services + R"(
    __attribute__((naked)) void table(void) { __asm__("jmp erase\n jmp program"); })"}});
  CHECK(check_flags(naked, "-mrelax") == Contains{"the jumps in table changed their offsets"});

  TestProject riscv(kRiscV, LinkerScript{}, {{"a.c", services}, {"table.s", R"(
    .text
    table: tail erase
    tail program)"}});
  const StaticChecker unrelaxed(riscv.link("", "-Wl,--no-relax"));
  CHECK(format_violations(unrelaxed.check(riscv.link())) ==
        Contains{"the jumps in section .text of table.s.o"});
}

TEST_CASE("plain assembly may be relaxed") {
  TestProject project(kAvr, {{"a.c", "void work(void) {} " + kMain.second}, {"loop.s", R"(
    .section .boot, "ax", @progbits
    again: call work
    jmp again)"}});
  CHECK(check_flags(project, "-mrelax") == "");
}

TEST_CASE("a boot section gains no reference to the rest of the flash") {
  TestProject avr(kAvr, {kMain, {"boot.c", R"(
    #define BOOT __attribute__((section(".bootloader"), noinline))
    BOOT long next(long x) { return x + *(volatile char*)40; }
    BOOT long boot(long a, long b, long c) { return next(a) + next(b) + next(c) + a + b + c; })"}});
  CHECK(check_flags(avr, "-fno-inline -fno-caller-saves") == "");
  CHECK(check_flags(avr, "-mcall-prologues") ==
        Contains{"boot in section .bootloader now references __"});

  TestProject arm(kArmGcc, {.more = ".bank2 : { *(.bank2) } > FAST"}, {kMain, {"bank.c", R"(
    static void poke(int x) { *(volatile int*)0x40000000 = x; }
    int updates;
    __attribute__((section(".bank2"), used)) void update(int x) { poke(x + ++updates); })"}});
  CHECK(check_flags(arm, kSplitSections) == "");
  CHECK(check_flags(arm, "-fno-inline") ==
        Contains{"update in section .bank2 now references poke outside its output section"});
}

TEST_CASE("a call within one output section is not an outside reference") {
  TestProject project(kRiscV, {.flash = "*(.iram1) *(.text*)"}, {kMain, {"loader.c", R"(
    __attribute__((section(".iram1"))) int load(int (*read)(int), int offset) {
      return read(offset) + read(offset + 1) + offset;
    })"}});
  const StaticChecker checker(project.link());
  const LinkArtifacts candidate = project.link("-msave-restore", "-lgcc");
  REQUIRE(read_file(candidate.map).contains("__riscv_save_"));
  CHECK(format_violations(checker.check(candidate)) == "");
}

TEST_CASE("a reference to another output section is checked by memory region") {
  const auto check_script = [](const std::string& boot_region, const std::string& helper_region) {
    TestProject project(kArmGcc,
                        {.more = ".boot : { *(.boot) } > " + boot_region +
                                 " .helpers : { *(.helpers) } > " + helper_region},
                        {kMain, {"boot.c", R"(
      __attribute__((section(".helpers"), noinline)) void wait(void) { __asm__ volatile("wfi"); }
      __attribute__((section(".boot"))) void boot(void) { if (CALLS) wait(); })"}});
    const StaticChecker checker(project.link("-DCALLS=0"));
    return format_violations(checker.check(project.link("-DCALLS=1")));
  };
  CHECK(check_script("FAST", "FAST") == "");
  CHECK(check_script("FAST", "FLASH") == Contains{"boot in section .boot now references wait"});
  // FLASH also contains the main code, so only the output section delimits the boot code.
  CHECK(check_script("FLASH", "FLASH") == Contains{"boot in section .boot now references wait"});
}

TEST_CASE("boot code does not inherit the references of the application that it calls") {
  TestProject project(kArmGcc, {.more = ".boot : { *(.boot) } > FAST"}, {{"a.c", R"(
    static void poke(int x) { *(volatile int*)0x40000000 = x; }
    __attribute__((noinline)) int main(void) { void (*volatile use)(int) = poke; use(2); return 0; }
    __attribute__((section(".boot"))) void boot(void) { poke(1); main(); })"}});
  CHECK(check_flags(project, "-fno-inline") ==
        Contains{"boot in section .boot now references poke"});
}

TEST_CASE("the boundary symbols of .bss stay word-aligned") {
  TestProject shorter(kArmGcc, LinkerScript{},
                      {{"a.c", "int count; " + kMain.second}, {"b.c", "char flags[N];"}});
  const StaticChecker checker(shorter.link("-DN=4"));
  CHECK(format_violations(checker.check(shorter.link("-DN=8"))) == "");
  CHECK(format_violations(checker.check(shorter.link("-DN=3"))) ==
        Contains{"boundary symbol ebss of section .bss is no longer word-aligned"});
}

TEST_CASE("the symbol that start-up copies from stays the load address") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang}) {
    const TestProject::Sources sources = {
        {"main.c", "extern char image[]; volatile int n = 1; int main(void) { return image[n]; }"},
        {"name.c", "const char name[] = \"ab\";"},
        {"limit.c", "const int limit = 9;"}};
    LinkerScript script{.flash = "*(.text*) *(.rodata*) image = .;", .copied = "*(.data*)"};
    TestProject unaligned(toolchain, script, sources);
    write_file(unaligned.path() / "chip.ld",
               replace_all(script.text(), ".data : {", ".data : ALIGN(4) {"));
    CHECK(check_flags(unaligned, "", "-Wl,--sort-section=alignment") ==
          "image is no longer the load address of .data\n");
    TestProject aligned(toolchain, {.flash = "*(.text*) *(.rodata*) . = ALIGN(4); image = .;"},
                        sources);
    CHECK(check_flags(aligned, "", "-Wl,--sort-section=alignment") == "");
  }
}

TEST_CASE("no padding may come between a table and its start symbol") {
  TestProject project(kArmGcc,
                      {.flash = "*(.text*) *(.rodata*) first = .; KEEP(*(.commands)) last = .;"},
                      {{"a.c", R"(
    const char name[LENGTH] = "a";
    __attribute__((section(".commands"), used)) static const int command = 5;
    extern const int first[], last[];
    int main(void) { return first[last - first - 1]; })"}});
  const StaticChecker checker(project.link("-DLENGTH=4"));
  CHECK(format_violations(checker.check(project.link("-DLENGTH=8"))) == "");
  CHECK(format_violations(checker.check(project.link("-DLENGTH=5"))) ==
        "first is no longer at a boundary of section .commands\n");
}

TEST_CASE("a static program's unwind tables stay after their start symbol") {
  // Newer linkers, such as GCC 16's, no longer sort these tables.
  TestProject project({"gcc", "gcc-12", ""}, {kMain});
  const StaticChecker checker(project.link("", "-static"));
  CHECK(format_violations(checker.check(
            project.link("-flto " + kSplitSections, "-static " + kGcSections))) == "");
  CHECK(
      format_violations(checker.check(project.link("", "-static -Wl,--sort-section=alignment"))) ==
      Contains{"__EH_FRAME_BEGIN__ is no longer at the start"});
}

TEST_CASE("a label at the end of assembly is no part of what follows it") {
  TestProject project(
      kArmGcc,
      {.flash = "*(.text*) KEEP(*(.blob)) *(.rodata*)", .more = ".fast : { *(.fast) } > FAST"},
      {{"blob.s", R"(
    .section .blob, "a"
    .balign 4
    .global blob, blob_end
    blob: .word 1, 2
    blob_end:)"},
       {"main.c", R"(
    extern const char blob[], blob_end[];
    const int unused[2] = {1};
    int main(void) { return blob_end[-1] + blob[0]; })"}});
  CHECK(check_flags(project, kSplitSections, kGcSections) == "");
  CHECK(check_flags(project, "-flto") == "");
}

TEST_CASE("a RISC-V trap handler keeps its alignment") {
  TestProject project(kRiscVFpu, LinkerScript{}, {{"a.c", R"(
    __attribute__((naked, aligned(4))) void before(void) { __asm__(".rept " PADDING "\n c.nop\n .endr"); }
    void trap(void) { for (;;); }
    int main(void) { __asm__ volatile("csrw mtvec, %0" :: "r"(trap)); return 0; })"}});
  const auto padded = [&](const std::string& count) {
    return project.link("-mno-relax -fno-toplevel-reorder '-DPADDING=\"" + count + "\"'");
  };
  const StaticChecker checker(padded("2"));
  CHECK(format_violations(checker.check(padded("4"))) == "");
  CHECK(format_violations(checker.check(padded("3"))) ==
        "the trap handler trap is no longer aligned to 4 bytes\n");
}

TEST_CASE("a handler keeps the alignment that the project's flags gave it") {
  TestProject library(kRiscVFpu, {{"a.c", "__attribute__((interrupt)) void trap(void) {}"}});
  CHECK(check_object_flags(library, "-O2 -falign-functions=64", "-Os -falign-functions=64") ==
        "the trap handler trap is no longer aligned to 64 bytes\n");
}

TEST_CASE("a constant in a named section is still read from there") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang}) {
    TestProject project(
        toolchain, {.flash = "*(.text*) KEEP(*(.serial))"},
        {{"main.c", "extern const int serial; int main(void) { return serial; }"},
         {"serial.c", R"(__attribute__((section(".serial"), used)) const int serial = 0;)"}});
    const StaticChecker checker(project.link());
    CHECK(format_violations(checker.check(project.link(kSplitSections, kGcSections))) == "");
    const StaticCheckResult result = checker.check(project.link("-flto"));
    REQUIRE(format_violations(result) == Contains{"serial from section .serial"});
    CHECK(result.violations[0].objects == std::vector<std::string>{"build1/serial.c.o"});
  }
  TestProject one_file(kArmGcc, {{"a.c", R"(
    __attribute__((section(".serial"), used)) static const int serial = 0;
    __attribute__((noinline)) static int same(const volatile int* p) { return *(const int*)p; }
    int check(void) { return same(&serial); })"}});
  CHECK(check_object_flags(one_file, "-O1", "-O2") == Contains{"check no longer reads serial"});
}

}  // namespace
}  // namespace smartest
