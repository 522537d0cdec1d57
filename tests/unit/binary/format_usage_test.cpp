#include "binary/format_usage.h"

#include "test_project.h"

namespace smartest {
namespace {

FormatUsage parse_format(std::string_view format, FormatFamily family = FormatFamily::printf) {
  FormatUsage usage;
  usage.add_format(format, family);
  return usage;
}

// Links `source` with the full newlib and a variadic logging function.
FormatUsage analyze_source(const std::string& source, const std::string& flags) {
  TestProject project(
      {"gcc", "arm-none-eabi-gcc " + flags, "--specs=nosys.specs -Wl,--gc-sections"},
      {{"log.c", R"(#include <stdarg.h>
      #include <stdio.h>
      char line[40];
      void log_line(const char* format, ...) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(line, sizeof line, format, arguments);
        va_end(arguments);
      })"},
       {"main.c", R"(#include <stdio.h>
      #include <wchar.h>
      extern char line[]; void log_line(const char*, ...); volatile int level;
      )" + source}});
  const LinkArtifacts linked = project.link(kSplitSections);
  const BinaryImage image(linked.image, linked.map, DefinitionIndex(linked.objects));
  return analyze_format_usage(image, FormatFamily::printf);
}

TEST_CASE("conversions beyond C89 are collected as written") {
  for (const std::string conversion : {"%lld", "%08llx", "%zu", "%hhd", "%jd", "%td", "%qd", "%Ld",
                                       "%a", "%1$s", "%*2$d", "%'d", "%ls", "%m"}) {
    CHECK(parse_format("a " + conversion + " b").extended_conversions == Names{conversion});
  }
  CHECK(parse_format("%-08ld %hu %*.*s %p %Lg %lf %%lld 5%").extended_conversions.empty());
  CHECK(parse_format("%ms %[]%zu] %*[^]%zu]", FormatFamily::scanf).extended_conversions ==
        Names{"%ms"});
}

TEST_CASE("floating-point conversions are distinguished from literal text") {
  for (const char* format : {"%f", "%+8.*e", "%%%G", "%Lf"})
    CHECK(parse_format(format).may_use_float);
  for (const char* format : {"%%f", "%df", "f%", "%l", ""})
    CHECK_FALSE(parse_format(format).may_use_float);
  CHECK_FALSE(parse_format("%[%f] %[", FormatFamily::scanf).may_use_float);
}

TEST_CASE("format strings are traced through branches, loops and a variadic function") {
  for (const std::string flags :
       {"-mcpu=cortex-m0", "-mcpu=cortex-m3", "-mcpu=cortex-m3 -mpure-code", "-marm"}) {
    CAPTURE(flags);
    const FormatUsage usage = analyze_source(R"(
      void unused(void) { printf("%f", 1.0); }
      int main(void) {
        while (level) printf("%hhd", level);
        if (level) log_line("%llu", 1ull); else log_line("%jd", 2ll);
        return sprintf(line, "%zu", (size_t)level);
      })",
                                             flags);
    CHECK(usage.extended_conversions == Names{"%hhd", "%jd", "%llu", "%zu"});
    CHECK(usage.unresolved_callers.empty());
    CHECK_FALSE(usage.may_use_float);
  }
}

TEST_CASE("a format that is not a constant counts as using floating point") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(int main(void) { log_line("%d", 1); log_line(line, 1); })", "main"},
      {R"(char format[] = "%d"; int main(void) { printf(format, 1); })", "main"},
      {R"(int main(void) { printf(level ? "%d" : line, 1); })", "main"},
      {R"(__attribute__((noipa)) void select_format(const char** format) { *format = line; }
          int main(void) { const char* format = "%d"; select_format(&format); printf(format, 1); })",
       "main"},
      {R"(void (*volatile sink)(const char*, ...) = log_line; int main(void) { sink("%d", 1); })",
       "log_line"}};
  for (const auto& [source, expected] : cases) {
    INFO(std::string(source));
    const FormatUsage usage = analyze_source(source, "-mcpu=cortex-m3");
    CHECK(usage.unresolved_callers == Names{expected});
    CHECK(usage.may_use_float);
  }
}

TEST_CASE("integer-only and wide-character functions are recognised") {
  CHECK_FALSE(
      analyze_source("int main(void) { iprintf(line, 1); }", "-mcpu=cortex-m3").may_use_float);
  CHECK(analyze_source(R"(int main(void) { wprintf(L"%d", 1); })", "-mcpu=cortex-m3")
            .wide_functions == Names{"wprintf"});
}

}  // namespace
}  // namespace smartest
