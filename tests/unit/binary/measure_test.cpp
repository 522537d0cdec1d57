#include "binary/measure.h"

#include <rapidcheck.h>

#include "support/error.h"
#include "test_project.h"

namespace smartest {
namespace {

const std::string kCounter = R"(
  int count = 3;
  static int total;
  int step(int x) { while (x > 3) { total += x * count; x -= total; } return total; }
  int main(void) { return step(count); }
)";

Measurement measure_object(const Toolchain& toolchain, const std::string& source,
                           const std::string& flags = "") {
  return measure(TestProject(toolchain, {{"a.c", source}}).compile(flags).objects[0].file);
}

Sizes get_symbol_sizes(const Measurement& measurement, const std::string& name) {
  for (const SymbolSize& symbol : measurement.symbols) {
    if (symbol.name == name) return symbol.sizes;
  }
  return {};
}

TEST_CASE("firmware pays flash for what is loaded and RAM for what lives there") {
  const LinkerScript script{.more = ".noinit (NOLOAD) : { *(.noinit) } > RAM"};
  for (const Toolchain& toolchain : {kArmGcc, kArmClang, kRiscV}) {
    const Measurement image = TestProject(toolchain, script, {{"a.c", R"(
      __attribute__((section(".noinit"))) char kept[4096];
      __attribute__((section(".vectors"))) int writable_in_flash[4] = {1};
      __attribute__((section(".ramfunc"))) int fast(int x) { return x + 1; }
      char zeros[200], ones[100] = {1};
      int main(void) { return 0; })"}})
                                  .measure_image();
    CHECK(get_symbol_sizes(image, "kept") == Sizes{0, 4096});
    CHECK(get_symbol_sizes(image, "zeros") == Sizes{0, 200});
    CHECK(get_symbol_sizes(image, "ones") == Sizes{100, 100});
    CHECK(get_symbol_sizes(image, "writable_in_flash") == Sizes{16, 0});
    CHECK(get_symbol_sizes(image, "fast") == Sizes{4, 4});
  }
}

TEST_CASE("flash is what objcopy writes") {
  TestProject project(kArmGcc, LinkerScript{}, {{"a.c", kCounter}});
  const LinkArtifacts linked = project.link();
  project.execute("arm-none-eabi-objcopy -O binary " + linked.image.string() + " flash.bin");
  CHECK(measure(linked.image).sizes.flash == fs::file_size(project.path() / "flash.bin"));
}

TEST_CASE("the flashed size holds the gaps within a memory, and none between two") {
  const std::string source = kCounter + R"(
    __attribute__((section(".info"))) const char info[16] = "1.0";)";
  const auto with_info_at = [&](const std::string& address) {
    return LinkerScript{.more = ".info " + address + " : { *(.info) }", .flash_size = "1M"};
  };
  TestProject near(kArmGcc, with_info_at("0x8000400"), {{"a.c", source}});
  CHECK(near.measure_image().flashed == 0x410);

  TestProject other_memory(kArmGcc, with_info_at("0x10000000"), {{"a.c", source}});
  const Measurement apart = other_memory.measure_image();
  CHECK(apart.flashed == apart.sizes.flash);

  TestProject last_page(kArmGcc, with_info_at("0x80ff000"), {{"a.c", source}});
  const LinkArtifacts linked = last_page.link();
  CHECK(measure(linked.image, linked.map).flashed == 0xff010);

  const Measurement hosted = TestProject(kHostGcc, {{"a.c", source}}).measure_image();
  CHECK(hosted.flashed == hosted.sizes.flash);
}

TEST_CASE("on AVR constants take RAM, and EEPROM takes neither memory") {
  TestProject project(kAvr, {{"a.c", R"(
    const char plain[10] = {1};
    const __flash char in_flash[20] = {1};
    __attribute__((section(".eeprom"))) char setting[30] = {1};
    int main(void) { return 0; })"}});
  for (const auto& file : {project.measure_image(), measure(project.compile("").objects[0].file)}) {
    CHECK(get_symbol_sizes(file, "plain") == Sizes{10, 10});
    CHECK(get_symbol_sizes(file, "in_flash") == Sizes{20, 0});
    CHECK(file.sizes.ram == 10);
  }
}

TEST_CASE("what only the loader writes is not static data") {
  TestProject project(kHostGcc, {{"a.c", R"(const char* const names[] = {"a", "b"}; int n = 1;)"}});
  const Measurement library = project.measure_image("-fPIC", "-shared -nostdlib");
  CHECK(get_symbol_sizes(library, "names") == Sizes{16, 0});
  CHECK(library.sizes.ram == 4);
}

TEST_CASE("a function is charged for its unwind entry and its jump table") {
  const std::string source = R"(
    void g(int);
    void f(int x) { switch (x) {
      case 0: g(5); case 1: g(x); case 2: g(7); case 3: g(1); case 4: g(9); case 5: g(0); } })";
  const Measurement object = measure_object(
      kHostGcc, source, "-ffunction-sections -fdata-sections -Wa,-mx86-used-note=no");
  constexpr std::int64_t kCommonUnwindHeader = 24;
  CHECK(get_symbol_sizes(object, "f").flash == object.sizes.flash - kCommonUnwindHeader);
  CHECK(object.undefined == std::vector<std::string>{"g"});
}

TEST_CASE("an image's fingerprint ignores what is not loaded") {
  TestProject host(kHostGcc, {{"a.c", kCounter}});
  TestProject firmware(kArmClang, LinkerScript{}, {{"a.c", kCounter}});
  for (TestProject* project : {&host, &firmware}) {
    const Digest plain = project->measure_image().fingerprint;
    CHECK(project->measure_image("-g").fingerprint == plain);
    CHECK(project->measure_image("", "-s").fingerprint == plain);
    project->edit("a.c", replace_all(kCounter, "count = 3", "count = 4"));
    CHECK(project->measure_image().fingerprint != plain);
  }
}

TEST_CASE("an object's fingerprint ignores debug information and the numbers of labels") {
  const std::string unused = "static inline int unused(int x) { while (x > 9) x /= 3; return x; }";
  for (const Toolchain& toolchain : {kHostGcc, kArmClang, kRiscV, kAvr}) {
    CHECK(measure_object(toolchain, kCounter).fingerprint ==
          measure_object(toolchain, unused + kCounter, "-g3").fingerprint);
  }
}

TEST_CASE("an object's fingerprint sees all that the linker does") {
  const std::string source = "int a(void), b(void); MARK int f(void) { return CALLEE() + 1; }";
  const auto get_fingerprint = [&](const std::string& callee, const std::string& mark) {
    return measure_object(kArmGcc, source, "-DCALLEE=" + callee + " -DMARK=" + mark).fingerprint;
  };
  const Digest plain = get_fingerprint("a", "");
  CHECK(get_fingerprint("b", "") != plain);
  CHECK(get_fingerprint("a", "'__attribute__((weak))'") != plain);
  CHECK(get_fingerprint("a", "'__attribute__((aligned(8)))'") != plain);
}

TEST_CASE("LTO objects are known as bitcode") {
  CHECK(measure_object(kHostGcc, kCounter, "-flto").bitcode);
  CHECK(measure_object(kHostClang, kCounter, "-flto").bitcode);
  CHECK(measure_object(kHostGcc, kCounter, "-flto -ffat-lto-objects").sizes.flash > 0);
}

TEST_CASE("a damaged file is an error, never a crash") {
  TestProject project(kHostGcc, {{"a.c", kCounter}});
  const std::string whole = read_file(project.compile("").objects[0].file);
  const fs::path file = project.path() / "damaged.o";
  write_file(file, "MZ, as on Windows");
  CHECK_THROWS_WITH_AS(measure(file), doctest::Contains("not an ELF file"), Error);

  const auto any_offset = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, whole.size()));
  CHECK(rc::check("truncated", [&] {
    write_file(file, whole.substr(0, *any_offset));
    RC_ASSERT_THROWS_AS(measure(file), Error);
  }));
  CHECK(rc::check("overwritten", [&] {
    std::string bytes = whole;
    for (int i = 0; i < 8; ++i) bytes[*any_offset] = *rc::gen::arbitrary<char>();
    write_file(file, bytes);
    try {
      measure(file);
    } catch (const Error& error) {
      RC_ASSERT(std::string_view(error.what()).contains("damaged.o"));
    }
  }));
}

TEST_CASE("clones fold into their function") {
  CHECK(fold_clones("f.constprop.0.isra.0") == "f");
  CHECK(fold_clones("f.cold") == "f");
  CHECK(fold_clones("count.lto_priv.1") == "count");
  CHECK(fold_clones("f.llvm.123456") == "f");
  CHECK(fold_clones("main.buffer") == "main.buffer");
}

}  // namespace
}  // namespace smartest
