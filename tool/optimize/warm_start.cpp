#include "optimize/warm_start.h"

#include <ranges>

#include "config/lowering.h"
#include "optimize/compile_evaluator.h"
#include "optimize/lto.h"

namespace smartest {
namespace {

// Restores the committed order, so that an unchanged line of the lock file stays byte for byte.
TuningConfig sort_like_committed(const TuningConfig& config, const Arguments& committed) {
  std::multimap<std::ptrdiff_t, const OptionAssignment*> by_position;
  for (const OptionAssignment& assignment : config) {
    const auto match = std::ranges::search(committed, lower_assignment(assignment));
    by_position.emplace(match.begin() - committed.begin(), &assignment);
  }
  TuningConfig sorted;
  for (const OptionAssignment* assignment : by_position | std::views::values)
    sorted.add(*assignment);
  return sorted;
}

TuningConfig load_link_config(const SearchSpaces& spaces, const Arguments& committed) {
  const SearchSpace& space = spaces.get_shared_space();
  Candidate candidate;
  for (const auto& [option_index, option] : std::views::enumerate(space.options)) {
    for (const auto& [value_index, value] : std::views::enumerate(option.values)) {
      if (!value.link.empty() && std::ranges::contains_subrange(committed, value.link))
        candidate.set(option_index, value_index);
    }
  }
  TuningConfig config = spaces.assign_shared(space, candidate).filter([](auto& assignment) {
    return assignment.region.is_image();
  });
  for (const std::string& flag : committed) {
    if (const auto kept = parse_lowered_flag(nullptr, flag)) config = config.merge({*kept});
  }
  return config;
}

TuningConfig load_unit_config(const SearchContext& context, const SearchSpaces& spaces,
                              const TranslationUnit& unit) {
  const Arguments& committed = context.target.committed_flags.at(&unit);
  const SearchSpace& space = spaces.get_full_space(unit);
  TuningConfig config = assign_candidate(unit, space, find_candidate(space, committed));
  for (const std::string& flag : committed) {
    const std::optional<OptionAssignment> directive = parse_lowered_flag(&unit, flag);
    const bool is_permitted =
        directive && (directive->region.is_function()
                          ? context.settings.scope == Scope::kFunction &&
                                context.is_covered_by_test(directive->region.symbol)
                          : !space.passes.empty() && context.emulated_functions == nullptr);
    if (is_permitted) config.add(*directive);
  }
  return config;
}

TuningConfig load_committed_config(const SearchContext& context) {
  const TuningTarget& target = context.target;
  const bool had_lto = !target.uses_lto && context.settings.allows(kLtoOption) &&
                       enables_lto(target.committed_link_flags);
  const SearchSpaces spaces = context.create_spaces(
      {.lto = had_lto || target.uses_lto, .passes = context.settings.scope == Scope::kPasses});
  TuningConfig config = load_link_config(spaces, target.committed_link_flags);
  for (const TranslationUnit* unit : target.tuned)
    config.add(load_unit_config(context, spaces, *unit));
  if (had_lto) {
    // The link's level is the one that it was committed with, and not that of some unit.
    TuningConfig link_level;
    if (const Arguments levels = get_optimisation_levels(target.committed_link_flags);
        !levels.empty())
      link_level.add({{}, std::string(kLevelOption), Arguments{levels.back()}});
    config =
        config.merge(create_lto_config(target, context.settings, context.executor, link_level)
                         .value_or(TuningConfig{})
                         .filter([&](const OptionAssignment& assignment) {
                           return assignment.region.is_image() ||
                                  enables_lto(target.committed_flags.at(assignment.get_unit()));
                         }));
  }
  UnitMap<TuningConfig> config_by_unit = config.group_by_unit();
  TuningConfig sorted = sort_like_committed(config_by_unit[nullptr], target.committed_link_flags);
  for (const TranslationUnit* unit : target.tuned)
    sorted.add(sort_like_committed(config_by_unit[unit], target.committed_flags.at(unit)));
  return sorted;
}

bool is_unit_specific(const OptionAssignment& assignment) {
  return !assignment.region.is_image() &&
         (!assignment.is_shared || assignment.option == kLevelOption);
}

// Without LTO, units are independent, so each can choose between its old and its new options.
TuningConfig combine_by_unit(const SearchContext& context, const TuningConfig& committed,
                             const TuningConfig& found) {
  const TuningConfig shared = found.filter(std::not_fn(is_unit_specific));
  const LiveCode live_code(context.target, context.executor, context.baseline, shared, context.log);
  CompileEvaluator evaluator(context.executor, live_code, context.settings.objective, shared);
  UnitMap<TuningConfig> chosen = found.filter(is_unit_specific).group_by_unit();
  UnitMap<TuningConfig> old_options = committed.filter(is_unit_specific).group_by_unit();
  std::vector<Trial> trials;
  for (const LiveUnit& live : live_code.get_units()) {
    const TranslationUnit* unit = live.compile.unit;
    trials.insert(trials.end(), {{unit, old_options[unit]}, {unit, chosen[unit]}});
  }
  const std::vector<Metrics> metrics = evaluator.evaluate(trials);
  for (std::size_t i = 0; i < trials.size(); i += 2) {
    if (metrics[i].score.cost <= metrics[i + 1].score.cost)
      chosen[trials[i].unit] = trials[i].changes;
  }
  TuningConfig combined = shared;
  for (const TranslationUnit* unit : context.target.tuned) combined.add(chosen[unit]);
  return combined;
}

}  // namespace

TuningConfig prefer_committed_config(const SearchContext& context, const TuningConfig& found) {
  const TuningConfig committed = load_committed_config(context);
  if (committed.empty()) return found;
  context.observer.start_stage("comparing with the committed flags", 0);
  std::vector<TuningConfig> alternatives{committed};
  const bool are_units_independent =
      !context.target.uses_lto && !adds_lto(found) && !adds_lto(committed) &&
      context.settings.scope != Scope::kTarget && is_size_objective(context.settings.objective);
  if (are_units_independent)
    alternatives.insert(alternatives.begin(), combine_by_unit(context, committed, found));
  TuningConfig best = found;
  for (const TuningConfig& alternative : alternatives) {
    // One that fails to link or grows RAM may only lack a repair.
    if (!context.objective.score_config(alternative).failed() &&
        context.objective.is_better(best, alternative))
      continue;
    TuningConfig valid = context.validator.apply_valid_changes({}, alternative);
    if (!context.objective.is_better(best, valid)) best = std::move(valid);
  }
  return best;
}

}  // namespace smartest
