#include "build/executor.h"

#include <algorithm>
#include <ranges>

#include "build/artifact_files.h"
#include "build/candidate_lowering.h"
#include "support/error.h"

namespace smartest {

Executor::Executor(Runner& job_runner, Cache& result_cache, std::vector<fs::path> root_directories)
    : runner(job_runner),
      cache(result_cache),
      scanner(runner, cache, std::move(root_directories)),
      action_cache_(cache, scanner.input_digests) {}

std::vector<ActionResult> Executor::run_graph(const ActionGraph& graph,
                                              const CompileLowering& compiles) {
  std::vector<ActionResult> results = execute_graph(graph, runner, action_cache_, counters);
  compiles.record_usage(results);
  return results;
}

std::vector<ActionResult> Executor::compile(const std::vector<Compile>& compiles,
                                            const fs::path& directory) {
  const TemporaryDirectory temporary(runner.get_scratch_directory());
  ActionGraph graph;
  CompileLowering lowering(graph, scanner, directory.empty() ? temporary.path() : directory,
                           !directory.empty());
  std::vector<ActionId> ids;
  ids.reserve(compiles.size());
  for (const Compile& compile : compiles) ids.push_back(lowering.add_compile(compile));
  std::vector<ActionResult> results = run_graph(graph, lowering);
  if (ids.size() == graph.size()) return results;
  return {std::from_range, ids | std::views::transform([&](ActionId id) { return results[id]; })};
}

std::vector<const Target*> Executor::prepare_target(TargetScope scope) {
  TargetGraph& graph = graph_.emplace(std::move(scope));
  const Target& target = graph.get_target();
  graph.build_prerequisites();
  graph.scan_units(scanner);
  profile_ = create_initial_profile(graph);
  const LinkRewrite rewrite{.keep_symbols = true, .link_dependents = true};
  Build baseline = build({}, rewrite);
  if (!baseline.images.at(&target) && enable_all_pre_link_steps(graph, profile_))
    baseline = build({}, rewrite);
  require_supported_linkers(graph, baseline, runner);
  const ActionResult& image = baseline.images.at(&target);
  if (!image) {
    throw Error("'{}' does not build with the project's own flags. Fix the build first:\n{}",
                target.name, image.error());
  }
  baseline_ = *image;
  complete_profile(graph, baseline, profile_);
  std::vector<const Target*> failed_dependents = graph.get_scope().dependents;
  std::erase_if(failed_dependents,
                [&](const Target* dependent) { return baseline.images.at(dependent).has_value(); });
  for (const Target* dependent : failed_dependents) graph.remove_dependent(*dependent);
  inputs_.emplace(graph, profile_, baseline, scanner, runner);
  if (target.is_linked()) ++counters.links;
  return failed_dependents;
}

Build Executor::prepare_target_inside_build(TargetScope scope) {
  TargetGraph& graph = graph_.emplace(std::move(scope));
  const Slice& slice = graph.get_slice();
  std::vector<const TranslationUnit*> built_units = slice.units;
  std::erase_if(built_units, [&](const TranslationUnit* unit) {
    return unit->language.empty() || slice.waiting_units.contains(unit);
  });
  scanner.load_scans(built_units);
  graph.scan_units(scanner);
  scanner.store_scans(built_units);
  profile_ = create_initial_profile(graph);
  // An ordinary build should not need ptrace unless it runs a script.
  profile_.isolates_links = !slice.generated.empty() || !profile_.pre_link_targets.empty();
  Build baseline = build({}, kForValidation);
  require_supported_linkers(graph, baseline, runner);
  complete_profile(graph, baseline, profile_);
  return baseline;
}

std::vector<ActionResult> Executor::measure(const std::vector<FlagOverlay>& overlays) {
  std::vector<ActionResult> images(overlays.size());
  // Lowering creates a sandbox, so cached images are not lowered.
  std::vector<std::pair<std::size_t, ContentKey>> misses;
  for (std::size_t index = 0; index < overlays.size(); ++index) {
    if (overlays[index].flags.empty() && overlays[index].link.empty()) {
      images[index] = baseline_;
      continue;
    }
    const ContentKey key = get_inputs().compute_key(overlays[index]);
    if (std::optional<ActionResult> cached = action_cache_.find_result(key.digest)) {
      ++counters.cache_hits;
      images[index] = std::move(*cached);
    } else {
      misses.emplace_back(index, key);
    }
  }
  // A graph's objects and archives exist until it ends, so this bounds the scratch space.
  constexpr std::size_t kMaxObjectCount = 256;
  const std::size_t max_candidate_count = std::max<std::size_t>(
      runner.get_job_count(), kMaxObjectCount / get_graph().get_image_units().size());
  for (const auto batch : misses | std::views::chunk(max_candidate_count)) {
    CandidateLowering lowering(get_graph(), profile_, scanner, runner.get_scratch_directory(),
                               {.keep_symbols = true});
    std::map<std::size_t, CandidateLowering::Candidate> candidates;
    for (const auto& [index, key] : batch)
      candidates.emplace(index, lowering.add_candidate(overlays[index], key));
    std::vector<ActionResult> results = run_graph(lowering.get_graph(), lowering.get_compiles());
    for (const auto& [index, candidate] : candidates)
      images[index] = std::move(results[candidate.images.at(&get_graph().get_target())]);
  }
  return images;
}

Build Executor::build(const FlagOverlay& overlay, const LinkRewrite& rewrite) {
  CandidateLowering lowering(get_graph(), profile_, scanner, runner.get_scratch_directory(),
                             rewrite);
  CandidateLowering::Candidate candidate = lowering.add_candidate(overlay);
  Build build = lowering.create_build(std::move(candidate),
                                      run_graph(lowering.get_graph(), lowering.get_compiles()));
  if (rewrite.emit_artifacts) collect_artifacts(build, overlay, rewrite.link_dependents);
  return build;
}

void Executor::collect_artifacts(Build& build, const FlagOverlay& overlay, bool with_dependents) {
  std::vector<Compile> missing_objects;
  for (const auto& [target, image] : build.images) {
    if (image && (target == &get_graph().get_target() || (with_dependents && target->is_linked())))
      build.artifacts[target] =
          locate_artifacts(get_graph(), scanner, build, *target, overlay, missing_objects);
  }
  compile(missing_objects, build.sandbox->get_root());
  for (auto& [target, artifacts] : build.artifacts) {
    std::erase_if(artifacts.objects,
                  [](const LinkArtifacts::Object& object) { return !fs::exists(object.file); });
  }
}

}  // namespace smartest
