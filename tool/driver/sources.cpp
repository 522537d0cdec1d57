#include "driver/sources.h"

#include <algorithm>

#include "project/commands.h"
#include "support/error.h"

namespace smartest {
namespace {

std::vector<SelectedSource> read_standalone_sources(const ParsedOptions& arguments) {
  std::vector<SelectedSource> sources;
  for (const std::string& file : arguments.many("file")) {
    Arguments command = shell_split(arguments.one("compiler", "cc"));
    if (command.empty() || (find_program(command[0]).empty() && !fs::exists(command[0]))) {
      throw Error("there is no compiler '{}'. Name one with --compiler.", join(command));
    }
    command.append_range(arguments.many("--"));
    command.insert(command.end(), {"-o", "unused.o", "-c", file});
    const std::optional<TranslationUnit> unit = read_unit({command, fs::current_path()}, {});
    if (!unit || unit->language.empty()) {
      throw Error("{} is not a C or C++ source, going by its name. Add '-- -x c' if it is.", file);
    }
    sources.push_back({file, *unit, arguments.many("forbid")});
  }
  return sources;
}

std::vector<SelectedSource> collect_tree_sources(const ParsedOptions& arguments, Sources which) {
  const ProjectSnapshot snapshot(parse_request(arguments));
  std::vector<SelectedSource> sources;
  for (const Target* target : snapshot.targets()) {
    const std::optional<TuningJob> job =
        which == Sources::kTuned ? std::optional(snapshot.create_job(*target)) : std::nullopt;
    const std::vector<const TranslationUnit*> units = job ? job->target.tuned : get_units(*target);
    for (const TranslationUnit* unit : units) {
      if (unit->language.empty()) continue;
      const fs::path name =
          unit->source.lexically_normal().lexically_proximate(snapshot.tree().source_dir);
      sources.push_back({name, *unit, job ? job->settings.forbid : std::vector<std::string>{}});
    }
  }
  if (!arguments.given("file")) return sources;

  std::vector<SelectedSource> named;
  for (const std::string& file : arguments.many("file")) {
    const auto found = std::ranges::find_if(sources, [&](const SelectedSource& source) {
      std::error_code not_generated_yet;
      return fs::equivalent(source.unit.source, file, not_generated_yet);
    });
    if (found == sources.end())
      throw Error("{} is not among the chosen targets' files, or is left alone.", file);
    named.push_back(*found);
  }
  return named;
}

}  // namespace

std::vector<Parameter> make_source_parameters(std::vector<std::string> keywords) {
  keywords.emplace_back("--target");  // An empty list would mean every keyword.
  std::vector<Parameter> parameters = make_target_parameters(keywords);
  parameters.push_back({"--compiler", "COMMAND", "For files outside a build tree (cc)"});
  parameters.push_back({"--json", "", "Print JSON", Parameter::Takes::kNothing});
  parameters.push_back({"file", "FILE", "Sources; without -B or --target, their flags follow --",
                        Parameter::Takes::kMany});
  return parameters;
}

std::vector<SelectedSource> select_sources(const ParsedOptions& arguments, Sources which) {
  for (const std::string& file : arguments.many("file")) {
    if (!fs::is_regular_file(file)) throw Error("there is no file '{}'.", file);
  }
  const bool in_tree = arguments.given("build") || arguments.given("target");
  if (arguments.given("file") && !in_tree) return read_standalone_sources(arguments);
  if (arguments.given("--") || arguments.given("compiler")) {
    throw Error("a compiler and flags go with named files; a build tree has its own.");
  }
  return collect_tree_sources(arguments, which);
}

}  // namespace smartest
