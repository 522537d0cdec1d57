#include "lockfile/inputs.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <regex>

#include "lockfile/identity.h"
#include "lockfile/lock_file_format.h"
#include "lockfile/secrets.h"
#include "toolchain/effective_flags.h"
#include "toolchain/flag_syntax.h"
#include "toolchain/settings.h"

namespace smartest {
namespace {

// The conflicting flags that the project has now. A command's levels are one entry, as in "-O3
// -Os".
Arguments find_overridden_flags(const LockFile& lock_file, const BuildTree& tree,
                                const Target& target) {
  std::map<std::pair<std::string, std::string>, const TranslationUnit*> units;
  for (const auto& [unit, name] : get_source_names(tree, get_units(target))) {
    units[{unit->target, name}] = unit;
  }
  std::vector<std::vector<std::string>> rows;
  if (target.is_linked() && !lock_file.link_flags.empty()) {
    rows.push_back({format_cmake_list(lock_file.link_flags),
                    get_project_settings(target.commands[0], target.directory)});
  }
  for (const TunedSource& source : lock_file.sources) {
    const auto unit = units.find({source.target, source.name});
    if (source.flags.empty() || unit == units.end()) continue;
    rows.push_back({format_cmake_list(source.flags),
                    get_project_settings(unit->second->arguments, unit->second->directory)});
  }
  const SharedRules rules(tree.get_cache_variable("CMAKE_COMMAND"),
                          format_flag_conflicts() + "set(smartest_overridden \"\")\n");
  std::set<std::string> found;
  for (const std::string& result : rules.ask("find_conflicting_flags", rows)) {
    std::vector<std::string> levels;
    for (const std::string& setting : split(result, ";")) {
      if (!setting.starts_with("-O")) {
        found.insert(setting);
      } else if (levels.empty() || levels.back() != setting) {
        levels.push_back(setting);
      }
    }
    if (!levels.empty()) found.insert(join(levels));
  }
  return {found.begin(), found.end()};
}

// The text of the public CMakeLists.txt files above `files`, without quotes.
std::string read_public_cmake_code(const BuildTree& tree, const std::set<fs::path>& files,
                                   const PublicFiles& public_files) {
  std::set<fs::path> directories = {tree.source_dir};
  for (const fs::path& file : files) {
    fs::path directory = file.parent_path();
    while (is_within(directory, tree.source_dir) && directories.insert(directory).second) {
      directory = directory.parent_path();
    }
  }
  std::string text;
  for (const fs::path& directory : directories) {
    const fs::path file = directory / "CMakeLists.txt";
    if (fs::is_regular_file(file) && public_files.contains(file)) text += read_file(file);
  }
  std::erase_if(text, [](char letter) { return letter == '"' || letter == '\\'; });
  return text;
}

// The names of the files that `text` writes while configuring.
std::set<std::string> find_configured_names(const std::string& text) {
  static const std::regex call(
      R"((?:configure_file\s*\(\s*\S+|file\s*\(\s*(?:WRITE|(?:GENERATE|CONFIGURE)\s+OUTPUT))\s+([^\s)]+))",
      std::regex::icase);
  std::set<std::string> names;
  for (std::sregex_iterator match(text.begin(), text.end(), call), end; match != end; ++match) {
    names.insert(fs::path(match->str(1)).filename());
  }
  return names;
}

// The directories by which flags.cmake can find a file that is in neither tree.
std::set<fs::path> collect_search_directories(const Target& target,
                                              const std::set<fs::path>& files) {
  std::set<fs::path> directories;
  const auto add = [&](const fs::path& directory) {
    directories.insert((directory / "").lexically_normal().parent_path());
  };
  for (const TranslationUnit* unit : get_units(target)) {
    for (const ParsedArgument& argument : parse_arguments(unit->arguments)) {
      if (std::ranges::contains(std::to_array<std::string_view>({"-I", "-isystem", "-iquote"}),
                                argument.name))
        add(unit->directory / argument.value);
    }
  }
  std::set<fs::path> link_paths;
  static const std::regex option_prefix("^(-Wl,)?(-[TL],?|--?[-a-z]+[=,])?");
  for (const std::string& argument : target.is_linked() ? target.commands[0] : Arguments()) {
    std::vector<std::string> operands = split(argument, ",");
    operands.push_back(argument);  // The path itself may contain a comma.
    for (const std::string& operand : operands) {
      const fs::path path = std::regex_replace(operand, option_prefix, "");
      link_paths.insert((path / "").lexically_normal().parent_path());
    }
  }
  for (const fs::path& file : files) {
    const bool is_source = matches_any_glob({"*.[cCsS]", "*.cc", "*.cpp", "*.cxx", "*.asm"}, file);
    if (is_source || link_paths.contains(file) || link_paths.contains(file.parent_path())) {
      add(file.parent_path());
    }
  }
  return directories;
}

// Empty for a file of the toolchain's own, which no option of the project leads to.
std::string get_outside_name(const fs::path& file, const std::set<fs::path>& directories) {
  for (fs::path directory = file.parent_path(); directory.has_relative_path();
       directory = directory.parent_path()) {
    if (directories.contains(directory))
      return "<outside>/" + file.lexically_relative(directory).string();
  }
  return {};
}

// CMake's own unity files and precompiled headers only include other files, and objects are
// compiled from other inputs. Their names depend on the generator.
bool is_cmake_intermediate(const BuildTree& tree, const fs::path& file) {
  return is_within(file, tree.build_dir) &&
         std::ranges::any_of(file.lexically_relative(tree.build_dir),
                             [](const fs::path& component) {
                               return component == "CMakeFiles" || component == ".o";
                             });
}

bool is_valid_list_item(const std::string& name) {
  return name.find_first_of(";\n") == std::string::npos &&
         std::ranges::count(name, '[') == std::ranges::count(name, ']');
}

// The files that one run reads, and what is known of them.
struct InputSet {
  std::set<fs::path> files;
  std::set<fs::path> built;
  PublicFiles public_files;
  std::string public_cmake_code;
};

// The text that public configured headers can come from: CMake code and templates. Empty if
// configuring reads a private template.
std::string read_public_templates(const BuildTree& tree, const InputSet& inputs) {
  std::string text = inputs.public_cmake_code;
  for (const fs::path& file : get_configure_inputs(tree)) {
    if (!inputs.files.contains(file.lexically_normal()) || !fs::is_regular_file(file)) continue;
    if (!inputs.public_files.contains(file)) return {};
    text += "\n" + read_file(file);
  }
  return text;
}

// The digest of a configured header covers its macros' names, and their non-sensitive values.
bool has_only_public_macros(const fs::path& header, const std::set<std::string>& public_names) {
  if (public_names.empty() || !fs::is_regular_file(header)) return false;
  return std::ranges::all_of(split(read_file(header), "\r\n"), [&](const std::string& line) {
    const std::vector<std::string> tokens = split(line, " \t#(");
    return tokens.size() < 2 || tokens[0] != "define" || public_names.contains(tokens[1]);
  });
}

std::set<std::string> collect_identifiers(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }, ' ');
  return split(text, " ") | std::ranges::to<std::set>();
}

// Files by their names in the lock file, grouped by how much of them goes into which digest.
struct ClassifiedInputs {
  using Files = std::multimap<std::string, fs::path>;
  Files public_files;
  Files public_headers;  // Configured: only their non-sensitive values are hashed.
  Files private_files;   // The digests of these two groups stay in the build tree.
  Files private_headers;
  Files generated_files;  // Recorded by name alone.
  bool are_all_public = true;
};

ClassifiedInputs classify_inputs(const BuildTree& tree, const Target& target,
                                 const InputSet& inputs) {
  const std::set<fs::path> directories = collect_search_directories(target, inputs.files);
  const std::set<std::string> configured = find_configured_names(inputs.public_cmake_code);
  const std::set<std::string> public_names =
      collect_identifiers(read_public_templates(tree, inputs));
  ClassifiedInputs classified;
  for (const fs::path& file : inputs.files) {
    std::string name = get_tree_relative_name(tree, file);
    if (name.empty()) name = get_outside_name(file, directories);
    const bool is_built = inputs.built.contains(file);
    if (is_cmake_intermediate(tree, file) ||
        (is_built && matches_any_glob({"*.a", "*.so", "*.so.*"}, file.filename()))) {
      continue;
    }
    const bool is_public = inputs.public_files.contains(file);
    const bool is_outside = name.starts_with("<outside>/");
    const bool is_configured =
        fs::exists(file.native() + ".in") ||
        (name.starts_with("<build>/") ? !matches_glob("<build>/_deps/*-src/*", name)
                                      : configured.contains(file.filename()) && !is_outside);
    if (is_built || is_configured || !is_public) classified.are_all_public = false;
    if (name.empty() || !is_valid_list_item(name)) continue;

    ClassifiedInputs::Files* group = &classified.generated_files;
    if (!is_built && !is_configured) {
      group = is_public ? &classified.public_files : &classified.private_files;
    } else if (!is_built && !is_outside &&
               matches_any_glob({"*.h", "*.hh", "*.hpp", "*.hxx"}, name)) {
      const bool is_symlink = fs::is_symlink(file);
      group = is_public || (!is_symlink && has_only_public_macros(file, public_names))
                  ? &classified.public_headers
                  : &classified.private_headers;
    }
    group->emplace(name, file);
  }
  return classified;
}

// The assembler reads the operand of .incbin, so no dependency scan lists that file.
bool uses_incbin(const ClassifiedInputs::Files& files) {
  return std::ranges::any_of(files, [](const auto& entry) {
    return fs::is_regular_file(entry.second) && read_file(entry.second).contains(".incbin");
  });
}

// "<digest> <name>" for each file.
std::vector<std::string> compute_digests(const ClassifiedInputs::Files& files, const char* function,
                                         const SharedRules& rules) {
  std::vector<std::string> paths;
  for (const auto& [name, file] : files) paths.push_back(file);
  const std::vector<std::string> digests = rules.ask_each(function, paths);
  std::vector<std::string> entries;
  auto digest = digests.begin();
  for (const auto& [name, file] : files) {
    if (!digest->empty()) entries.push_back(*digest + " " + name);
    ++digest;
  }
  return entries;
}

// Whether a command holds a value that is neither non-sensitive nor written in the project's
// `text`.
bool has_sensitive_value(const Target& target, const std::string& text, const SharedRules& rules) {
  std::set<Arguments> arguments;
  const auto add = [&](const Arguments& command) {
    for (ParsedArgument& argument : parse_arguments(command))
      arguments.insert(std::move(argument.words));
  };
  for (const TranslationUnit* unit : get_units(target)) add(unit->arguments);
  if (target.is_linked()) add(target.commands[0]);
  Arguments flags;
  for (const std::vector<std::string>& words : arguments) flags.append_range(words);
  return std::ranges::any_of(find_sensitive_values(flags, rules),
                             [&](const std::string& assignment) {
                               return !text.contains(replace_all(assignment, "\"", ""));
                             });
}

// Those of the target's own files. One that has two values among them is left out.
std::vector<std::string> collect_switches(const Target& target, const SharedRules& rules) {
  std::map<std::string, std::set<std::string>> by_name;
  for (const TranslationUnit* unit : target.units) {
    if (unit->target != target.name || unit->language.empty()) continue;
    for (const std::string& definition : get_definitions(unit->arguments)) {
      by_name[definition.substr(0, definition.find('='))].insert(definition);
    }
  }
  std::vector<std::string> definitions;
  for (const auto& [name, values] : by_name) {
    if (values.size() == 1) definitions.push_back(*values.begin());
  }
  return rules.collect("normalize_switch", definitions);
}

}  // namespace

std::string get_project_settings(const Arguments& command, const fs::path& directory) {
  const Arguments flags = get_effective_flags({command, directory});
  std::vector<std::string> settings = normalize_flags(flags);
  std::erase_if(settings, [](const std::string& setting) {
    return setting.starts_with("-O") || setting.starts_with("-I");
  });
  settings.append_range(get_optimisation_levels(flags));
  return format_cmake_list(settings);
}

void record_inputs(LockFile& lock_file, const BuildTree& tree, const Target& target,
                   const FilesRead& reads, const PublicationScope& scope) {
  const SharedRules rules(tree.get_cache_variable("CMAKE_COMMAND"));
  InputSet inputs{.public_files = PublicFiles(tree, target, scope)};
  for (const fs::path& file : reads.all) inputs.files.insert(file.lexically_normal());
  for (const fs::path& file : reads.built) inputs.built.insert(file.lexically_normal());
  for (const TranslationUnit* unit : get_units(target))
    inputs.files.insert(unit->source.lexically_normal());
  // Configuring depends on an earlier run's files, but they are no input of this run.
  std::erase_if(inputs.files, [&](const fs::path& file) {
    const bool is_ours = file.extension() == ".result" || file.filename() == "launch.sh" ||
                         file.filename() == "smartest-launch.sh";
    return (is_ours && is_within(file, scope.output_directory)) ||
           is_within(file, tree.get_work_directory());
  });
  inputs.public_cmake_code = read_public_cmake_code(tree, inputs.files, inputs.public_files);
  const ClassifiedInputs classified = classify_inputs(tree, target, inputs);

  lock_file.classes = get_used_classes(lock_file, rules);
  lock_file.overridden = find_overridden_flags(lock_file, tree, target);
  lock_file.identity.headers = compute_digests(classified.public_headers, "header_digest", rules);
  // Whoever has the rest of the project could try values until a hash matches.
  lock_file.has_private_hashes = !classified.are_all_public ||
                                 uses_incbin(classified.public_files) ||
                                 has_sensitive_value(target, inputs.public_cmake_code, rules);

  lock_file.inputs.clear();
  lock_file.private_inputs.clear();
  lock_file.switches.clear();
  if (!needs_validation(lock_file)) return;
  lock_file.switches = collect_switches(target, rules);
  lock_file.inputs = compute_digests(classified.public_files, "file_digest", rules);
  for (const std::string& header : lock_file.identity.headers)
    lock_file.inputs.push_back("#" + header);
  for (const auto& [name, file] : classified.generated_files)
    lock_file.inputs.push_back("- " + name);
  lock_file.private_inputs = compute_digests(classified.private_files, "file_digest", rules);
  for (const std::string& header :
       compute_digests(classified.private_headers, "header_digest", rules))
    lock_file.private_inputs.push_back("#" + header);
  for (const std::string& entry : lock_file.private_inputs)
    lock_file.inputs.push_back("?" + entry.substr(entry.find(' ')));
}

bool needs_validation(const LockFile& lock_file) {
  return std::ranges::any_of(lock_file.classes, [](const std::string& name) {
    return std::ranges::contains(std::to_array<std::string_view>({"lto", "gc-sections", "layout"}),
                                 name);
  });
}

}  // namespace smartest
