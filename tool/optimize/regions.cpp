#include "optimize/regions.h"

#include "search/model.h"
#include "search/strategies.h"
#include "source/features.h"
#include "support/parallel.h"

namespace smartest {
namespace {

const Model& load_user_model(const fs::path& file) {
  static std::map<fs::path, Model> models;
  if (!models.contains(file)) models[file] = load_model(file);
  return models[file];
}

}  // namespace

RegionProblem RegionContext::create_problem(CodeRegion region,
                                            std::shared_ptr<const SearchSpace> space,
                                            const TranslationUnit& model_unit) const {
  Hasher seed;
  seed.add(settings.seed).add(target.cmake_target->name).add(region.get_name(target));
  return {std::move(region),
          {.space = std::move(space),
           .seed = seed.digest().low,
           .model = settings.model.empty()
                        ? &get_shipped_model(executor.scanner.get_compiler(model_unit))
                        : &load_user_model(settings.model)}};
}

void RegionContext::add_strategy_inputs(std::vector<RegionProblem>& problems,
                                        const TranslationUnit& typical_unit) const {
  const NamedStrategy& strategy = find_strategy(settings.strategy);
  parallel_for(problems.size(), [&](std::size_t i) {
    const CodeRegion& region = problems[i].region;
    if (strategy.needs_features) {
      const TranslationUnit& unit = region.is_image() ? typical_unit : *region.units[0];
      if (auto features = extract_source_features({unit.arguments, unit.directory}, unit.source))
        problems[i].problem.features = std::move(features->file);
    }
    if (!strategy.needs_unoptimised_cost) return;
    TuningConfig& unoptimised = problems[i].unoptimised.emplace();
    for (const TranslationUnit* unit : region.is_image() ? target.tuned : region.units) {
      unoptimised.add(
          {CodeRegion::from_unit(*unit), std::string(kLevelOption), Arguments{"-O0", "-w"}});
    }
  });
}

bool is_cross_function_option(const Option& option) {
  return option.name == kLevelOption ||
         matches_any_glob({"*inlin*", "*ipa-*", "*large-*", "*section-anchors", "*devirt*",
                           "*merge-*constants", "*distribute-patterns", "-m*"},
                          option.name);
}

}  // namespace smartest
