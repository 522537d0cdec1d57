#include <doctest/doctest.h>

#include "support/overlay_file_system.h"
#include "support/process.h"

namespace smartest {
namespace {

struct IsolatedShell {
  IsolatedShell() {
    write_file(source_dir / "file", "original\n");
    write_file(source_dir / "directory/nested", "nested\n");
    fs::create_symlink("file", source_dir / "link");
    fs::create_directory(build_dir);
    fs::create_symlink(source_dir / "file", build_dir / "link");
  }

  std::string run_isolated(const std::string& script) const {
    return run({overlay.wrap_command({"sh", "-ec", script}), source_dir}).output;
  }

  std::string describe_source_dir() const {
    return run({{"find", ".", "-printf", "%p %y %m %s %T@ %C@ %l\n"}, source_dir}).output;
  }

  TemporaryDirectory directory;
  fs::path source_dir = directory.path() / "source";
  fs::path build_dir = directory.path() / "build";
  OverlayFileSystem overlay{build_dir / "upper", {build_dir}};
};

TEST_CASE("an isolated command reads its own changes, and the real files stay unchanged") {
  const std::vector<std::pair<std::string, std::string>> scripts_and_outputs = {
      {"echo new >file; cat link", "new\n"},
      {"echo appended >>../build/link; cat file", "original\nappended\n"},
      {"rm file; ls", "directory\nlink\n"},
      {"rm -r directory; mkdir directory; ls -A directory", ""},
      {"mv directory renamed; cat renamed/nested; ls", "nested\nfile\nlink\nrenamed\n"},
      {"ln -sfn directory/nested link; cat link", "nested\n"},
      {"ln file ../build/hard; echo new >../build/hard; cat file", "new\n"},
      {"sed -i s/original/edited/ file; cat file", "edited\n"},
      {"mkdir -p a/b/; cd a/b; echo x >f; cat ../../file ../b/f", "original\nx\n"},
      {"echo 'echo executed' >tool; chmod +x tool; ./tool", "executed\n"},
      {"chmod 600 file; touch -d @5 file; stat -c '%a %Y' file", "600 5\n"},
      {"touch new; find . -name nested", "./directory/nested\n"},
      {"touch new; rmdir directory 2>/dev/null || echo nonempty >/dev/stdout", "nonempty\n"},
  };
  for (const auto& [script, expected_output] : scripts_and_outputs) {
    CAPTURE(script);
    const IsolatedShell shell;
    const std::string before = shell.describe_source_dir();
    CHECK(shell.run_isolated(script) == expected_output);
    CHECK(shell.describe_source_dir() == before);
  }
}

TEST_CASE("writes to a writable directory are real, and later commands share the overlay") {
  const IsolatedShell shell;
  CHECK(shell.run_isolated("mkdir -p \"$PWD\"; cp file ../build/copy") == "");
  CHECK(read_file(shell.build_dir / "copy") == "original\n");
  CHECK_FALSE(shell.overlay.has_changes());

  shell.run_isolated("echo new >file");
  CHECK(read_file(shell.overlay.get_read_path(shell.source_dir / "file")) == "new\n");
  shell.overlay.remove_file(shell.source_dir / "link");
  CHECK(shell.run_isolated("cat file; ls") == "new\ndirectory\nfile\n");
  shell.overlay.discard_changes();
  CHECK(shell.run_isolated("cat link") == "original\n");
}

TEST_CASE("the exit status of an isolated command is passed on") {
  const IsolatedShell shell;
  CHECK(run({shell.overlay.wrap_command({"sh", "-c", "exit 7"})}).code == 7);
  CHECK(run({shell.overlay.wrap_command({"sh", "-c", "kill -TERM $$"})}).code == 128 + 15);
}

}  // namespace
}  // namespace smartest
