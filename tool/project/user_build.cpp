#include <algorithm>

#include "project/slice.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {

std::string get_build_tool_path(const BuildTree& tree, const fs::path& file) {
  return is_within(file, tree.build_dir) ? file.lexically_relative(tree.build_dir) : file;
}

void build_in_users_tree(const BuildTree& tree, const std::vector<const Action*>& actions,
                         bool keep_going) {
  // Ninja takes all at once. Make has a file for each target, whose rules know no other's.
  std::vector<std::pair<fs::path, std::vector<std::string>>> runs;
  for (const Action* action : actions) {
    if (action->kind == Action::Kind::kGroup) continue;
    if (runs.empty() || runs.back().first != action->makefile)
      runs.emplace_back(action->makefile, std::vector<std::string>{});
    runs.back().second.push_back(get_build_tool_path(tree, action->outputs[0]));
  }
  for (const auto& [makefile, files] : runs) {
    Arguments arguments;
    if (!tree.uses_ninja())
      arguments = {"-j" + std::to_string(get_core_count()), "-f",
                   get_build_tool_path(tree, makefile)};
    if (keep_going) arguments.emplace_back(tree.uses_ninja() ? "-k0" : "-k");
    try {
      // This target scans the sources, so that Make knows their headers.
      if (!tree.uses_ninja()) {
        std::vector<std::string> scan = arguments;
        scan.push_back(get_build_tool_path(tree, makefile.parent_path() / "depend"));
        if (std::ranges::any_of(files, [](auto& file) { return matches_glob("*.o*", file); }))
          run_build_tool(tree, scan);
      }
      arguments.append_range(files);
      run_build_tool(tree, arguments);
    } catch (const Error&) {
      if (!keep_going) throw;
    }
  }
}

}  // namespace smartest
