#include <algorithm>
#include <nlohmann/json.hpp>

#include "project/commands.h"
#include "project/edges.h"
#include "support/error.h"

namespace smartest {
namespace {

// Only tools that leave Ninja's logs alone may be used: we usually run inside that Ninja.
std::string ask_ninja(const BuildTree& tree, const std::vector<std::string>& tool) {
  Arguments command = tree.get_build_tool();
  command.append_range(tool);
  ProcessResult exit = run({command, tree.build_dir});
  if (!exit.ok()) {
    throw Error("Ninja cannot read {}. Configure it again.\n{}", tree.build_dir.string(),
                exit.output);
  }
  return std::move(exit.output);
}

nlohmann::json parse_commands(const std::string& text, const std::string& origin) {
  nlohmann::json entries = nlohmann::json::parse(text, nullptr, false);
  const auto is_valid_entry = [](const nlohmann::json& entry) {
    const auto is_string = [](const nlohmann::json& value) { return value.is_string(); };
    return entry.is_object() && std::ranges::all_of(entry.items(), [&](const auto& item) {
             return item.key() == "arguments"
                        ? item.value().is_array() && std::ranges::all_of(item.value(), is_string)
                        : is_string(item.value());
           });
  };
  if (!entries.is_array() || !std::ranges::all_of(entries, is_valid_entry)) {
    throw Error(
        "{} is not a complete JSON compilation database. Free some disk space and configure "
        "again. If there is enough, check that all paths and flags are UTF-8.",
        origin);
  }
  return entries;
}

// `ninja -t graph` draws files as labelled nodes. An edge is an arrow between two files, or an
// ellipse with arrows in and out; a dotted arrow is an order-only input.
std::vector<Edge> parse_graphviz_edges(const std::string& drawing, const fs::path& build_dir) {
  std::map<std::string, fs::path> files;
  std::vector<std::tuple<std::string, std::string, bool>> arrows;
  std::set<std::string> groups;
  for (const std::string& line : split(drawing, "\n")) {
    if (!line.starts_with('"')) continue;
    const std::size_t end = line.find('"', 1);
    const std::string node = line.substr(1, end - 1);
    const std::string rest = line.substr(end + 1);
    constexpr std::string_view kArrow = " -> \"", kLabel = " [label=\"";
    if (rest.starts_with(kArrow)) {
      const std::size_t length = rest.find('"', kArrow.size()) - kArrow.size();
      arrows.emplace_back(node, rest.substr(kArrow.size(), length), rest.contains("style=dotted"));
      if (rest.contains("\" phony\"")) groups.insert(std::get<1>(arrows.back()));
    } else if (rest.starts_with(" [label=\"phony\", shape")) {
      groups.insert(node);
    } else if (rest.ends_with("\"]")) {
      files[node] =
          resolve_path(build_dir, rest.substr(kLabel.size(), rest.size() - kLabel.size() - 2));
    }
  }
  std::vector<Edge> edges;
  std::map<std::string, std::size_t> indices;
  const auto edge_at = [&](const std::string& node) -> Edge& {
    const auto [index, is_new] = indices.emplace(node, edges.size());
    // compdb leaves out a command with no input. It reads no tuned code, so its text is not needed.
    if (is_new)
      edges.push_back(
          {.script = {build_dir, groups.contains(node) ? std::vector<std::string>{}
                                                       : std::vector<std::string>{":"}}});
    return edges[index->second];
  };
  for (const auto& [from, to, dotted] : arrows) {
    if (!files.contains(from)) {
      edge_at(from).outputs.push_back(files[to]);
      continue;
    }
    Edge& edge = edge_at(to);
    // A plain arrow does not show its kind, and a group passes on no contents.
    (dotted || groups.contains(to) ? edge.order_only : edge.inputs).push_back(files[from]);
    if (files.contains(to)) edge.outputs.push_back(files[to]);
  }
  return edges;
}

}  // namespace

std::vector<Edge> read_ninja_edges(const BuildTree& tree) {
  std::map<fs::path, std::string> commands;
  for (const auto& entry :
       parse_commands(ask_ninja(tree, {"-t", "compdb", "-x"}), "Ninja's answer"))
    commands[resolve_path(tree.build_dir, entry.value("output", ""))] = entry.value("command", "");
  // With no names it would draw only the default targets.
  std::vector<std::string> draw{"-t", "graph"};
  for (const std::string& root : split(ask_ninja(tree, {"-t", "targets", "depth", "1"}), "\n"))
    draw.push_back(root.substr(0, root.rfind(": ")));
  std::vector<Edge> edges = parse_graphviz_edges(ask_ninja(tree, draw), tree.build_dir);
  for (Edge& edge : edges) {
    // compdb names only the first output.
    for (const fs::path& output : edge.outputs) {
      const auto command = commands.find(output);
      if (command != commands.end() && !command->second.empty())
        edge.script.lines = {command->second};
    }
  }
  return edges;
}

std::deque<TranslationUnit> read_compile_commands(const fs::path& file) {
  std::deque<TranslationUnit> units;
  for (const auto& entry : parse_commands(read_file(file), file)) {
    const std::vector<std::string> words = entry.contains("arguments")
                                               ? entry["arguments"].get<std::vector<std::string>>()
                                               : shell_split(entry.value("command", ""));
    const fs::path directory =
        resolve_path(fs::absolute(file).parent_path(), entry.value("directory", "."));
    std::optional<TranslationUnit> unit = read_unit({words, directory}, {});
    if (unit && !unit->language.empty()) units.push_back(std::move(*unit));
  }
  return units;
}

}  // namespace smartest
