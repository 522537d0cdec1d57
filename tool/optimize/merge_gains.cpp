#include "optimize/merge_gains.h"

#include <algorithm>
#include <cmath>

namespace smartest {

TuningConfig merge_gains(std::vector<ConfigChange> changes, Evaluator& image_evaluator,
                         BisectionLimit& limit) {
  constexpr double kMinRealisedShare = 0.85;
  if (changes.empty()) return {};
  std::ranges::stable_sort(changes, std::greater(), &ConfigChange::expected_saving);
  Score accepted_score = image_evaluator.evaluate_one({}).score;
  // A group that was divided may still beat the parts that are accepted within the limit.
  TuningConfig best_config;
  Score best_score = accepted_score;
  const ChangeTest test =
      [&](const TuningConfig& accepted,
          std::span<const ConfigChange> group) -> std::expected<TuningConfig, Split> {
    if (!limit.try_spend_link()) return std::unexpected(Split{});
    TuningConfig config = accepted.merge(concatenate_changes(group));
    Score score = image_evaluator.evaluate_one({nullptr, config}).score;
    if (is_better(score, best_score)) std::tie(best_config, best_score) = std::pair(config, score);
    double expected_saving = 0;
    for (const ConfigChange& change : group) expected_saving += change.expected_saving;
    // Alignment alone changes each saving by a few bytes, either way.
    const double padding = 4 * std::sqrt(static_cast<double>(group.size()));
    const bool falls_short =
        accepted_score.cost - score.cost < kMinRealisedShare * expected_saving - padding;
    if ((group.size() > 1 && falls_short) || score.failed() || is_better(accepted_score, score))
      return std::unexpected(Split{});
    accepted_score = std::move(score);
    return config;
  };
  TuningConfig accepted = bisect_changes({}, std::move(changes), test, limit).accepted;
  return is_better(best_score, accepted_score) ? best_config : accepted;
}

}  // namespace smartest
