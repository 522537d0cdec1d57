#include "lockfile/lock_file.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "lockfile/lock_file_format.h"
#include "support/error.h"

namespace smartest {
namespace {

LockFile make_lock_file() {
  return {.target = "app",
          .config = "MinSizeRel",
          .processor = "arm",
          .language = "C",
          .compiler_id = "GNU",
          .compiler_version = "12.2.1",
          .identity = {{"-mcpu=cortex-m4"},
                       {"BAUD=?", "BOARD=a"},
                       {"a.ld"},
                       std::vector<std::string>{},
                       {}},
          .sources = {{"app", "a.c", {"-fno-ivopts", "--param=x=1"}}, {"lib", "b.c", {}}},
          .link_flags = {"-Wl,-O1"},
          .classes = {"layout"},
          .earlier_links = {"first_pass"},
          .overridden = std::vector<std::string>{"-Os"}};
}

// As the first release wrote it.
constexpr const char* kFormatOneText =
    R"(# Written by Smartest. Commit it; ../flags.cmake applies it.
set(smartest_format 1)
set(smartest_target "app")
set(smartest_config "MinSizeRel")
set(smartest_processor "arm")
set(smartest_language "C")
set(smartest_compiler_id "GNU")
set(smartest_compiler_version "12.2.1")
set(smartest_machine_flags "-mcpu=cortex-m4")
set(smartest_definitions "BOARD=\"a\"" "WIFI_PASS=\"letmein\"")
set(smartest_linker_scripts)
set(smartest_seed 7)
set(smartest_baseline_flash 1000)
set(smartest_baseline_ram 20)
set(smartest_tuned_flash 900)
set(smartest_tuned_ram 16)
set(smartest_inputs_hash "aaaa1111")
set(smartest_image_hash "bbbb2222")
set(smartest_link_flags "-flto")
list(APPEND smartest_sources "app" "<build>/CMakeFiles/app.dir/Unity/unity_0_c.c" "-flto")
list(APPEND smartest_sources "app" "a.c" "-flto -fno-ivopts")
)";

std::string read_all_files(const fs::path& directory) {
  std::string text;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) text += read_file(entry.path());
  }
  return text;
}

TEST_CASE("any path and any flag is read back as it was written") {
  CHECK(rc::check([](const std::string& name, const Arguments& flags, std::uint64_t seed) {
    LockFile lock_file = make_lock_file();
    lock_file.sources = {{"app", name, flags}};
    lock_file.link_flags = flags;
    lock_file.seed = seed;
    RC_ASSERT(parse_lock_file(format_lock_file(lock_file), "app.cmake") == lock_file);
  }));
}

TEST_CASE("flags keep their order when the common ones are written once") {
  const auto flags = rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("-Os", "-flto", "-mllvm", "-fno-gcse", "-Da b"));
  CHECK(rc::check([&] {
    LockFile lock_file = make_lock_file();
    lock_file.sources = {{"app", "a.c", *flags}, {"app", "b.c", *flags}, {"lib", "c.c", *flags}};
    RC_ASSERT(parse_lock_file(format_lock_file(lock_file), "app.cmake") == lock_file);
  }));

  LockFile lock_file = make_lock_file();
  lock_file.sources = {{"app", "a.c", {"-Oz", "-flto", "-fweb"}},
                       {"app", "b.c", {"-flto", "-fweb", "-fno-gcse"}},
                       {"app", "c.c", {}}};
  const std::string text = format_lock_file(lock_file);
  CHECK(text.contains("common_flags \"-flto -fweb\""));
  CHECK(text.find("-flto") == text.rfind("-flto"));
}

TEST_CASE("a tuning survives CRLF and a byte-order mark") {
  const std::string text = replace_all(format_lock_file(make_lock_file()), "\n", "\r\n");
  CHECK(parse_lock_file("\xEF\xBB\xBF" + text, "app.cmake") == make_lock_file());
}

TEST_CASE("a newer or damaged tuning is refused by name") {
  const std::string text = format_lock_file(make_lock_file());
  CHECK_THROWS_WITH(parse_lock_file(replace_all(text, "format 2", "format 3"), "app.cmake"),
                    doctest::Contains("newer Smartest"));
  CHECK_THROWS_WITH(parse_lock_file(text + "message(hello)\n", "app.cmake"),
                    doctest::Contains("app.cmake is damaged"));
}

TEST_CASE("what a merge leaves is noticed, and the conflicting flags are omitted") {
  const std::string text = format_lock_file(make_lock_file());
  const auto line = [](const std::string& flags) {
    return "list(APPEND smartest_sources \"app\" \"c.c\" \"" + flags + "\")\n";
  };
  const LockFile conflicted =
      parse_lock_file(text + "<<<<<<< HEAD\n" + line("-Os") + "||||||| base\n" + line("-O1") +
                          "=======\n" + line("-Oz") + ">>>>>>> other\n",
                      "app.cmake");
  CHECK(conflicted.merge_damage == "it has a merge conflict");
  CHECK(conflicted.sources == make_lock_file().sources);
  CHECK(parse_lock_file(text + line("-Os") + line("-Os"), "app.cmake").merge_damage ==
        "it has two lines for c.c");
  CHECK(parse_lock_file(text + "set(smartest_link_flags \"\")", "app.cmake").merge_damage ==
        "it has two lines for smartest_link_flags");
}

TEST_CASE("two results from a merge give no hash to compare with") {
  const std::string one = "result tuned_flash=9 inputs_hash=a image_hash=b\r\n";
  LockFile alone;
  parse_result(one, alone);
  CHECK(alone.image_hash == "b");
  LockFile merged;
  parse_result(one + "result tuned_flash=8 inputs_hash=c image_hash=d\n", merged);
  CHECK(merged.inputs_hash.empty());
}

TEST_CASE("format 1 is read whole, and written again without its values and hashes") {
  const TemporaryDirectory root;
  const ToolchainFacts facts{root.path() / "src", root.path() / "build", {}};
  const fs::path variant = facts.source_dir / "smartest/v";
  write_file(variant / "app.cmake", kFormatOneText);
  const LockFile old = read_lock_files(variant).at(0);
  CHECK(old.identity.definitions == std::vector<std::string>{"BOARD=a", "WIFI_PASS=?"});
  CHECK(old.classes == std::vector<std::string>{"lto"});
  CHECK(old.tuned == Sizes{900, 16});
  CHECK(old.image_hash == "bbbb2222");
  CHECK(old.sources == std::vector<TunedSource>{{"app", "<unity>/unity_0_c.c", {"-flto"}},
                                                {"app", "a.c", {"-flto", "-fno-ivopts"}}});

  write_lock_file(variant, old, facts);
  CHECK(parse_format_number(read_file(variant / "app.cmake")) == 2);
  const std::string committed = read_all_files(facts.source_dir);
  for (const char* secret : {"letmein", "aaaa1111", "bbbb2222"}) {
    CHECK_FALSE(committed.contains(secret));
  }
  LockFile again = read_lock_files(variant).at(0);
  read_private_hashes(variant, make_build_tree(facts), again);
  again.has_private_hashes = true;
  CHECK(again == old);
}

TEST_CASE("another board's tuning is kept, an older compiler's is replaced") {
  const TemporaryDirectory source;
  const fs::path variant = source.path() / "smartest/arm-gcc-minsizerel";
  LockFile lock_file = make_lock_file();
  lock_file.tuned = {900, 20};
  lock_file.image_hash = "1234";
  lock_file.inputs = {"abcd my file.c"};
  write_lock_file(variant, lock_file, {source.path(), source.path() / "build"});
  CHECK(read_lock_files(variant) == std::vector{lock_file});

  lock_file.compiler_version = "13.1.0";
  CHECK_NOTHROW(check_can_write(variant, lock_file));
  lock_file.identity.variables = {"PICO_BOARD=pico_w"};
  CHECK_THROWS_WITH(check_can_write(variant, lock_file), doctest::Contains("PICO_BOARD"));
  lock_file.identity.variables = std::vector<std::string>{};
  lock_file.identity.definitions = {"BAUD=?", "BOARD=b"};
  CHECK_THROWS_WITH(check_can_write(variant, lock_file), doctest::Contains("SMARTEST_VARIANT"));
}

TEST_CASE("a file of the user's is not replaced") {
  const TemporaryDirectory output;
  write_file(output.path() / "flags.cmake", "add_compile_options(-Wall)\n");
  CHECK_THROWS_WITH(check_can_write(output.path() / "variant", make_lock_file()),
                    doctest::Contains("not written by Smartest"));
}

TEST_CASE("a launch.sh of the user's stays, and ours gets another name") {
  const TemporaryDirectory source;
  write_file(source.path() / "launch.sh", "echo mine\n");
  LockFile lock_file = make_lock_file();
  lock_file.sources[0].flags = {"-DSMARTEST_PASSES=Oz"};
  write_lock_file(source.path() / "v", lock_file, {source.path(), source.path() / "build"});
  CHECK(read_file(source.path() / "launch.sh") == "echo mine\n");
  CHECK(read_file(source.path() / "smartest-launch.sh").contains("SMARTEST_PASSES"));
}

TEST_CASE("the work directory is refused as the output directory") {
  const TemporaryDirectory root;
  const BuildTree tree = make_build_tree({root.path() / "src", root.path() / "build"});
  CHECK_THROWS_WITH(check_can_write(tree.get_work_directory() / "v", make_lock_file(), &tree),
                    doctest::Contains("work files"));
  CHECK_NOTHROW(check_can_write(tree.get_work_directory() / "copy/v", make_lock_file(), &tree));
}

TEST_CASE("a variant keeps its capitals, unless it was stored without them") {
  const TemporaryDirectory output;
  CHECK(get_variant_directory(output.path(), "RevB").filename() == "RevB");
  fs::create_directory(output.path() / "revb");
  CHECK(get_variant_directory(output.path(), "RevB").filename() == "revb");
}

TEST_CASE("the toolchain file repeats given settings, with no absolute path") {
  const ToolchainFacts facts = {"/my src",
                                "/my src/build",
                                {{"CMAKE_C_COMPILER", "/opt/bin/clang"},
                                 {"CMAKE_C_FLAGS_MINSIZEREL", "-Os -DNDEBUG"},
                                 {"CMAKE_EXE_LINKER_FLAGS", "-T\"/my src/a.ld\" -L/opt/sdk/lib"},
                                 {"SDK_ROOT", "/opt/sdk"}}};
  const std::string text = format_toolchain("/my src/smartest/v", make_lock_file(), facts);
  CHECK(text.contains(R"(-T\"${_smartest_source_dir}/a.ld\" -L${_smartest_root_SDK_ROOT}/lib)"));
  CHECK(text.contains("(C \"clang\")"));
  CHECK_FALSE(text.contains("NDEBUG"));
  CHECK_FALSE(text.contains("/opt"));
}

TEST_CASE("default variants are lower-case directory names") {
  CHECK(get_default_variant("ARM", "GNU", "MinSizeRel") == "arm-gcc-minsizerel");
  CHECK(get_default_variant("", "Clang", "") == "unknown-clang-default");
}

}  // namespace
}  // namespace smartest
