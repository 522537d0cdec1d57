#include "toolchain/effective_flags.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "support/error.h"
#include "toolchain/flag_syntax.h"

namespace smartest {
namespace {

constexpr int kDeepestInclusion = 32;
constexpr std::string_view kConfigurationLine = "Configuration file: ";

enum class DriverJob : std::uint8_t { kCompile, kLink };

std::string read_flag_file(const fs::path& file, int depth) {
  if (depth > kDeepestInclusion) {
    throw Error("{} includes itself. Remove the @file that closes the circle.", file.string());
  }
  return read_file(file);
}

// The drivers and linkers take @x for a plain word if there is no such file.
std::vector<std::string> expand_response_files(const std::vector<std::string>& words,
                                               const fs::path& directory, int depth = 0) {
  std::vector<std::string> expanded;
  for (const std::string& word : words) {
    const bool for_linker = word.starts_with("-Wl,@");
    const bool names_file = for_linker || word.starts_with('@');
    const fs::path file = names_file ? directory / word.substr(word.find('@') + 1) : fs::path();
    if (!names_file || !fs::is_regular_file(file)) {
      expanded.push_back(word);
      continue;
    }
    const std::vector<std::string> contents = shell_split(read_flag_file(file, depth));
    for (const std::string& inner : expand_response_files(contents, directory, depth + 1)) {
      if (for_linker) expanded.emplace_back("-Xlinker");
      expanded.push_back(inner);
    }
  }
  return expanded;
}

// Unlike a response file, it has comments and continued lines, and includes files beside itself.
std::vector<std::string> read_configuration(const fs::path& file, int depth = 0) {
  Arguments flags;
  for (const std::string& line :
       split(replace_all(read_flag_file(file, depth), "\\\n", ""), "\n")) {
    if (trim(line).starts_with('#')) continue;
    for (std::string word : shell_split(line)) {
      word = replace_all(word, "<CFGDIR>", file.parent_path().string());
      if (word.starts_with("$-")) word.erase(0, 1);  // Marks a flag for the end of a link.
      const std::size_t name = word.starts_with("--config=") ? word.find('=') + 1 : 1;
      const bool includes = word.starts_with('@') || word.starts_with("--config=");
      if (includes && fs::is_regular_file(file.parent_path() / word.substr(name))) {
        flags.append_range(read_configuration(file.parent_path() / word.substr(name), depth + 1));
      } else {
        flags.push_back(word);
      }
    }
  }
  return flags;
}

// The lines in which the driver says what it would run for an empty file.
std::vector<std::string> dry_run(Command driver, DriverJob job) {
  driver.arguments.insert(driver.arguments.end(), {"-###", "-x", "c", "/dev/null"});
  if (job == DriverJob::kCompile) driver.arguments.emplace_back("-c");
  driver.environment.emplace_back("LC_ALL=C");

  static std::mutex mutex;
  static std::map<std::pair<fs::path, std::vector<std::string>>, std::vector<std::string>> answers;
  const std::scoped_lock lock(mutex);
  const std::pair question(driver.directory, driver.arguments);
  if (!answers.contains(question)) answers[question] = split(run(driver).output, "\n");
  return answers.at(question);
}

bool chooses_specs(const ParsedArgument& argument) {
  // -Bstatic and -Bsymbolic are the linker's.
  const bool names_directory =
      argument.name == "-B" &&
      !matches_any_glob({"static", "dynamic", "symbolic*"}, argument.value);
  return argument.name == "-specs" || argument.name == "--specs" || names_directory;
}

bool chooses_configuration(const ParsedArgument& argument) {
  return argument.role == FlagRole::kMachine ||
         matches_any_glob({"--config-*-dir=*", "--no-default-config", "--driver-mode=*"},
                          argument.name);
}

template <typename Predicate>
Command create_driver_command(const Command& command, const std::vector<ParsedArgument>& arguments,
                              const Predicate& is_selected) {
  Command driver{{command.arguments[0]}, command.directory, command.environment};
  for (const ParsedArgument& argument : arguments) {
    if (is_selected(argument)) driver.arguments.append_range(argument.words);
  }
  return driver;
}

// Clang rewrites flags on their way to the compiler proper, so its files are read instead.
Arguments read_configured_flags(const Command& command,
                                const std::vector<ParsedArgument>& arguments) {
  Arguments flags;
  for (const std::string& line : dry_run(
           create_driver_command(command, arguments, chooses_configuration), DriverJob::kCompile)) {
    if (line.starts_with(kConfigurationLine)) {
      flags.append_range(
          read_configuration(command.directory / line.substr(kConfigurationLine.size())));
    }
  }
  return flags;
}

// What GCC's driver passes to the compiler proper, and to the linker.
std::vector<ParsedArgument> get_forwarded_flags(const Command& driver, DriverJob job) {
  std::vector<ParsedArgument> flags;
  for (const std::string& line : dry_run(driver, job)) {
    const std::vector<std::string> words =
        line.starts_with(' ') ? shell_split(line) : std::vector<std::string>{};
    if (words.empty()) continue;
    const std::string program = fs::path(words[0]).filename();
    const bool links = matches_any_glob({"collect2", "ld", "*-ld"}, program);
    if (!links && !program.starts_with("cc1")) continue;
    for (ParsedArgument& argument : parse_arguments(words)) {
      // These name temporary files, which differ in every run.
      if (argument.role == FlagRole::kOperand || argument.role == FlagRole::kOutput ||
          argument.name.starts_with("-plugin")) {
        continue;
      }
      if (links) {
        std::vector<std::string> wrapped;
        for (const std::string& word : argument.words)
          wrapped.insert(wrapped.end(), {"-Xlinker", word});
        argument = {wrapped, "-Xlinker", "", FlagRole::kLinker};
      }
      flags.push_back(std::move(argument));
    }
  }
  return flags;
}

// A specs file is a program, so its flags are found by running the driver with it and without.
void add_specs_flags(const Command& command, const std::vector<ParsedArgument>& arguments,
                     DriverJob job, Arguments& flags) {
  const auto may_matter = [](const ParsedArgument& argument) {
    return argument.role == FlagRole::kMachine || argument.role == FlagRole::kOther ||
           argument.name == "-D";
  };
  const auto is_not_specs = [&](auto& flag) { return may_matter(flag) && !chooses_specs(flag); };
  std::set<std::vector<std::string>> anyway;
  for (const ParsedArgument& flag :
       get_forwarded_flags(create_driver_command(command, arguments, is_not_specs), job)) {
    anyway.insert(flag.words);
  }
  std::vector<std::string> added;
  std::vector<std::string> level;
  for (const ParsedArgument& flag :
       get_forwarded_flags(create_driver_command(command, arguments, may_matter), job)) {
    if (!anyway.contains(flag.words)) added.append_range(flag.words);
    if (flag.name == "-O") level = flag.words;
  }
  flags.insert(flags.begin() + 1, added.begin(), added.end());
  // A specs file can also put its level after those of the command.
  const std::vector<std::string> levels = get_optimisation_levels(flags);
  if (!levels.empty() && !std::ranges::contains(level, levels.back())) flags.append_range(level);
}

std::vector<std::string> collect_effective_flags(const Command& command, DriverJob job) {
  Arguments flags = expand_response_files(command.arguments, command.directory);
  if (flags.empty() || flags[0].starts_with('-')) return flags;
  const std::vector<ParsedArgument> arguments = parse_arguments(flags);
  if (std::ranges::any_of(arguments, chooses_specs))
    add_specs_flags(command, arguments, job, flags);
  // A link may be run by any program, so only one that takes a driver's flags is asked.
  if (job == DriverJob::kLink &&
      std::ranges::find(arguments, "--config", &ParsedArgument::name) == arguments.end()) {
    return flags;
  }
  const std::vector<std::string> configured = read_configured_flags(command, arguments);
  flags.insert(flags.begin() + 1, configured.begin(), configured.end());
  return flags;
}

}  // namespace

Arguments get_effective_flags(const Command& compile) {
  return collect_effective_flags(compile, DriverJob::kCompile);
}

Arguments get_effective_link_flags(const Command& link) {
  return collect_effective_flags(link, DriverJob::kLink);
}

}  // namespace smartest
