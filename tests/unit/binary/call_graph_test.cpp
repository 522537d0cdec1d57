#include "binary/call_graph.h"

#include <rapidcheck.h>

#include "test_project.h"

namespace smartest {
namespace {

TEST_CASE("frames read from instructions are those that the compiler reports") {
  const std::string source = R"(
    int use(volatile void*), printf(const char*, ...);
    float scale(float);
    int small(int x) { volatile char a[5]; return use(a) + x; }
    int medium(int x) { volatile char a[300]; return use(a) + use(a + x); }
    int large(int x) { volatile char a[20000]; return x ? use(a) + x : 0; }
    int prints(int x) { volatile long y = x; printf("%d %ld", x, y); return printf("%ld", y) + x; }
    float keeps(float x, float y) { return scale(x) + scale(y) + x; }
    int cases(int x) { volatile char a[40]; switch (x) {
      case 0: use(a); case 1: use(a + 3); case 2: x = use(0); case 3: x += use(a + 1);
      case 4: use(a + 9); case 5: use(a + 2); case 6: use(a + 7); case 7: use(a + x); } return x; })";
  const std::vector<std::pair<Toolchain, std::string>> builds = {
      {kHostGcc, ""},
      {kHostGcc, "-fstack-clash-protection"},
      {kAArch64, ""},
      {kArmFpu, ""},
      {kArmGcc, "-mcpu=cortex-m0"},
      {kArmGcc, "-marm -mcpu=arm926ej-s"},
      {kArmClang, ""},
      {kRiscV, ""},
      {kRiscV, "-msave-restore -march=rv64gc -mabi=lp64d"},
      {kAvr, ""},
      {kAvr, "-mcall-prologues -mmcu=atmega328p"}};
  for (const auto& build : builds) {
    TestProject project(build.first, {{"a.c", source}});
    const LinkArtifacts::Object object =
        project.compile("-fstack-usage " + build.second).objects[0];
    const BinaryImage image(object, DefinitionIndex({object}));
    const std::vector<std::string> lines =
        split(read_file(fs::path(object.file).replace_extension(".su")), "\n");
    CHECK(lines.size() == 6);
    for (const std::string& line : lines) {
      INFO(build.first.driver, " ", build.second, ": ", line);
      const std::vector<std::string> fields = split(line, "\t");
      CHECK(image.find_by_name(split(fields[0], ":").back()).at(0)->code.frame ==
            std::stoi(fields[1]));
    }
  }
}

TEST_CASE("two vertices share a component exactly if each leads to the other") {
  CHECK(rc::check([] {
    constexpr std::size_t kVertices = 9;
    const auto vertex = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, kVertices));
    std::vector<std::vector<std::size_t>> edges(kVertices);
    bool leads[kVertices][kVertices] = {};
    for (std::size_t count = 2 * *vertex; count > 0; --count) {
      const std::size_t from = *vertex;
      leads[from][edges[from].emplace_back(*vertex)] = true;
    }
    for (std::size_t via = 0; via < kVertices; ++via) {
      leads[via][via] = true;
      for (auto& from : leads) {
        for (std::size_t to = 0; to < kVertices; ++to) from[to] |= from[via] && leads[via][to];
      }
    }
    const std::vector<std::size_t> components = find_strong_components(edges);
    for (std::size_t a = 0; a < kVertices; ++a) {
      for (std::size_t b = 0; b < kVertices; ++b) {
        RC_ASSERT((components[a] == components[b]) == (leads[a][b] && leads[b][a]));
        RC_ASSERT(!leads[a][b] || components[a] >= components[b]);
      }
    }
  }));
}

}  // namespace
}  // namespace smartest
