// Scenarios contain constants of the image, which may come from secret definitions. The cache
// encrypts them with their key, which cannot be derived without the whole image.

#include "validate/emulation.h"

#include <algorithm>
#include <cstring>
#include <format>

#include "binary/elf_file.h"
#include "build/cache_encryption.h"
#include "support/error.h"
#include "support/process.h"
#include "validate/emulation_result_json.h"

namespace smartest {

namespace {

constexpr std::string_view kEmulationCacheVersion = "emulation 3";

// Rejects by the ELF header alone, so that other targets never start the emulator.
std::expected<void, std::string> check_emulator_support(const ElfFile& image) {
  const bool hosted = std::ranges::any_of(image.sections, [](const ElfFile::Section& section) {
    return section.name == ".interp" || section.name == ".note.ABI-tag";
  });
  if (hosted) return std::unexpected("it needs an operating system");
  if (image.bitcode || image.relocatable) return std::unexpected("it is not a linked image");
  const bool known = image.machine == EM_ARM || image.machine == EM_RISCV;
  if (known && image.word_size == 4 && !image.big_endian) return {};
  return std::unexpected("only little-endian Cortex-M and 32-bit RISC-V can be emulated");
}

fs::path find_emulator() {
  fs::path program = get_helper_program("smartest-emulator");
  if (!fs::exists(program)) {
    throw Error("The image cannot be validated: {} is missing. Install Smartest again.",
                program.string());
  }
  return program;
}

[[noreturn]] void throw_emulator_failure(int exit_code, const std::string& last_line) {
  constexpr int kCannotExecute = 127;
  constexpr int kSignalBase = 128;
  const std::string status =
      exit_code > kSignalBase ? std::format("was ended by signal {} ({})", exit_code - kSignalBase,
                                            strsignal(exit_code - kSignalBase))
                              : std::format("exited with status {} and no result", exit_code);
  throw Error(
      "The image cannot be validated: smartest-emulator {}{}{}. {} If it still fails, set EMULATE "
      "off and give a TEST.",
      status, last_line.empty() ? "" : ": ", last_line,
      exit_code == kCannotExecute
          ? "Install Smartest and the Unicorn library again."
          : "It needs 24 GiB of address space (ulimit -v), 512 MiB of memory and up to 300 CPU "
            "seconds: raise any lower limit and run again.");
}

// Returns the JSON object that the emulator prints.
std::string run_emulator(const Arguments& arguments) {
  Command command{{find_emulator()}};
  command.arguments.append_range(arguments);
  const ProcessResult result = run(command);
  throw_if_interrupted();
  // Unicorn may print warnings before the result.
  const std::vector<std::string> lines = split(result.output, "\n");
  std::string last_line = lines.empty() ? "" : lines.back();
  const bool is_result = last_line.starts_with('{');  // Even a partial one may contain values.
  if (result.ok() && is_result && nlohmann::json::accept(last_line)) return last_line;
  if (last_line.ends_with('.')) last_line.pop_back();
  throw_emulator_failure(result.code, is_result ? "" : last_line);
}

std::string run_emulator_cached(Cache& cache, const Digest& key, const Arguments& arguments) {
  if (const auto fields = cache.get(key); fields && fields->size() == 1) return fields->front();
  std::string result = run_emulator(arguments);
  cache.put(key, key, {result});
  return result;
}

}  // namespace

std::expected<EmulationCheck, std::string> EmulationCheck::create(
    const fs::path& baseline, Cache& cache, std::uint64_t seed,
    std::vector<std::string> own_functions) {
  if (const auto support = check_emulator_support(ElfFile(baseline)); !support) {
    return std::unexpected(support.error());
  }
  std::ranges::sort(own_functions);
  const std::string image = read_file(baseline);
  EmulationCheck check(cache);
  check.key_ = stretch_digest(Hasher()
                                  .add(kEmulationCacheVersion)
                                  .add(read_file(find_emulator()))
                                  .add(image)
                                  .add(seed)
                                  .add(own_functions)
                                  .digest());
  write_file(check.get_path("baseline"), image);
  write_file(check.get_path("functions"), join(own_functions, "\n"));
  const std::string scenarios = run_emulator_cached(
      cache, check.key_, {"explore", check.get_path("baseline"), std::to_string(seed)});
  const nlohmann::json suite = nlohmann::json::parse(scenarios);
  if (suite.contains("unsupported_reason")) {
    return std::unexpected(suite.at("unsupported_reason").get<std::string>());
  }
  write_file(check.get_path("scenarios"), scenarios);
  suite.at("executed_functions").get_to(check.executed_functions_);
  return check;
}

EmulationResult EmulationCheck::compare(const fs::path& candidate) const {
  const Digest key = Hasher().add(key_).add(read_file(candidate)).digest();
  const std::string result = run_emulator_cached(
      *cache_, key,
      {"compare", get_path("baseline"), get_path("scenarios"), candidate, get_path("functions")});
  return nlohmann::json::parse(result).get<EmulationResult>();
}

}  // namespace smartest
