// toolchain.cmake must configure a fresh tree like the tuned one, so it repeats the settings that
// the tuned tree was given from outside. It must not repeat what the project's own toolchain file
// sets: a copy would go on overriding that file after it was edited.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>
#include <regex>
#include <set>

#include "lockfile/cmake_syntax.h"
#include "lockfile/lock_file_format.h"
#include "lockfile/secrets.h"
#include "support/error.h"
#include "support/process.h"

namespace smartest {
namespace {

const std::vector<std::string> kToolchainLanguages = {"C", "CXX", "ASM"};

std::string get_cache_variable(const ToolchainFacts& facts, const std::string& name) {
  const auto found = facts.cache.find(name);
  return found == facts.cache.end() ? "" : found->second;
}

// Never a generated one, so that tuning in a tree configured through ours changes nothing.
fs::path find_project_toolchain(const ToolchainFacts& facts) {
  const bool through_ours = facts.cache.contains("SMARTEST_PROJECT_TOOLCHAIN");
  const fs::path file = get_cache_variable(
      facts, through_ours ? "SMARTEST_PROJECT_TOOLCHAIN" : "CMAKE_TOOLCHAIN_FILE");
  if (file.empty()) return {};
  const fs::path in_build = facts.build_dir / file;
  return (fs::exists(in_build) ? in_build : facts.source_dir / file).lexically_normal();
}

// Variables that hold a directory of the user's, such as an SDK, as CMake code would read them.
std::map<std::string, std::string> collect_directory_variables(const ToolchainFacts& facts) {
  static const std::regex accidental(
      "^(CMAKE_|SMARTEST_|Smartest_|XDG_|CTEST_|GITHUB_|RUNNER_|CI_|CCACHE_)|_(BINARY|SOURCE)_DIR$|"
      "^(HOME|PWD|OLDPWD|TMP|TEMP|TMPDIR|PATH|_)$|[^A-Za-z0-9_]");
  std::map<std::string, std::string> directories;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (value.starts_with('/') && value != "/" && !std::regex_search(name, accidental)) {
      directories.emplace(name, value);
    }
  };
  for (const auto& [name, value] : facts.cache) add(name, value);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string::npos) add(text.substr(0, equals), text.substr(equals + 1));
  }
  return directories;
}

// Writes paths from roots that another machine has too.
class PortablePaths {
 public:
  explicit PortablePaths(const ToolchainFacts& facts)
      : facts_(facts), directories_(collect_directory_variables(facts)) {}

  // To stand between quotes. With no root to go by, it keeps its place beside the source tree.
  std::string path(const fs::path& file) {
    if (facts_.build_dir != facts_.source_dir && is_within(file, facts_.build_dir)) {
      return format_relative_path("CMAKE_BINARY_DIR", facts_.build_dir, file);
    }
    const auto root =
        is_within(file, facts_.source_dir) ? directories_.end() : find_nearest_root(file);
    if (root == directories_.end())
      return format_relative_path("_smartest_source_dir", facts_.source_dir, file);
    roots_.insert(root->first);
    return format_relative_path("_smartest_root_" + root->first, root->second, file);
  }

  // The same for a setting that may have paths in it, such as "-T/src/board.ld -Os".
  std::string text(std::string value) {
    static const std::regex absolute_path(R"re((^|[ =,;"']|(?:^| )-[A-Za-z]+)(/[^ =,;"']+))re");
    // The paths of the two trees and of SDKs may contain separators, which would end a match.
    std::set<std::string, std::greater<>> roots = {facts_.build_dir, facts_.source_dir};
    for (const auto& [name, directory] : directories_) {
      if (std::error_code error; fs::is_directory(directory, error)) roots.insert(directory);
    }
    for (const std::string& root : roots)
      value = replace_all(value, root, translate(root, kSeparators, kMaskedSeparators));
    std::string portable;
    for (std::smatch match; std::regex_search(value, match, absolute_path);) {
      portable += cmake_escape(match.prefix().str() + match.str(1));
      portable +=
          path(fs::path(translate(match[2], kMaskedSeparators, kSeparators)).lexically_normal());
      value = match.suffix();
    }
    return translate(portable + cmake_escape(value), kMaskedSeparators, kSeparators);
  }

  const std::set<std::string>& roots() const { return roots_; }

 private:
  using Directories = std::map<std::string, std::string>;
  static constexpr std::string_view kSeparators = " =,";
  static constexpr std::string_view kMaskedSeparators = "\x1d\x1e\x1f";

  // Replaces each character of `from` with the one at the same index of `to`.
  static std::string translate(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t i = 0; i < from.size(); ++i) std::ranges::replace(text, from[i], to[i]);
    return text;
  }

  static std::string format_relative_path(const std::string& variable, const fs::path& root,
                                          const fs::path& file) {
    return std::format("${{{}}}/{}", variable,
                       cmake_escape(file.lexically_relative(root).string()));
  }

  Directories::const_iterator find_nearest_root(const fs::path& file) const {
    auto best = directories_.end();
    for (auto root = directories_.begin(); root != directories_.end(); ++root) {
      const bool holds = file != root->second && is_within(file, root->second);
      if (holds && (best == directories_.end() || root->second.size() > best->second.size())) {
        best = root;
      }
    }
    return best;
  }

  const ToolchainFacts& facts_;
  const Directories directories_;
  std::set<std::string> roots_;
};

bool is_undeclared(const std::string& cache_text, const std::string& name) {
  return cache_text.contains("on the command line.\n" + name + ":");
}

struct ProjectSettings {
  std::vector<std::string> repeated;  // Their values are non-sensitive.
  std::vector<std::string>
      expected;  // Their values may be secret, so a fresh tree is only told their names.
};

// Settings that pick the board, become definitions, or that the project's toolchain file asks for.
// Its other options stay the project's business: a default here would override later edits of
// theirs.
ProjectSettings classify_project_settings(const ToolchainFacts& facts, const LockFile& lock_file,
                                          const fs::path& toolchain, const SharedRules& rules) {
  static const std::regex near_board("(^|_)(BOARD|MCU|CHIP|CPU|DEVICE|PLATFORM|SOC|ARCH)(_|$)");
  const auto read_if_present = [](const fs::path& file) {
    return fs::is_regular_file(file) ? read_file(file) : "";
  };
  const std::string cache = read_if_present(facts.build_dir / "CMakeCache.txt");
  const std::string toolchain_text = read_if_present(toolchain);
  const std::string project_text = read_if_present(facts.source_dir / "CMakeLists.txt");
  const std::string definitions =
      " " + replace_all(join(lock_file.identity.definitions), "=", " ") + " ";
  std::vector<std::string> names;
  std::vector<std::string> settings;
  for (const auto& [name, value] : facts.cache) {
    if (name.starts_with("CMAKE_") || to_lower(name).contains("smartest") ||
        value.starts_with('/') || cache.contains("\n" + name + ":INTERNAL=") ||
        !matches_glob("[A-Za-z_]*", name) || matches_glob("*[!A-Za-z0-9_]*", name)) {
      continue;
    }
    names.push_back(name);
    settings.push_back(name + "=" + value);
  }
  const std::vector<std::string> non_sensitive = rules.ask_each("is_non_sensitive", settings);
  const std::vector<std::string> boards = rules.ask_each("normalize_board_variable", settings);
  ProjectSettings found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    const bool given = is_undeclared(cache, name);
    const bool is_definition = definitions.contains(" " + name + " ");
    const bool matters = is_definition || (given && toolchain_text.contains(name));
    const bool is_near_board = std::regex_search(name, near_board);
    if (!non_sensitive[i].empty()) {
      if (matters || is_near_board || !boards[i].empty()) found.repeated.push_back(name);
    } else if (given ? matters || is_near_board || project_text.contains(name)
                     : (matters || is_near_board) &&
                           !project_text.contains(get_cache_variable(facts, name))) {
      found.expected.push_back(name);
    }
  }
  return found;
}

// What a tree starts with when it is given nothing but the toolchain file and `settings`.
std::map<std::string, std::string> probe_toolchain_defaults(
    const ToolchainFacts& facts, const fs::path& toolchain,
    const std::vector<std::string>& settings) {
  std::map<std::string, std::string> defaults;
  if (toolchain.empty()) return defaults;
  const TemporaryDirectory scratch;
  const std::string cmake = get_cache_variable(facts, "CMAKE_COMMAND");
  Arguments command = {cmake.empty() ? "cmake" : cmake,
                       "-GNinja",
                       "-S",
                       get_data_file("cmake/probe"),
                       "-B",
                       scratch.path(),
                       "--toolchain",
                       toolchain};
  for (const auto& [name, value] : facts.cache) {
    const bool is_path = value.starts_with('/') && !name.starts_with("CMAKE_");
    if (is_path || std::ranges::contains(settings, name))
      command.push_back(std::format("-D{}={}", name, value));
  }
  for (const std::string& line : split(run({command}).output, "\n")) {
    const std::vector<std::string> fields = split(line, "\t");
    if (fields.size() == 3 && fields[0] == "-- default") defaults[fields[1]] += " " + fields[2];
  }
  return defaults;
}

// Name and value as CMake itself sets them for GCC and Clang.
std::map<std::string, std::string> get_cmake_defaults(const std::string& config) {
  const std::map<std::string, std::string> usual = {{"debug", "-g"},
                                                    {"minsizerel", "-Os -DNDEBUG"},
                                                    {"release", "-O3 -DNDEBUG"},
                                                    {"relwithdebinfo", "-O2 -g -DNDEBUG"}};
  const auto level = usual.find(to_lower(config));
  std::string suffix = "_" + config;
  std::ranges::transform(suffix, suffix.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });

  std::map<std::string, std::string> settings = {{"BUILD_SHARED_LIBS", ""}};
  const auto add = [&](const std::string& name, const std::string& value = "") {
    settings["CMAKE_" + name] = value;
  };
  for (const char* name :
       {"SYSTEM_NAME", "SYSTEM_PROCESSOR", "SYSTEM_VERSION", "SYSROOT", "TRY_COMPILE_TARGET_TYPE",
        "INTERPROCEDURAL_OPTIMIZATION", "POSITION_INDEPENDENT_CODE", "UNITY_BUILD", "LINKER_TYPE",
        "UNITY_BUILD_BATCH_SIZE", "DISABLE_PRECOMPILE_HEADERS", "POLICY_VERSION_MINIMUM"}) {
    add(name);
  }
  for (const std::string& language : kToolchainLanguages) {
    for (const char* name : {"_FLAGS", "_COMPILER_TARGET", "_STANDARD", "_EXTENSIONS",
                             "_STANDARD_LIBRARIES", "_VISIBILITY_PRESET"}) {
      add(language + name);
    }
    add(language + "_FLAGS" + suffix, level == usual.end() ? "" : level->second);
  }
  for (const std::string kind : {"EXE", "SHARED", "MODULE"}) {
    add(kind + "_LINKER_FLAGS");
    add(kind + "_LINKER_FLAGS" + suffix);
  }
  return settings;
}

bool has_same_words(std::string_view some, std::string_view others) {
  const auto words = [](std::string_view text) {
    const std::vector<std::string> all = split(text, " ");
    return std::set(all.begin(), all.end());
  };
  return words(some) == words(others);
}

// The environment variable from which CMake takes the first value of `variable`, if any.
std::string get_environment_name(const std::string& variable) {
  if (variable.ends_with("_LINKER_FLAGS")) return "LDFLAGS";
  return replace_all(replace_all(variable, "CMAKE_", ""), "_FLAGS", "FLAGS");
}

std::string format_defaults(const ToolchainFacts& facts, const LockFile& lock_file,
                            const fs::path& toolchain, PortablePaths& paths) {
  const SharedRules rules(get_cache_variable(facts, "CMAKE_COMMAND"));
  auto [names, expected] = classify_project_settings(facts, lock_file, toolchain, rules);
  std::vector<std::string> given = names;
  given.append_range(expected);
  auto defaults = probe_toolchain_defaults(facts, toolchain, given);
  for (const auto& [name, usual] : get_cmake_defaults(lock_file.config)) {
    if (!facts.cache.contains(name)) continue;
    const std::string value = get_cache_variable(facts, name);
    if (!has_same_words(value, defaults[name]) || (value.empty() && !usual.empty())) {
      if (!has_same_words(value, defaults[name] + " " + usual)) names.push_back(name);
    }
  }
  std::string text;
  for (const std::string& name : names) {
    const std::string value = get_cache_variable(facts, name);
    const ClassifiedFlags flags = classify_flags(shell_split(value), rules);
    if (flags.withheld.empty()) {
      text += std::format("\n  _smartest_default({} \"{}\")", name, paths.text(value));
    } else {
      text += std::format("\n  _smartest_expect_flags({} {} \"{}\" \"{}\")", name,
                          get_environment_name(name), paths.text(shell_join(flags.non_sensitive)),
                          cmake_escape(join(flags.withheld)));
    }
  }
  for (const std::string& name : expected) text += std::format("\n  _smartest_expect({})", name);
  return text;
}

// By name alone, to be found on PATH, unless it is kept in the source tree.
std::string format_compilers(const ToolchainFacts& facts, PortablePaths& paths) {
  std::string text;
  for (const std::string& language : kToolchainLanguages) {
    const std::string variable = std::format("CMAKE_{}_COMPILER", language);
    Arguments command = classify_flags(shell_split(get_cache_variable(facts, variable + "_ARG1")),
                                       SharedRules(get_cache_variable(facts, "CMAKE_COMMAND")))
                            .non_sensitive;
    const fs::path program = get_cache_variable(facts, variable);
    const bool follows_c =
        language == "ASM" && program == get_cache_variable(facts, "CMAKE_C_COMPILER");
    if (program.empty() || follows_c) continue;
    if (command.empty() ||
        !std::ranges::contains(std::to_array<std::string_view>({"ccache", "sccache", "distcc"}),
                               program.filename().string())) {
      command.insert(command.begin(), program);
    }
    if (!is_within(command[0], facts.source_dir)) command[0] = fs::path(command[0]).filename();
    text += std::format("\n  _smartest_default_compiler({} \"{}\")", language,
                        paths.text(join(command, ";")));
  }
  return text;
}

}  // namespace

BuildTree make_build_tree(const ToolchainFacts& facts) {
  BuildTree tree;
  tree.source_dir = facts.source_dir;
  tree.build_dir = facts.build_dir;
  tree.cache = facts.cache;
  return tree;
}

std::string format_toolchain(const fs::path& variant_dir, const LockFile& lock_file,
                             const ToolchainFacts& facts) {
  PortablePaths paths(facts);
  const fs::path toolchain = find_project_toolchain(facts);
  const std::string source_dir =
      is_within(variant_dir, facts.source_dir)
          ? "${CMAKE_CURRENT_LIST_DIR}/" + facts.source_dir.lexically_relative(variant_dir).string()
          : "${CMAKE_SOURCE_DIR}";
  std::map<std::string, std::string> values = {
      {"FORMAT", std::to_string(kLockFileFormat)},
      {"SOURCE_DIR", source_dir},
      {"PROJECT", cmake_escape(get_cache_variable(facts, "CMAKE_PROJECT_NAME"))},
      {"CONFIG", cmake_escape(lock_file.config)},
      {"TOOLCHAIN", toolchain.empty() ? "" : paths.path(toolchain)},
      {"DEFAULTS", format_defaults(facts, lock_file, toolchain, paths)},
      {"COMPILERS", format_compilers(facts, paths)},
      {"ROOTS", ""}};
  for (const std::string& root : paths.roots()) {
    values["ROOTS"] += std::format("\n  _smartest_root({})", root);
  }
  return fill_template("toolchain.cmake.in", values);
}

}  // namespace smartest
