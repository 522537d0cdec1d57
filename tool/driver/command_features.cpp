#include "source/features.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <print>

#include "driver/sources.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {
namespace {

struct ParsedSource {
  std::string name;
  std::optional<SourceFeatures> features;
  std::string why_not;
};

nlohmann::ordered_json convert_counts_to_json(const std::vector<std::string>& names,
                                              const std::vector<double>& values) {
  nlohmann::ordered_json counts;
  for (std::size_t i = 0; i < names.size(); ++i) counts[names[i]] = std::llround(values[i]);
  return counts;
}

void print_features_as_json(const std::vector<ParsedSource>& sources) {
  auto files = nlohmann::ordered_json::array();
  for (const auto& [name, features, why_not] : sources) {
    if (!features) {
      files.push_back({{"file", name}, {"error", why_not}});
      continue;
    }
    auto functions = nlohmann::ordered_json::array();
    for (const FunctionFeatures& function : features->functions) {
      functions.push_back({{"name", function.name},
                           {"symbol", function.symbol},
                           {"features", convert_counts_to_json(features->names, function.values)}});
    }
    files.push_back({{"file", name},
                     {"features", convert_counts_to_json(features->names, features->file)},
                     {"functions", functions}});
  }
  const nlohmann::ordered_json listing{{"format", 1}, {"files", files}};
  std::print("{}\n", listing.dump(1, ' ', false, nlohmann::json::error_handler_t::replace));
}

// The file's features stand one to a line. A function's share a line, with the zeros left out.
void print_features(const ParsedSource& source) {
  if (!source.features) return;
  const auto& [names, file, functions] = *source.features;
  std::print("{}\n", source.name);
  for (std::size_t i = 0; i < names.size(); ++i) std::print("  {:<28}{:>8}\n", names[i], file[i]);
  for (const FunctionFeatures& function : functions) {
    std::print("  {}():", function.name);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (function.values[i] != 0 && names[i] != "functions") {
        std::print(" {}={}", names[i], function.values[i]);
      }
    }
    std::print("\n");
  }
}

void list_features(const ParsedOptions& arguments) {
  const std::vector<SelectedSource> selected = select_sources(arguments, Sources::kAll);
  std::vector<ParsedSource> sources(selected.size());
  parallel_for(selected.size(), [&](std::size_t i) {
    const TranslationUnit& unit = selected[i].unit;
    sources[i].name = selected[i].name;
    sources[i].features =
        extract_source_features({unit.arguments, unit.directory}, unit.source, &sources[i].why_not);
  });
  if (arguments.given("json")) print_features_as_json(sources);
  for (const ParsedSource& source : sources) {
    if (!arguments.given("json")) print_features(source);
    if (!source.features) {
      std::print(stderr, "smartest: libclang cannot parse {}: {}\n", source.name, source.why_not);
    }
  }
  if (std::ranges::none_of(sources, [](auto& source) { return source.features.has_value(); })) {
    throw Error("no file has features. Such files are still tuned, from the general prior.");
  }
}

}  // namespace

Subcommand make_features_command() {
  return {"features",
          "Print the static features of files and their functions",
          "smartest features -B build --target firmware\n"
          "  smartest features main.c --compiler arm-none-eabi-gcc -- -mcpu=cortex-m4 -Iinclude",
          make_source_parameters({}),
          list_features,
          true};
}

}  // namespace smartest
