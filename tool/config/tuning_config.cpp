#include "config/tuning_config.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace smartest {

OptionAssignment assign_function_options(const FunctionId& function, Arguments flags) {
  return {CodeRegion::from_function(function), "optimize", std::move(flags)};
}

OptionAssignment assign_inlining(const FunctionId& function, Inlining inlining) {
  return {CodeRegion::from_function(function), "inlining", inlining};
}

OptionAssignment assign_pass_sequence(const TranslationUnit& unit, PassSequence sequence) {
  return {CodeRegion::from_unit(unit), "passes", std::move(sequence)};
}

OptionAssignment assign_kept_symbol(const std::string& symbol) {
  return {.option = "undefined=" + symbol, .value = KeptSymbol{symbol}, .is_shared = true};
}

TuningConfig TuningConfig::merge(const TuningConfig& changes) const {
  using Key = std::tuple<const TranslationUnit*, std::string_view, std::string_view>;
  const auto get_key = [](const OptionAssignment& assignment) {
    return Key(assignment.get_unit(), assignment.region.symbol, assignment.option);
  };
  const std::set<Key> replaced(std::from_range, changes | std::views::transform(get_key));
  TuningConfig merged = filter(
      [&](const OptionAssignment& existing) { return !replaced.contains(get_key(existing)); });
  merged.add(changes);
  return merged;
}

TuningConfig TuningConfig::filter(const std::function<bool(const OptionAssignment&)>& keep) const {
  TuningConfig filtered;
  for (const OptionAssignment& assignment : assignments_) {
    if (keep(assignment)) filtered.add(assignment);
  }
  return filtered;
}

UnitMap<TuningConfig> TuningConfig::group_by_unit() const {
  UnitMap<TuningConfig> groups;
  for (const OptionAssignment& assignment : assignments_)
    groups[assignment.get_unit()].add(assignment);
  return groups;
}

const OptionAssignment* TuningConfig::find_option(std::string_view option) const {
  const auto found = std::ranges::find(assignments_, option, &OptionAssignment::option);
  return found == assignments_.end() ? nullptr : &*found;
}

TuningConfig assign_candidate(const TranslationUnit& unit, const SearchSpace& space,
                              const Candidate& candidate) {
  TuningConfig config;
  for (const auto [option_index, value_index] : candidate.choices()) {
    const Option& option = space.options[option_index];
    config.add({CodeRegion::from_unit(unit), option.name, option.values[value_index].compile,
                option.option_class, option.image_wide});
  }
  PassSequence sequence;
  for (const std::size_t pass : candidate.passes) sequence.passes.push_back(space.passes[pass]);
  if (!sequence.passes.empty()) config.add(assign_pass_sequence(unit, std::move(sequence)));
  return config;
}

Candidate find_candidate(const SearchSpace& space, const Arguments& flags) {
  Candidate candidate;
  for (std::size_t option = 0; option < space.options.size(); ++option) {
    const std::vector<Value>& values = space.options[option].values;
    std::size_t longest_match = 0;  // One value's flags may be a prefix of another's.
    for (std::size_t value = 1; value < values.size(); ++value) {
      const Arguments& expected = values[value].compile;
      if (expected.size() > longest_match && std::ranges::contains_subrange(flags, expected)) {
        candidate.set(option, value);
        longest_match = expected.size();
      }
    }
  }
  return candidate;
}

}  // namespace smartest
