#include "lockfile/shared_rules.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "config/catalogue.h"
#include "lockfile/cmake_syntax.h"
#include "support/error.h"
#include "support/process.h"
#include "toolchain/settings.h"

namespace smartest {

SharedRules::SharedRules(const std::string& cmake, std::string setup)
    : cmake_(cmake.empty() ? "cmake" : cmake), setup_(std::move(setup)) {}

std::vector<std::string> SharedRules::ask(const std::string& function,
                                          const std::vector<std::vector<std::string>>& rows) const {
  if (rows.empty()) return {};
  std::map<std::vector<std::string>, std::size_t> line_indices;
  std::string queries = setup_;
  for (const std::vector<std::string>& row : rows) {
    if (!line_indices.emplace(row, line_indices.size()).second) continue;
    queries += std::format("_smartest_{}(result", function);
    for (const std::string& argument : row) queries += " \"" + cmake_escape(argument) + "\"";
    queries += ")\n_smartest_write_result()\n";
  }
  const TemporaryDirectory directory;
  write_file(directory.path() / "queries.cmake", queries);
  const ProcessResult exit = run({{cmake_, "-DQUERY_DIR=" + directory.path().string(), "-P",
                                   get_data_file("cmake/probe/query.cmake")}});
  if (!exit.ok()) {
    throw Error("{} could not run Smartest's script. Put CMake 4.4 or later on PATH.\n{}", cmake_,
                exit.output);
  }
  const std::vector<std::string> lines = split(read_file(directory.path() / "results"), "\n");
  std::vector<std::string> results;
  results.reserve(rows.size());
  for (const std::vector<std::string>& row : rows)
    results.push_back(lines.at(line_indices[row]).substr(1));
  return results;
}

std::vector<std::string> SharedRules::ask_each(const std::string& function,
                                               const Arguments& arguments) const {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(arguments.size());
  for (const std::string& argument : arguments) rows.push_back({argument});
  return ask(function, rows);
}

std::vector<std::string> SharedRules::collect(const std::string& function,
                                              const Arguments& arguments) const {
  const std::vector<std::string> results = ask_each(function, arguments);
  std::set<std::string> distinct(results.begin(), results.end());
  distinct.erase("");
  return {distinct.begin(), distinct.end()};
}

std::string format_cmake_list(const std::vector<std::string>& words) {
  std::vector<std::string> items = words;
  for (std::string& item : items) {
    std::ranges::replace_if(
        item, [](char letter) { return std::string_view(";[]\\\n").contains({&letter, 1}); }, '_');
  }
  return join(items, ";");
}

std::string format_flag_conflicts() {
  std::map<std::string, std::set<std::string>> conflicts;
  for (const char* family : {"gcc", "clang"}) {
    for (const Rule& rule : get_shipped_catalogue(family)) {
      if (rule.unless.empty()) continue;
      for (const Value& value : rule.option.values) {
        Arguments flags = value.compile;
        flags.append_range(value.link);
        for (const std::string& setting : normalize_flags(flags)) {
          // Every other level conflicts with a level anyway.
          if (setting.starts_with("-O")) continue;
          const std::string key = setting.starts_with("-U") ? setting : get_flag_key(setting);
          conflicts[key].insert(rule.unless.begin(), rule.unless.end());
        }
      }
    }
  }
  std::string text = "# The project's flags that rule out a tuned one of another name.\n";
  for (const auto& [subject, globs] : conflicts) {
    text += std::format("set_property(GLOBAL PROPERTY{}{})\n",
                        cmake_arguments({"_SMARTEST_RIVALS_" + subject}),
                        cmake_arguments({globs.begin(), globs.end()}));
  }
  return text;
}

}  // namespace smartest
