// Divides the target into the regions of a SearchPass, each with its search space.
#pragma once

#include "optimize/compile_evaluator.h"
#include "optimize/search_driver.h"
#include "optimize/search_spaces.h"

namespace smartest {

struct RegionContext {
  const TuningTarget& target;
  const SearchSettings& settings;
  Executor& executor;
  const SearchSpaces& spaces;
  const TuningConfig& base;

  // Seeded by the target's and the region's names, so that no search depends on another. The model
  // is that of `model_unit`'s compiler. The caller sets the budget.
  RegionProblem create_problem(CodeRegion region, std::shared_ptr<const SearchSpace> space,
                               const TranslationUnit& model_unit) const;

  // Adds what STRATEGY needs beyond scores: source features, and the configuration at -O0.
  void add_strategy_inputs(std::vector<RegionProblem>& problems,
                           const TranslationUnit& typical_unit) const;
};

// Inlining and related passes move bytes between functions, and a loop that becomes memset links
// that in. GCC's LTO link applies most machine options of any one unit to all.
bool is_cross_function_option(const Option& option);

// image_regions.cpp

// The -O level, then the options that only a link can measure, as far as `builds` pays for them.
// An option that changes only a link without LTO is free. Returns the builds that it will use.
int create_image_wide_input(const RegionContext& context, const Budget& budget, int builds,
                            PassInput& input);

RegionProblem create_image_region(const RegionContext& context, const LiveCode& live_code,
                                  bool only_cross_function_options);

// unit_regions.cpp

std::vector<RegionProblem> create_unit_regions(const RegionContext& context,
                                               const LiveCode& live_code,
                                               const CompileEvaluator& evaluator);

// Under LTO: each unit is scored by those of its functions that `sizes` shows to be emitted.
std::vector<RegionProblem> create_lto_unit_regions(const RegionContext& context,
                                                   const LiveCode& live_code,
                                                   const FunctionSizes& sizes);

// function_regions.cpp

// One region for each function of `eligible` that is emitted with at least `min_bytes`.
std::vector<RegionProblem> create_function_regions(const RegionContext& context,
                                                   const FunctionSet& eligible,
                                                   const FunctionSizes& sizes,
                                                   const FunctionCandidates& candidates,
                                                   std::int64_t min_bytes);

// One region for each function of `eligible` whose inlining may pay to reverse, the best first.
std::vector<RegionProblem> create_inlining_regions(const RegionContext& context,
                                                   const LiveCode& live_code,
                                                   const FunctionSet& eligible,
                                                   const FunctionSizes& sizes);

}  // namespace smartest
