#include "search/predict.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <print>

#include "config/flag_prober.h"
#include "driver/sources.h"
#include "source/features.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {
namespace {

struct SourcePrediction {
  std::vector<Value> values;
  std::string no_features;  // Why not, where libclang failed.
};

// Asking the compiler about the whole catalogue takes seconds, so only the answer is checked.
SearchSpace create_unprobed_space(const SelectedSource& source, const Compiler& compiler) {
  const SpaceRequest request{.compiler = compiler,
                             .language = source.unit.language,
                             .compile_flags = source.unit.arguments,
                             .kind = "object",
                             .forbid = source.forbid};
  const FlagProber takes_all = [](auto& values) { return std::vector<bool>(values.size(), true); };
  return select_space(request, takes_all).space.without_image_wide();
}

SourcePrediction predict_for_source(const SelectedSource& source, const Compiler& compiler,
                                    const Model& model, const std::string& strategy) {
  SourcePrediction prediction;
  const TranslationUnit& unit = source.unit;
  const std::optional<SourceFeatures> features = extract_source_features(
      {unit.arguments, unit.directory}, unit.source, &prediction.no_features);
  const SearchSpace space = create_unprobed_space(source, compiler);
  const Predictor predictor(&model, space, features ? features->file : std::vector<double>{});
  Candidate predicted;
  if (strategy == "tree") {
    predicted = predictor.predict_by_trees();
  } else if (const auto neighbours = predictor.get_neighbour_solutions(); !neighbours.empty()) {
    predicted = predictor.complete_solution(neighbours[0][0]);
  }
  // What was learned holds on top of -Os.
  if (std::ranges::none_of(unit.arguments, [](auto& flag) { return flag.starts_with("-O"); })) {
    prediction.values.push_back({{"-Os"}});
  }
  for (const auto [option, value] : predicted.choices()) {
    prediction.values.push_back(space.options[option].values[value]);
  }
  return prediction;
}

Arguments filter_supported_flags(const std::vector<Value>& values, const FlagProber& supported) {
  const std::vector<bool> answers = supported(values);
  Arguments flags;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (answers[i]) flags.append_range(values[i].compile);
  }
  return flags;
}

void predict_flags(const ParsedOptions& arguments) {
  const std::string strategy = to_lower(trim(arguments.one("strategy", "tree")));
  if (strategy != "tree" && strategy != "nearest") {
    throw Error("--strategy is tree or nearest here, not '{}'. Others need 'smartest tune'.",
                strategy);
  }
  std::optional<Model> own_model;
  if (arguments.given("model")) own_model = load_model(arguments.one("model"));
  const std::vector<SelectedSource> sources = select_sources(arguments, Sources::kTuned);

  const TemporaryDirectory directory;
  NinjaRunner runner(directory.path() / "scratch", find_ninja_on_path(),
                     static_cast<int>(get_core_count()));
  Cache cache(directory.path() / "cache");
  Executor executor(runner, cache);
  std::vector<Compiler> compilers;
  compilers.reserve(sources.size());
  for (const SelectedSource& source : sources)
    compilers.push_back(executor.scanner.get_compiler(source.unit));
  std::vector<SourcePrediction> predictions(sources.size());
  parallel_for(sources.size(), [&](std::size_t i) {
    const Model& model = own_model ? *own_model : get_shipped_model(compilers[i]);
    predictions[i] = predict_for_source(sources[i], compilers[i], model, strategy);
  });

  nlohmann::ordered_json listing{{"format", 1}, {"files", nlohmann::json::array()}};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto& [values, no_features] = predictions[i];
    const Arguments flags =
        filter_supported_flags(values, create_flag_prober(executor, sources[i].unit));
    listing["files"].push_back(
        {{"file", sources[i].name}, {"flags", flags}, {"from_features", no_features.empty()}});
    if (!arguments.given("json")) std::print("{}: {}\n", sources[i].name, shell_join(flags));
    if (!no_features.empty()) {
      std::print(stderr, "smartest: {} gets the general prior, as libclang cannot parse it: {}\n",
                 sources[i].name, no_features);
    }
  }
  if (arguments.given("json")) {
    std::print("{}\n", listing.dump(1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
}

}  // namespace

Subcommand make_predict_command() {
  std::vector<Parameter> parameters =
      make_source_parameters({"--forbid", "--exclude-sources", "--exclude-targets", "--model"});
  parameters.push_back({"--strategy", "NAME", "tree or nearest (tree)"});
  return {"predict",
          "Guess each file's best flags from its features, with no search",
          "smartest predict -B build --target firmware\n"
          "  smartest predict main.c --compiler arm-none-eabi-gcc -- -mcpu=cortex-m4 -mthumb -Os",
          parameters,
          predict_flags,
          true};
}

}  // namespace smartest
