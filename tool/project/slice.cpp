#include "project/slice.h"

#include <algorithm>

namespace smartest {
namespace {

using Actions = std::vector<const Action*>;
using ActionSet = std::set<const Action*>;
using Relation = Actions Action::*;

// Iterative, since a chain of targets may be longer than the stack is deep.
Actions compute_closure(const Actions& goals, std::initializer_list<Relation> relations) {
  Actions ordered;
  ActionSet seen;
  std::vector<std::pair<const Action*, bool>> pending;  // With whether its inputs are done.
  for (auto goal = goals.rbegin(); goal != goals.rend(); ++goal) pending.emplace_back(*goal, false);
  while (!pending.empty()) {
    const auto [action, is_ready] = pending.back();
    pending.pop_back();
    if (is_ready) ordered.push_back(action);
    if (is_ready || !seen.insert(action).second) continue;
    pending.emplace_back(action, true);
    for (const Relation relation : relations) {
      const Actions& inputs = action->*relation;
      for (auto input = inputs.rbegin(); input != inputs.rend(); ++input)
        pending.emplace_back(*input, false);
    }
  }
  return ordered;
}

bool contains_any(const Actions& actions, const ActionSet& set) {
  return std::ranges::any_of(actions, [&](const Action* action) { return set.contains(action); });
}

struct Influence {
  ActionSet changed;        // Their outputs depend on the tuned flags.
  ActionSet after_scripts;  // Changed custom commands, and all that waits for one.
};

Influence trace_influence(const Actions& ordered, const Target& subject,
                          const std::vector<const TranslationUnit*>& tuned) {
  Influence influence;
  auto& [changed, after_scripts] = influence;
  for (const TranslationUnit* unit : tuned) changed.insert(unit->action);
  for (const Action* action : ordered) {
    const bool waits = contains_any(action->reads, after_scripts) ||
                       contains_any(action->runs, after_scripts) ||
                       contains_any(action->waits_for, after_scripts);
    // A code generator that links tuned code still writes the same. But the tuned target itself
    // is never linked in the user's tree, so what runs it must run here.
    const bool runs_subject = contains_any(action->runs, {subject.action});
    const bool may_read_generated = waits && (action->unit != nullptr || action->target != nullptr);
    if (contains_any(action->reads, changed) || runs_subject || may_read_generated)
      changed.insert(action);
    if (waits || (action->kind == Action::Kind::kCustom && changed.contains(action)))
      after_scripts.insert(action);
  }
  return influence;
}

// The goals, the changed custom commands before them, and whatever those read that is changed or
// is an archive, which is quick to make and may have a POST_BUILD step.
ActionSet find_actions_to_repeat(const Actions& ordered, const Actions& goals,
                                 const ActionSet& changed) {
  ActionSet repeated(goals.begin(), goals.end());
  for (auto next = ordered.rbegin(); next != ordered.rend(); ++next) {
    const Action* action = *next;
    if (action->kind == Action::Kind::kCustom && changed.contains(action)) repeated.insert(action);
    if (!repeated.contains(action)) continue;
    for (const Action* input : action->reads) {
      if (changed.contains(input) || input->kind == Action::Kind::kArchive ||
          input->unit != nullptr)
        repeated.insert(input);
    }
    for (const Action* program : action->runs) {
      if (changed.contains(program)) repeated.insert(program);
    }
  }
  return repeated;
}

}  // namespace

Actions collect_predecessors(const Actions& goals) {
  return compute_closure(goals, {&Action::waits_for, &Action::runs, &Action::reads});
}

Actions get_producing_actions(const Target& target) {
  if (target.action != nullptr) return {target.action};
  Actions compiles;
  for (const TranslationUnit* unit : target.units) compiles.push_back(unit->action);
  return compiles;
}

Slice compute_slice(const std::vector<const Target*>& goals,
                    const std::vector<const TranslationUnit*>& tuned) {
  Actions last;
  for (const Target* goal : goals)
    std::ranges::copy(get_producing_actions(*goal), std::back_inserter(last));
  const Actions ordered = collect_predecessors(last);
  const Influence influence = trace_influence(ordered, *goals[0], tuned);
  const ActionSet repeated = find_actions_to_repeat(ordered, last, influence.changed);
  const std::vector<const TranslationUnit*> in_image = get_units(*goals[0]);
  const std::set<const TranslationUnit*> compiled_here(in_image.begin(), in_image.end());

  Slice slice;
  if (goals[0]->action == nullptr) slice.targets.push_back(goals[0]);
  Actions requested;
  for (const Action* action : ordered) {
    const TranslationUnit* unit = action->unit;
    if (!repeated.contains(action)) {
      // The rest only comes first, and is left to the user's next build.
      if (!influence.changed.contains(action) && !influence.after_scripts.contains(action))
        requested.push_back(action);
    } else if (unit != nullptr) {
      slice.units.push_back(unit);
      if (influence.after_scripts.contains(action)) {
        slice.waiting_units.insert(unit);
      } else if (unit->language.empty() || !compiled_here.contains(unit)) {
        requested.push_back(action);
      }
    } else if (action->kind != Action::Kind::kGroup) {
      slice.steps.push_back(action);
      if (action->target != nullptr) slice.targets.push_back(action->target);
      if (action->target == nullptr)
        slice.generated.insert(action->outputs.begin(), action->outputs.end());
    }
  }
  std::erase_if(requested,
                [](const Action* action) { return action->kind == Action::Kind::kGroup; });
  slice.prerequisites = compute_closure(requested, {&Action::runs, &Action::reads});
  return slice;
}

}  // namespace smartest
