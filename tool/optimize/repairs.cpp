#include "optimize/repairs.h"

#include <ranges>

#include "config/lowering.h"
#include "optimize/live_code.h"

namespace smartest {

std::vector<TuningConfig> RepairProposer::propose_repairs(const TuningConfig& config,
                                                          const Violation& violation) {
  FlagOverlay overlay = lower_config(config);
  TranslationUnits lto_units = target_.tuned;
  std::erase_if(lto_units, [&](auto* unit) { return !enables_lto(overlay.flags[unit]); });
  if (lto_units.empty()) return {};
  if (violation.kind == Violation::Kind::ram_growth) return propose_padding_repairs(lto_units);
  if (violation.kind == Violation::Kind::stack_depth)
    return propose_stack_repairs(lto_units, violation);
  return {};
}

std::vector<TuningConfig> RepairProposer::propose_stack_repairs(const TranslationUnits& lto_units,
                                                                const Violation& violation) const {
  constexpr std::size_t kMaxKeptFunctions = 3;
  const std::string flag = "-fconserve-stack";
  TuningConfig conserving;
  for (const TranslationUnit* unit : lto_units) {
    if (executor_.scanner.get_compiler(*unit).family == "gcc" &&
        !std::ranges::contains(unit->arguments, "-fno-conserve-stack") &&
        !matches_any_glob(settings_.forbid, flag))
      conserving.add({CodeRegion::from_unit(*unit), flag, Arguments{flag}, "safe", true});
  }
  std::vector<TuningConfig> repairs;
  if (!conserving.empty()) repairs.push_back(std::move(conserving));
  // LTO does not inline a function into its only caller if the link must keep it.
  for (const std::string& function :
       violation.inlined_functions | std::views::take(kMaxKeptFunctions))
    repairs.push_back({assign_kept_symbol(function)});
  return repairs;
}

// LTO reorders variables, which may add padding. The variables of a unit outside LTO are placed
// elsewhere, and a small unit loses little by that.
std::vector<TuningConfig> RepairProposer::propose_padding_repairs(TranslationUnits lto_units) {
  constexpr std::size_t kMaxUnits = 6;
  if (!discarded_symbols_)
    discarded_symbols_ = find_discarded_symbols(target_, executor_, baseline_);
  const auto get_object = [&](const TranslationUnit* unit) -> const Measurement& {
    return get_measurement_or_empty(baseline_.objects.at(unit));
  };
  std::erase_if(lto_units, [&](const TranslationUnit* unit) {
    const auto discarded = discarded_symbols_->find(unit);
    return discarded == discarded_symbols_->end() ||
           std::ranges::none_of(get_object(unit).symbols, [&](const SymbolSize& symbol) {
             return symbol.sizes.ram % 4 != 0 &&
                    !std::ranges::contains(discarded->second, symbol.name);
           });
  });
  std::ranges::stable_sort(lto_units, {}, [&](auto* unit) { return get_object(unit).sizes.flash; });
  const std::string name(kLtoOption);
  std::vector<TuningConfig> repairs;
  for (const TranslationUnit* unit : lto_units | std::views::take(kMaxUnits))
    repairs.push_back({{CodeRegion::from_unit(*unit), name, Arguments{"-fno-lto"}, name, true}});
  return repairs;
}

}  // namespace smartest
