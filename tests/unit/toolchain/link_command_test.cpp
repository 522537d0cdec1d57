#include "toolchain/link_command.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace smartest {
namespace {

TEST_CASE("an edit that changes nothing leaves a link command as it was") {
  CHECK(rc::check([] {
    const std::vector<std::string> some{"cc", "-Xlinker", "-Wl,-s", "-Wl,-T,a b.ld",
                                        "-s", "a,b.o",    ""};
    const Arguments command =
        *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(some));
    RC_ASSERT(edit_link(command, [](const std::string& word, bool) { return word; }) == command);
  }));
}

TEST_CASE("a dropped word takes its wrapping with it") {
  const Arguments command{"cc", "-x", "c", "-Wl,-x", "-Xlinker", "-x", "-Wl,-O1,-x,-O2", "a.o"};
  const auto without_x = [](const std::string& word, bool wrapped) {
    return wrapped && word == "-x" ? "" : word;
  };
  CHECK(edit_link(command, without_x) ==
        std::vector<std::string>{"cc", "-x", "c", "-Wl,-O1,-O2", "a.o"});
}

TEST_CASE("a linker option's value is found however it is spelled") {
  const Arguments command = shell_split(
      "cc -Ta -T b -Wl,-O1,--script=c -Xlinker --script -Xlinker d -Wl,-T -Wl,e --scripted x.o");
  std::vector<std::string> values;
  for (const LinkValue& found : find_link_values(command, "-T", "--script")) {
    values.push_back(found.value);
    CHECK(command[found.word].ends_with(found.value));
  }
  CHECK(values == std::vector<std::string>{"a", "b", "c", "d", "e"});
}

TEST_CASE("side outputs are found and redirected in every spelling") {
  const Arguments command = shell_split(
      "cc -Wl,-Map=a,--cref -Xlinker --Map -Xlinker b -Wl,-out-implib,c -Wl,--Mapped=x Map=y.o");
  CHECK(join(redirect_side_outputs(command, [](auto& name) { return "t/" + name; })) ==
        "cc -Wl,-Map=t/a,--cref -Xlinker --Map -Xlinker t/b -Wl,-out-implib,t/c -Wl,--Mapped=x "
        "Map=y.o");
  CHECK(find_link_side_outputs(command).size() == 3);
}

TEST_CASE("the images that a link takes addresses from are found") {
  std::vector<std::string> images;
  for (const LinkValue& found : find_link_symbol_sources(shell_split(
           "cc -Wl,--just-symbols=a -Rpass=inline -Wl,-R,b -Xlinker --in-implib -Xlinker c"))) {
    images.push_back(found.value);
  }
  CHECK(images == std::vector<std::string>{"a", "b", "c"});
}

}  // namespace
}  // namespace smartest
