#include <doctest/doctest.h>

#include <algorithm>

#include "source/features.h"

using namespace smartest;

namespace {

std::optional<SourceFeatures> extract_features(const std::string& command, const std::string& name,
                                               const std::string& code,
                                               std::string* failure_reason = nullptr) {
  const TemporaryDirectory directory;
  write_file(directory.path() / name, code);
  write_file(directory.path() / "my headers/twice.h",
             "static inline int twice(int x) { return x * 2; }\n"
             "static inline int unused(int x) { while (x) --x; return x; }\n");
  return extract_source_features({shell_split(command), directory.path()}, name, failure_reason);
}

double get_feature(const SourceFeatures& features, const std::string& name) {
  return features.file.at(std::ranges::find(features.names, name) - features.names.begin());
}

}  // namespace

TEST_CASE("features count loops, branches, calls, arithmetic and memory") {
  const auto features =
      extract_features("gcc -Os -fno-tree-pre -I 'my headers' -DLIMIT=8", "a.c", R"(
    #include <limits.h>
    #include <stdio.h>
    #include "twice.h"
    struct point { int x, y : 3; };
    volatile int port;
    float sum(float rows[][LIMIT], struct point* p, int (*f)(int)) {
      char path[PATH_MAX];
      float total = 0;
      for (int i = 0; i < LIMIT; i++)
        for (int j = 0; j < twice(i); j++) total += rows[i][j];
      do { port = p->y << 1; } while (0);
      switch (p->x) { case 1: puts(path); break; default: f(*path / 3); }
      if (total > 1) return total; else return 0;
    })");
  REQUIRE(features);
  CHECK(features->names.size() >= 34);
  for (const std::string& expected :
       split("functions=2 loops=2 nested_loops=1 deepest_loop=2 ifs=1 elses=1 switches=1 cases=2 "
             "calls=3 indirect_calls=1 external_calls=1 calls_in_loops=1 shifts=1 divisions=1 "
             "multiplications=1 additions=3 comparisons=3 float_operations=2 array_accesses=2 "
             "dereferences=1 member_accesses=2 bit_field_accesses=1 volatile_accesses=1 "
             "large_aggregates=1",
             " ")) {
    CAPTURE(expected);
    const std::vector<std::string> name_and_value = split(expected, "=");
    CHECK(get_feature(*features, name_and_value[0]) == std::stod(name_and_value[1]));
  }
  REQUIRE(features->functions.size() == 2);
  CHECK(features->functions[0].symbol == "sum");
  CHECK(features->functions[1].is_inline);
}

TEST_CASE("features are those of the cross compiler's target") {
  const std::string code = R"(
    #include <stdint.h>
    #include <string.h>
    #if defined(__thumb2__) && defined(__NEWLIB__)
    long next(long x) { return x + 1; }
    #endif)";
  const auto features = extract_features(
      "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mslow-flash-data --specs=nano.specs", "a.c",
      code);
  REQUIRE(features);
  CHECK(get_feature(*features, "integer_operations") == 1);
  CHECK(get_feature(*features, "wide_integer_operations") == 0);
}

TEST_CASE("C++ functions have their linker names, and templates count where they are used") {
  const auto features = extract_features("g++ -std=c++23", "a.cpp", R"(
    #include <cstdlib>
    template <class T> T down(T x) { while (x > 1) x /= 2; return x; }
    template <class T> T never(T x) { for (;;) {} }
    namespace n { int f(int x) { if (!x) throw 1; return down(std::abs(x)); } })");
  REQUIRE(features);
  CHECK(features->functions.at(0).symbol == "_ZN1n1fEi");
  CHECK(get_feature(*features, "loops") == 1);
  CHECK(get_feature(*features, "exception_sites") == 1);
}

TEST_CASE("code that only GCC accepts has no features, and a reason") {
  std::string failure_reason;
  CHECK_FALSE(
      extract_features("gcc", "a.c", "int f(void) { int g(void) { return 1; } }", &failure_reason));
  CHECK(failure_reason.contains("a.c:1:"));
}
