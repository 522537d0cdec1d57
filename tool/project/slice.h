// The part of the graph that is built again for each candidate, and what the user's own build must
// have made first.
#pragma once

#include "project/project.h"

namespace smartest {

// What `goals` wait for, and the goals themselves, each after its inputs.
std::vector<const Action*> collect_predecessors(const std::vector<const Action*>& goals);

// The actions that make a target's file, or an object library's objects.
std::vector<const Action*> get_producing_actions(const Target& target);

struct Slice {
  std::vector<const Target*> targets;         // The goals and the libraries that go into them.
  std::vector<const TranslationUnit*> units;  // Theirs.

  // Archives, links, and custom commands that read tuned code, each after its inputs.
  std::vector<const Action*> steps;

  // Compiles that wait for such a custom command, and so may read what it writes.
  std::set<const TranslationUnit*> waiting_units;
  std::set<fs::path> generated;  // The outputs of those custom commands.

  std::vector<const Action*> prerequisites;  // Each after its inputs.
};

// `tuned` get other flags in each candidate. The C and C++ files of the first goal are always
// compiled by the tuner; those of other goals are prerequisites.
Slice compute_slice(const std::vector<const Target*>& goals,
                    const std::vector<const TranslationUnit*>& tuned);

// Has the user's own Ninja or Make run these actions. With `keep_going`, as many as it can.
void build_in_users_tree(const BuildTree& tree, const std::vector<const Action*>& actions,
                         bool keep_going = false);

// Ninja and Make know a file of the build tree by its relative path.
std::string get_build_tool_path(const BuildTree& tree, const fs::path& file);

}  // namespace smartest
