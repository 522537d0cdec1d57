#pragma once

#include "optimize/evaluator.h"
#include "optimize/function_index.h"
#include "optimize/live_code.h"

namespace smartest {

// Measures a unit by its object, as the link would: discarded code costs nothing, and a new call
// into a library costs what it would add to the image.
class CompileEvaluator : public Evaluator {
 public:
  // Without `sources`, the real ones are compiled, and the objects are cached for the next link.
  CompileEvaluator(Executor& executor, const LiveCode& live_code, Objective objective,
                   const TuningConfig& base, const ReducedSources* sources = nullptr);

  const TranslationUnit* get_build_unit(const CodeRegion& region) const override {
    return region.get_first_unit();
  }
  std::vector<Metrics> evaluate(const std::vector<Trial>& trials) override;
  void set_deadline(const Deadline& deadline) override { executor_.runner.deadline = deadline; }
  std::int64_t get_compile_count() const override { return executor_.counters.compiles; }

  std::vector<FunctionId> get_indexed_functions(const TranslationUnit& unit) const;
  const GainEstimate& get_gain_estimate(const TranslationUnit& unit) const {
    return states_.at(&unit).gain_estimate;
  }

 private:
  struct UnitState {
    const TranslationUnit* compiled_unit;
    TuningConfig base;
    Measurement base_object;
    FunctionIndex index;
    GainEstimate gain_estimate;
  };

  Metrics measure_object(const Trial& trial, const Measurement& object);
  FunctionSizes attribute_function_sizes(const TranslationUnit& unit, const Measurement& object,
                                         double cost) const;
  double get_call_cost(const std::string& symbol);

  Executor& executor_;
  const LiveCode& live_code_;
  Objective objective_;
  TuningConfig base_;
  bool is_exact_;
  std::set<std::string> image_symbols_;
  UnitMap<UnitState> states_;
  std::map<std::string, double> call_costs_;
};

}  // namespace smartest
