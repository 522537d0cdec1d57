#include "build/target_graph.h"

#include <algorithm>

#include "support/error.h"

namespace smartest {

TargetGraph::TargetGraph(TargetScope scope)
    : scope_(std::move(scope)),
      target_subgraph_{compute_slice({scope_.target}, scope_.tuned_units)},
      image_units_(std::from_range, get_units(get_target())) {
  compute_full_slice();
}

void TargetGraph::compute_full_slice() {
  std::vector<const Target*> goals{scope_.target};
  goals.append_range(scope_.dependents);
  full_subgraph_.slice = compute_slice(goals, scope_.tuned_units);
}

void TargetGraph::build_prerequisites() const {
  for (const Target* target : get_slice().targets) {
    if (!target->obstacle.empty())
      throw Error("cannot build '{}': {}.", target->name, target->obstacle);
  }
  build_in_users_tree(*scope_.tree, get_slice().prerequisites);
  // Tuning cannot break a dependent that does not build.
  if (!scope_.dependents.empty())
    build_in_users_tree(*scope_.tree, full_subgraph_.slice.prerequisites, true);
}

// The objects of a target that is only validated, often a large test, are taken from the user's
// tree.
void TargetGraph::scan_units(UnitScanner& scanner) {
  const Slice& slice = full_subgraph_.slice;
  std::vector<const TranslationUnit*> units;
  for (const TranslationUnit* unit : slice.units) {
    const bool follows_script = slice.waiting_units.contains(unit);
    if (follows_script &&
        (unit->language.empty() || slice.generated.contains(unit->source.lexically_normal()))) {
      regenerated_units_.insert(unit);
    } else if (!unit->language.empty() &&
               (follows_script || image_units_.contains(unit) || !unit->applied.empty() ||
                enables_lto(unit->arguments))) {
      units.push_back(unit);
    }
  }
  const std::map<const TranslationUnit*, std::string> failures = scanner.try_scan_units(units);
  const auto is_generated = [&](const InputDigests::File* file) {
    return slice.generated.contains(fs::path(file->path).lexically_normal());
  };
  for (const TranslationUnit* unit : units) {
    const bool failed = failures.contains(unit);
    if (slice.waiting_units.contains(unit) &&
        (failed || std::ranges::any_of(scanner.get_scan(*unit).files, is_generated))) {
      regenerated_units_.insert(unit);
    } else if (!failed) {
      scanned_units_.insert(unit);
    } else if (image_units_.contains(unit)) {
      throw_unbuildable(*unit, failures.at(unit));
    }
  }
  const auto compiled_unit =
      std::ranges::find_if(image_units_, [](auto* unit) { return !unit->language.empty(); });
  compiler_family_ = scanner.get_compiler(**compiled_unit).family;
  find_earlier_passes();
  order_steps(target_subgraph_);
  order_steps(full_subgraph_);
}

void TargetGraph::remove_dependent(const Target& dependent) {
  std::erase(scope_.dependents, &dependent);
  compute_full_slice();
  order_steps(full_subgraph_);
}

void TargetGraph::order_steps(Subgraph& subgraph) const {
  std::vector<const Action*> steps = subgraph.slice.steps;
  for (const TranslationUnit* unit : subgraph.slice.units) {
    if (is_regenerated(*unit)) steps.push_back(unit->action);
  }
  const std::set<const Action*> step_set(std::from_range, steps);
  subgraph.steps.clear();
  subgraph.preceding_steps.clear();
  for (const Action* action : collect_predecessors(steps)) {
    std::set<const Action*>& preceding = subgraph.preceding_steps[action];
    if (action->unit != nullptr && !step_set.contains(action)) continue;
    for (const auto* inputs : {&action->reads, &action->runs, &action->waits_for}) {
      for (const Action* input : *inputs) {
        // An order-only dependency on an archive or a link is not needed.
        if (inputs == &action->waits_for && input->target != nullptr) continue;
        if (step_set.contains(input))
          preceding.insert(input);
        else
          preceding.insert_range(subgraph.preceding_steps[input]);
      }
    }
    if (step_set.contains(action)) subgraph.steps.push_back(action);
  }
}

// A boot loader may share libraries with the target, but never all of its non-generated sources.
void TargetGraph::find_earlier_passes() {
  for (const Target* other : get_slice().targets) {
    if (other == scope_.target || !other->is_linked()) continue;
    std::set<fs::path> sources;
    for (const TranslationUnit* unit : get_units(*other)) sources.insert(unit->source);
    const auto is_shared = [&](const TranslationUnit* unit) {
      return is_regenerated(*unit) || sources.contains(unit->source);
    };
    if (std::ranges::all_of(image_units_, is_shared)) earlier_passes_.push_back(other);
  }
}

bool TargetGraph::runs_post_build(const Target& target) const {
  return target.kind == TargetKind::kStaticLibrary && &target != scope_.target &&
         !target.post_build.lines.empty();
}

Compile TargetGraph::get_compile(const FlagOverlay& overlay, const TranslationUnit& unit) const {
  if (const auto flags = overlay.flags.find(&unit); flags != overlay.flags.end()) {
    const auto reduced = overlay.reduced_sources.find(&unit);
    return {reduced == overlay.reduced_sources.end() ? &unit : reduced->second, flags->second};
  }
  const auto fixed = scope_.fixed_flags.find(&unit);
  return {&unit, fixed == scope_.fixed_flags.end() ? Arguments{} : fixed->second};
}

bool TargetGraph::contains_bitcode(const Target& target, const FlagOverlay& overlay) const {
  return std::ranges::any_of(get_units(target), [&](const TranslationUnit* unit) {
    Arguments flags = unit->arguments;
    flags.append_range(get_compile(overlay, *unit).flags);
    return enables_lto(flags);
  });
}

}  // namespace smartest
