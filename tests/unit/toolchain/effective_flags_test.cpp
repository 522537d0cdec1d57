#include "toolchain/effective_flags.h"

#include <doctest/doctest.h>

#include <algorithm>
#include "support/error.h"
#include "toolchain/flag_syntax.h"
#include "toolchain/settings.h"

namespace smartest {
namespace {

TEST_CASE("a command that names no file of flags is as it was written") {
  for (const std::string& compiler :
       std::vector<std::string>{"gcc", "clang-19", "no-such-compiler"}) {
    const Arguments command{compiler, "-Os", "-DMAIL=a@b", "@nothing"};
    CHECK(get_effective_flags({command}) == command);
  }
}

TEST_CASE("a link script of the user's is not run") {
  const TemporaryDirectory directory;
  const fs::path script = directory.path() / "link.sh";
  write_file(script, "#!/bin/sh\ntouch ran\n");
  fs::permissions(script, fs::perms::owner_all);
  const Arguments command{script, "-Bstatic", "a.o"};
  CHECK(get_effective_link_flags({command, directory.path()}) == command);
  CHECK_FALSE(fs::exists(directory.path() / "ran"));
}

TEST_CASE("response files are read to any depth, but not in a circle") {
  const TemporaryDirectory directory;
  write_file(directory.path() / "outer", "-Os @inner\n'-DA=b c'");
  write_file(directory.path() / "inner", "-fno-web");
  write_file(directory.path() / "for-linker", "-z now");
  write_file(directory.path() / "circle", "@circle");
  CHECK(get_effective_flags({{"gcc", "@outer"}, directory.path()}) ==
        std::vector<std::string>{"gcc", "-Os", "-fno-web", "-DA=b c"});
  CHECK(normalize_flags(get_effective_link_flags({{"gcc", "-Wl,@for-linker"}, directory.path()})) ==
        std::vector<std::string>{"-Wl,-znow"});
  CHECK_THROWS_AS(get_effective_flags({{"gcc", "@circle"}, directory.path()}), Error);
}

TEST_CASE("Clang's configuration files come before the command's flags") {
  const TemporaryDirectory directory;
  write_file(directory.path() / "cfg/board.cfg",
             "# -fnot-this\n-O2 \\\n -fno-jump-tables\n@more\n");
  write_file(directory.path() / "cfg/more", "-fno-omit-frame-pointer\n");
  for (const std::string& compiler : std::vector<std::string>{"clang-14", "clang-19"}) {
    CHECK(join(get_effective_flags(
              {{compiler, "--config", "cfg/board.cfg", "-Os"}, directory.path()})) ==
          compiler + " -O2 -fno-jump-tables -fno-omit-frame-pointer --config cfg/board.cfg -Os");
  }
}

TEST_CASE("so do those that Clang finds by itself") {
  const TemporaryDirectory directory;
  write_file(directory.path() / "clang.cfg", "-fno-jump-tables\n");
  CHECK(std::ranges::contains(
      get_effective_flags({{"clang-19", "--config-user-dir=" + directory.path().string()}}),
      "-fno-jump-tables"));
}

TEST_CASE("a specs file's flags are the project's, and the distribution's are not") {
  const TemporaryDirectory directory;
  write_file(directory.path() / "board.specs",
             "*cc1:\n+ -fno-web %{fcommon:-fno-gcse}\n\n*self_spec:\n+ -O1\n\n*link:\n+ -z now\n");
  const Command command{{"gcc", "-specs=board.specs", "-Os"}, directory.path()};
  const Arguments flags = get_effective_flags(command);
  CHECK(std::ranges::contains(flags, "-fno-web"));
  CHECK_FALSE(std::ranges::contains(flags, "-fno-gcse"));
  CHECK_FALSE(std::ranges::contains(flags, "-fasynchronous-unwind-tables"));
  CHECK(get_optimisation_levels(flags).back() == "-O1");
  CHECK(std::ranges::contains(normalize_flags(get_effective_link_flags(command)), "-Wl,-znow"));
}

}  // namespace
}  // namespace smartest
