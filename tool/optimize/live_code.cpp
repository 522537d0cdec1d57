#include "optimize/live_code.h"

#include <algorithm>
#include <ranges>

#include "build/artifact_files.h"
#include "config/lowering.h"
#include "validate/static_checker.h"

namespace smartest {

UnitMap<std::vector<std::string>> find_discarded_symbols(const TuningTarget& target,
                                                         const Executor& executor,
                                                         const Build& build) {
  const Target& linked = *target.cmake_target;
  const StaticChecker checker(build.artifacts.at(&linked));
  UnitMap<std::vector<std::string>> discarded;
  for (const TranslationUnit* unit : target.tuned) {
    const auto symbols =
        checker.get_discarded_symbols(get_link_name(executor.get_graph(), build, linked, *unit));
    if (symbols || !linked.is_linked())
      discarded[unit] = symbols.value_or(std::vector<std::string>{});
  }
  return discarded;
}

LiveCode::LiveCode(const TuningTarget& target, Executor& executor, const Build& baseline,
                   const TuningConfig& config, TuningLog& log)
    : executor_(executor), pinned_functions_(target.constraints.pinned_functions) {
  FlagOverlay overlay = lower_config(config.filter(
      [](const OptionAssignment& assignment) { return assignment.option_class != kLtoOption; }));
  for (const TranslationUnit* unit : target.uses_lto ? target.tuned : TranslationUnits{})
    overlay.flags[unit].emplace_back("-fno-lto");
  Build build;
  if (overlay != FlagOverlay{})
    build = executor.build(overlay, {.keep_symbols = true, .emit_artifacts = true});
  // A project that uses LTO may not link without it.
  UnitMap<std::vector<std::string>> discarded = find_discarded_symbols(
      target, executor, build.artifacts.contains(target.cmake_target) ? build : baseline);

  std::vector<Compile> compiles;
  for (const TranslationUnit* unit : target.tuned) {
    if (discarded.contains(unit))
      compiles.push_back(executor.get_graph().get_compile(overlay, *unit));
    else
      log.remarks[unit] = "The link does not use it.";
  }
  std::vector<ActionResult> objects = executor_.compile(compiles);
  std::multimap<std::int64_t, LiveUnit, std::greater<>> largest_first;
  for (const auto& [compile, object] : std::views::zip(compiles, objects)) {
    LiveUnit unit{compile, get_measurement_or_empty(object), discarded[compile.unit]};
    std::ranges::sort(unit.discarded);
    if (const std::int64_t bytes = unit.get_live_code_size(); bytes > 0)
      largest_first.emplace(bytes, std::move(unit));
    else
      log.remarks[compile.unit] = "None of its code is in the image.";
  }
  for (LiveUnit& unit : largest_first | std::views::values) {
    index_by_unit_[unit.compile.unit] = units_.size();
    units_.push_back(std::move(unit));
  }
}

const LiveUnit* LiveCode::find_unit(const TranslationUnit* unit) const {
  const auto entry = index_by_unit_.find(unit);
  return entry == index_by_unit_.end() ? nullptr : &units_[entry->second];
}

const FunctionTable& LiveCode::get_function_table() const {
  if (function_table_) return *function_table_;
  std::vector<FunctionTable::UnitFunctions> functions;
  const std::vector<std::vector<std::string>> statics = find_static_functions(executor_, units_);
  for (const auto& [unit, names] : std::views::zip(units_, statics)) {
    functions.push_back({unit.compile.unit, {}, {std::from_range, names}});
    for (const SymbolSize& symbol : unit.object.symbols) {
      if (symbol.is_function && unit.is_live(symbol)) functions.back().emitted.insert(symbol.name);
    }
  }
  return function_table_.emplace(functions, find_referenced_functions(executor_, units_));
}

const TranslationUnit& ReducedSources::get_compiled_unit(const TranslationUnit& unit) const {
  const auto entry = units.find(&unit);
  return entry == units.end() ? unit : *entry->second;
}

FlagOverlay ReducedSources::lower(TuningConfig config) const {
  for (OptionAssignment& assignment : config) {
    if (!assignment.region.is_function()) continue;
    const auto alias = aliases.find({assignment.get_unit(), assignment.region.symbol});
    if (alias != aliases.end()) assignment.region.symbol = alias->second;
  }
  FlagOverlay overlay = lower_config(config);
  overlay.reduced_sources = units;
  for (const TranslationUnit* unit : units | std::views::keys) overlay.flags.try_emplace(unit);
  return overlay;
}

ReducedSources ReducedSources::add_aliases(const FunctionTable& table, Executor& executor) const {
  ReducedSources renamed{units};
  UnitMap<std::map<std::string, std::string, std::less<>>> new_names;
  for (const auto& [function, alias] : table.get_aliases()) {
    if (&get_compiled_unit(*function.unit) == function.unit) continue;
    renamed.aliases[function] = alias;
    new_names[function.unit][function.symbol] = alias;
  }
  for (const auto& [unit, names] : new_names) {
    const std::string text = read_file(executor.scanner.get_scan(*units.at(unit)).text);
    renamed.units[unit] =
        &executor.scanner.add_preprocessed(*unit, rename_identifiers(text, names));
  }
  return renamed;
}

}  // namespace smartest
