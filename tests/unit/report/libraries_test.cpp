#include "report/libraries.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <regex>

#include "report/breakdown.h"
#include "report/link_graph.h"
#include "report/treemap.h"
#include "test_project.h"

using namespace smartest;

namespace {

const Toolchain cortex_m4{"gcc",
                          "arm-none-eabi-gcc -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard",
                          "--specs=nosys.specs"};
const std::string split_sections = "-g -ffunction-sections -fdata-sections";

// Builds a program and explains it, with real relinks.
class LibraryFixture {
 public:
  LibraryFixture(const Toolchain& toolchain, const TestProject::Sources& sources)
      : project(toolchain, sources) {}

  void build(const std::string& flags, const std::string& link_flags) {
    const LinkArtifacts artifacts = project.link(flags, link_flags);
    // The relinks need objects with the same flags; the map needs machine code to tell the
    // project's own.
    const bool lto = flags.contains("-flto");
    const LinkArtifacts compiled = lto ? project.compile(flags) : artifacts;
    const Arguments command = shell_split(project.link_command(compiled, flags + " " + link_flags));
    map = read_file(artifacts.map);
    image = measure(artifacts.image).sizes;
    libraries = explain_libraries(
        {artifacts.image, artifacts.map, lto ? project.compile("").objects : artifacts.objects,
         command, project.path(), project.path()},
        [&](std::vector<std::string> other) -> std::optional<Sizes> {
          other.insert(other.end(), {"-o", "relinked"});
          if (!project.try_execute(shell_join(other)).ok()) return std::nullopt;
          return measure(project.path() / "relinked").sizes;
        });
  }

  const Report::Advice& get_advice(const std::string& cause) const {
    return find_item(libraries.advice, cause, &Report::Advice::cause);
  }
  const Report::Import& get_import(const std::string& symbol) const {
    return find_item(libraries.imports, symbol, &Report::Import::symbol);
  }
  const Report::Library& get_library(const std::string& name) const {
    return find_item(libraries.linked, name, &Report::Library::name);
  }
  const Report::Member& get_member(const std::string& archive, const std::string& name) const {
    return find_item(get_library(archive).members, name, &Report::Member::name);
  }
  Sizes get_linker_sizes() const { return image - libraries.own - get_total(libraries); }

  TestProject project;
  Report::Libraries libraries;
  std::string map;
  Sizes image;

 private:
  template <typename Item>
  static const Item& find_item(const std::vector<Item>& items, const std::string& name,
                               std::string Item::* key) {
    const auto found = std::ranges::find(items, name, key);
    REQUIRE_MESSAGE(found != items.end(), name);
    return *found;
  }
};

const std::string sensor_program = R"(#include <stdio.h>
#include <stdlib.h>
volatile long long ticks; volatile float volts; char line[32]; void* volatile buffer;
__attribute__((noinline)) void log_line(void) {
  snprintf(line, sizeof line, "%f", volts);
}
int main(void) {
  log_line();
  buffer = malloc(8);
  volts = volts / 3.3;
#ifndef NO_DIVISION
  ticks = 1000 / ticks;
#endif
  return 0;
})";
const std::string nano_with_float = "--specs=nano.specs -Wl,--gc-sections -u _printf_float";

// A prebuilt library in which first() and second() share common(), and only first() needs table.
void make_library(const TestProject& project, const std::string& compiler) {
  const TestProject::Sources members{
      {"first",
       "extern const char table[]; int common(int); int first(int i) { return common(table[i]); }"},
      {"second",
       "int common(int); int optional(int) __attribute__((weak));"
       "int second(int i) { return common(i) + (optional ? optional(i) : 0); }"},
      {"common", "int common(int i) { return i * 3; }"},
      {"optional", "int optional(int i) { return i * 5; }"},
      {"table", "const char table[1000] = {1};"}};
  for (const auto& [name, text] : members) {
    write_file(project.path() / (name + ".c"), text);
    project.execute(compiler + " -Os -fno-unwind-tables -c " + name + ".c");
  }
  project.execute("llvm-ar rc libvendor.a first.o second.o common.o optional.o table.o");
}

}  // namespace

TEST_CASE("newlib's usual causes are found, with the calls and lines behind them") {
  LibraryFixture fixture(cortex_m4, {{"main.c", sensor_program}});
  for (const std::string& lto : std::vector<std::string>{"", " -flto"}) {
    CAPTURE(lto);
    fixture.build(split_sections + lto, nano_with_float);
    CHECK(fixture.get_advice("stdio").saved.flash > fixture.get_advice("float-printf").saved.flash);
    CHECK(fixture.get_advice("float-printf").relink == "without -u _printf_float");
    CHECK(fixture.get_advice("float-printf").saved.flash > 8000);
    CHECK(fixture.get_advice("float-printf").remedy.ends_with("; link without -u _printf_float"));
    CHECK(fixture.get_advice("stdio").remedy.ends_with("; link without -u _printf_float"));
    CHECK(fixture.get_advice("assert").relink == "with a stub");
    CHECK(fixture.get_advice("malloc").place == "main.c:9");
    CHECK(fixture.get_advice("double").title.contains("single precision"));
    CHECK(fixture.get_advice("division-64").chain ==
          std::vector<std::string>{"main", "__aeabi_ldivmod"});
    CHECK(fixture.get_advice("division-64").place == "main.c:12");

    const auto& formatter = fixture.get_member("libg_nano.a", "lib_a-nano-svfprintf.o");
    CHECK(formatter.chain == std::vector<std::string>{"log_line", "snprintf", "_svfprintf_r"});
    CHECK(formatter.place == "main.c:5");
    // snprintf refers to it too, but weakly.
    CHECK(fixture.get_member("libg_nano.a", "lib_a-dtoa.o").chain.front() == "the link's -u");
    CHECK_FALSE(fixture.get_member("libg_nano.a", "lib_a-dtoa.o").shared);
    CHECK(fixture.get_linker_sizes().flash >= 0);
    CHECK(fixture.get_linker_sizes().flash < 100);
  }
}

TEST_CASE("the bytes said to go with a call do go with it, and members agree with the map") {
  LibraryFixture fixture(cortex_m4, {{"main.c", sensor_program}});
  fixture.build(split_sections, nano_with_float);
  const std::regex row(
      R"(\n (\.text|\.rodata|\.ARM\.ex)\S*\s+0x0*[1-9a-f]\w* +0x(\w+) \S*libgcc\.a\()");
  std::int64_t in_map = 0;
  for (std::sregex_iterator match(fixture.map.begin(), fixture.map.end(), row), end; match != end;
       ++match) {
    if (match->str(1) != ".ARM.ex") in_map += std::stoll(match->str(2), nullptr, 16);
  }
  CHECK(in_map > 0);
  CHECK(std::abs(get_total(fixture.get_library("libgcc.a")).flash - in_map) <=
        8);  // An unwind entry.

  const std::int64_t predicted = fixture.get_import("__aeabi_ldivmod").freed.flash;
  const std::int64_t before = get_total(fixture.libraries).flash;
  fixture.build(split_sections + " -DNO_DIVISION", nano_with_float);
  CHECK(predicted > 500);
  CHECK(std::abs(before - get_total(fixture.libraries).flash - predicted) <= 8);
}

TEST_CASE("newlib-nano is offered with what a link with it saves") {
  LibraryFixture fixture(cortex_m4, {{"main.c", sensor_program}});
  fixture.build(split_sections, "-Wl,--gc-sections");
  const Report::Advice nano = fixture.get_advice("newlib-nano");
  const Sizes with_nano = fixture.project
                              .measure_image(split_sections + " --specs=nano.specs",
                                             "-Wl,--gc-sections -u _printf_float")
                              .sizes;
  CHECK(std::abs(fixture.image.flash - with_nano.flash - nano.saved.flash) <= 8);
  CHECK(nano.remedy == "compile and link with --specs=nano.specs, and link with -u _printf_float");
  CHECK(fixture.get_advice("float-printf").relink.empty());
  CHECK(fixture.get_advice("float-printf").remedy.contains("call only iprintf"));
}

TEST_CASE("newlib-nano advice names the flags and source changes that the image requires") {
  const auto get_nano_advice = [](const std::string& statement) {
    LibraryFixture fixture(cortex_m4, {{"main.c", R"(#include <stdio.h>
      #include <wchar.h>
      char text[32]; wchar_t wide[8]; float gain; long long serial; void __cxa_begin_catch(void);
      void unused(void) { printf("%zu %f", sizeof text, gain); }
      int main(void) { )" + statement + "; }"},
                                       {"catch.c", "void __cxa_begin_catch(void) {}"}});
    fixture.build(split_sections, "-Wl,--gc-sections");
    return fixture.get_advice("newlib-nano");
  };
  CHECK(get_nano_advice(R"(printf("%ld%%f", 1L))").remedy ==
        "compile and link with --specs=nano.specs");
  const Report::Advice scanning = get_nano_advice(R"(sscanf(text, "%f", &gain); printf("%d", 1))");
  CHECK(scanning.remedy.ends_with("nano.specs, and link with -u _scanf_float"));
  CHECK(scanning.relink == "with --specs=nano.specs -u _scanf_float");
  CHECK(
      get_nano_advice(R"(printf("%llu", serial))").remedy.starts_with("first replace %llu, which"));
  CHECK(get_nano_advice(R"(printf("%d", 1); __cxa_begin_catch())")
            .remedy.starts_with("first stop using C++ exceptions"));
  const Report::Advice unresolved = get_nano_advice(R"(printf("%d", 1); printf(text, gain))");
  CHECK(unresolved.remedy.starts_with("first check the format strings of main"));
  CHECK(unresolved.relink == "with --specs=nano.specs -u _printf_float");
}

TEST_CASE("-u _printf_float is dropped however it is written") {
  LibraryFixture fixture(cortex_m4, {{"main.c", "int main(void) { return 0; }"}});
  for (const std::string& spelling : std::vector<std::string>{
           "-Wl,-u,_printf_float,-z,relro", "-u_printf_float", "-Wl,--undefined=_printf_float",
           "-Xlinker -u -Xlinker _printf_float"}) {
    CAPTURE(spelling);
    fixture.build("", "--specs=nano.specs -Wl,--gc-sections " + spelling);
    CHECK(fixture.get_advice("float-printf").relink == "without -u _printf_float");
  }
}

TEST_CASE("a C++ program's exceptions and static destructors are traced to it") {
  LibraryFixture fixture({"gcc", "g++", "-static"}, {{"main.cpp", R"(struct Pin { ~Pin(); } pin;
    volatile int level; Pin::~Pin() { level = 0; }
    int main() { if (level) throw 1; })"}});
  fixture.build(split_sections, "-Wl,--gc-sections");
  CHECK(fixture.get_advice("exceptions").place == "main.cpp:3");
  CHECK(fixture.get_advice("exceptions").saved.flash > fixture.get_advice("terminate").saved.flash);
  CHECK(fixture.get_advice("terminate").relink == "with a stub");
  CHECK(fixture.get_advice("terminate").saved.flash > 10000);
  CHECK(fixture.get_advice("static-destructors").chain.back() == "__cxa_atexit");
  CHECK(fixture.get_advice("static-destructors").remedy.contains("do nothing: __cxa_atexit"));
  CHECK(fixture.get_advice("static-destructors").place == "main.cpp:1");
}

TEST_CASE("advice on exceptions names everything that keeps the unwinder linked") {
  LibraryFixture fixture({"gcc", "g++", "-static"}, {{"main.cpp", R"(volatile int level;
    struct Pin { virtual int read() { return level; } }; Pin* volatile pin;
    int main() { static int first = level; pin = new Pin; if (first) throw 1; })"}});
  fixture.build(split_sections, "-Wl,--gc-sections");
  const std::string remedy = fixture.get_advice("exceptions").remedy;
  for (const char* expected :
       {"-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "operator new(unsigned long)"}) {
    CHECK_MESSAGE(remedy.contains(expected), remedy);
  }
}

TEST_CASE("a wrapped function is traced to the caller of its wrapper") {
  LibraryFixture fixture(cortex_m4,
                         {{"main.c", sensor_program}, {"wrap.c", R"(void* __real_malloc(unsigned);
    void* __wrap_malloc(unsigned size) { return __real_malloc(size); })"}});
  fixture.build(split_sections, "--specs=nano.specs -Wl,--gc-sections,--wrap=malloc");
  CHECK(fixture.get_advice("malloc").chain == std::vector<std::string>{"main", "malloc"});
  CHECK(fixture.get_advice("malloc").place == "main.c:9");
}

TEST_CASE("any archive is explained, with either linker, with and without LTO and section GC") {
  for (const Toolchain& toolchain : {kArmGcc, kArmClang, kRiscV}) {
    LibraryFixture fixture(
        toolchain, {{"main.c", R"(int first(int), second(int), optional(int); volatile int x;
      void _start(void) { x = first(x);
        x = second(x);
        x = optional(x); })"}});
    make_library(fixture.project, toolchain.driver);
    for (const std::string& flags : std::vector<std::string>{"-g", "-g -flto"}) {
      CAPTURE(toolchain.driver);
      CAPTURE(flags);
      fixture.build(flags,
                    flags == "-g" ? "libvendor.a" : "libvendor.a -Wl,--gc-sections,-u,_start");
      const auto& table = fixture.get_member("libvendor.a", "table.o");
      CHECK(table.sizes == Sizes{1000, 0});
      CHECK(table.chain == std::vector<std::string>{"_start", "first", "table"});
      CHECK(table.place == "main.c:2");
      CHECK_FALSE(table.shared);
      CHECK(table.freed == table.sizes + fixture.get_member("libvendor.a", "first.o").sizes);
      CHECK(fixture.get_member("libvendor.a", "common.o").shared);
      CHECK_FALSE(fixture.get_member("libvendor.a", "optional.o").shared);
      CHECK(fixture.get_import("second").calls[0].place == "main.c:3");
      CHECK(fixture.libraries.linked.size() == 1);
      CHECK(fixture.libraries.own.flash > 0);
      CHECK(fixture.get_linker_sizes().flash >= 0);
    }
  }
}

TEST_CASE("what an import dominates is what goes without it") {
  CHECK(rc::check([] {
    LinkGraph graph;
    const auto sections = *rc::gen::inRange<std::size_t>(1, 25);
    const auto any_section = rc::gen::inRange<std::size_t>(1, sections + 1);
    for (std::size_t i = 0; i < sections; ++i) graph.add_node({std::int64_t{1} << i, 0});
    for (int edges = *rc::gen::inRange(0, 50); edges > 0; --edges) {
      graph.add_edge(*any_section, {*any_section, "inner", *rc::gen::arbitrary<bool>()});
    }
    for (const std::string& symbol : std::vector<std::string>{"a", "b", "c"}) {
      const auto node = graph.add_node();
      graph.add_edge(LinkGraph::root, {node});
      graph.add_edge(node, {*any_section, symbol});
      graph.imports.push_back({symbol, node});
    }
    graph.finish();
    RC_ASSERT(graph.get_dominated_sizes(LinkGraph::root).flash ==
              (std::int64_t{1} << sections) - 1);
    for (const auto& import : graph.imports) {
      RC_ASSERT(graph.get_dominated_sizes(import.node) ==
                graph.compute_removal({import.symbol}, LinkGraph::Referrers::project).freed);
    }
  }));
}

TEST_CASE("a treemap's tiles have their share of the area, and do not overlap") {
  CHECK(rc::check([](const std::vector<std::uint16_t>& sizes) {
    std::vector<double> weights;
    weights.reserve(sizes.size());
    for (const std::uint16_t size : sizes) weights.push_back(size + 1.0);
    std::ranges::sort(weights, std::greater{});
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0), margin = 1e-4;
    const auto tiles = squarify(weights, {0, 0, 100, 50});
    RC_ASSERT(tiles.size() == weights.size());
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      const auto [x, y, width, height] = tiles[i];
      RC_ASSERT(std::abs(width * height - 5000 * weights[i] / total) < margin);
      RC_ASSERT(x + width < 100 + margin && y + height < 50 + margin);
      RC_ASSERT(std::none_of(tiles.begin() + i + 1, tiles.end(),
                             [&, tile = tiles[i]](const Rectangle& other) {
                               return std::min(tile.x + tile.width, other.x + other.width) >
                                          std::max(tile.x, other.x) + margin &&
                                      std::min(tile.y + tile.height, other.y + other.height) >
                                          std::max(tile.y, other.y) + margin;
                             }));
    }
  }));
}
