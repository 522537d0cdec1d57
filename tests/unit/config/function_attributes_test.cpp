#include "config/function_attributes.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

// With -fipa-ra, `outer` keeps `c` in a register that the epilogue of `middle` overwrites.
const std::string kCallChain = R"(
  __attribute__((noinline)) int leaf(int a) { return a > 3 && a != 40; }
  __attribute__((noinline)) int middle(int a, int b) { volatile int x = a; return leaf(x) && b != 9; }
  int outer(int a, int b, int c) { return middle(a, b) > 0 && c != 9; }
  void clear(char* bytes, int count) { while (count--) *bytes++ = 0; }
)";

struct ProbeFixture {
  ProbeFixture(const std::string& command, const std::string& code) {
    unit.arguments = shell_split(command);
    write_file(unit.source, code);
    executor.scanner.scan_units({&unit});
  }

  AttributeSupport probe(const Arguments& flags = {}) {
    return probe_function_attributes(executor, {{&unit, flags}}).at(0);
  }

  TemporaryDirectory directory;
  NinjaRunner runner{directory.path() / "scratch", "ninja", 2};
  Cache cache{directory.path() / "cache"};
  Executor executor{runner, cache};
  TranslationUnit unit{
      .language = "c", .source = directory.path() / "unit.c", .directory = directory.path()};
};

TEST_CASE("a no-op attribute keeps the code of every function") {
  for (const std::string command :
       {"gcc -O2 -flto", "arm-none-eabi-gcc -Os -mcpu=cortex-m0",
        "arm-none-eabi-gcc -Os -mcpu=cortex-m4 -fno-hosted", "aarch64-linux-gnu-gcc -Os",
        "riscv64-unknown-elf-gcc -Os -g -march=rv32ec -mabi=ilp32e",
        "avr-gcc -Os -mmcu=atmega328p -mstrict-X -fcaller-saves"}) {
    CAPTURE(command);
    const AttributeSupport support = ProbeFixture(command, kCallChain).probe();
    CHECK(join(support.functions) == "leaf middle outer clear");
    CHECK(support.unsupported_reason == "");
  }
}

TEST_CASE("a function whose code the attribute changes is omitted") {
  // The launcher cannot see a flag in a specs file, so the attribute turns `clear` into memset.
  const TemporaryDirectory directory;
  const fs::path specs = directory.path() / "freestanding.specs";
  write_file(specs, "*cc1:\n+ -ffreestanding\n\n");
  ProbeFixture fixture("arm-none-eabi-gcc -Os -mcpu=cortex-m4 --specs=" + specs.string(),
                       kCallChain);
  CHECK(join(fixture.probe().functions) == "leaf middle outer");
}

TEST_CASE("functions that are inline, renamed or have their own options are omitted") {
  ProbeFixture fixture("arm-none-eabi-gcc -Os -mcpu=cortex-m4", R"(
    inline int twice(int x) { return 2 * x; }
    int renamed(void) __asm__("other");
    int renamed(void) { return 1; }
    void delay(int) __attribute__((optimize("O0")));
    void delay(int count) { while (count--) {} }
    __attribute__((naked)) void reset(void) { __asm__("bx lr"); }
    int plain(int x) { delay(x); return twice(x); })");
  CHECK(join(fixture.probe().functions) == "plain");
}

TEST_CASE("a file without eligible functions has a reason") {
  const auto get_reason = [](const std::string& command, const std::string& code) {
    const AttributeSupport support = ProbeFixture(command, code).probe();
    CHECK(support.functions.empty());
    return support.unsupported_reason;
  };
  CHECK(get_reason("clang-19 -Os", kCallChain).contains("C with GCC"));
  CHECK(get_reason("gcc -Os", kCallChain + "#pragma GCC optimize 0\n").contains("#pragma"));
  CHECK(get_reason("gcc -Os", "void f(void) { void g(void) {} g(); }").contains("libclang"));
}

TEST_CASE("stored directives keep their format") {
  ProbeFixture fixture("gcc -Os", kCallChain);
  const auto complete = [&](const Arguments& flags) {
    return fixture.executor.scanner.add_companion_flags({&fixture.unit, flags});
  };
  const Arguments directive{"-DSMARTEST_FUNCTION_leaf=no-gcse"};
  const Arguments current = complete(directive);
  CHECK(current.back() == "-DSMARTEST_DIRECTIVES_V2");
  CHECK(complete(pin_directive_format(current)) == current);
  CHECK(join(complete(pin_directive_format(directive))) ==
        "-DSMARTEST_DIRECTIVES_V1 " + directive[0]);
  CHECK(complete(pin_directive_format({"-fweb"})) == Arguments{"-fweb"});
}

TEST_CASE("directives of the first format are unsound only where their launcher miscompiled") {
  const auto get_reason = [](const std::string& flags, const std::string& stored) {
    const ProbeFixture fixture("arm-none-eabi-gcc -Os " + flags,
                               kCallChain + "[[gnu::optimize(0)]] void delay(void) {}");
    return find_unsound_directive(fixture.unit, shell_split(stored)).value_or("");
  };
  const std::string directive = "-DSMARTEST_FUNCTION_outer=no-gcse";
  CHECK(get_reason("-mcpu=cortex-m4", directive) == "");
  CHECK(get_reason("-mcpu=cortex-m0", directive).contains("-fipa-ra"));
  CHECK(get_reason("-mcpu=cortex-m0", directive + " -DSMARTEST_DIRECTIVES_V2") == "");
  CHECK(get_reason("-mcpu=cortex-m0", "-DSMARTEST_INLINE_outer=noinline") == "");
  CHECK(get_reason("-mcpu=cortex-m4 -fno-hosted", directive).contains("-fno-hosted"));
  CHECK(get_reason("-mcpu=cortex-m4", "-DSMARTEST_INLINE_delay=always_inline").contains("delay"));
}

}  // namespace
}  // namespace smartest
