#include "optimize/optimizer.h"

#include <format>
#include <ranges>

#include "config/catalogue.h"
#include "optimize/lto.h"
#include "optimize/scope_search.h"
#include "optimize/warm_start.h"

namespace smartest {
namespace {

void note_untried_class(TuningLog& log, std::string_view name, const std::string& reason) {
  log.add_note(std::format("ALLOW {} could not be tried: {}.", name, reason));
}

// LTO is no option of a space, and has its own message.
void note_untried_classes(const SearchContext& context, const SearchSpaces& spaces) {
  const std::vector<Omission> omissions = spaces.collect_omissions();
  const Compiler& compiler = context.executor.scanner.get_compiler(*context.target.tuned[0]);
  for (const std::string& name : context.settings.allow) {
    if (name == kLtoOption ||
        std::ranges::contains(spaces.get_shared_space().options, name, &Option::option_class))
      continue;
    std::vector<std::string> reasons;
    for (const Rule& rule : get_shipped_catalogue(compiler.family)) {
      if (rule.option.option_class != name || rule.option.values.size() < 2) continue;
      const auto omission =
          std::ranges::find(omissions, rule.option.values[1].name(), &Omission::flag);
      if (omission != omissions.end() && reasons.empty())
        reasons.push_back(omission->flag + ": " + omission->reason);
    }
    note_untried_class(context.log, name,
                       reasons.empty() ? "it has no option for this compiler" : reasons[0]);
  }
}

// Enables LTO for every unit that can have it, whether or not that pays yet. No value if none can.
std::optional<TuningConfig> enable_lto(const SearchContext& context, const TuningConfig& base) {
  const auto changes = create_lto_config(context.target, context.settings, context.executor, base);
  if (!changes) {
    note_untried_class(context.log, kLtoOption, changes.error());
    return std::nullopt;
  }
  context.observer.start_stage("trying LTO", 0);
  context.budget.spend_builds(1);
  TuningConfig config = context.validator.apply_valid_changes(base, *changes);
  if (!adds_lto(config)) return std::nullopt;
  const UnitMap<TuningConfig> lto_units = changes->group_by_unit();
  for (const TranslationUnit* unit : context.target.tuned) {
    if (lto_units.contains(unit)) continue;
    if (const auto barrier = context.target.constraints.lto_barriers.find(unit);
        barrier != context.target.constraints.lto_barriers.end()) {
      context.log.remarks[unit] = std::format("Outside LTO: {}.", barrier->second);
      context.log.add_note(
          std::format("{} stays out of LTO: {}.", context.target.names.at(unit), barrier->second));
      continue;
    }
    context.log.remarks[unit] =
        "Outside LTO: it has code-generation flags of its own, or is installed.";
    context.log.add_note(
        "Files with code-generation flags of their own, or in an installed library, stay out of "
        "LTO.");
  }
  const double cost = context.objective.score_config(config).cost;
  const double saving = context.objective.score_config(base).cost - cost;
  for (OptionAssignment& assignment : config) {
    if (assignment.option == kLtoOption) assignment.marginal_saving = saving;
  }
  context.log.add_curve_point(context.budget.get_spent_builds(), cost);
  return config;
}

SearchResult search_with_lto(const SearchContext& context, const TuningConfig& base, int builds) {
  if (builds <= 0) return {base};
  const int last_build = context.budget.get_spent_builds() + builds;
  const SearchSpaces spaces = context.create_spaces({.lto = true});
  if (context.target.uses_lto) note_untried_classes(context, spaces);
  const TuningConfig config = search_image_wide_options(context, spaces, base, builds);
  return search_scope(context, spaces, config, last_build - context.budget.get_spent_builds());
}

// Both searches save about as much, so one that starts 2% behind gets none of the budget.
double get_lto_budget_share(double cost_with_lto, double cost_without_lto) {
  const double lead = 1 - cost_with_lto / cost_without_lto;
  return std::clamp(0.5 + lead * 25, 0.0, 1.0);
}

SearchResult search_all_classes(const SearchContext& context) {
  Budget& budget = context.budget;
  if (context.target.uses_lto) return search_with_lto(context, {}, budget.get_remaining_builds());
  const SearchSpaces spaces =
      context.create_spaces({.passes = context.settings.scope == Scope::kPasses});
  note_untried_classes(context, spaces);
  const TuningConfig plain =
      search_image_wide_options(context, spaces, {}, budget.get_remaining_builds());
  const std::optional<TuningConfig> lto =
      context.settings.allows(kLtoOption) ? enable_lto(context, plain) : std::nullopt;
  const int builds = budget.get_remaining_builds();
  if (!lto) return search_scope(context, spaces, plain, builds);

  const double share = get_lto_budget_share(context.objective.score_config(*lto).cost,
                                            context.objective.score_config(plain).cost);
  const auto lto_builds = static_cast<int>(share * builds);
  // The one that leads goes first, in case time runs out.
  SearchResult with_lto;
  if (share >= 0.5) with_lto = search_with_lto(context, *lto, lto_builds);
  SearchResult without_lto =
      search_scope(context, spaces, plain, static_cast<int>((1 - share) * builds));
  if (share < 0.5) with_lto = search_with_lto(context, *lto, lto_builds);
  return context.objective.is_better(with_lto.config, without_lto.config) ? with_lto : without_lto;
}

}  // namespace

SearchResult optimize_target(const SearchContext& context) {
  context.log.add_curve_point(0, context.objective.score_config({}).cost);
  if (context.target.tuned.empty()) {
    context.log.search_skipped_reason =
        "every file is excluded, has a level of its own or belongs to another call";
    return {};
  }
  context.observer.start_stage("asking the compiler for its options", 0);
  SearchResult result = search_all_classes(context);
  if (context.settings.keep_flags) result.config = prefer_committed_config(context, result.config);
  return result;
}

}  // namespace smartest
