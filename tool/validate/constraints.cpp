#include "validate/constraints.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "source/source_facts.h"

namespace smartest {
namespace {

std::string describe_fact(const SourceFacts::Fact& fact, const std::string& unit_name) {
  return std::format("{} in {} {}", demangle(fact.symbol), unit_name, fact.reason);
}

// A function inherits a pin from a callee that the baseline has inlined into it.
void add_pinned_functions(const SourceFacts& facts, const std::string& unit_name,
                          const std::set<std::string>& emitted, Constraints& constraints) {
  std::set<std::string> pinned;
  for (const SourceFacts::Fact& fact : facts.pinned_functions) {
    if (!fact.callee.empty() && (!pinned.contains(fact.callee) || emitted.contains(fact.callee)))
      continue;
    pinned.insert(fact.symbol);
    if (emitted.contains(fact.symbol))
      constraints.pinned_functions.emplace(fact.symbol, describe_fact(fact, unit_name));
  }
}

}  // namespace

Constraints find_constraints(const TuningTarget& target, Executor& executor,
                             const Build& baseline) {
  const auto get_object = [&](const TranslationUnit* unit) -> const Measurement& {
    return get_measurement_or_empty(baseline.objects.at(unit));
  };
  std::set<std::string> emitted;
  for (const SymbolSize& symbol :
       get_measurement_or_empty(baseline.images.at(target.cmake_target)).symbols) {
    if (!symbol.name.empty()) emitted.insert(symbol.name);
  }
  std::set<std::string> imported;  // By one unit from another.
  for (const TranslationUnit* unit : target.tuned)
    imported.insert_range(get_object(unit).undefined);
  TranslationUnits units = target.tuned;
  std::erase_if(units, [&](const TranslationUnit* unit) {
    return !get_object(unit).bitcode &&
           std::ranges::none_of(get_object(unit).symbols, [&](const SymbolSize& symbol) {
             return emitted.contains(symbol.name);
           });
  });

  Constraints constraints;
  for (const auto& [unit, facts] : std::views::zip(units, load_source_facts(executor, units))) {
    const std::string& unit_name = target.names.at(unit);
    add_pinned_functions(facts, unit_name, emitted, constraints);
    for (const SourceFacts::Fact& fact : facts.used_variables)
      constraints.used_variables.emplace(fact.symbol, describe_fact(fact, unit_name));
    if (target.uses_lto) continue;
    if (!facts.is_parsed) constraints.lto_barriers[unit] = "libclang cannot parse the file";
    for (const SourceFacts::Fact& fact : facts.barrier_functions) {
      if (emitted.contains(fact.symbol) && imported.contains(fact.symbol))
        constraints.lto_barriers.emplace(unit, describe_fact(fact, unit_name));
    }
  }
  return constraints;
}

}  // namespace smartest
