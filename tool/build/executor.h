// Builds candidates. Each call lowers its batch to an action graph, and runs what misses the action
// cache as one Ninja file:
//
//   UnitScanner, ImageInputs              content keys
//   TargetGraph, BaselineProfile          what a candidate must build again, and how
//   CompileLowering, CandidateLowering    candidates to an ActionGraph
//   execute_graph(), ActionCache          an ActionGraph to results
#pragma once

#include "build/compile_lowering.h"
#include "build/graph_execution.h"
#include "build/image_inputs.h"

namespace smartest {

class Executor {
 public:
  // For `root_directories`, see UnitScanner.
  Executor(Runner& job_runner, Cache& result_cache, std::vector<fs::path> root_directories = {});
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // Returns the results in order. Compile each unit without flags first: that compile determines
  // the limits of the others. With a `directory`, objects remain at UnitScanner::get_object_path().
  std::vector<ActionResult> compile(const std::vector<Compile>& compiles,
                                    const fs::path& directory = {});

  // Must precede all functions below. Builds the prerequisites and the baseline, and throws unless
  // that links or only overflows. Returns the dependents that do not build, which are then omitted.
  std::vector<const Target*> prepare_target(TargetScope scope);

  // The alternative while the user's build is running, and so has built the prerequisites. Returns
  // the baseline with its artifacts. Only build() and get_graph() can be used afterwards.
  Build prepare_target_inside_build(TargetScope scope);

  // Returns the metrics of the target's image. A library's are the sum of its objects'.
  std::vector<ActionResult> measure(const std::vector<FlagOverlay>& overlays);
  ActionResult measure(const FlagOverlay& overlay) { return measure(std::vector{overlay})[0]; }

  Build build(const FlagOverlay& overlay, const LinkRewrite& rewrite);

  const TargetGraph& get_graph() const { return graph_.value(); }
  const ImageInputs& get_inputs() const { return inputs_.value(); }
  const ActionOutput& get_baseline() const { return baseline_; }
  double get_seconds_per_build() const { return profile_.usage.value().seconds; }

  Runner& runner;
  Cache& cache;
  UnitScanner scanner;
  ExecutionCounters counters;

 private:
  std::vector<ActionResult> run_graph(const ActionGraph& graph, const CompileLowering& compiles);
  void collect_artifacts(Build& build, const FlagOverlay& overlay, bool with_dependents);

  ActionCache action_cache_;
  std::optional<TargetGraph> graph_;
  BaselineProfile profile_;
  std::optional<ImageInputs> inputs_;
  ActionOutput baseline_;
};

}  // namespace smartest
