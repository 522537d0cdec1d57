#include "project/post_build_filter.h"

#include <algorithm>

#include "project/slice.h"

namespace smartest {
namespace {

std::string escape_ninja_path(const std::string& path) {
  return replace_all(replace_all(replace_all(path, "$", "$$"), " ", "$ "), ":", "$:");
}

bool has_output(const std::string& statement, const std::string& path) {
  const std::string outputs = statement.substr(0, statement.find(": ")) + ' ';
  return outputs.contains(' ' + escape_ninja_path(path) + ' ');
}

std::string remove_ninja_post_build(const std::string& text, const BuildTree& tree,
                                    const std::vector<const Target*>& retained_targets) {
  std::string filtered;
  std::string statement;
  const auto is_statement_output = [&](const Target* target) {
    return has_output(statement, get_build_tool_path(tree, target->output));
  };
  for (const std::string& line : split(text, "\n")) {
    if (line.starts_with("build ")) statement = line;
    const bool is_removed = line.starts_with("  POST_BUILD = ") &&
                            std::ranges::none_of(retained_targets, is_statement_output);
    filtered += is_removed ? "  POST_BUILD = :\n" : line + '\n';
  }
  return filtered;
}

// POST_BUILD is what follows the link script in a Make rule.
std::string remove_make_post_build(const std::string& text) {
  std::string filtered;
  bool after_link = false;
  for (const std::string& line : split(text, "\n")) {
    after_link = after_link && line.starts_with('\t');
    if (!after_link || line.contains(" -E cmake_symlink_")) filtered += line + '\n';
    after_link = after_link || line.contains(" -E cmake_link_script ");
  }
  return filtered;
}

}  // namespace

PostBuildFilter::PostBuildFilter(const Project& project, const Target& target)
    : tree_(project.tree) {
  std::set<fs::path> files;
  if (tree_.uses_ninja()) {
    files = {tree_.build_dir / "build.ninja",
             tree_.build_dir / ("CMakeFiles/impl-" + tree_.config + ".ninja")};
  }
  for (const Action* action : collect_predecessors(get_producing_actions(target))) {
    if (!action->makefile.empty()) files.insert(action->makefile);
  }
  for (const fs::path& file : files) {
    if (fs::exists(file)) generated_files_[file] = read_file(file);
  }
}

void PostBuildFilter::write_build_files(const std::vector<const Target*>& retained_targets) const {
  for (const auto& [file, text] : generated_files_) {
    const bool is_retained = std::ranges::any_of(
        retained_targets, [&](const Target* target) { return target->action->makefile == file; });
    write_atomically(file, tree_.uses_ninja()
                               ? remove_ninja_post_build(text, tree_, retained_targets)
                           : is_retained ? text
                                         : remove_make_post_build(text));
  }
}

}  // namespace smartest
