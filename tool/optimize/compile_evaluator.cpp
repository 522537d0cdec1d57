#include "optimize/compile_evaluator.h"

#include <algorithm>
#include <ranges>

#include "config/lowering.h"

namespace smartest {
namespace {

std::string remove_symbol_version(const std::string& symbol) {
  return symbol.substr(0, symbol.find('@'));
}

}  // namespace

CompileEvaluator::CompileEvaluator(Executor& executor, const LiveCode& live_code,
                                   Objective objective, const TuningConfig& base,
                                   const ReducedSources* sources)
    : executor_(executor),
      live_code_(live_code),
      objective_(objective),
      base_(base),
      is_exact_(sources == nullptr) {
  FlagOverlay overlay = lower_config(base);
  const Measurement image = get_measurement_or_empty(executor.measure(overlay));
  for (const SymbolSize& symbol : image.symbols) image_symbols_.insert(symbol.name);
  image_symbols_.insert_range(image.undefined | std::views::transform(remove_symbol_version));

  // A symbol that one unit lost and the image still has came from another unit. In C that may be a
  // static function of the same name, which says nothing about the other unit.
  const auto get_lost_copies = [&](const LiveUnit& unit) {
    return unit.discarded |
           std::views::filter([&](auto& name) { return image_symbols_.contains(name); });
  };
  std::set<std::string> inline_copies;
  std::vector<Compile> compiles;
  for (const LiveUnit& live : live_code.get_units()) {
    const TranslationUnit& unit = *live.compile.unit;
    if (unit.language == "c++") inline_copies.insert_range(get_lost_copies(live));
    compiles.push_back(
        {is_exact_ ? &unit : &sources->get_compiled_unit(unit), overlay.flags[&unit]});
  }
  std::vector<ActionResult> objects = executor.compile(compiles);
  UnitMap<TuningConfig> base_by_unit = base.group_by_unit();
  for (const auto& [live, compile, result] :
       std::views::zip(live_code.get_units(), compiles, objects)) {
    const TranslationUnit* unit = live.compile.unit;
    const Measurement& object = get_measurement_or_empty(result);
    std::set<std::string> duplicated(std::from_range, get_lost_copies(live));
    for (const SymbolSize& symbol : object.symbols) {
      if (inline_copies.contains(symbol.name)) duplicated.insert(symbol.name);
    }
    states_.emplace(
        unit,
        UnitState{compile.unit, base_by_unit[unit], object,
                  FunctionIndex(object, live.discarded, objective == Objective::kRam, duplicated),
                  GainEstimate::from_compile(live.get_live_code_size(),
                                             LiveUnit{{}, object}.get_live_code_size(),
                                             executor.scanner.get_scan(*compile.unit).text_size,
                                             unit->language == "c++")});
  }
}

std::vector<FunctionId> CompileEvaluator::get_indexed_functions(const TranslationUnit& unit) const {
  std::vector<FunctionId> functions;
  for (const std::string& name : states_.at(&unit).index.get_functions())
    functions.push_back({&unit, name});
  return functions;
}

std::vector<Metrics> CompileEvaluator::evaluate(const std::vector<Trial>& trials) {
  std::vector<Compile> compiles;
  for (const Trial& trial : trials) {
    if (trial.changes.empty()) continue;
    const UnitState& state = states_.at(trial.unit);
    Arguments flags = lower_config(state.base.merge(trial.changes)).flags[trial.unit];
    // Otherwise the launcher compiles a second time, to get the warnings right.
    if (trial.needs_function_sizes) flags.emplace_back("-w");
    compiles.push_back({state.compiled_unit, std::move(flags)});
  }
  const TemporaryDirectory directory(executor_.runner.get_scratch_directory());
  const std::vector<ActionResult> results =
      executor_.compile(compiles, is_exact_ ? directory.path() : "");
  std::vector<Metrics> metrics;
  for (auto result = results.begin(); const Trial& trial : trials) {
    if (trial.changes.empty()) {
      metrics.push_back(measure_object(trial, states_.at(trial.unit).base_object));
      continue;
    }
    metrics.push_back(*result ? measure_object(trial, (*result)->measured) : Metrics{});
    ++result;
  }
  return metrics;
}

Metrics CompileEvaluator::measure_object(const Trial& trial, const Measurement& object) {
  const UnitState& state = states_.at(trial.unit);
  // Validation would reject a candidate that changes a pinned function.
  for (const SymbolSize& symbol : state.base_object.symbols) {
    if (!live_code_.is_pinned(symbol.name)) continue;
    const auto changed = std::ranges::find(object.symbols, symbol.name, &SymbolSize::name);
    if (changed == object.symbols.end() || changed->sizes != symbol.sizes) return {};
  }
  Metrics metrics{state.index.score(object)};
  if (objective_ == Objective::kFlash) {
    if (object.sizes.ram > state.base_object.sizes.ram) return {};
    for (const std::string& symbol : object.undefined) {
      if (std::ranges::binary_search(state.base_object.undefined, symbol)) continue;
      const double cost = get_call_cost(symbol);
      metrics.score.cost += cost;
      metrics.score.cost_by_function.back() += static_cast<float>(cost);
    }
  }
  if (metrics.score.failed()) return {};
  if (trial.needs_function_sizes)
    metrics.function_sizes = attribute_function_sizes(*trial.unit, object, metrics.score.cost);
  return metrics;
}

// Bytes that left the functions, for a table or a library helper, are charged to the function that
// shrank most.
FunctionSizes CompileEvaluator::attribute_function_sizes(const TranslationUnit& unit,
                                                         const Measurement& object,
                                                         double cost) const {
  const UnitState& state = states_.at(&unit);
  const auto get_live_sizes = [&](const Measurement& measured) {
    FunctionSizes sizes;
    for (const SymbolSize* symbol : state.index.find_live_symbols(measured)) {
      if (symbol->is_function) sizes[{&unit, symbol->name}] += symbol->sizes.flash;
    }
    return sizes;
  };
  const FunctionSizes base = get_live_sizes(state.base_object);
  FunctionSizes sizes = live_code_.get_function_table().get_attribution().attribute_sizes(
      base, get_live_sizes(object));
  if (objective_ != Objective::kFlash || sizes.empty()) return sizes;
  const auto get_growth = [&](const FunctionSizes::value_type& function) {
    return function.second - base.at(function.first);
  };
  std::int64_t other_growth = std::llround(cost - state.index.score(state.base_object).cost);
  for (const auto& function : sizes) other_growth -= get_growth(function);
  std::ranges::min_element(sizes, {}, get_growth)->second +=
      std::max<std::int64_t>(other_growth, 0);
  return sizes;
}

// Counts the symbols that appear rather than the image's growth, which includes padding. The cost
// then stays the same when other files are edited.
double CompileEvaluator::get_call_cost(const std::string& symbol) {
  // A PLT entry, its relocation, its symbol and its name.
  constexpr double kImportCost = 80;
  if (!executor_.get_graph().get_target().is_linked() || image_symbols_.contains(symbol)) return 0;
  if (const auto known = call_costs_.find(symbol); known != call_costs_.end()) return known->second;
  const ActionResult image =
      executor_.measure(lower_config(base_.merge({assign_kept_symbol(symbol)})));
  if (!image) return call_costs_[symbol] = Score::kFailed;
  std::optional<double> cost;
  for (const SymbolSize& added : image->measured.symbols) {
    if (!image_symbols_.contains(added.name))
      cost = cost.value_or(0) + static_cast<double>(added.sizes.flash);
  }
  const bool is_imported =
      std::ranges::contains(image->measured.undefined, symbol, remove_symbol_version);
  return call_costs_[symbol] = cost.value_or(is_imported ? kImportCost : 0);
}

}  // namespace smartest
