#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "binary/link_artifacts.h"
#include "binary/measure.h"
#include "support/process.h"

namespace smartest {

struct Toolchain {
  std::string family;
  std::string driver;
  std::string link_flags;
};

inline const Toolchain kHostGcc{"gcc", "gcc", ""};
inline const Toolchain kHostClang{"clang", "clang", "-fuse-ld=lld"};
inline const Toolchain kArmGcc{"gcc", "arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb", "-nostartfiles"};
inline const Toolchain kArmClang{"clang", "clang --target=thumbv7m-none-eabi",
                                 "-nostdlib -fuse-ld=lld"};
inline const Toolchain kRiscV{"gcc", "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32",
                              "-nostdlib"};
inline const Toolchain kAArch64{"gcc", "aarch64-linux-gnu-gcc", ""};
inline const Toolchain kGold{"gcc", "gcc", "-fuse-ld=gold"};
inline const Toolchain kArmFpu{
    "gcc", "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard",
    "-nostartfiles"};
inline const Toolchain kRiscVFpu{
    "gcc", "riscv64-unknown-elf-gcc -march=rv32imafc -misa-spec=2.2 -mabi=ilp32f", "-nostdlib"};
inline const Toolchain kAvr{"gcc", "avr-gcc -mmcu=atmega328p", ""};

// A linker script for a small chip, with the parts that tests vary.
struct LinkerScript {
  std::string flash = "KEEP(*(.vectors)) *(.text*) *(.rodata* .srodata*)";
  std::string copied = "*(.ramfunc) *(.data* .sdata*)";
  std::string cleared = "*(.bss* .sbss*)";
  std::string more;
  std::string flash_size = "64K";

  std::string text() const {
    return "MEMORY { FLASH : ORIGIN = 0x8000000, LENGTH = " + flash_size +
           "\n RAM : ORIGIN = 0x20000000, LENGTH = 32K\n FAST : ORIGIN = 0x10000000, LENGTH = 8K }"
           "\n ENTRY(reset) SECTIONS { .text : { " +
           flash +
           " } > FLASH\n"
           " .data : { sdata = .; " +
           copied +
           " edata = .; } > RAM AT > FLASH\n"
           " .bss (NOLOAD) : { sbss = .; " +
           cleared + " ebss = .; } > RAM\n" + more + "\n /DISCARD/ : { *(.ARM.exidx*) } }";
  }
};

// Start-up code that reads the section boundary symbols of LinkerScript.
inline const std::string kStartup = R"(
  extern char sdata[], edata[], sbss[], ebss[];
  int main(void);
  void reset(void) {
    for (volatile char* p = sdata; p < edata; ++p) *p = 1;
    for (volatile char* p = sbss; p < ebss; ++p) *p = 0;
    *(volatile int*)0x40000000 = main();
  }
)";

// Builds one small program repeatedly, with real tools.
class TestProject {
 public:
  using Sources = std::vector<std::pair<std::string, std::string>>;

  TestProject(Toolchain toolchain, const Sources& sources) : toolchain_(std::move(toolchain)) {
    for (const auto& [name, text] : sources) edit(name, text);
  }

  TestProject(const Toolchain& toolchain, const LinkerScript& script, const Sources& sources)
      : TestProject(toolchain, sources) {
    edit("startup.c", kStartup);
    write_file(directory_.path() / "chip.ld", script.text());
    toolchain_.link_flags += " -Tchip.ld";
  }

  void edit(const std::string& name, const std::string& text) {
    if (!std::ranges::contains(sources_, name)) sources_.push_back(name);
    write_file(directory_.path() / name, text);
  }

  ProcessResult try_execute(const std::string& command) const {
    return run({shell_split(command), directory_.path(), {"LC_ALL=C"}});
  }

  void execute(const std::string& command) const {
    const ProcessResult exit = try_execute(command);
    REQUIRE_MESSAGE(exit.ok(), command, "\n", exit.output);
  }

  LinkArtifacts compile(const std::string& flags) {
    const std::string build = "build" + std::to_string(++builds_) + "/";
    fs::create_directory(directory_.path() / build);
    LinkArtifacts artifacts;
    for (const std::string& source : sources_) {
      const std::string object = build + source + ".o";
      execute(join({toolchain_.driver, "-Os", flags, "-c", source, "-o", object}));
      artifacts.objects.push_back({directory_.path() / object, object, shell_split("cc " + flags)});
    }
    return artifacts;
  }

  std::string link_command(const LinkArtifacts& compiled, const std::string& flags) const {
    Arguments command = {toolchain_.driver, "-Os", "-o", get_image_path(compiled)};
    for (const LinkArtifacts::Object& object : compiled.objects)
      command.push_back(object.link_name);
    return join({join(command), toolchain_.link_flags, flags});
  }

  Measurement measure_image(const std::string& flags = "", const std::string& link_flags = "") {
    const LinkArtifacts compiled = compile(flags);
    execute(link_command(compiled, flags + " " + link_flags));
    return measure(get_image_path(compiled));
  }

  LinkArtifacts link(const std::string& flags = "", const std::string& link_flags = "") {
    return link_objects(compile(flags), flags, link_flags);
  }

  // Links with the last object in an archive.
  LinkArtifacts link_with_archive(const std::string& flags, const std::string& link_flags = "") {
    LinkArtifacts compiled = compile(flags);
    LinkArtifacts::Object member = compiled.objects.back();
    const std::string archive = fs::path(member.link_name).replace_filename("libx.a");
    execute(
        join({toolchain_.family == "gcc" ? "gcc-ar" : "llvm-ar", "rc", archive, member.link_name}));
    compiled.objects.pop_back();
    LinkArtifacts linked = link_objects(compiled, flags, archive + " " + link_flags);
    member.link_name = archive + "(" + member.file.filename().string() + ")";
    if (!linked.objects.empty()) linked.objects.push_back(member);
    return linked;
  }

  const fs::path& path() const { return directory_.path(); }

 private:
  LinkArtifacts link_objects(LinkArtifacts artifacts, const std::string& flags,
                             const std::string& link_flags) {
    artifacts.image = get_image_path(artifacts);
    artifacts.map = directory_.path() / (std::to_string(builds_) + ".map");
    const bool lto = flags.contains("-flto");
    execute(link_command(
        artifacts, join({flags, link_flags,
                         join(get_artifact_link_flags(toolchain_.family, lto, artifacts.map,
                                                      toolchain_.link_flags.contains("=gold")))})));
    if (lto) artifacts.objects.clear();
    return artifacts;
  }

  static std::string get_image_path(const LinkArtifacts& compiled) {
    return compiled.objects.front().file.parent_path() / "image";
  }

  TemporaryDirectory directory_;
  Toolchain toolchain_;
  std::vector<std::string> sources_;
  int builds_ = 0;
};

inline const std::string kSplitSections = "-ffunction-sections -fdata-sections";
inline const std::string kVectors =
    R"(__attribute__((section(".vectors"), used)) const void* const vectors[] = {ebss, reset};)";
inline const std::string kGcSections = "-Wl,--gc-sections";
inline const std::pair<std::string, std::string> kMain = {"main.c", "int main(void) { return 0; }"};

}  // namespace smartest
