#include <doctest/doctest.h>

#include "lockfile/cmake_syntax.h"
#include "lockfile/secrets.h"
#include "lockfile/shared_rules.h"
#include "support/files.h"

namespace smartest {
namespace {

TEST_CASE("a definition keeps its value only if that names the board") {
  CHECK(SharedRules("").collect(
            "normalize_definition",
            {"STM32F4", "BOARD_VERSION=2", "APP_VERSION=3", "NDEBUG", "PICO_BOARD=\"pico_w\"",
             "HW_AES_KEY=00112233", "BOARD_PASSWORD=\"a;[b\"", "DASHBOARD=x", "BAUD=9600",
             "EMPTY=", "MAX(a,b)=a"}) ==
        std::vector<std::string>{"BAUD=?", "BOARD_PASSWORD=?", "BOARD_VERSION=2", "DASHBOARD=?",
                                 "EMPTY", "HW_AES_KEY=?", "MAX=?", "PICO_BOARD=pico_w", "STM32F4"});
}

TEST_CASE("flags with a value of an unknown kind are withheld") {
  const std::vector<std::string> non_sensitive = shell_split(
      "-Os -mcpu=cortex-m4 -std=gnu11 -DUSE_HAL -DDEPTH=3 -DF_CPU=16000000UL --specs=nano.specs "
      "-Werror=return-type --param max-inline-insns-auto=500 -Wl,-Map=a.map,--gc-sections -T a.ld "
      "-Wl,--defsym=__stack_size=0x400 -ffile-prefix-map=/a=. -Wl,-z,max-page-size=4096");
  Arguments flags = non_sensitive;
  flags.append_range(
      shell_split("-DPIN=4711 -D TOKEN=abc -Wp,-DPSK=abc -Wl,--defsym,key=0x1234 "
                  "-Wa,--defsym=salt=999 -Xlinker --defsym=iv=777 -frandom-seed=abc"));
  const ClassifiedFlags classified = classify_flags(flags, SharedRules(""));
  CHECK(classified.non_sensitive == non_sensitive);
  CHECK(join(classified.withheld) == "-DPIN= -DTOKEN= PSK= key= salt= iv= -frandom-seed=");
}

TEST_CASE("a configured header's digest follows its board, and not its secrets or version") {
  const TemporaryDirectory directory;
  std::vector<std::string> paths;
  for (const char* text :
       {"#define LED 5\n#define PASS \"one\"\n#define PIN 1234\n#define APP_VERSION 1\n",
        "/* x */\r\n#define LED 5 // y\r\n# define PASS two\r\n#define PIN 4321\r\n",
        "#define LED 6\n#define PASS \"one\"\n#define PIN 1234\n",
        "#define LED 5\n#define PASS \"one\"\n#define PIN 1234\n#include \"/a/rev_b.h\"\n"}) {
    paths.push_back(directory.path() / std::to_string(paths.size()));
    write_file(paths.back(), text);
  }
  const std::vector<std::string> digests = SharedRules("").ask_each("header_digest", paths);
  CHECK(digests[0] == digests[1]);
  CHECK(digests[0] != digests[2]);
  CHECK(digests[0] != digests[3]);
}

TEST_CASE("a private header passes without a digest only if it holds nothing but values") {
  const std::vector<std::pair<std::string, bool>> cases = {
      {"#define PIN 482913\r\n#define URL \"http://a/*;[\" /* \"x */\n", true},
      {"#pragma once\n#include <stdint.h>\nstatic const uint8_t key[2] = {0x12, 0x34};\n", true},
      {"#ifndef A_H\n#define A_H\n#define KEY \\\n  \"a\\\"b\"\n#endif  // A_H\n", true},
      {"#define WITH_HEADER 1\n", false},
      {"#define WITH_HEADER\n", false},
      {"#define PIN read_pin()\n", false},
      {"#include \"other.h\"\n", false},
      {"const char header[] = \"BOOT\";\n", false},
      {"#define A \"/*\"\nint added;\n#define B \"*/\"\n", false},
      {"static const char id[] __attribute__((used)) = \"x\";\n", false}};
  const TemporaryDirectory directory;
  std::vector<std::string> paths;
  for (const auto& [text, expected] : cases) {
    paths.push_back(directory.path() / (std::to_string(paths.size()) + ".h"));
    write_file(paths.back(), text);
  }
  const std::string module = get_data_file("cmake/generated/private_inputs.cmake");
  const std::vector<std::string> results =
      SharedRules("", "include(" + cmake_arguments({module}) + ")\n")
          .ask_each("has_only_values", paths);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(cases[i].first);
    CHECK((results[i] == "TRUE" || results[i] == "1") == cases[i].second);
  }
}

TEST_CASE("a tuned flag gives way to a new flag of the project on its subject") {
  struct Case {
    const char* tuned;
    const char* target;
    const char* file;
    const char* conflict;
  };
  const std::vector<Case> cases = {
      {"-Oz -fno-gcse", "-O3 -Os -fno-common -fgcse-x", "", "-fgcse-x"},
      {"-Oz -fno-ivopts", "-O3 -Os -Wall -fno-common -fno-ivopts", "", ""},
      {"-fno-ivopts", "-O3 -Os", "-fivopts", "-fivopts"},
      {"-fno-ivopts", "-O3 -Os", "-Os", "-Os"},
      {"-fno-ivopts", "-O3 -Os -O3", "", "-O3"},
      {"-fno-ivopts", "-O3 -O3 -Os -O0", "", "-O0"},
      {"-fno-ivopts", "-O3", "", ""},
      {"-flto", "-Os -fno-lto", "", "-fno-lto"},
      {"--param=lim-expensive=0", "-Os --param lim_expensive=9", "", "--param=lim_expensive=9"},
      {"-mllvm -disable-lsr", "-Os -mllvm -enable-lsr", "", "-mllvm=-enable-lsr"},
      {"-Wl,--gc-sections", "-Wl,-x,--no-gc-sections", "", "-Wl,--no-gc-sections"},
      {"-Wl,-z,norelro", "LINKER:-z,relro", "", "-Wl,-zrelro"},
      {"-fno-stack-protector", "-Os -fstack-protector-all", "", "-fstack-protector-all"}};
  std::vector<std::vector<std::string>> rows;
  rows.reserve(cases.size());
  for (const Case& each : cases) {
    rows.push_back({format_cmake_list(split(each.tuned, " ")),
                    format_cmake_list(split(each.target, " ")),
                    format_cmake_list(split(each.file, " "))});
  }
  const SharedRules rules("",
                          format_flag_conflicts() + "set(smartest_overridden \"-O3 -Os\" -O3)\n");
  const std::vector<std::string> conflicts = rules.ask("find_new_conflict", rows);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(i);
    CHECK(conflicts[i] == cases[i].conflict);
  }
}

}  // namespace
}  // namespace smartest
