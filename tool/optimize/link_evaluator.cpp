#include "optimize/link_evaluator.h"

#include <ranges>

namespace smartest {

LinkEvaluator::LinkEvaluator(Executor& executor, const ObjectiveFunction& objective,
                             TuningConfig base, const LiveCode* live_code, ReducedSources sources)
    : executor_(executor),
      objective_(objective),
      base_(std::move(base)),
      live_code_(live_code),
      sources_(std::move(sources)),
      base_image_(get_measurement_or_empty(executor.measure(sources_.lower(base_)))),
      index_(base_image_, {}, objective.get_objective() == Objective::kRam) {}

std::vector<Metrics> LinkEvaluator::evaluate(const std::vector<Trial>& trials) {
  std::vector<FlagOverlay> overlays;
  overlays.reserve(trials.size());
  for (const Trial& trial : trials) overlays.push_back(sources_.lower(base_.merge(trial.changes)));
  const std::vector<ActionResult> images = executor_.measure(overlays);
  std::vector<Metrics> results(trials.size());
  std::optional<FunctionSizes> base_sizes;
  for (const auto& [trial, overlay, image, metrics] :
       std::views::zip(trials, overlays, images, results)) {
    // Any other objective runs MEASURE on the image.
    if (!is_size_objective(objective_.get_objective()) && executor_.runner.is_past_deadline())
      break;
    metrics.score = score_image(overlay, image);
    if (!trial.needs_function_sizes || !image) continue;
    if (!base_sizes) base_sizes = get_function_sizes(base_image_);
    metrics.function_sizes = live_code_->get_function_table().get_attribution().attribute_sizes(
        *base_sizes, get_function_sizes(image->measured));
  }
  return results;
}

// A library function with a large alignment makes the image shrink in steps. Of two images of one
// size, the one with less code is nearer to the next step, and wins.
Score LinkEvaluator::score_image(const FlagOverlay& overlay, const ActionResult& image) const {
  constexpr double kCodeSizeWeight = 1e-9;
  Score score = objective_.score(overlay, image);
  if (score.failed() || !is_size_objective(objective_.get_objective())) return score;
  score.cost_by_function = index_.score(image->measured).cost_by_function;
  for (const SymbolSize& symbol : image->measured.symbols) {
    if (symbol.is_function && objective_.get_objective() == Objective::kFlash)
      score.tie_break += kCodeSizeWeight * static_cast<double>(symbol.sizes.flash);
  }
  return score;
}

FunctionSizes LinkEvaluator::get_function_sizes(const Measurement& image) const {
  return live_code_->get_function_table().get_sizes(image, !sources_.aliases.empty());
}

}  // namespace smartest
