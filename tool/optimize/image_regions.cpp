#include <algorithm>
#include <ranges>

#include "optimize/regions.h"
#include "search/strategies.h"

namespace smartest {
namespace {

// A small budget goes to the level first, then to the classes that the user allowed.
enum class OptionPriority { kLevel, kAllowedClass, kSafeClass };

OptionPriority get_priority(const Option& option) {
  if (option.name == kLevelOption) return OptionPriority::kLevel;
  return option.option_class == "safe" ? OptionPriority::kSafeClass : OptionPriority::kAllowedClass;
}

bool is_size_level(const std::string& flag) {
  return flag == "-Os" || flag == "-Oz";
}

SearchSpace select_image_wide_options(const RegionContext& context) {
  const bool minimises_size = is_size_objective(context.settings.objective);
  // From -Os, another level is a small step that each unit can take by itself.
  const bool tries_levels = !minimises_size || !is_size_level(context.target.level);
  SearchSpace space = context.spaces.get_shared_space().where([&](const Option& option) {
    return context.base.find_option(option.name) == nullptr &&
           (option.image_wide || (option.name == kLevelOption && tries_levels));
  });
  std::ranges::stable_sort(space.options, {}, get_priority);
  if (minimises_size && !space.options.empty() && space.options[0].name == kLevelOption) {
    std::erase_if(space.options[0].values, [](const Value& value) {
      return !value.compile.empty() && !is_size_level(value.compile[0]);
    });
  }
  return space;
}

}  // namespace

int create_image_wide_input(const RegionContext& context, const Budget& budget, int builds,
                            PassInput& input) {
  const bool is_link_expensive = context.target.uses_lto ||
                                 context.base.find_option(kLtoOption) != nullptr ||
                                 !is_size_objective(context.settings.objective);
  const auto space = std::make_shared<SearchSpace>(select_image_wide_options(context));
  int paid_count = 0;
  for (Option& option : space->options) {
    const int max_paid = get_priority(option) == OptionPriority::kSafeClass ? builds / 3 : builds;
    std::size_t value_count = 1;
    for (; value_count < option.values.size(); ++value_count) {
      const bool is_free = !is_link_expensive && option.values[value_count].compile.empty();
      if (!is_free && paid_count >= max_paid) break;
      ++(is_free ? input.free_evaluation_count : paid_count);
    }
    option.values.resize(value_count);
  }
  RegionProblem& region = input.regions.emplace_back();
  region.problem = {.space = space, .budget = paid_count + input.free_evaluation_count};
  region.assign = [&spaces = context.spaces, space](const Candidate& candidate) {
    return spaces.assign_shared(*space, candidate);
  };
  input.strategy = [&budget](Search& search) {
    return select_greedily(search, [&budget](const Option& option) {
      return get_priority(option) == OptionPriority::kSafeClass && budget.is_expired();
    });
  };
  return paid_count;
}

RegionProblem create_image_region(const RegionContext& context, const LiveCode& live_code,
                                  bool only_cross_function_options) {
  const auto space = std::make_shared<const SearchSpace>(
      context.spaces.get_shared_space().where([&](const Option& option) {
        return !option.image_wide &&
               (!only_cross_function_options || is_cross_function_option(option));
      }));
  const TranslationUnit& largest_unit = *live_code.get_units()[0].compile.unit;
  std::vector problems{context.create_problem({}, space, largest_unit)};
  problems[0].assign = [&spaces = context.spaces, &live_code, space](const Candidate& candidate) {
    return spaces.assign_shared(*space, candidate).filter([&](const OptionAssignment& assignment) {
      return assignment.region.is_image() || live_code.find_unit(assignment.get_unit()) != nullptr;
    });
  };
  context.add_strategy_inputs(problems, largest_unit);
  return std::move(problems[0]);
}

}  // namespace smartest
