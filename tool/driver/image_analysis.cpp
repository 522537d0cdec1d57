#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "driver/tuning_result.h"
#include "report/libraries.h"

namespace smartest {
namespace {

using SymbolSide = Sizes Report::Symbol::*;  // `before` or `after`

// Attributes an image's symbols to the units that define them. The index after the last unit takes
// the others.
class SymbolAttribution {
 public:
  explicit SymbolAttribution(const TranslationUnits& units)
      : units_(units), symbols_by_unit_(units.size() + 1) {}

  void add_definitions(std::size_t unit_index, const Measurement& object) {
    for (const SymbolSize& symbol : object.symbols) {
      if (!symbol.name.empty()) definers_[symbol.name].push_back(unit_index);
    }
  }

  void add_image(const Measurement& image, SymbolSide side) {
    for (const SymbolSize& symbol : image.symbols) add_symbol(find_definer(symbol), symbol, side);
  }

  void add_symbol(std::size_t unit_index, const SymbolSize& symbol, SymbolSide side) {
    Report::Symbol& entry = symbols_by_unit_[unit_index][symbol.name];
    entry.name = symbol.name;
    (entry.*side).flash += symbol.sizes.flash;
    (entry.*side).ram += symbol.sizes.ram;
  }

  std::vector<Report::Symbol> get_symbols(std::size_t unit_index) const {
    return {std::from_range, symbols_by_unit_[unit_index] | std::views::values};
  }

 private:
  std::size_t find_definer(const SymbolSize& symbol) const {
    const auto entry = definers_.find(symbol.name);
    if (entry == definers_.end()) return units_.size();
    const auto named = std::ranges::find_if(entry->second, [&](std::size_t index) {
      return units_[index]->source.filename() == symbol.file;
    });
    return named == entry->second.end() ? entry->second[0] : *named;
  }

  const TranslationUnits& units_;
  std::vector<std::map<std::string, Report::Symbol>> symbols_by_unit_;
  std::map<std::string, std::vector<std::size_t>> definers_;
};

// The machine code of each of `units` under `overlay`. A unit under LTO is compiled without it.
std::vector<Measurement> measure_objects(const TranslationUnits& units, Executor& executor,
                                         const Build& baseline, const FlagOverlay& overlay) {
  const auto is_bitcode = [](const Compile& compile) {
    return enables_lto(compile.flags) || enables_lto(compile.unit->arguments);
  };
  std::vector<Compile> compiles;
  for (const TranslationUnit* unit : units) {
    if (!executor.get_graph().is_scanned(*unit)) continue;
    Compile& compile = compiles.emplace_back(executor.get_graph().get_compile(overlay, *unit));
    if (is_bitcode(compile)) compile = executor.get_graph().get_compile({}, *unit);
    if (is_bitcode(compile)) compile.flags.emplace_back("-fno-lto");
  }
  const std::vector<ActionResult> results = executor.compile(compiles);
  std::vector<Measurement> objects;
  objects.reserve(units.size());
  for (auto result = results.begin(); const TranslationUnit* unit : units) {
    objects.push_back(executor.get_graph().is_scanned(*unit)
                          ? get_measurement_or_empty(*result++)
                          : get_measurement_or_empty(baseline.objects.at(unit)));
  }
  return objects;
}

std::vector<Report::File> analyze_files(const TuningTarget& target, Executor& executor,
                                        const Build& baseline, const FlagOverlay& tuned) {
  const bool is_linked = target.cmake_target->is_linked();
  SymbolAttribution attribution(target.units);
  const auto add_build = [&](const FlagOverlay& overlay, SymbolSide side) {
    const std::vector<Measurement> objects =
        measure_objects(target.units, executor, baseline, overlay);
    for (const auto& [index, object] : std::views::enumerate(objects)) {
      attribution.add_definitions(index, object);
      if (is_linked) continue;
      for (const SymbolSize& symbol : object.symbols) attribution.add_symbol(index, symbol, side);
    }
    if (is_linked) attribution.add_image(get_measurement_or_empty(executor.measure(overlay)), side);
  };
  add_build({}, &Report::Symbol::before);
  add_build(tuned, &Report::Symbol::after);
  std::vector<Report::File> files;
  for (const auto& [index, unit] : std::views::enumerate(target.units)) {
    files.push_back({unit->target, target.names.at(unit),
                     executor.get_graph().get_compile(tuned, *unit).flags, "",
                     attribution.get_symbols(index)});
  }
  if (is_linked) files.push_back({.symbols = attribution.get_symbols(target.units.size())});
  return files;
}

Report::Libraries analyze_libraries(const TuningTarget& target, Executor& executor,
                                    const Build& baseline, const FlagOverlay& overlay) {
  const Target* linked = target.cmake_target;
  const Build build = executor.build(overlay, {.keep_symbols = true, .emit_artifacts = true});
  Arguments command = target.get_link_command();
  command.append_range(overlay.link);
  const Relink relink = [&](const Arguments& other_command) {
    const ActionResult image =
        executor.build(overlay, {.command = other_command}).images.at(linked);
    return image ? std::optional(image->measured.sizes) : std::nullopt;
  };
  const LinkArtifacts& artifacts = build.artifacts.at(linked);
  return explain_libraries(
      {artifacts.image, artifacts.map, baseline.artifacts.at(linked).objects, command,
       build.sandbox->get_path(linked->directory), target.project->tree.source_dir},
      relink);
}

std::vector<std::string> collect_sensitive_values(const TuningTarget& target,
                                                  const Executor& executor) {
  const BuildTree& tree = target.project->tree;
  std::set<std::string> values;
  std::set<const InputDigests::File*> configured_files;
  for (const TranslationUnit* unit : target.units) {
    for (const ParsedArgument& argument : parse_arguments(unit->arguments)) {
      if (argument.name == "-D" && argument.value.contains('='))
        values.insert(argument.value.substr(argument.value.find('=') + 1));
    }
    if (!executor.get_graph().is_scanned(*unit)) continue;
    for (const InputDigests::File* file : executor.scanner.get_scan(*unit).files) {
      if (is_within(file->path, tree.build_dir)) configured_files.insert(file);
    }
  }
  // A variable can reach a tool only through a command or a configured file.
  std::string tool_input = join(target.get_link_command());
  for (const InputDigests::File* file : configured_files) tool_input += read_file(file->path);
  std::vector<std::string> variable_values;
  for (const auto& [name, value] : tree.cache) {
    // Smartest's settings are not sensitive, except for those that are commands.
    const bool is_setting =
        name.starts_with("SMARTEST_") && name != "SMARTEST_TEST" && name != "SMARTEST_MEASURE";
    if (!name.starts_with("CMAKE_") && !is_setting) variable_values.push_back(value);
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* equals = std::strchr(*entry, '=')) variable_values.emplace_back(equals + 1);
  }
  for (const std::string& value : variable_values) {
    if (tool_input.contains(value)) values.insert(value);
  }
  std::erase_if(values,
                [](const std::string& value) { return value.empty() || value.starts_with('/'); });
  return {std::from_range, values};
}

}  // namespace

ImageAnalysis analyze_image(const TuningJob& job, Executor& executor, const Build& baseline,
                            const FlagOverlay& overlay) {
  const TuningTarget& target = job.target;
  ImageAnalysis analysis{.baseline = executor.get_baseline(),
                         .tuned = executor.measure(overlay).value(),
                         .files = analyze_files(target, executor, baseline, overlay),
                         .sensitive_values = collect_sensitive_values(target, executor)};
  if (target.cmake_target->is_linked())
    analysis.libraries = analyze_libraries(target, executor, baseline, overlay);
  if (job.settings.max_flash) analysis.flashed_size = measure_flashed_size(executor, overlay);
  return analysis;
}

}  // namespace smartest
