#include "project/commands.h"

#include <algorithm>
#include <array>

#include "toolchain/flag_syntax.h"

namespace smartest {
namespace {

const std::vector<std::string> kCompilerCaches = {"ccache", "sccache", "buildcache"};
const std::vector<std::string> kDistributors = {"distcc", "icecc"};

std::string get_program_name(const std::string& word) {
  return fs::path(word).filename();
}

bool is_wrapper(const std::string& word) {
  return std::ranges::contains(kCompilerCaches, get_program_name(word)) ||
         std::ranges::contains(kDistributors, get_program_name(word));
}

void add_word(Command& command, const std::string& word) {
  const fs::path response_file = command.directory / word.substr(word.starts_with("@") ? 1 : 0);
  // A map of C++ modules is made by the build, so it may not be up to date yet.
  if (word.starts_with("@") && !word.ends_with(".modmap") && fs::is_regular_file(response_file)) {
    command.arguments.append_range(shell_split(read_file(response_file)));
  } else {
    command.arguments.push_back(word);
  }
}

// The module puts `smartest check ... --` before a link.
std::vector<std::string> remove_check_launcher(std::vector<std::string> words) {
  const std::vector<std::string> check{"check", "--inside-build"};
  for (auto found = std::ranges::search(words, check); !found.empty();
       found = std::ranges::search(words, check))
    words.erase(found.begin() - 1,
                std::min(std::find(found.end(), words.end(), "--") + 1, words.end()));
  return words;
}

// What stands before the compiler, less what must not see candidates: compiler caches, the
// linters that CMake runs alongside, and our own launcher, which replays add themselves.
std::vector<std::string> extract_launcher(std::vector<std::string> words) {
  if (std::ranges::contains(words, "__run_co_compile")) {
    const auto given =
        std::ranges::find_if(words, [](auto& word) { return word.starts_with("--launcher="); });
    words = given == words.end() ? std::vector<std::string>{}
                                 : split(given->substr(given->find('=') + 1), ";");
  }
  std::vector<std::string> kept;
  for (const std::string& word : words) {
    if (get_program_name(word) == "launch.sh" && !kept.empty() &&
        get_program_name(kept.back()) == "sh") {
      kept.pop_back();
    } else if (!std::ranges::contains(kCompilerCaches, get_program_name(word))) {
      kept.push_back(word);
    }
  }
  return kept;
}

std::string get_language(const TranslationUnit& unit, bool by_cxx_compiler) {
  const auto forced = std::ranges::find(unit.arguments, "-x");
  if (forced != unit.arguments.end() && forced + 1 != unit.arguments.end()) {
    return forced[1] == "c" || forced[1] == "c++" ? forced[1] : "";
  }
  const std::string extension = unit.source.extension();
  if (extension == ".c") return by_cxx_compiler ? "c++" : "c";
  return std::ranges::contains(
             std::to_array<std::string_view>({".cc", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".cp"}),
             extension)
             ? "c++"
             : "";
}

// One of the commands that && joins, and its text, which keeps any redirection.
struct ListedCommand {
  Command command;
  std::string text;
};

std::vector<std::string> split_at_and(std::string_view line) {
  std::vector<std::string> parts{""};
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quote == 0 && line.substr(i).starts_with(" && ")) {
      parts.emplace_back();
      i += 3;
      continue;
    }
    const char letter = line[i];
    parts.back() += letter;
    if (letter == '\\' && quote != '\'' && i + 1 < line.size()) {
      parts.back() += line[++i];
    } else if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    }
  }
  return parts;
}

std::vector<ListedCommand> split_script(const Script& script) {
  std::vector<ListedCommand> listed;
  for (const std::string& line : script.lines) {
    fs::path directory = script.directory;
    for (std::string& text : split_at_and(line)) {
      Command command{.directory = directory};
      for (const std::string& word : shell_split(text)) add_word(command, word);
      const std::vector<std::string>& words = command.arguments;
      if (words.size() == 2 && words[0] == "cd") {
        directory = resolve_path(directory, words[1]);
      } else if (!words.empty() && words[0] != ":") {
        listed.push_back({std::move(command), std::move(text)});
      }
    }
  }
  return listed;
}

bool links(const Command& command, const fs::path& output) {
  const std::vector<std::string>& words = command.arguments;
  const auto flag = std::ranges::find(words, "-o");
  return flag != words.end() && flag + 1 != words.end() &&
         resolve_path(command.directory, flag[1]) == output;
}

// Where `ar qc <output> ...` or `ranlib <output>` starts, under any prefix or version suffix.
std::vector<std::string>::const_iterator find_archiver(const Command& command,
                                                       const fs::path& output) {
  static const std::vector<std::string> tools = {"ar", "*-ar", "*-ar-*", "*ranlib", "*ranlib-*"};
  const std::vector<std::string>& words = command.arguments;
  const auto archive = std::ranges::find_if(
      words, [&](auto& word) { return resolve_path(command.directory, word) == output; });
  const auto tool = std::find_if(words.begin(), archive, [](const std::string& word) {
    return matches_any_glob(tools, get_program_name(word));
  });
  return tool == archive || archive == words.end() ? words.end() : tool;
}

std::vector<std::string>::const_iterator find_driver(const std::vector<std::string>& words,
                                                     const BuildTree& tree) {
  static const std::vector<std::string> drivers = {
      "cc",          "c++",         "*-cc",   "*-c++",         "*gcc",     "*g++",
      "*gcc-[0-9]*", "*g++-[0-9]*", "*clang", "*clang-[0-9]*", "*gfortran"};
  const auto output = std::ranges::find(words, "-o");
  auto driver = std::find_if(words.begin(), output, [&](const std::string& word) {
    return std::ranges::any_of(tree.languages,
                               [&](auto& known) { return known.second.compiler == word; }) ||
           (!word.starts_with('-') && matches_any_glob(drivers, get_program_name(word)));
  });
  while (driver != output && is_wrapper(*driver)) ++driver;
  return driver == output ? words.end() : driver;
}

// What CMake itself puts around a link.
bool is_housekeeping(const std::vector<std::string>& words) {
  const auto mode = std::find(words.begin() + 1, words.end(), "-E");
  return words.end() - mode > 1 && get_program_name(mode[-1]).contains("cmake") &&
         std::ranges::contains(
             std::to_array<std::string_view>(
                 {"rm", "remove", "cmake_symlink_library", "cmake_symlink_executable"}),
             mode[1]);
}

// Takes the command if it is a part of making the target's file.
bool take_link_command(const Command& given, const BuildTree& tree, Target& target) {
  const Command command{remove_check_launcher(given.arguments), given.directory};
  const std::vector<std::string>& words = command.arguments;
  auto start = words.end();
  if (!target.is_linked()) {
    const bool is_complete = !target.post_build.lines.empty() ||
                             (!target.commands.empty() &&
                              get_program_name(target.commands.back()[0]).contains("ranlib"));
    if (!is_complete) start = find_archiver(command, target.output);
  } else if (target.commands.empty() && links(command, target.output)) {
    start = find_driver(words, tree);
    if (start == words.end()) {
      const auto linker = std::ranges::find_if(words, [](auto& word) {
        return matches_any_glob({"*ld", "*ld.*", "*lld*", "*link*"}, get_program_name(word));
      });
      target.obstacle = "its link rule runs " +
                        get_program_name(linker == words.end() ? words[0] : *linker) +
                        " itself. Smartest needs a link through the compiler driver, which runs "
                        "LTO and brings the run-time library: put <CMAKE_C_COMPILER> in the rule";
      start = words.begin();
    }
    target.launcher = extract_launcher({words.begin(), start});
  }
  if (start == words.end()) return false;
  target.directory = command.directory;
  target.commands.emplace_back(start, words.end());
  return true;
}

}  // namespace

std::vector<Command> list_commands(const Script& script) {
  std::vector<Command> commands;
  for (ListedCommand& listed : split_script(script)) commands.push_back(std::move(listed.command));
  return commands;
}

std::vector<fs::path> list_named_files(const Command& command) {
  std::vector<fs::path> files;
  for (const std::string& word : command.arguments) {
    std::vector<std::string> names = split(word, "=;,<>");
    if (names.size() > 1) names.push_back(word);
    // The path itself may contain '=' or ','.
    for (const std::string& piece : word.contains('=') ? split(word, ";,<>") : Arguments{})
      names.insert(names.end(), {piece, piece.substr(piece.find('=') + 1)});
    if (word.contains(',') && word.contains('=')) names.push_back(word.substr(word.find('=') + 1));
    // The word may be a command of its own, as after `sh -c`.
    if (word.contains(" ")) names.append_range(split(word, " =;,<>\"'"));
    for (const std::string& name : names) {
      const bool attached = name.size() > 2 && (name.starts_with("-T") || name.starts_with("-R"));
      if (attached || !name.starts_with('-'))
        files.push_back(resolve_path(command.directory, name.substr(attached ? 2 : 0)));
    }
  }
  return files;
}

std::optional<TranslationUnit> read_unit(const Command& command, const BuildTree& tree) {
  const std::vector<std::string>& words = command.arguments;
  auto compiler = std::ranges::find_if(words, [&](const std::string& word) {
    return std::ranges::any_of(tree.languages,
                               [&](auto& known) { return known.second.compiler == word; });
  });
  const bool foreign = compiler == words.end() && !tree.languages.empty();
  if (compiler == words.end()) compiler = words.begin();
  while (compiler != words.end() && is_wrapper(*compiler)) ++compiler;  // As in CC="ccache gcc".

  TranslationUnit unit{.directory = command.directory,
                       .launcher = extract_launcher({words.begin(), compiler})};
  for (const ParsedArgument& argument :
       parse_arguments(remove_side_file_flags({compiler, words.end()}))) {
    if (argument.role == FlagRole::kOutput) {
      unit.object = resolve_path(command.directory, argument.value);
    } else if (argument.name != "-c") {
      unit.arguments.append_range(argument.words);
    }
  }
  const bool precompiles = unit.object.extension() == ".gch" || unit.object.extension() == ".pch";
  if (unit.arguments.size() < 2 || unit.object.empty() || precompiles) return std::nullopt;
  // CMake names the source last. Its spelling is kept, because __FILE__ shows it.
  unit.source = command.directory / unit.arguments.back();
  unit.arguments.pop_back();
  // Without CMake's -fdeps-format, GCC would put rules for modules in dependency files.
  if (join(unit.arguments).contains(" -fmodule-mapper="))
    unit.arguments.emplace_back("-Mno-modules");
  if (!foreign) unit.language = get_language(unit, get_program_name(*compiler).contains("++"));
  return unit;
}

void read_link(const Script& script, const BuildTree& tree, Target& target) {
  target.pre_link.directory = target.post_build.directory = script.directory;
  for (const auto& [command, text] : split_script(script)) {
    if (take_link_command(command, tree, target)) continue;
    const bool follows_archiver = !target.is_linked() && !target.commands.empty();
    if (!follows_archiver && is_housekeeping(command.arguments)) continue;
    (target.commands.empty() ? target.pre_link : target.post_build)
        .lines.push_back(
            shell_join({"cd", command.directory.lexically_relative(script.directory)}) + " && " +
            text);
  }
  if (target.commands.empty()) {
    target.obstacle =
        "no command of its rule makes the file. Smartest replays links that a GCC or Clang "
        "driver makes with -o, and archives made with ar";
  }
}

}  // namespace smartest
