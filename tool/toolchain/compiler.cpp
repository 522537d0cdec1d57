#include "toolchain/compiler.h"

#include <map>

#include "support/error.h"

namespace smartest {
namespace {

using Macros = std::map<std::string, std::string>;

ProcessResult ask_driver(Command driver, const std::vector<std::string>& question) {
  driver.arguments.append_range(question);
  return run(driver);
}

Macros read_predefined_macros(const Command& driver) {
  const ProcessResult exit = ask_driver(driver, {"-dM", "-E", "-x", "c", "/dev/null"});
  if (!exit.ok()) {
    throw Error("The compiler `{}` does not run, or is neither GCC nor Clang:\n{}",
                shell_join(driver.arguments), trim(exit.output));
  }
  Macros macros;
  for (const std::string& line : split(exit.output, "\n")) {
    const std::vector<std::string> words = split(line, " ");
    if (words.size() > 2 && words[0] == "#define") {
      macros[words[1]] = join(std::vector<std::string>(words.begin() + 2, words.end()));
    }
  }
  return macros;
}

std::string get_architecture(const Macros& macros) {
  if (macros.contains("__x86_64__")) return "x86-64";
  if (macros.contains("__aarch64__")) return "aarch64";
  if (macros.contains("__arm__")) return "arm";
  if (macros.contains("__riscv")) return "riscv";
  if (macros.contains("__AVR__")) return "avr";
  return "other";
}

// Contents rather than times or paths, so that a cache can move to another machine.
Digest compute_compiler_identity(const Command& driver, const std::string& family, Macros& macros) {
  std::vector<std::string> programs{driver.arguments[0]};
  if (family == "gcc") {
    for (const std::string part : {"cc1", "cc1plus", "as"}) {
      programs.emplace_back(trim(ask_driver(driver, {"-print-prog-name=" + part}).output));
    }
  }
  Hasher hasher;
  hasher.add(macros["__VERSION__"]);
  for (const std::string& program : programs) {
    const fs::path path =
        program.contains("/") ? driver.directory / program : find_program(program);
    if (fs::is_regular_file(path)) hasher.add(read_file(path));
  }
  return hasher.digest();
}

}  // namespace

Compiler identify_compiler(const Command& driver) {
  Macros macros = read_predefined_macros(driver);
  const bool imitation = macros.contains("__INTEL_COMPILER") || macros.contains("__NVCOMPILER");
  const bool clang = macros.contains("__clang__");
  if (imitation || !(clang || macros.contains("__GNUC__"))) {
    throw Error("{} is neither GCC nor Clang. Configure with one of them to tune.",
                driver.arguments[0]);
  }
  if (!macros.contains("__ELF__")) {
    throw Error("`{}` does not make ELF files, the only kind that Smartest can tune.",
                shell_join(driver.arguments));
  }
  Compiler compiler;
  compiler.family = clang ? "clang" : "gcc";
  compiler.version =
      clang ? join({macros["__clang_major__"], macros["__clang_minor__"],
                    macros["__clang_patchlevel__"]},
                   ".")
            : join({macros["__GNUC__"], macros["__GNUC_MINOR__"], macros["__GNUC_PATCHLEVEL__"]},
                   ".");
  compiler.architecture = get_architecture(macros);
  compiler.identity = compute_compiler_identity(driver, compiler.family, macros);
  return compiler;
}

}  // namespace smartest
