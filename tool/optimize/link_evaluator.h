#pragma once

#include "optimize/evaluator.h"
#include "optimize/function_index.h"
#include "optimize/live_code.h"
#include "optimize/objective_function.h"

namespace smartest {

// Measures changes by linking the image.
class LinkEvaluator : public Evaluator {
 public:
  // Function sizes need `live_code`.
  LinkEvaluator(Executor& executor, const ObjectiveFunction& objective, TuningConfig base,
                const LiveCode* live_code = nullptr, ReducedSources sources = {});

  const TranslationUnit* get_build_unit(const CodeRegion& /*region*/) const override {
    return nullptr;
  }
  std::vector<Metrics> evaluate(const std::vector<Trial>& trials) override;
  void set_deadline(const Deadline& deadline) override { executor_.runner.deadline = deadline; }
  std::int64_t get_compile_count() const override { return executor_.counters.compiles; }

 private:
  Score score_image(const FlagOverlay& overlay, const ActionResult& image) const;
  FunctionSizes get_function_sizes(const Measurement& image) const;

  Executor& executor_;
  const ObjectiveFunction& objective_;
  TuningConfig base_;
  const LiveCode* live_code_;
  ReducedSources sources_;
  Measurement base_image_;
  FunctionIndex index_;
};

}  // namespace smartest
