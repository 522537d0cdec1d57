#include "optimize/scope_search.h"

#include <cmath>
#include <ranges>

#include "config/function_attributes.h"
#include "config/lowering.h"
#include "optimize/link_evaluator.h"
#include "optimize/lto.h"
#include "optimize/regions.h"
#include "search/sequence_search.h"
#include "search/strategies.h"

namespace smartest {
namespace {

using Regions = SearchPass::Regions;

// The image may save less than its functions do, since padding absorbs small gains.
void scale_marginal_savings(TuningConfig& changes, double realised_saving) {
  double total = 0;
  for (const OptionAssignment& assignment : changes)
    total += assignment.marginal_saving.value_or(0);
  for (OptionAssignment& assignment : changes) {
    if (assignment.marginal_saving && total > realised_saving && realised_saving >= 0)
      assignment.marginal_saving =
          std::floor(*assignment.marginal_saving * realised_saving / total);
  }
}

// Corrects the estimates that the driver added to the curve from `first_point` on.
void record_validated_cost(const SearchContext& context, std::size_t first_point,
                           const TuningConfig& config) {
  const double cost = context.objective.score_config(config).cost;
  context.log.clamp_curve(first_point, cost);
  context.log.add_curve_point(context.budget.get_spent_builds(), cost);
}

class ScopeSearch {
 public:
  ScopeSearch(const SearchContext& context, const SearchSpaces& spaces, const TuningConfig& base,
              int builds)
      : context_(context),
        settings_(context.settings),
        executor_(context.executor),
        spaces_(spaces),
        builds_(builds),
        uses_lto_(context.target.uses_lto || adds_lto(base)),
        live_code_(context.target, context.executor, context.baseline, base, context.log),
        initial_cost_(context.objective.score_config(base).cost),
        config_(base) {}

  SearchResult run() && {
    if (live_code_.get_units().empty()) {
      context_.log.search_skipped_reason = "no tuned file has code in the image";
      return {std::move(config_)};
    }
    scope_ = select_scope();
    const ReducedSources reduced_sources = create_reduced_sources();
    const int last_build = context_.budget.get_spent_builds() + builds_;
    for (auto [index, planned] : std::views::enumerate(plan_passes(scope_, uses_lto_, builds_))) {
      if (planned.takes_remainder) planned.builds = last_build - context_.budget.get_spent_builds();
      if (planned.builds > 0 && (index == 0 || !context_.budget.is_expired()))
        run_pass(planned, index == 0);
    }
    return {std::move(config_), reduced_sources};
  }

 private:
  Scope select_scope() {
    constexpr int kMinBuildsBelowImage = 5;
    if (!is_size_objective(settings_.objective)) return Scope::kTarget;
    if (!uses_lto_ || settings_.scope == Scope::kTarget) return settings_.scope;
    // GCC records a function's options in its bitcode. Most of Clang's apply to the whole link.
    if (settings_.is_default_search() &&
        executor_.scanner.get_compiler(*live_code_.get_units()[0].compile.unit).family == "gcc")
      return builds_ >= kMinBuildsBelowImage ? settings_.scope : Scope::kTarget;
    context_.log.add_note(
        "Under LTO all files share their options, unless GCC and STRATEGY auto tune for flash.");
    return Scope::kTarget;
  }

  // Sets `sources_`, and returns them without aliases.
  ReducedSources create_reduced_sources() {
    // Verifying reduced sources costs about as much as this many builds save.
    const int min_builds = uses_lto_ ? 3 : 5;
    const std::vector<LiveUnit>& units = live_code_.get_units();
    ReducedSources unreduced;
    for (const LiveUnit& unit : units) unreduced.units[unit.compile.unit] = unit.compile.unit;
    if (builds_ < min_builds || !is_size_objective(settings_.objective) ||
        (!uses_lto_ && scope_ == Scope::kTarget))
      return unreduced;
    ReducedSources reduced;
    for (const auto& [unit, source] :
         std::views::zip(units, uses_lto_ ? create_minimal_reduced_sources(executor_, units)
                                          : create_verified_reduced_sources(executor_, units)))
      reduced.units[unit.compile.unit] = source;
    sources_ = uses_lto_ && scope_ != Scope::kTarget
                   ? reduced.add_aliases(live_code_.get_function_table(), executor_)
                   : reduced;
    if (!uses_lto_ || do_sources_reproduce_image()) return reduced;
    sources_ = {};
    return unreduced;
  }

  // Strings and the order of functions may differ a little.
  bool do_sources_reproduce_image() const {
    constexpr double kMaxRelativeError = 0.004;
    const Score reduced = context_.objective.score(sources_.lower(config_));
    return std::abs(reduced.cost - initial_cost_) <= kMaxRelativeError * initial_cost_;
  }

  bool is_image_too_large() const {
    const FlagOverlay overlay = lower_config(config_);
    return context_.executor.measure(overlay).value_or(ActionOutput{}).overflow.bytes > 0 ||
           (settings_.max_flash &&
            measure_flashed_size(context_.executor, overlay) > *settings_.max_flash);
  }

  void run_pass(const PlannedPass& planned, bool is_first) {
    const SearchPass& pass = planned.pass;
    LinkEvaluator link_evaluator(context_.executor, context_.objective, config_, &live_code_,
                                 uses_lto_ ? sources_ : ReducedSources{});
    std::optional<CompileEvaluator> reduced_evaluator;
    std::optional<CompileEvaluator> exact_evaluator;
    PassInput input{.strategy = find_strategy(settings_.strategy).run,
                    .evaluator = &link_evaluator,
                    .base_cost = context_.objective.score_config(config_).cost};
    if (pass.evaluation == SearchPass::Evaluation::kCompile) {
      input.evaluator = &reduced_evaluator.emplace(context_.executor, live_code_,
                                                   settings_.objective, config_, &sources_);
      input.exact_evaluator =
          &exact_evaluator.emplace(context_.executor, live_code_, settings_.objective, config_);
    }
    const bool is_whole_image =
        pass.regions == Regions::kImage || pass.regions == Regions::kCrossFunctionOptions;
    if (!is_whole_image && context_.target.cmake_target->is_linked())
      input.image_evaluator = &link_evaluator;
    if (is_first) input.seconds_per_build = estimate_build_seconds() / planned.time_share;
    if (pass.regions == Regions::kInlining) input.strategy = select_subset;
    if (pass.regions == Regions::kUnits) {
      input.collects_function_candidates = scope_ == Scope::kFunction;
      if (uses_lto_) input.prior_saving = initial_cost_ - input.base_cost;
    }
    input.regions = create_regions(pass, *input.evaluator, reduced_evaluator);
    assign_budgets(planned, input);

    const std::size_t first_point = context_.log.curve.size();
    const double base_cost = input.base_cost;
    PassResult result = SearchDriver(context_.budget, context_.log, context_.observer)
                            .run_pass(planned, std::move(input));
    if (pass.regions == Regions::kUnits)
      function_candidates_ = std::move(result.function_candidates);
    if (!result.changes.empty()) {
      context_.observer.start_stage("validating", 0);
      if (pass.merge_share > 0 || pass.regions == Regions::kFunctions) {
        scale_marginal_savings(
            result.changes,
            base_cost - context_.objective.score_config(config_.merge(result.changes)).cost);
      }
      config_ = context_.validator.apply_if_smaller(config_, result.changes);
    }
    record_validated_cost(context_, first_point, config_);
  }

  std::vector<RegionProblem> create_regions(const SearchPass& pass, Evaluator& evaluator,
                                            const std::optional<CompileEvaluator>& unit_evaluator) {
    // Under LTO, a smaller function's gain is lost in the noise of the others.
    constexpr std::int64_t kMinLtoFunctionBytes = 32;
    const RegionContext regions{context_.target, settings_, executor_, spaces_, config_};
    switch (pass.regions) {
      case Regions::kUnits:
        return unit_evaluator
                   ? create_unit_regions(regions, live_code_, *unit_evaluator)
                   : create_lto_unit_regions(regions, live_code_, get_base_sizes(evaluator));
      case Regions::kFunctions:
        return create_function_regions(regions, get_eligible_functions(), get_base_sizes(evaluator),
                                       function_candidates_, uses_lto_ ? kMinLtoFunctionBytes : 0);
      case Regions::kInlining: {
        const FunctionSizes sizes = get_base_sizes(evaluator);
        return create_inlining_regions(regions, live_code_, find_inlining_candidates(sizes), sizes);
      }
      default:
        return {create_image_region(regions, live_code_, pass.regions != Regions::kImage)};
    }
  }

  void assign_budgets(const PlannedPass& planned, PassInput& input) {
    // SCOPE passes spends the rest of the budget on pass sequences.
    constexpr double kOptionShareBeforeSequences = 0.45;
    const SearchPass& pass = planned.pass;
    // While the image is too large, any saving may be the one that makes it fit.
    const bool stops_early =
        pass.stops_early && settings_.is_default_search() && !is_image_too_large();
    const GainEstimate image_estimate = estimate_image_gain();
    const int search_builds = get_search_builds(planned, input.regions.size());
    for (RegionProblem& region : input.regions) {
      region.problem.budget = search_builds;
      region.gain_estimate =
          stops_early ? std::optional(region.gain_estimate.value_or(image_estimate)) : std::nullopt;
      if (uses_lto_ || pass.regions != Regions::kUnits) continue;
      const TranslationUnit& unit = *region.region.units[0];
      // A unit that cannot have the finer scope spends the whole budget on its options.
      if (scope_ == Scope::kFunction && !supports_function_attributes(executor_, unit))
        region.problem.budget = builds_;
      if (scope_ == Scope::kPasses && enable_pass_sequences(region) &&
          settings_.strategy == "auto") {
        region.problem.budget = static_cast<int>(std::ceil(builds_ * kOptionShareBeforeSequences));
        region.refinement_budget = builds_;
        input.refinement = [](Search& search) { return sequence_search(search); };
      }
    }
  }

  // Returns whether the unit's pass sequence may be searched, and removes it from the space if not.
  bool enable_pass_sequences(RegionProblem& region) {
    const TranslationUnit& unit = *region.region.units[0];
    if (region.problem.space->passes.empty()) {
      remark_on_file_scope(unit, "SCOPE passes needs Clang and its opt");
      return false;
    }
    if (std::ranges::all_of(region.functions,
                            [&](auto& id) { return context_.is_covered_by_test(id.symbol); }))
      return true;
    remark_on_file_scope(unit,
                         "there is no TEST, and the emulator does not run all of its functions");
    region.problem.space = std::make_shared<SearchSpace>(region.problem.space->options);
    return false;
  }

  void remark_on_file_scope(const TranslationUnit& unit, const std::string& reason) {
    context_.log.remarks[&unit] = "Tuned in file scope: " + reason + ".";
    context_.log.add_note("Some files were tuned in file scope; the report says which, and why.");
  }

  // The functions that may get an attribute.
  const FunctionSet& get_eligible_functions() {
    if (eligible_functions_) return *eligible_functions_;
    const std::vector<Compile> compiles(
        std::from_range, live_code_.get_units() | std::views::transform(&LiveUnit::compile));
    FunctionSet& eligible = eligible_functions_.emplace();
    for (const auto& [compile, support] :
         std::views::zip(compiles, probe_function_attributes(executor_, compiles))) {
      if (support.functions.empty())
        remark_on_file_scope(*compile.unit, support.unsupported_reason);
      for (const std::string& name : support.functions) {
        if (live_code_.is_pinned(name)) continue;
        if (context_.is_covered_by_test(name))
          eligible.insert({compile.unit, name});
        else
          context_.log.add_note(
              "There is no TEST, so only functions that the emulator runs got options of their "
              "own.");
      }
    }
    return eligible;
  }

  // A header's static inline function counts only where it is emitted, since a program has many
  // that it never calls.
  FunctionSet find_inlining_candidates(const FunctionSizes& sizes) {
    FunctionSet functions = get_eligible_functions();
    std::set<std::string> emitted_names;
    for (const FunctionId& function : sizes | std::views::keys)
      emitted_names.insert(function.symbol);
    for (const FunctionId& function : live_code_.get_function_table().get_statics()) {
      if (emitted_names.contains(function.symbol) && !live_code_.is_pinned(function.symbol) &&
          supports_function_attributes(executor_, *function.unit) &&
          context_.is_covered_by_test(function.symbol))
        functions.insert(function);
    }
    return functions;
  }

  FunctionSizes get_base_sizes(Evaluator& evaluator) const {
    std::set<const TranslationUnit*> build_units;
    for (const LiveUnit& live : live_code_.get_units())
      build_units.insert(evaluator.get_build_unit(CodeRegion::from_unit(*live.compile.unit)));
    FunctionSizes sizes;
    for (const TranslationUnit* unit : build_units)
      sizes.merge(
          evaluator.evaluate_one({unit, {}, true}).function_sizes.value_or(FunctionSizes{}));
    return sizes;
  }

  GainEstimate estimate_image_gain() const {
    GainEstimate total;
    for (const LiveUnit& live : live_code_.get_units()) {
      const TranslationUnit& unit = sources_.get_compiled_unit(*live.compile.unit);
      const GainEstimate own = GainEstimate::from_compile(
          live.get_live_code_size(), live.get_live_code_size(),
          executor_.scanner.get_scan(unit).text_size, unit.language == "c++");
      total = {total.live_bytes + own.live_bytes, total.milliseconds + own.milliseconds};
    }
    return total;
  }

  // In wall-clock seconds.
  double estimate_build_seconds() const {
    double seconds = uses_lto_ || scope_ == Scope::kTarget
                         ? context_.executor.measure(lower_config(config_))
                               .value_or(ActionOutput{})
                               .usage.seconds
                         : 0;
    for (const LiveUnit& live : live_code_.get_units()) {
      const TranslationUnit& unit = sources_.get_compiled_unit(*live.compile.unit);
      seconds += executor_.scanner.get_scan(unit).usage.value_or(ResourceUsage{}).seconds;
    }
    return seconds / executor_.runner.get_job_count();
  }

  const SearchContext& context_;
  const SearchSettings& settings_;
  Executor& executor_;
  const SearchSpaces& spaces_;
  int builds_;
  bool uses_lto_;
  LiveCode live_code_;
  double initial_cost_;
  TuningConfig config_;
  Scope scope_ = Scope::kTarget;
  ReducedSources sources_;
  FunctionCandidates function_candidates_;
  std::optional<FunctionSet> eligible_functions_;
};

}  // namespace

TuningConfig search_image_wide_options(const SearchContext& context, const SearchSpaces& spaces,
                                       const TuningConfig& base, int builds) {
  constexpr int kMaxAttempts = 3;
  const RegionContext regions{context.target, context.settings, context.executor, spaces, base};
  LinkEvaluator evaluator(context.executor, context.objective, base);
  PassInput input{.evaluator = &evaluator, .base_cost = context.objective.score_config(base).cost};
  const PlannedPass planned{kImageWidePass,
                            create_image_wide_input(regions, context.budget, builds, input)};
  const std::vector<Option>& options = input.regions[0].problem.space->options;
  const std::size_t first_point = context.log.curve.size();
  TuningConfig best = base;
  // If validation rejects a value of an option that has others, the pass is repeated without it.
  // The other candidates are the same or nearly so, and are not charged again.
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    Budget uncharged_budget = context.budget;
    const TuningConfig changes = SearchDriver(attempt == 0 ? context.budget : uncharged_budget,
                                              context.log, context.observer)
                                     .run_pass(planned, input)
                                     .changes;
    TuningConfig config = context.validator.apply_valid_changes(base, changes);
    if (context.objective.is_better(config, best)) best = std::move(config);
    const bool has_alternative = std::ranges::any_of(changes, [&](const OptionAssignment& change) {
      return context.validator.get_rejected_flags().contains(
                 {change.get_unit(), lower_assignment(change)}) &&
             std::ranges::find(options, change.option, &Option::name)->values.size() > 2;
    });
    if (!has_alternative) break;
  }
  record_validated_cost(context, first_point, best);
  return best;
}

SearchResult search_scope(const SearchContext& context, const SearchSpaces& spaces,
                          const TuningConfig& base, int builds) {
  if (builds <= 0) return {base};
  context.observer.start_stage("finding the code that the link keeps", 0);
  return ScopeSearch(context, spaces, base, builds).run();
}

}  // namespace smartest
