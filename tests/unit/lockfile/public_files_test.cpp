#include "lockfile/public_files.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

// A project in src/, with its output directory in src/smartest.
struct ProjectFixture {
  TemporaryDirectory root;
  fs::path source = root.path() / "src";
  BuildTree tree{.source_dir = source, .build_dir = source / "build"};
  PublicationScope scope{source / "smartest"};
  Target target;

  void create_files(const std::vector<std::string>& names) const {
    for (const std::string& name : names) write_file(source / name, "int x;\n");
  }

  void run_shell(const std::string& script) const {
    const ProcessResult result = run({{"sh", "-ec", script}, source});
    REQUIRE_MESSAGE(result.ok(), result.output);
  }

  // Those of `names` that are public, joined by spaces.
  std::string filter_public(std::vector<std::string> names) const {
    const PublicFiles files(tree, target, scope);
    std::erase_if(names, [&](const std::string& name) { return !files.contains(source / name); });
    return join(names);
  }
};

TEST_CASE_FIXTURE(ProjectFixture, "in a git repository, only tracked contents are public") {
  std::vector<std::string> names = {"a[1]/a.c",    "module/m.c",   "module/new.c", "untracked.h",
                                    "ignored/i.h", "../outside.h", "skipped.h",    "assumed.h",
                                    "encrypted.h", "large.a",      "nested/n.h"};
  create_files(names);
  run_shell(R"(
    for directory in . module nested; do git init -q $directory; done
    git -C nested add n.h
    git -C module add m.c
    git -C module -c user.name=t -c user.email=t@example.invalid commit -qm m
    git submodule add -q ./module module
    echo ignored/ >.gitignore
    printf 'encrypted.h filter=crypt\n*.a filter=lfs\n' >.gitattributes
    ln -s ../outside.h to_private.h
    ln -s 'a[1]/a.c' to_public.h
    git add */a.c skipped.h assumed.h encrypted.h large.a to_private.h to_public.h
    git update-index --skip-worktree skipped.h
    git update-index --assume-unchanged assumed.h)");
  names.insert(names.end(), {"to_private.h", "to_public.h"});
  CHECK(filter_public(names) == "a[1]/a.c module/m.c large.a to_public.h");

  scope.output_directory = root.path() / "elsewhere";
  CHECK(filter_public(names).empty());
}

TEST_CASE_FIXTURE(ProjectFixture, "a failing git command makes no file public") {
  create_files({"a.c"});
  run_shell("git init -q . && git add a.c && echo damaged >.git/index");
  CHECK(filter_public({"a.c"}).empty());
}

TEST_CASE_FIXTURE(ProjectFixture, "without version control, the source tree is public") {
  const std::vector<std::string> names = {"a.c", "build_support/s.h", "build/g.h", "ignored/i.h",
                                          "../src2/outside.h"};
  create_files(names);
  write_file(source / ".gitignore", "ignored/\n");
  CHECK(filter_public(names) == "a.c build_support/s.h");

  fs::create_directory(source / ".hg");
  CHECK(filter_public(names).empty());
}

TEST_CASE_FIXTURE(ProjectFixture, "PUBLIC_INPUTS covers a directory, but no link out of it") {
  create_files({"../sdk/a.h", "../sdk-keys/b.h"});
  fs::create_symlink("../sdk-keys/b.h", root.path() / "sdk/link.h");
  scope.public_inputs = {source / "../sdk/"};
  CHECK(filter_public({"../sdk/a.h", "../sdk/link.h", "../sdk-keys/b.h"}) == "../sdk/a.h");
}

TEST_CASE_FIXTURE(ProjectFixture, "the compiler's own headers are public, those of -isystem not") {
  create_files({"../private/pin.h"});
  TranslationUnit unit{.language = "c", .arguments = {"cc", "-isystem", root.path() / "private"}};
  target.units = {&unit};
  const std::string builtin =
      std::string(trim(run({{"cc", "-print-file-name=include/stddef.h"}}).output));
  CHECK(filter_public({builtin, "../private/pin.h", "/usr/local/include/pin.h"}) == builtin);
}

}  // namespace
}  // namespace smartest
