#include "build/candidate_lowering.h"

#include <algorithm>
#include <format>

#include "build/sandbox_jobs.h"

namespace smartest {
namespace {

constexpr std::string_view kEmptyArchive = "!<arch>\n";

ActionResult measure_built_object(const TranslationUnit& unit) {
  return measure_file(unit.object).transform_error([](const std::string& message) {
    return message + " Delete it if it exists, and build the project again.";
  });
}

}  // namespace

CandidateLowering::CandidateLowering(const TargetGraph& target_graph,
                                     const BaselineProfile& profile, UnitScanner& scanner,
                                     const fs::path& scratch_directory, LinkRewrite rewrite)
    : target_graph_(target_graph),
      profile_(profile),
      scanner_(scanner),
      scratch_directory_(scratch_directory),
      rewrite_(std::move(rewrite)),
      subgraph_(target_graph.get_subgraph(rewrite_.link_dependents)),
      object_directory_(std::make_shared<const TemporaryDirectory>(scratch_directory)),
      compiles_(graph_, scanner, object_directory_->path(), true) {}

std::unique_ptr<Sandbox> CandidateLowering::create_sandbox() const {
  auto sandbox =
      std::make_unique<Sandbox>(scratch_directory_, target_graph_.get_scope().tree->build_dir);
  for (const Action* step : subgraph_.slice.steps) {
    for (const fs::path& output : step->outputs) sandbox->add_output(output);
    const Target* target = step->target;
    if (target == nullptr) {
      sandbox->add_script(step->script);
      continue;
    }
    if (profile_.pre_link_targets.contains(target)) sandbox->add_script(target->pre_link);
    if (target_graph_.runs_post_build(*target)) sandbox->add_script(target->post_build);
  }
  for (const TranslationUnit* unit : subgraph_.slice.units) sandbox->add_output(unit->object);
  sandbox->link_remaining_files(subgraph_.slice.targets);
  return sandbox;
}

// A script may edit an object in place, so candidates cannot share that file.
bool CandidateLowering::is_exposed_to_script(const TranslationUnit& unit) const {
  return !subgraph_.slice.generated.empty() || !profile_.pre_link_targets.empty() ||
         std::ranges::any_of(subgraph_.slice.targets, [&](const Target* library) {
           return target_graph_.runs_post_build(*library) &&
                  std::ranges::contains(library->units, &unit);
         });
}

ActionId CandidateLowering::add_action(BuildAction action) {
  graph_.push_back(std::move(action));
  return graph_.size() - 1;
}

ActionId CandidateLowering::add_object(const Sandbox& sandbox, const TranslationUnit& unit,
                                       const FlagOverlay& overlay) {
  const fs::path path = sandbox.get_path(unit.object);
  if (!target_graph_.is_scanned(unit) || rewrite_.take_built_objects) {
    fs::create_symlink(unit.object, path);
    return add_action(
        {.kind = BuildAction::Kind::kCompile, .constant_result = measure_built_object(unit)});
  }
  const ActionId id = compiles_.add_compile(target_graph_.get_compile(overlay, unit));
  if (is_exposed_to_script(unit))
    graph_[id].output_copies.push_back(path);
  else
    fs::create_symlink(graph_[id].output, path);
  return id;
}

BuildAction CandidateLowering::create_link_action(const Sandbox& sandbox, const Target& target,
                                                  const FlagOverlay& overlay) const {
  BuildAction action{.kind = BuildAction::Kind::kLink,
                     .job = create_link_job(target_graph_, sandbox, target, overlay, rewrite_),
                     .output = sandbox.get_path(target.output),
                     .reports_overflow = !profile_.fitting_targets.contains(&target)};
  if (profile_.usage && &target == &target_graph_.get_target())
    action.job.limit = profile_.usage->get_candidate_limit();
  if (action.reports_overflow) {
    Arguments& command = action.job.commands[0];
    command.insert(command.begin(), {get_helper_program("smartest-relink"), action.output});
  }
  if (profile_.isolates_links) action.job = sandbox.isolate_job(std::move(action.job));
  return action;
}

BuildAction CandidateLowering::create_step_action(const Sandbox& sandbox, const Action& step,
                                                  const FlagOverlay& overlay) const {
  using enum BuildAction::Kind;
  if (step.unit != nullptr) {
    const Job job = create_regenerated_compile_job(scanner_, sandbox, *step.unit);
    return {kCompile, profile_.isolates_links ? sandbox.isolate_job(job) : job,
            sandbox.get_path(step.unit->object)};
  }
  if (step.target == nullptr) return {kCustom, sandbox.create_script_job(step.script)};
  const Target& target = *step.target;
  if (rewrite_.omit_target && &target == &target_graph_.get_target()) {
    // Empty rather than absent, or the loader would find a library of that name elsewhere.
    if (target.kind != TargetKind::kExecutable)
      write_file(sandbox.get_path(target.output), kEmptyArchive);
    return {.kind = kArchive, .constant_result = ActionOutput{}};
  }
  if (!target.obstacle.empty() && target.commands.empty())
    return {.kind = kArchive, .constant_result = std::unexpected(target.obstacle)};
  if (target.is_linked()) return create_link_action(sandbox, target, overlay);
  if (profile_.edited_archives.contains(&target) &&
      target_graph_.contains_bitcode(target, overlay)) {
    return {.kind = kArchive,
            .constant_result = std::unexpected(std::format(
                "error: the POST_BUILD step of '{}' edits its archive, which has no effect on LTO "
                "bitcode",
                target.name))};
  }
  return {kArchive, create_archive_job(target_graph_, sandbox, target, overlay)};
}

void CandidateLowering::add_steps(Candidate& candidate, const FlagOverlay& overlay) {
  // A script may read objects that it does not declare.
  std::vector<ActionId> script_inputs;
  for (const TranslationUnit* unit : target_graph_.get_slice().units) {
    if (candidate.objects.contains(unit)) script_inputs.push_back(candidate.objects.at(unit));
  }
  std::map<const Action*, ActionId> step_ids;
  for (const Action* step : subgraph_.steps) {
    if (candidate.objects.contains(step->unit)) {  // Omitted.
      step_ids[step] = candidate.objects.at(step->unit);
      continue;
    }
    std::vector<ActionId> dependencies;
    for (const Action* input : step->reads) {
      if (candidate.objects.contains(input->unit))
        dependencies.push_back(candidate.objects.at(input->unit));
    }
    for (const Action* preceding : subgraph_.preceding_steps.at(step))
      dependencies.push_back(step_ids.at(preceding));
    BuildAction action = create_step_action(*candidate.sandbox, *step, overlay);
    const bool has_pre_link =
        profile_.pre_link_targets.contains(step->target) && !action.constant_result;
    if (has_pre_link || action.kind == BuildAction::Kind::kCustom)
      dependencies.append_range(script_inputs);
    if (has_pre_link) {
      BuildAction pre_link{.kind = BuildAction::Kind::kCustom,
                           .job = candidate.sandbox->create_script_job(step->target->pre_link),
                           .failure_prefix = "its PRE_LINK step fails: "};
      pre_link.job.dependencies = std::move(dependencies);
      dependencies = {add_action(std::move(pre_link))};
    }
    action.job.dependencies = std::move(dependencies);
    const ActionId id = step_ids[step] = add_action(std::move(action));
    if (step->unit != nullptr) candidate.objects[step->unit] = id;
    if (step->target != nullptr) candidate.images[step->target] = id;
  }
}

void CandidateLowering::add_library_sum(Candidate& candidate) {
  const Target& library = target_graph_.get_target();
  BuildAction sum{BuildAction::Kind::kSum};
  for (const TranslationUnit* unit : library.units)
    sum.job.dependencies.push_back(candidate.objects.at(unit));
  if (library.action != nullptr) sum.job.dependencies.push_back(candidate.images.at(&library));
  candidate.images[&library] = add_action(std::move(sum));
}

CandidateLowering::Candidate CandidateLowering::add_candidate(
    const FlagOverlay& overlay, const std::optional<ContentKey>& image_key) {
  const Target& target = target_graph_.get_target();
  Candidate candidate{create_sandbox()};
  for (const TranslationUnit* unit : subgraph_.slice.units) {
    if (rewrite_.omit_target && !target.is_linked() &&
        target_graph_.get_image_units().contains(unit)) {
      write_file(candidate.sandbox->get_path(unit->object), kEmptyArchive);
      candidate.objects[unit] =
          add_action({.kind = BuildAction::Kind::kCompile, .constant_result = ActionOutput{}});
    } else if (!target_graph_.is_regenerated(*unit)) {
      candidate.objects[unit] = add_object(*candidate.sandbox, *unit, overlay);
    }
  }
  add_steps(candidate, overlay);
  if (!target.is_linked()) add_library_sum(candidate);
  BuildAction& image = graph_[candidate.images.at(&target)];
  image.key = image_key;
  image.keeps_output = !image_key;
  return candidate;
}

Build CandidateLowering::create_build(Candidate candidate,
                                      const std::vector<ActionResult>& results) const {
  Build build{std::move(candidate.sandbox), object_directory_, subgraph_.slice.targets};
  for (const auto& [unit, id] : candidate.objects) build.objects.emplace(unit, results[id]);
  for (const auto& [target, id] : candidate.images) build.images.emplace(target, results[id]);
  return build;
}

}  // namespace smartest
