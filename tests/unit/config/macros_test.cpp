// The search preprocesses a file once, so no safe value may change a predefined macro.
#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>

#include "config/select.h"
#include "retired.h"

namespace smartest {
namespace {

std::vector<std::string> get_predefined_macros(Arguments command, const std::string& language,
                                               const Arguments& flags) {
  command.append_range(flags);
  command.insert(command.end(), {"-dM", "-E", "-x", language, "/dev/null"});
  const ProcessResult result = run({command});
  REQUIRE_MESSAGE(result.ok(), result.output);
  std::vector<std::string> lines = split(result.output, "\n");
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("#define"); });
  std::ranges::sort(lines);
  return lines;
}

// Each level by itself, and the other options together: first values, second values and so on.
std::vector<std::vector<std::string>> make_flag_sets(const SearchSpace& space) {
  std::vector<std::vector<std::string>> levels;
  std::vector<std::vector<std::string>> others;
  for (const Option& option : space.options) {
    if (option.option_class != "safe") continue;
    for (std::size_t i = 1; i < option.values.size(); ++i) {
      others.resize(std::max(others.size(), i));
      (option.name == "level" ? levels.emplace_back() : others[i - 1])
          .append_range(option.values[i].compile);
    }
  }
  std::erase(others, std::vector<std::string>{});
  levels.insert(levels.end(), others.begin(), others.end());
  return levels;
}

void check_macros(const std::string& driver, const std::string& language,
                  const std::vector<std::string>& levels) {
  const Compiler compiler = identify_compiler({shell_split(driver)});
  const FlagProber accept_current_values = [&](const std::vector<Value>& values) {
    return values |
           std::views::transform([&](auto& value) { return !is_retired(value, compiler); }) |
           std::ranges::to<std::vector>();
  };
  for (const std::string& level : levels) {
    const Arguments command = shell_split(driver + " " + level);
    const SpaceRequest request{.compiler = compiler,
                               .language = language,
                               .compile_flags = command,
                               .kind = "executable",
                               .for_speed = true};
    const std::vector<std::string> before = get_predefined_macros(command, language, {});
    for (const Arguments& flags :
         make_flag_sets(select_space(request, accept_current_values).space)) {
      std::vector<std::string> changed;
      std::ranges::set_symmetric_difference(before, get_predefined_macros(command, language, flags),
                                            std::back_inserter(changed));
      CHECK_MESSAGE(join(changed) == "", join(command), " with ", join(flags));
    }
  }
}

TEST_CASE("no safe value changes a predefined macro") {
  check_macros("gcc", "c", {"-O1", "-O2", "-Os", "-Oz", "-Ofast", "-Os -U__OPTIMIZE_SIZE__"});
  check_macros("gcc -std=c++17", "c++", {"-O1", "-O3"});
  check_macros("clang-19", "c", {"-O2", "-Oz", "-Ofast"});
  for (const std::string& driver : std::vector<std::string>{
           "arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard -std=c11", "aarch64-linux-gnu-gcc",
           "riscv64-unknown-elf-gcc", "avr-gcc -mmcu=atmega328p",
           "clang-19 --target=thumbv7m-none-eabi", "clang-19 --target=riscv32-unknown-elf",
           "clang-19 --target=aarch64-linux-gnu"}) {
    check_macros(driver, "c", {"-O1", "-Os"});
  }
}

}  // namespace
}  // namespace smartest
