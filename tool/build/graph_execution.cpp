#include "build/graph_execution.h"

#include <algorithm>
#include <map>

namespace smartest {
namespace {

// smartest-relink prints "<bytes> <regions>" if the link overflowed, and nothing otherwise.
Overflow parse_relink_output(const std::string& text) {
  return {std::stoll(text), std::string(trim(text.substr(text.find(' ') + 1)))};
}

class GraphExecution {
 public:
  GraphExecution(const ActionGraph& graph, ActionCache& cache, ExecutionCounters& counters)
      : graph_(graph), cache_(cache), counters_(counters), results_(graph.size()) {}

  // Returns the actions that must run.
  std::vector<ActionId> resolve_known_results() {
    std::vector<ActionId> pending;
    for (ActionId id = 0; id < graph_.size(); ++id) {
      throw_if_interrupted();
      const BuildAction& action = graph_[id];
      results_[id] = action.constant_result;
      if (!results_[id] && action.key) results_[id] = restore_result(action);
      if (results_[id]) continue;
      if (const std::optional<ActionResult> failure = find_failed_dependency(action))
        finish_action(id, *failure);
      else if (action.kind != BuildAction::Kind::kSum)
        pending.push_back(id);
    }
    return pending;
  }

  void run_actions(std::vector<ActionId> pending, Runner& runner) {
    // With the longest first, no core is idle for long at the end. A deadline may end the batch
    // early, and then the caller's order takes precedence.
    if (!runner.deadline) {
      std::ranges::stable_sort(pending, std::greater(),
                               [&](ActionId id) { return graph_[id].estimated_seconds; });
    }
    std::vector<Job> jobs;
    std::map<ActionId, std::size_t> job_indexes;
    for (const ActionId id : pending) {
      const BuildAction& action = graph_[id];
      job_indexes[id] = jobs.size();
      Job& job = jobs.emplace_back(action.job);
      std::erase_if(job.dependencies, [&](ActionId input) { return results_[input].has_value(); });
      for (std::size_t& dependency : job.dependencies) dependency = job_indexes.at(dependency);
      for (const fs::path& copy : action.output_copies)
        job.commands.push_back({"cp", action.output, copy});
    }
    runner.run(jobs, [&](std::size_t index, const JobResult& result) {
      finish_action(pending[index], measure_job(graph_[pending[index]], result));
    });
  }

  std::vector<ActionResult> collect_results() {
    for (ActionId id = 0; id < graph_.size(); ++id) {
      if (results_[id]) continue;
      const BuildAction& action = graph_[id];
      if (const std::optional<ActionResult> failure = find_failed_dependency(action))
        finish_action(id, *failure);
      else if (action.kind == BuildAction::Kind::kSum)
        finish_action(id, sum_dependencies(action));
      else
        results_[id] = std::unexpected("the time limit was reached");
    }
    std::vector<ActionResult> results;
    results.reserve(results_.size());
    for (std::optional<ActionResult>& result : results_) results.push_back(std::move(*result));
    return results;
  }

 private:
  std::optional<ActionResult> restore_result(const BuildAction& action) {
    std::optional<ActionResult> result =
        cache_.find_result(action.key->digest, action.keeps_output ? action.output : "");
    if (!result) return result;
    ++counters_.cache_hits;
    if (result->has_value()) {
      for (const fs::path& copy : action.output_copies) fs::copy_file(action.output, copy);
    }
    return result;
  }

  std::optional<ActionResult> find_failed_dependency(const BuildAction& action) const {
    for (const ActionId id : action.job.dependencies) {
      if (results_[id] && !results_[id]->has_value()) return results_[id];
    }
    return std::nullopt;
  }

  ActionResult measure_job(const BuildAction& action, const JobResult& job) {
    constexpr std::size_t kMaxMessageLength = 4000;
    ActionResult result;
    if (!job.ok())
      result = std::unexpected(action.failure_prefix +
                               job.format_messages().substr(0, kMaxMessageLength));
    else if (!action.output.empty())
      result = measure_file(action.output);
    if (result) result->usage = job.usage;
    if (result && action.reports_overflow && !job.out.empty()) {
      result->overflow = parse_relink_output(job.out);
      ++counters_.links;
    }
    if (action.kind == BuildAction::Kind::kLink) ++counters_.links;
    if (action.kind == BuildAction::Kind::kCompile) ++counters_.compiles;
    if (action.kind == BuildAction::Kind::kCompile && !result) ++counters_.failures;
    return result;
  }

  ActionOutput sum_dependencies(const BuildAction& action) const {
    std::vector<Measurement> objects;
    for (const ActionId id : action.job.dependencies) {
      if (graph_[id].kind == BuildAction::Kind::kCompile)
        objects.push_back(results_[id]->value().measured);
    }
    return sum_objects(objects);
  }

  void finish_action(ActionId id, ActionResult result) {
    const BuildAction& action = graph_[id];
    if (action.key) cache_.store_result(action, result);
    if (!action.keeps_output) fs::remove(action.output);
    results_[id] = std::move(result);
  }

  const ActionGraph& graph_;
  ActionCache& cache_;
  ExecutionCounters& counters_;
  std::vector<std::optional<ActionResult>> results_;
};

}  // namespace

std::vector<ActionResult> execute_graph(const ActionGraph& graph, Runner& runner,
                                        ActionCache& cache, ExecutionCounters& counters) {
  GraphExecution execution(graph, cache, counters);
  execution.run_actions(execution.resolve_known_results(), runner);
  return execution.collect_results();
}

}  // namespace smartest
