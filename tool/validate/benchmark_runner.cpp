#include "validate/benchmark_runner.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/error.h"

namespace smartest {
namespace {

constexpr double kFailedCost = std::numeric_limits<double>::infinity();
constexpr int kSearchPairs = 3;
constexpr int kLimitPairs = 9;
// By chance alone, a program beats itself in 18 of 21 runs less than once in a thousand tries.
constexpr int kConfirmingPairs = 21;
constexpr int kConfirmingWins = 18;
// Code placement alone changes a timing by about this fraction.
constexpr double kMinTimedGain = 0.02;

double get_median(const std::vector<double>& sorted) {
  return sorted[sorted.size() / 2];
}

}  // namespace

BenchmarkRunner::BenchmarkRunner(const TuningTarget& target, Executor& executor,
                                 UserCommand command, Objective objective, bool enforces_limit)
    : executor_(executor),
      command_(std::move(command)),
      pair_count_(enforces_limit ? kLimitPairs : kSearchPairs),
      baseline_(executor.build({}, kForRunning)) {
  const std::string text = command_.format_command();
  const JobResult first = command_.run(baseline_);
  if (!first.ok()) {
    throw Error("MEASURE fails on the project's own build. Fix it first: {}\n{}", text,
                first.format_messages());
  }
  if (objective == Objective::kCommand && !(parse_printed_number(first).value_or(0) > 0)) {
    throw Error(
        "MEASURE must print the cost as a positive number, alone on its last line. {} printed:\n{}",
        text,
        trim(first.out + first.err).empty() ? "(nothing)"
                                            : first.format_messages().substr(0, 2000));
  }
  if (const JobResult without_target = command_.run(executor.build({}, kWithoutTarget));
      without_target.ok() && parse_printed_number(without_target) == parse_printed_number(first)) {
    throw Error(
        "MEASURE gives the same result with the candidate missing, so it does not measure it: "
        "{}\nName the target, or a program that links it, as $<TARGET_FILE:name>.",
        text);
  }
  is_timed_ = objective == Objective::kTime ||
              (objective != Objective::kCommand && !prints_cost(target, first));
  std::vector<double> costs{run_once(baseline_), run_once(baseline_), run_once(baseline_)};
  std::ranges::sort(costs);
  if (std::isinf(costs.back()))
    throw Error("MEASURE fails intermittently on the project's own build: {}", text);
  is_noisy_ = costs.front() != costs.back();
  baseline_cost_ = get_median(costs);
  const Measurement& measured = executor.get_baseline().measured;
  samples_[measured.fingerprint] = {measured.sizes.flash, baseline_cost_};
}

// A benchmark may print a checksum and expect to be timed. A cost changes at -O0.
bool BenchmarkRunner::prints_cost(const TuningTarget& target, const JobResult& baseline_run) {
  const std::optional<double> printed = parse_printed_number(baseline_run);
  if (!(printed.value_or(0) > 0)) return false;
  FlagOverlay overlay;
  for (const TranslationUnit* unit : target.tuned) overlay.flags[unit] = {"-O0", "-w"};
  const Build unoptimised = executor_.build(overlay, kForRunning);
  return !unoptimised.images.at(target.cmake_target) ||
         parse_printed_number(command_.run(unoptimised)) != printed;
}

double BenchmarkRunner::run_once(const Build& build) {
  const JobResult result = command_.run(build);
  if (!result.ok()) return kFailedCost;
  return is_timed_ ? result.usage.seconds : parse_printed_number(result).value_or(kFailedCost);
}

std::vector<double> BenchmarkRunner::measure_sorted_ratios(const FlagOverlay& overlay,
                                                           int pair_count) {
  const Build candidate = executor_.build(overlay, kForRunning);
  if (!is_noisy_) return {run_once(candidate) / baseline_cost_};
  std::vector<double> ratios;
  for (int pair = 0; pair < pair_count; ++pair) {
    const bool is_baseline_first = pair % 2 == 0;
    const double first = run_once(is_baseline_first ? baseline_ : candidate);
    const double second = run_once(is_baseline_first ? candidate : baseline_);
    if (std::isinf(first + second)) return {kFailedCost};
    ratios.push_back(is_baseline_first ? second / first : first / second);
  }
  std::ranges::sort(ratios);
  return ratios;
}

double BenchmarkRunner::measure_cost(const FlagOverlay& overlay, const ActionResult& image) {
  const Digest& fingerprint = get_measurement_or_empty(image).fingerprint;
  if (!samples_.contains(fingerprint)) {
    samples_[fingerprint] = {
        get_measurement_or_empty(image).sizes.flash,
        baseline_cost_ * get_median(measure_sorted_ratios(overlay, pair_count_))};
  }
  return samples_[fingerprint].cost;
}

bool BenchmarkRunner::confirm_gain(const FlagOverlay& overlay, const ActionResult& image) {
  const std::vector<double> ratios = measure_sorted_ratios(overlay, kConfirmingPairs);
  const double median = get_median(ratios);
  const auto win_count = std::ranges::count_if(ratios, [](double ratio) { return ratio < 1; });
  samples_[get_measurement_or_empty(image).fingerprint] = {
      get_measurement_or_empty(image).sizes.flash, baseline_cost_ * median};
  if (!is_noisy_) return median < 1;
  return win_count >= kConfirmingWins && (!is_timed_ || median < 1 - kMinTimedGain);
}

std::vector<BenchmarkRunner::Sample> BenchmarkRunner::get_pareto_front(
    const ActionResult& selected) const {
  std::vector<Sample> samples;
  for (auto [fingerprint, sample] : samples_) {
    sample.is_selected = fingerprint == get_measurement_or_empty(selected).fingerprint;
    if (!std::isinf(sample.cost)) samples.push_back(sample);
  }
  std::ranges::sort(samples, {},
                    [](const Sample& sample) { return std::pair(sample.flash, sample.cost); });
  std::vector<Sample> front;
  double min_cost = kFailedCost;
  for (const Sample& sample : samples) {
    if (sample.cost < min_cost || sample.is_selected) front.push_back(sample);
    min_cost = std::min(min_cost, sample.cost);
  }
  return front;
}

}  // namespace smartest
