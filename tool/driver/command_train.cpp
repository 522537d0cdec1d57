#include "driver/train.h"

#include <print>

#include "driver/command_line.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {
namespace {

int parse_count(const ParsedOptions& arguments, const std::string& key, const std::string& type,
                int fallback) {
  return std::stoi(require_valid_value({.name = "--" + key, .type = type},
                                       arguments.one(key, std::to_string(fallback))));
}

std::deque<TranslationUnit> load_training_units(const fs::path& input, const std::string& config) {
  if (!fs::is_directory(input)) return read_compile_commands(input);
  const Project project(read_build_tree(input, config));
  std::deque<TranslationUnit> units = project.units;
  std::erase_if(units, [](const TranslationUnit& unit) { return unit.language.empty(); });
  return units;
}

double compute_mean_best_gain(const Model& model) {
  double total = 0;
  for (const TrainingFile& file : model.files) {
    if (!file.solutions.empty()) total += file.solutions[0].gain;
  }
  return total / static_cast<double>(model.files.size());
}

void train_and_save(const ParsedOptions& arguments) {
  if (!arguments.given("input") || !arguments.given("output")) {
    throw Error(
        "name what to train on and the model to write: smartest train build --output chip.model");
  }
  const fs::path input = fs::absolute(arguments.one("input"));
  const fs::path output = fs::absolute(arguments.one("output"));
  if (fs::is_directory(output))
    throw Error("--output names a file, but {} is a directory.", output.string());
  const std::deque<TranslationUnit> units = load_training_units(input, arguments.one("config"));
  std::vector<const TranslationUnit*> selected;
  selected.reserve(units.size());
  for (const TranslationUnit& unit : units) selected.push_back(&unit);

  const fs::path directory = fs::is_directory(input) ? input : input.parent_path();
  Training training{
      .budget = parse_count(arguments, "budget", "training_build_count", 100),
      .jobs = parse_count(arguments, "jobs", "job_count", static_cast<int>(get_core_count())),
      .cache_dir = fs::absolute(arguments.one("cache_dir", directory / "smartest/.cache"))};
  if (const std::string known = arguments.one("extend"); known == "shipped" && !units.empty()) {
    std::vector<std::string> driver{units[0].arguments[0]};
    driver.append_range(get_machine_flags(units[0].arguments));
    training.known = get_shipped_model(identify_compiler({driver, units[0].directory}));
  } else if (!known.empty()) {
    training.known = load_model(known);
  }

  const Model model = train(selected, training);
  save_model(model, output);
  std::print("Wrote {}: {}, which shrank by {:.1f}% on average. Tune with it by --model.\n",
             output.string(), format_count(std::ssize(model.files), "file"),
             100 * compute_mean_best_gain(model));
}

}  // namespace

Subcommand make_train_command() {
  return {
      "train",
      "Learn which options pay for a compiler and chip",
      "smartest train build --extend shipped --output chip.model",
      {{"input", "PATH", "A built CMake tree, or a compile_commands.json"},
       {"-o,--output", "FILE", "The model to write"},
       {"--extend", "MODEL", "A model to add to: a file, or 'shipped'"},
       {"--budget", "BUILDS", "For each file (100); with 0, learn from the tree's tunings alone"},
       {"--config", "NAME", "The configuration, where the tree has several"},
       {"-j,--jobs", "N", "Compiles at a time (all cores)"},
       {"--cache-dir", "DIR", "The fitness cache (smartest/.cache in or beside the input)"}},
      train_and_save};
}

}  // namespace smartest
