// Reads the Makefile generator's build.make and flags.make. They use only plain variables and
// explicit rules; asking Make with -n instead would run every recipe that mentions $(MAKE).
#include "project/edges.h"

namespace smartest {
namespace {

using Variables = std::map<std::string, std::string>;

std::string expand_variables(std::string_view text, const Variables& variables) {
  std::string expanded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t close = text.substr(i).starts_with("$(") ? text.find(')', i) : text.npos;
    if (close != text.npos) {
      const auto found = variables.find(std::string(text.substr(i + 2, close - i - 2)));
      if (found != variables.end()) expanded += found->second;
      i = close;
    } else {
      expanded += text[i];
      if (text.substr(i).starts_with("$$")) ++i;
    }
  }
  return expanded;
}

std::vector<fs::path> resolve_paths(const std::string& text, const Variables& variables,
                                    const BuildTree& tree) {
  std::vector<fs::path> paths;
  const std::string expanded = replace_all(expand_variables(text, variables), "\\#", "#");
  for (const std::string& word : split(replace_all(expanded, "\\ ", "\n"), " "))
    paths.push_back(resolve_path(tree.build_dir, replace_all(word, "\n", " ")));
  return paths;
}

// The link's own commands are in a script, with no quoting for Make.
void add_recipe_line(Edge& edge, const std::string& line) {
  std::vector<std::string>& lines = edge.script.lines;
  // Before an archive is made, the old one is deleted by a script.
  if (line.contains("cmake_clean_target.cmake") || line.contains(" -E cmake_depends ")) return;
  if (!line.contains(" -E cmake_link_script ")) {
    lines.push_back(line);
    return;
  }
  const std::string go_there = line.starts_with("cd ") ? line.substr(0, line.find(" && ") + 4) : "";
  for (const std::string& command :
       split(read_file(edge.makefile.parent_path() / "link.txt"), "\n"))
    lines.push_back(go_there + command);
}

// Make adds up the rules of one file.
std::map<fs::path, Edge> read_target_makefile(const BuildTree& tree, const fs::path& directory) {
  std::string text = read_file(directory / "build.make");
  if (fs::exists(directory / "flags.make")) text.insert(0, read_file(directory / "flags.make"));
  Variables variables;
  std::map<fs::path, Edge> rules;
  Edge* rule = nullptr;
  for (const std::string& line : split(text, "\n")) {
    const std::size_t name_end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    const std::size_t colon = (line + " ").find(": ");
    if (line.starts_with("\t@") || line.starts_with("#")) continue;
    if (line.starts_with("\t")) {
      if (rule != nullptr) add_recipe_line(*rule, expand_variables(line.substr(1), variables));
    } else if (name_end != line.npos && line.compare(name_end, 2, " =") == 0) {
      const std::string value =
          replace_all(std::string(trim(line.substr(name_end + 2))), "\\#", "#");
      variables[line.substr(0, name_end)] = expand_variables(value, variables);
    } else if (colon == line.npos || line.starts_with(".PHONY") || line.starts_with('%')) {
      rule = nullptr;
    } else if (const auto outputs = resolve_paths(line.substr(0, colon), variables, tree);
               !outputs.empty()) {
      rule = &rules
                  .try_emplace(outputs[0],
                               Edge{outputs, {}, {}, {tree.build_dir}, directory / "build.make"})
                  .first->second;
      for (fs::path& input : resolve_paths(line.substr(colon + 1), variables, tree))
        rule->inputs.push_back(std::move(input));
    }
  }
  return rules;
}

// For each target's <directory>/all, those of the targets that are built before it.
std::map<fs::path, std::vector<fs::path>> read_target_order(const BuildTree& tree) {
  std::map<fs::path, std::vector<fs::path>> order;
  const Variables variables{{"EQUALS", "="}};
  for (const std::string& line : split(read_file(tree.build_dir / "CMakeFiles/Makefile2"), "\n")) {
    const std::size_t colon = line.find("/all: ");
    if (colon == std::string::npos || !line.ends_with("/all")) continue;
    order[resolve_paths(line.substr(0, colon + 4), variables, tree).at(0)].push_back(
        resolve_paths(line.substr(colon + 6), variables, tree).at(0));
  }
  return order;
}

}  // namespace

std::vector<Edge> read_makefile_edges(const BuildTree& tree) {
  std::map<fs::path, std::vector<fs::path>> order = read_target_order(tree);
  std::vector<Edge> edges;
  for (const fs::path directory :
       split(read_file(tree.build_dir / "CMakeFiles/TargetDirectories.txt"), "\n")) {
    if (!fs::exists(directory / "build.make")) continue;
    std::map<fs::path, Edge> rules = read_target_makefile(tree, directory);
    // Make runs `depend`, which makes the generated sources, and then `build`.
    const fs::path all = directory / "all", depend = directory / "depend",
                   start = directory / "start";
    edges.push_back({.outputs = {start}, .order_only = order[all]});
    edges.push_back({.outputs = {all}, .order_only = {start, depend, directory / "build"}});
    for (auto& [output, rule] : rules) {
      rule.order_only = {start};
      if (is_within(output, directory) && output != depend) rule.order_only.push_back(depend);
      edges.push_back(std::move(rule));
    }
  }
  return edges;
}

}  // namespace smartest
