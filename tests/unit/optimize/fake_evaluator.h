#pragma once

#include <deque>

#include "config/lowering.h"
#include "optimize/evaluator.h"

namespace smartest {

// A program in which each flag changes each function's size by a known amount. No compiler runs.
class FakeEvaluator : public Evaluator {
 public:
  static constexpr std::int64_t kFunctionSize = 200;

  // With `links`, every trial builds the image; otherwise it builds one unit.
  FakeEvaluator(int unit_count, int functions_per_unit, bool links) : links_(links) {
    for (int i = 0; i < unit_count; ++i) {
      const TranslationUnit& unit =
          units.emplace_back(TranslationUnit{.object = std::to_string(i)});
      for (int k = 0; k < functions_per_unit; ++k)
        functions.push_back({&unit, "f" + std::to_string(k)});
    }
  }

  const TranslationUnit* get_build_unit(const CodeRegion& region) const override {
    return links_ ? nullptr : region.get_first_unit();
  }

  std::vector<Metrics> evaluate(const std::vector<Trial>& trials) override {
    std::vector<Metrics> results;
    results.reserve(trials.size());
    for (const Trial& trial : trials) {
      build_count += trial.changes.empty() ? 0 : 1;
      results.push_back(measure_trial(trial));
    }
    return results;
  }

  void set_deadline(const Deadline& /*deadline*/) override {}
  std::int64_t get_compile_count() const override { return build_count; }

  std::deque<TranslationUnit> units;
  std::vector<FunctionId> functions;
  std::map<std::pair<FunctionId, std::string>, std::int64_t> size_changes;  // By function and flag.
  std::set<std::string> failing_flags;
  int build_count = 0;

 private:
  Metrics measure_trial(const Trial& trial) const {
    Metrics metrics{{0}, FunctionSizes{}};
    Hasher fingerprint;
    for (const FunctionId& function : functions) {
      if (trial.unit != nullptr && trial.unit != function.unit) continue;
      std::int64_t size = kFunctionSize;
      for (const OptionAssignment& assignment : trial.changes) {
        if (assignment.get_unit() != function.unit ||
            (assignment.region.is_function() && assignment.region.symbol != function.symbol))
          continue;
        const auto* flags = std::get_if<Arguments>(&assignment.value);
        for (const std::string& flag : flags != nullptr ? *flags : lower_assignment(assignment)) {
          if (failing_flags.contains(flag)) return {};
          if (const auto change = size_changes.find({function, flag}); change != size_changes.end())
            size += change->second;
        }
      }
      (*metrics.function_sizes)[function] = size;
      metrics.score.cost += static_cast<double>(size);
      metrics.score.cost_by_function.push_back(static_cast<float>(size));
      fingerprint.add(size);
    }
    metrics.score.cost_by_function.push_back(0);
    metrics.score.fingerprint = fingerprint.digest().low;
    return metrics;
  }

  bool links_;
};

}  // namespace smartest
