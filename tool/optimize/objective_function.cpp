#include "optimize/objective_function.h"

#include "config/lowering.h"
#include "validate/validator.h"

namespace smartest {

Score ObjectiveFunction::score(const FlagOverlay& overlay, const ActionResult& image) const {
  if (!check_memory_usage(image, executor_.get_baseline(), objective_)) return {};
  const auto flash = static_cast<double>(image->measured.sizes.flash);
  const auto ram = static_cast<double>(image->measured.sizes.ram);
  const std::uint64_t fingerprint = image->measured.fingerprint.low;
  if (objective_ == Objective::kFlash) return {flash, ram, fingerprint};
  if (objective_ == Objective::kRam) return {ram, flash, fingerprint};
  return {benchmark_->measure_cost(overlay, image), flash, fingerprint};
}

Score ObjectiveFunction::score_config(const TuningConfig& config) const {
  return score(lower_config(config));
}

bool ObjectiveFunction::is_better(const TuningConfig& config, const TuningConfig& than) const {
  return smartest::is_better(score_config(config), score_config(than));
}

std::int64_t measure_flashed_size(Executor& executor, const FlagOverlay& overlay) {
  const Target& target = executor.get_graph().get_target();
  if (!target.is_linked()) return get_measurement_or_empty(executor.measure(overlay)).sizes.flash;
  // A link that emits artifacts has the map with the memory regions, but may shift sections.
  const Build mapped = executor.build(overlay, {.keep_symbols = true, .emit_artifacts = true});
  const Build exact = executor.build(overlay, {});
  return measure(exact.sandbox->get_path(target.output), mapped.artifacts.at(&target).map).flashed;
}

}  // namespace smartest
