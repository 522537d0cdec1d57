#include "search/strategies.h"

#include "search/auto.h"
#include "search/papers.h"
#include "support/error.h"

namespace smartest {

namespace {

constexpr NamedStrategy kStrategies[] = {
    {.name = "auto", .run = auto_search},
    {.name = "smartest", .run = papers::smartest, .needs_unoptimised_cost = true},
    {.name = "ga", .run = papers::ga, .needs_unoptimised_cost = true},
    {.name = "ga-mutation", .run = papers::ga_mutation, .needs_unoptimised_cost = true},
    {.name = "memetic", .run = papers::memetic, .needs_unoptimised_cost = true},
    {.name = "cooper", .run = papers::cooper},
    {.name = "random", .run = papers::random_probing},
    {.name = "eda", .run = papers::eda},
    {.name = "psd", .run = papers::psd, .needs_features = true},
    {.name = "batch-elimination", .run = papers::batch_elimination},
    {.name = "combined-elimination", .run = papers::combined_elimination},
    {.name = "advanced-elimination", .run = papers::advanced_elimination},
    {.name = "push-pop", .run = papers::push_pop},
    {.name = "branch-bound", .run = papers::branch_bound},
    {.name = "block-ga", .run = papers::block_ga},
    {.name = "tree", .run = papers::tree, .needs_features = true},
    {.name = "nearest", .run = papers::nearest, .needs_features = true},
};

}  // namespace

std::vector<std::string> get_strategy_names() {
  std::vector<std::string> names;
  for (const NamedStrategy& strategy : kStrategies) names.emplace_back(strategy.name);
  return names;
}

const NamedStrategy& find_strategy(std::string_view name) {
  const std::string requested = replace_all(to_lower(trim(name)), "_", "-");
  for (const NamedStrategy& strategy : kStrategies) {
    if (strategy.name == requested) return strategy;
  }
  throw Error("There is no strategy '{}'.{} The strategies are: {}.", name,
              suggest_name(requested, get_strategy_names()), join(get_strategy_names(), ", "));
}

}  // namespace smartest
