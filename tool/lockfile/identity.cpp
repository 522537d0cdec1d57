#include "lockfile/identity.h"

#include <algorithm>
#include <format>
#include <regex>
#include <set>

#include "lockfile/shared_rules.h"
#include "support/error.h"
#include "toolchain/flag_syntax.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

// The last `count` parts of a path.
std::string get_path_suffix(const fs::path& file, std::size_t count) {
  const std::vector<std::string> parts = split(file.native(), "/");
  return join({parts.end() - static_cast<long>(std::min(count, parts.size())), parts.end()}, "/");
}

template <typename Read>
std::vector<std::string> intersect_over_units(const std::vector<const TranslationUnit*>& units,
                                              const Read& read) {
  const std::vector<std::string> first = read(*units[0]);
  std::set<std::string> common(first.begin(), first.end());
  for (const TranslationUnit* unit : units) {
    const std::vector<std::string> words = read(*unit);
    const std::set<std::string> own(words.begin(), words.end());
    std::erase_if(common, [&](const std::string& word) { return !own.contains(word); });
  }
  return {common.begin(), common.end()};
}

std::vector<std::string> find_linker_scripts(const BuildTree& tree, const Target& target) {
  if (!target.is_linked()) return {};
  std::vector<std::string> scripts;
  for (const auto& [option, script, word] :
       find_link_values(target.commands[0], "-T", "--script")) {
    const bool is_address =
        std::regex_search(option, std::regex("^-T(text|data|bss|rodata|ldata)(-segment)?(=|$)"));
    if (is_address || script.empty()) continue;
    const fs::path file = (target.directory / script).lexically_normal();
    const std::string name =
        fs::exists(file) || script.starts_with("/") ? get_tree_relative_name(tree, file) : "";
    scripts.push_back(name.empty() ? "<outside>/" + get_path_suffix(file, 1) : name);
  }
  return scripts;
}

// The directory of a unity file depends on CMake's version and settings, so it is not in the name.
bool is_unity_file(const BuildTree& tree, const fs::path& file) {
  return is_within(file, tree.build_dir) &&
         matches_any_glob({"*.dir/Unity/unity_*", "*/.o/*/Unity/unity_*"}, file);
}

// Fails unless both lists hold the same items.
IdentityMatch compare_items(std::string_view field, const std::vector<std::string>& recorded,
                            const std::vector<std::string>& present) {
  const auto subtract = [](std::vector<std::string> items, const std::vector<std::string>& others) {
    std::erase_if(items, [&](const auto& item) { return std::ranges::contains(others, item); });
    return join(items);
  };
  const std::string removed = subtract(recorded, present);
  const std::string added = subtract(present, recorded);
  if (removed.empty() && added.empty()) return {};
  return std::unexpected(std::format("{}: {} there, {} here", field,
                                     removed.empty() ? "none" : removed,
                                     added.empty() ? "none" : added));
}

std::vector<std::string> strip_unknown_values(std::vector<std::string> definitions) {
  for (std::string& definition : definitions) definition = replace_all(definition, "=?", "");
  return definitions;
}

IdentityMatch compare_definitions(const BuildIdentity& old, const BuildIdentity& present) {
  const std::vector<std::string> recorded = strip_unknown_values(old.definitions);
  std::vector<std::string> definitions = present.definitions;
  // Format 1 left out definitions by the look of their values.
  std::erase_if(definitions, [&](const std::string& definition) {
    return !old.variables && definition.ends_with("=?") &&
           !std::ranges::contains(recorded, definition.substr(0, definition.size() - 2));
  });
  return compare_items("definitions", recorded, strip_unknown_values(definitions));
}

IdentityMatch compare_headers(const BuildIdentity& old, const BuildTree& tree) {
  std::vector<std::string> names;
  std::vector<std::string> paths;
  for (const std::string& entry : old.headers) {
    const std::string& name = names.emplace_back(entry.substr(entry.find(' ') + 1));
    const fs::path in_build = tree.build_dir / replace_all(name, "<build>/", "");
    const bool in_source = !name.starts_with("<build>/") && fs::exists(tree.source_dir / name);
    paths.push_back(in_source ? tree.source_dir / name : in_build);
  }
  const std::vector<std::string> digests =
      SharedRules(tree.get_cache_variable("CMAKE_COMMAND")).ask_each("header_digest", paths);
  for (std::size_t i = 0; i < names.size(); ++i) {
    // One that is missing may be the undeclared output of a command that has not run yet.
    if (!digests[i].empty() && digests[i] + " " + names[i] != old.headers[i])
      return std::unexpected("another " + names[i]);
  }
  return {};
}

// Whether the user or the SDK has named the board, so that a configured header need not.
bool is_board_named(const fs::path& variant_dir, const LockFile& lock_file) {
  return join(lock_file.identity.variables.value_or(std::vector<std::string>()))
             .contains("BOARD=") ||
         variant_dir.filename() !=
             get_default_variant(lock_file.processor, lock_file.compiler_id, lock_file.config);
}

}  // namespace

std::string get_tree_relative_name(const BuildTree& tree, const fs::path& file) {
  const bool in_source = is_within(file, tree.source_dir);
  if (is_within(file, tree.build_dir) &&
      !(in_source && is_within(tree.source_dir, tree.build_dir))) {
    return "<build>/" + file.lexically_relative(tree.build_dir).string();
  }
  return in_source ? file.lexically_relative(tree.source_dir) : "";
}

std::vector<std::string> get_definitions(const Arguments& command) {
  std::vector<std::string> definitions;
  for (const ParsedArgument& argument : parse_arguments(command)) {
    if (argument.name == "-D") definitions.push_back(replace_all(argument.value, "\n", " "));
  }
  return definitions;
}

std::map<const TranslationUnit*, std::string> get_source_names(
    const BuildTree& tree, const std::vector<const TranslationUnit*>& units) {
  std::map<const TranslationUnit*, std::string> names;
  std::vector<const TranslationUnit*> outside;
  for (const TranslationUnit* unit : units) {
    const fs::path file = unit->source.lexically_normal();
    names[unit] = is_unity_file(tree, file) ? "<unity>/" + get_path_suffix(file, 1)
                                            : get_tree_relative_name(tree, file);
    if (names[unit].empty()) outside.push_back(unit);
  }
  for (std::size_t length = 1; !outside.empty(); ++length) {
    const auto key = [&](const TranslationUnit* unit) {
      return std::pair(unit->target, get_path_suffix(unit->source.lexically_normal(), length));
    };
    std::map<std::pair<std::string, std::string>, int> uses;
    for (const TranslationUnit* unit : units) ++uses[key(unit)];
    std::erase_if(outside, [&](const TranslationUnit* unit) {
      names[unit] = "<outside>/" + key(unit).second;
      return uses[key(unit)] == 1 || length >= split(unit->source.native(), "/").size();
    });
  }
  return names;
}

LockFile identify_build(const BuildTree& tree, const Target& target,
                        const std::vector<const TranslationUnit*>& own_units) {
  LockFile lock_file{.target = target.name, .config = tree.config, .processor = tree.processor};
  const bool any_cxx =
      std::ranges::any_of(own_units, [](auto* unit) { return unit->language == "c++"; });
  lock_file.language =
      (any_cxx && tree.languages.contains("CXX")) || !tree.languages.contains("C") ? "CXX" : "C";
  lock_file.compiler_id = tree.languages.at(lock_file.language).id;
  lock_file.compiler_version = tree.languages.at(lock_file.language).version;
  lock_file.identity.machine_flags =
      intersect_over_units(own_units, [](const TranslationUnit& unit) {
        Arguments flags = get_machine_flags(unit.arguments);
        std::erase_if(flags, [](const std::string& flag) { return flag.contains("/"); });
        return flags;
      });
  const SharedRules rules(tree.get_cache_variable("CMAKE_COMMAND"));
  lock_file.identity.definitions = rules.collect(
      "normalize_definition", intersect_over_units(own_units, [](const TranslationUnit& unit) {
        return get_definitions(unit.arguments);
      }));
  std::vector<std::string> variables;
  variables.reserve(tree.cache.size());
  for (const auto& [name, value] : tree.cache) variables.push_back(name + "=" + value);
  lock_file.identity.variables = rules.collect("normalize_board_variable", variables);
  lock_file.identity.linker_scripts = find_linker_scripts(tree, target);
  return lock_file;
}

IdentityMatch match_identity(const fs::path& variant_dir, const LockFile& old,
                             const LockFile& present, const BuildTree* tree) {
  std::vector<IdentityMatch> matches = {
      compare_items("processor", {old.processor}, {present.processor}),
      compare_items("compiler", {old.compiler_id}, {present.compiler_id}),
      compare_items("configuration", {to_lower(old.config)}, {to_lower(present.config)}),
      compare_items("machine flags", old.identity.machine_flags, present.identity.machine_flags),
      compare_definitions(old.identity, present.identity),
      compare_items("linker scripts", old.identity.linker_scripts,
                    present.identity.linker_scripts)};
  if (old.identity.variables && present.identity.variables) {
    matches.push_back(
        compare_items("variables", *old.identity.variables, *present.identity.variables));
  }
  if (tree != nullptr && !is_board_named(variant_dir, old)) {
    matches.push_back(compare_headers(old.identity, *tree));
  }
  std::vector<std::string> reasons;
  for (const IdentityMatch& match : matches) {
    if (!match) reasons.push_back(match.error());
  }
  if (reasons.empty()) return {};
  return std::unexpected(join(reasons, "; "));
}

}  // namespace smartest
