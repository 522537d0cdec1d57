#include "toolchain/flag_syntax.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "support/process.h"

namespace smartest {
namespace {

std::string after(std::vector<std::string> (*filter)(const std::vector<std::string>&),
                  const std::string& command) {
  return join(filter(shell_split(command)));
}

TEST_CASE("an argument is found attached, after an equals sign or in the next word") {
  const std::vector<std::vector<std::string>> table = {
      {"-Ia", "-I", "a"},
      {"-I a", "-I", "a"},
      {"-isystem-after a", "-isystem-after", "a"},
      {"-iwithprefixbeforea", "-iwithprefixbefore", "a"},
      {"--sysroot=a", "--sysroot", "a"},
      {"--sysroot a", "--sysroot", "a"},
      {"--param a=1", "--param", "a=1"},
      {"-mllvm -a", "-mllvm", "-a"},
      {"-MF -O2", "-MF", "-O2"},
      {"--config-user-dir=a", "--config-user-dir=a", ""},
      {"-undef", "-undef", ""},
      {"-o", "-o", ""}};
  for (const std::vector<std::string>& row : table) {
    CAPTURE(row[0]);
    const std::vector<ParsedArgument> arguments = parse_arguments(shell_split(row[0]));
    REQUIRE(arguments.size() == 1);
    CHECK(arguments[0].name == row[1]);
    CHECK(arguments[0].value == row[2]);
  }
}

TEST_CASE("parsing loses no word") {
  CHECK(rc::check([] {
    const std::vector<std::string> some{
        "cc",   "-o",     "-I",       "-Ia", "-Xclang", "-include", "-Wp,-Da,-Db",
        "-Wa,", "-mllvm", "--param=", "a.c", "",        "-",        "-Wa,-al=a"};
    const Arguments command =
        *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(some));
    std::vector<std::string> again;
    for (const ParsedArgument& argument : parse_arguments(command))
      again.append_range(argument.words);
    RC_ASSERT(again == command);
  }));
}

TEST_CASE("machine flags are those that choose the target") {
  CHECK(after(get_machine_flags,
              "-Os -mcpu=cortex-m4 -DX -mllvm -misched -target thumbv7m --specs=nano.specs -MD "
              "-B tools -Xclang -mfoo -I -mdir -mllvm=-x") ==
        "-mcpu=cortex-m4 -target thumbv7m --specs=nano.specs -B tools");
}

TEST_CASE("side files go, and the rest of their list stays") {
  CHECK(after(remove_side_file_flags,
              "cc -MD -MT a.o -MFa.d -MJ a.json -save-temps=cwd -fdump-tree-all=t -aux-info x "
              "-Wp,-MMD,b.d,-DB -Wa,-adhln=a.lst,-mthumb -fstack-usage -c a.c") ==
        "cc -Wp,-DB -Wa,-mthumb -fstack-usage -c a.c");
}

TEST_CASE("only the compiler's own levels count") {
  CHECK(after(get_optimisation_levels, "cc -O2 -Xlinker -O1 -Wl,-O3 -I -Odd -Os") == "-O2 -Os");
  CHECK(enables_lto({"-fno-lto", "-flto=thin"}));
  CHECK_FALSE(enables_lto({"-flto", "-fno-lto", "-flto-partition=one"}));
}

TEST_CASE("preprocessor flags go in every spelling") {
  CHECK(after(remove_preprocessor_flags,
              "cc -I a -DB -U C -include d.h -imacros e.h -isystem f -Wp,-DG -MD -MF h.d -std=c11 "
              "-Xclang -include-pch -Xclang i.pch -Xclang -fno-pch-timestamp --sysroot=j -Os") ==
        "cc -std=c11 -Xclang -fno-pch-timestamp --sysroot=j -Os");
}

TEST_CASE("the compilers take preprocessed text silently with what is left") {
  const TemporaryDirectory directory;
  write_file(directory.path() / "a.i", "int a;\n");
  for (const std::string& compiler : std::vector<std::string>{"gcc", "clang-19"}) {
    const Arguments command = remove_preprocessor_flags(
        shell_split(compiler +
                    " -Werror -Os -nostdinc -I x -iquote x -isystem x -idirafter x -Da=1 -UB -undef"
                    " -include gone.h -imacros gone.h -Wp,-DC -MD -MF a.d -c a.i"));
    CHECK(run({command, directory.path()}).output == "");
    CHECK_FALSE(fs::exists(directory.path() / "a.d"));
  }
}

}  // namespace
}  // namespace smartest
