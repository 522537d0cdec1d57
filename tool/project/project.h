// The user's build as a graph of actions, with the exact commands that CMake generated.
#pragma once

#include <deque>

#include "project/build_tree.h"

namespace smartest {

struct Action;

// One compile.
struct TranslationUnit {
  std::string target;
  std::string language;  // "c" or "c++"; empty for assembly and the rest, which are not tuned.
  fs::path source;       // Absolute, like `object`.
  fs::path object;       // In the user's tree.
  fs::path directory;
  Arguments launcher;   // Such as distcc. Compiler caches are dropped.
  Arguments arguments;  // The compiler and its flags, with no input or output.
  Arguments applied;    // Flags of an earlier tuning, which have been taken out of `arguments`.
  Arguments own_flags;  // As CodeModel::Source::own_flags.
  bool provides_module = false;  // Its compile also writes a C++ module, so it is not replayed.
  const Action* action = nullptr;
};

// Shell text of the user's. Each line starts in `directory`.
struct Script {
  fs::path directory;
  std::vector<std::string> lines;
};

struct Target {
  std::string name;
  TargetKind kind = TargetKind::kObjectLibrary;
  fs::path output;  // Absolute. Empty for an object library.
  fs::path directory;
  Arguments launcher;               // What stands before the link's compiler driver.
  std::vector<Arguments> commands;  // The link, or ar and ranlib, without PRE_LINK and POST_BUILD.
  Script pre_link;
  Script post_build;
  std::string obstacle;                 // Why `commands` cannot be replayed; else empty.
  Arguments applied;                    // As for a unit.
  std::vector<TranslationUnit*> units;  // Its own, and those of object libraries that it takes in.
  std::vector<Target*> libraries;       // The project's libraries and images that its link reads.
  const Action* action = nullptr;

  bool is_linked() const { return kind >= TargetKind::kSharedLibrary; }
};

struct Action {
  enum class Kind { kGroup, kCompile, kArchive, kLink, kCustom };  // A group runs nothing.

  Kind kind = Kind::kGroup;
  std::vector<fs::path> outputs;
  std::vector<const Action*> reads;       // It takes the contents of their outputs.
  std::vector<const Action*> runs;        // It runs their programs.
  std::vector<const Action*> waits_for;   // They only come first.
  std::vector<fs::path> sources;          // A custom command's inputs that no action makes.
  const TranslationUnit* unit = nullptr;  // Of a compile.
  const Target* target = nullptr;         // Of an archive or a link.
  Script script;                          // Of a custom command.
  fs::path makefile;                      // With Make, the one that has its rule.
};

class Project {
 public:
  explicit Project(BuildTree build_tree);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  const Target& target(const std::string& name) const;  // Throws, suggesting the nearest name.
  const Target* find_target(const std::string& name) const;

  // Whether `cmake --install` copies this file.
  bool installs(const fs::path& file) const { return installed_.contains(file.filename()); }

  BuildTree tree;
  std::deque<TranslationUnit> units;
  std::deque<Target> targets;
  std::deque<Action> actions;

 private:
  std::map<std::string, const Target*> targets_by_name_;
  std::set<std::string> installed_;
};

// The units that end up in the target's file: its own and its static libraries'.
std::vector<const TranslationUnit*> get_units(const Target& target);

// The C and C++ entries of a compile_commands.json.
std::deque<TranslationUnit> read_compile_commands(const fs::path& file);

}  // namespace smartest
