#include <algorithm>
#include <ranges>

#include "config/lowering.h"
#include "optimize/regions.h"

namespace smartest {
namespace {

std::function<TuningConfig(const Candidate&)> create_unit_assigner(const RegionProblem& problem) {
  return [units = problem.region.units, space = problem.problem.space](const Candidate& candidate) {
    TuningConfig config;
    for (const TranslationUnit* unit : units)
      config.add(assign_candidate(*unit, *space, candidate));
    return config;
  };
}

// The unit that contains the most of each unit's code after inlining; often the unit itself.
UnitMap<const TranslationUnit*> find_parent_units(const LiveCode& live_code,
                                                  const FunctionSizes& sizes) {
  const InlineAttribution& attribution = live_code.get_function_table().get_attribution();
  UnitMap<const TranslationUnit*> parents;
  for (const LiveUnit& live : live_code.get_units()) {
    const TranslationUnit* unit = live.compile.unit;
    UnitMap<std::int64_t> contained_bytes;
    const TranslationUnit*& parent = parents[unit] = unit;
    for (const SymbolSize& symbol : live.object.symbols) {
      if (!symbol.is_function || !live.is_live(symbol)) continue;
      const FunctionId function{unit, symbol.name};
      for (const FunctionId& emitted : sizes.contains(function)
                                           ? FunctionSet{function}
                                           : attribution.find_inline_parents(function, sizes)) {
        const std::int64_t bytes = contained_bytes[emitted.unit] += symbol.sizes.flash;
        if (bytes > contained_bytes[parent]) parent = emitted.unit;
      }
    }
  }
  return parents;
}

// GCC runs its first passes on a function before inlining it, with the options of its own unit. So
// a unit that is mostly inlined into another shares that unit's search. The parent comes first.
std::vector<TranslationUnits> group_inlined_units(const SearchSpaces& spaces,
                                                  const LiveCode& live_code,
                                                  const FunctionSizes& sizes) {
  UnitMap<const TranslationUnit*> parents = find_parent_units(live_code, sizes);
  const auto list_values = [&](const TranslationUnit& unit) {
    std::vector<std::string> names;
    for (const Option& option : spaces.get_unit_space(unit)->options)
      names.append_range(option.values | std::views::transform(&Value::name));
    return names;
  };
  UnitMap<TranslationUnits> inlined_units;
  std::vector<TranslationUnits> groups;
  for (const LiveUnit& live : live_code.get_units()) {
    const TranslationUnit* unit = live.compile.unit;
    const TranslationUnit* parent = parents[unit];
    if (parent != unit && parents[parent] == parent && list_values(*parent) == list_values(*unit))
      inlined_units[parent].push_back(unit);
    else
      groups.push_back({unit});
  }
  for (TranslationUnits& group : groups) group.append_range(inlined_units[group[0]]);
  return groups;
}

// The listed cross-function options are a function's own under LTO, and the bytes that they move
// can mostly be attributed.
bool is_measurable_in_unit(const Option& option) {
  return !is_cross_function_option(option) ||
         matches_any_glob({"*max-inline-insns-size", "*uninlined-function-insns", "*called-once*",
                           "*early-inlining*", "*partial-inlining", "*distribute-patterns"},
                          option.name);
}

}  // namespace

std::vector<RegionProblem> create_unit_regions(const RegionContext& context,
                                               const LiveCode& live_code,
                                               const CompileEvaluator& evaluator) {
  std::vector<RegionProblem> problems;
  for (const LiveUnit& live : live_code.get_units()) {
    const TranslationUnit& unit = *live.compile.unit;
    RegionProblem& problem = problems.emplace_back(context.create_problem(
        CodeRegion::from_unit(unit), context.spaces.get_unit_space(unit), unit));
    problem.assign = create_unit_assigner(problem);
    problem.functions = evaluator.get_indexed_functions(unit);
    problem.gain_estimate = evaluator.get_gain_estimate(unit);
  }
  context.add_strategy_inputs(problems, *problems[0].region.units[0]);
  return problems;
}

std::vector<RegionProblem> create_lto_unit_regions(const RegionContext& context,
                                                   const LiveCode& live_code,
                                                   const FunctionSizes& sizes) {
  // A smaller unit seldom gains, and each unit costs a run of the front end in every link.
  constexpr std::int64_t kMinUnitBytes = 100;
  UnitMap<std::vector<FunctionId>> emitted_by_unit;
  for (const FunctionId& function : sizes | std::views::keys)
    emitted_by_unit[function.unit].push_back(function);
  FlagOverlay overlay = lower_config(context.base);
  std::vector<RegionProblem> problems;
  for (const TranslationUnits& units : group_inlined_units(context.spaces, live_code, sizes)) {
    std::vector<FunctionId> functions;
    for (const TranslationUnit* unit : units) functions.append_range(emitted_by_unit[unit]);
    std::int64_t bytes = 0;
    for (const FunctionId& function : functions) bytes += sizes.at(function);
    if (bytes < kMinUnitBytes) continue;
    // Choosing a value that the unit already has removes that value.
    SearchSpace space = context.spaces.get_unit_space(*units[0])->where(is_measurable_in_unit);
    for (const auto [option, value] : find_candidate(space, overlay.flags[units[0]]).choices())
      space.options[option].values[value] = {};
    RegionProblem& problem = problems.emplace_back(context.create_problem(
        {units}, std::make_shared<SearchSpace>(std::move(space)), *units[0]));
    problem.assign = create_unit_assigner(problem);
    problem.functions = std::move(functions);
    problem.shares_builds = true;
  }
  return problems;
}

}  // namespace smartest
