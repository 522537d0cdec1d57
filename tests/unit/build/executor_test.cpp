#include "build/executor.h"

#include <doctest/doctest.h>

#include "build/sandbox.h"
#include "support/error.h"

namespace smartest {
namespace {

// One source in a directory, compiled as a new run of the tuner would each time.
struct SourceFixture {
  explicit SourceFixture(const std::string& source) {
    write_file(unit.source, source);
    fs::create_directories(get_path("first"));
  }

  fs::path get_path(const std::string& name) const { return directory.path() / name; }

  std::int64_t measure_flash(const Arguments& flags) {
    Executor executor(runner, cache);
    executor.scanner.scan_units({&unit});
    const ActionResult result = executor.compile({{&unit, flags}})[0];
    compiles = executor.counters.compiles;
    return result.value().measured.sizes.flash;
  }

  TemporaryDirectory directory;
  NinjaRunner runner{get_path("scratch"), "ninja", 2};
  Cache cache{get_path("cache")};
  TranslationUnit unit{.language = "c",
                       .source = get_path("a b$.c"),
                       .directory = directory.path(),
                       .arguments = {"gcc", "-Os", "-Ifirst", "-Isecond"}};
  std::int64_t compiles = 0;
};

TEST_CASE("a header that shadows another is noticed") {
  SourceFixture file("#include <size.h>\nconst char table[SIZE] = {1};\n");
  write_file(file.get_path("second/size.h"), "#define SIZE 10\n");
  const std::int64_t before = file.measure_flash({});
  CHECK(file.measure_flash({}) == before);
  CHECK(file.compiles == 0);
  write_file(file.get_path("first/size.h"), "#define SIZE 30\n");
  CHECK(file.measure_flash({}) == before + 20);
}

TEST_CASE("a header that only some flags include is part of their key") {
  SourceFixture file("#ifndef __OPTIMIZE_SIZE__\n#include <fast.h>\n#endif\nint x;\n");
  write_file(file.get_path("second/fast.h"), "const char table[10] = {1};\n");
  const std::int64_t before = file.measure_flash({"-O2"});
  write_file(file.get_path("second/fast.h"), "const char table[50] = {1};\n");
  CHECK(file.measure_flash({"-O2"}) == before + 40);
}

TEST_CASE("a source that is edited after its scan stores nothing") {
  SourceFixture file("int x;\n");
  Executor executor(file.runner, file.cache);
  executor.scanner.scan_units({&file.unit});
  write_file(file.unit.source, "int x = 1;\n");
  CHECK_THROWS_AS(executor.compile({{&file.unit, {}}}), Error);
  CHECK(file.cache.get_usage().entries == 0);
}

TEST_CASE("a job that hangs is stopped, with the children that left its group") {
  SourceFixture file("");
  const std::vector<std::string> hang{"sh", "-c", "setsid sleep 100 & echo $!; sleep 100"};
  const JobResult result = file.runner.run_alone({{hang}, file.directory.path(), {1}});
  CHECK(result.timed_out);
  CHECK(!fs::exists("/proc/" + std::string(trim(result.out))));
}

TEST_CASE("a sandbox keeps relative names, and redirects every output") {
  const TemporaryDirectory scratch;
  Sandbox sandbox(scratch.path(), "/b");
  const Target app{
      .name = "app", .kind = TargetKind::kExecutable, .output = "/out/app", .directory = "/b"};
  sandbox.add_output("/b/libx.a");
  const std::string output = sandbox.add_output(app.output);
  const Arguments link =
      sandbox.redirect_command(app, {"cc", "libx.a", "-o", "/out/app", "-Wl,-Map=/b/a.map,--cref",
                                     "-Xlinker", "-Map", "-Xlinker", "m"});
  CHECK(matches_glob(
      "cc libx.a -o " + output +
          " -Wl,-Map=smartest-side-output-*,--cref -Xlinker -Map -Xlinker smartest-side-output-*",
      join(link)));
  CHECK(sandbox.redirect_target_paths("run /out/app /out/app.bin", {&app}) ==
        "run " + output + " /out/app.bin");
}

}  // namespace
}  // namespace smartest
