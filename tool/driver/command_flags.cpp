#include <nlohmann/json.hpp>

#include <print>
#include "driver/build_environment.h"
#include "driver/command_line.h"
#include "optimize/search_spaces.h"
#include "report/wording.h"
#include "support/error.h"

namespace smartest {
namespace {

void print_space_as_json(const SearchSpace& space, const std::vector<Omission>& omitted) {
  nlohmann::ordered_json listing{{"format", 1},
                                 {"options", nlohmann::json::array()},
                                 {"passes", space.passes},
                                 {"omitted", nlohmann::json::array()}};
  for (const Option& option : space.options) {
    nlohmann::ordered_json entry{{"name", option.name},
                                 {"class", option.option_class},
                                 {"image_wide", option.image_wide},
                                 {"on_by_default", option.on_by_default},
                                 {"per_function", option.per_function}};
    for (const Value& value : option.values)
      entry["values"].push_back({{"compile", value.compile}, {"link", value.link}});
    listing["options"].push_back(entry);
  }
  for (const Omission& omission : omitted)
    listing["omitted"].push_back({{"flag", omission.flag}, {"reason", omission.reason}});
  std::print("{}\n", listing.dump(1));
}

void print_space(const std::string& target, const SearchSpace& space,
                 const std::vector<Omission>& omitted) {
  std::int64_t values = 0;
  for (const Option& option : space.options) values += std::ssize(option.values) - 1;
  std::print("Tried on {}: {} with {}\n", target, format_count(std::ssize(space.options), "option"),
             format_count(values, "value"));
  for (const Option& option : space.options) {
    std::vector<std::string> names;
    for (std::size_t i = 1; i < option.values.size(); ++i) names.push_back(option.values[i].name());
    std::print("  {:<17}{}{}\n", option.option_class, join(names, " | "),
               option.image_wide ? "  (whole image)" : "");
  }
  if (!space.passes.empty()) std::print("Passes: {}\n", join(space.passes));
  std::print("Not tried:\n");
  for (const Omission& omission : omitted) std::print("  {}: {}\n", omission.flag, omission.reason);
}

void list_flags(const ParsedOptions& arguments) {
  const ProjectSnapshot snapshot(parse_request(arguments));
  if (arguments.given("json") && snapshot.targets().size() > 1)
    throw Error("--json lists one target. Name it with --target.");
  for (const Target* target : snapshot.targets()) {
    const TuningJob job = snapshot.create_job(*target);
    const TranslationUnits& units = job.target.tuned;
    BuildEnvironment environment(job, snapshot.tree().get_work_directory() / ".scratch");
    // A file that cannot be preprocessed yet, for lack of a generated header, still has options.
    environment.executor.scanner.try_scan_units(units);
    const RejectedFlags no_rejections;
    const SearchSpaces spaces(
        job.target, job.get_search_settings(), environment.executor, no_rejections,
        {.lto = job.target.uses_lto, .passes = job.settings.scope == Scope::kPasses});
    SearchSpace space = spaces.get_shared_space();
    if (!units.empty()) space.passes = spaces.get_unit_space(*units[0])->passes;
    if (arguments.given("json"))
      print_space_as_json(space, spaces.collect_omissions());
    else
      print_space(target->name, space, spaces.collect_omissions());
  }
}

}  // namespace

Subcommand make_flags_command() {
  std::vector<Parameter> parameters =
      make_target_parameters({"--scope", "--allow", "--forbid", "--exclude-sources",
                              "--exclude-targets", "--jobs", "--cache-dir"});
  parameters.push_back({"--json", "", "Print JSON", Parameter::Takes::kNothing});
  return {"flags", "List what would be tried, and why not the rest",
          "smartest flags -B build --target firmware", parameters, list_flags};
}

}  // namespace smartest
