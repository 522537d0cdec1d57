// A change of -O level is in the safe class, so it must not enable an experimental pass.
#include <doctest/doctest.h>

#include <algorithm>

#include "config/select.h"

namespace smartest {
namespace {

SearchSpace select_experimental_space(const Arguments& command) {
  const SpaceRequest request{.compiler = identify_compiler({command}),
                             .language = "c",
                             .compile_flags = command,
                             .kind = "executable",
                             .allow = {"experimental"},
                             .for_speed = true,
                             .lto = true};
  return select_space(request, [](auto& values) { return std::vector(values.size(), true); }).space;
}

std::string run_compiler(Arguments command, const Arguments& flags, const std::string& query) {
  command.append_range(flags);
  command.append_range(shell_split(query));
  const ProcessResult result = run({command});
  REQUIRE_MESSAGE(result.ok(), result.output);
  return result.output;
}

std::vector<std::string> find_enabled_experimental_flags(const SearchSpace& space,
                                                         const std::string& option_states) {
  const std::vector<std::string> words = split(option_states, " \t\n");
  std::vector<std::string> enabled;
  for (const Option& option : space.options) {
    const Arguments entry{option.name, "[enabled]"};
    if (option.option_class == "experimental" && std::ranges::contains_subrange(words, entry))
      enabled.push_back(option.name);
  }
  return enabled;
}

TEST_CASE("no GCC level enables an experimental pass") {
  for (const std::string driver : {"gcc", "arm-none-eabi-gcc -mcpu=cortex-m0",
                                   "aarch64-linux-gnu-gcc", "riscv64-unknown-elf-gcc", "avr-gcc"}) {
    for (const std::string level : {" -O1", " -Os"}) {
      const Arguments command = shell_split(driver + level);
      const SearchSpace space = select_experimental_space(command);
      const auto find_enabled = [&](const Arguments& flags) {
        return join(find_enabled_experimental_flags(
            space, run_compiler(command, flags, "-Q --help=optimizers")));
      };
      REQUIRE(find_enabled({"-fgcse-sm"}).contains("-fgcse-sm"));
      const std::string baseline = find_enabled({});
      for (const Value& value : space.options.at(0).values)
        CHECK_MESSAGE(find_enabled(value.compile) == baseline, driver, " ", value.name());
    }
  }
}

TEST_CASE("no Clang level outlines where the outliner is experimental, unless it is selected") {
  const TemporaryDirectory directory;
  const fs::path source = directory.path() / "repeated.c";
  write_file(source, R"(
    extern volatile int a, b, c;
    #define DEFINE(n) void f##n(void) { a = n; b = a | 2; c = b + 3; a = c ^ 5; b = a << 3; c = b; }
    DEFINE(1) DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(5) DEFINE(6))");
  const std::string query = shell_join({"-S", "-o", "-", source});
  for (const std::string target :
       {"riscv32-unknown-elf", "riscv64-unknown-elf", "x86_64-linux-gnu -mno-red-zone"}) {
    const Arguments command = shell_split("clang-22 -O2 --target=" + target);
    const SearchSpace space = select_experimental_space(command);
    const auto outliner =
        std::ranges::find(space.options, "-mllvm=machine-outliner", &Option::name);
    REQUIRE(outliner != space.options.end());
    for (const Value& level : space.options.at(0).values) {
      CAPTURE(target + " " + level.name());
      CHECK_FALSE(run_compiler(command, level.compile, query).contains("OUTLINED"));
      if (!level.name().starts_with("-Oz")) continue;
      Arguments flags = level.compile;
      flags.append_range(outliner->values.at(1).compile);
      CHECK(run_compiler(command, flags, query).contains("OUTLINED"));
    }
  }
}

}  // namespace
}  // namespace smartest
