// Gives the generator's edges their meaning. The File API says which files are targets and
// sources; the commands say what else an action reads, since projects seldom declare all of it.
#include "project/project.h"

#include <algorithm>
#include <array>
#include <regex>

#include "project/commands.h"
#include "project/edges.h"
#include "support/error.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

template <typename Item>
void add_once(std::vector<Item*>& items, std::set<const void*>& seen, Item* item) {
  if (seen.insert(item).second) items.push_back(item);
}

bool declares_module(const TranslationUnit& unit) {
  static const std::regex declaration(
      R"(^(\xEF\xBB\xBF)?\s*(export\s+module\b|module\s+[\w.]+\s*:))");
  const bool may_use_modules = matches_any_glob({"*module*", "*.modmap*"}, join(unit.arguments));
  if (!may_use_modules || !fs::exists(unit.source)) return false;
  return std::ranges::any_of(split(read_file(unit.source), "\n"), [](const std::string& line) {
    return line.contains("module") && std::regex_search(line.substr(0, 200), declaration);
  });
}

class GraphReader {
 public:
  GraphReader(Project& project, const CodeModel& model)
      : project_(project),
        edges_(project.tree.uses_ninja() ? read_ninja_edges(project.tree)
                                         : read_makefile_edges(project.tree)) {
    project.actions.resize(edges_.size());
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      const bool runs = !edges_[i].script.lines.empty();
      project.actions[i] = {.kind = runs ? Action::Kind::kCustom : Action::Kind::kGroup,
                            .outputs = edges_[i].outputs,
                            .makefile = edges_[i].makefile};
      // With Make, each target that uses a generated file has a rule for it.
      for (const fs::path& output : edges_[i].outputs) {
        if (runs || !producers_.contains(output)) producers_[output] = i;
      }
    }
    for (const CodeModel::Target& described : model.targets) add_target(described);
    // An object library first claims its objects, which other targets' links also take.
    for (const bool object_libraries : {true, false}) {
      for (std::size_t i = 0; i < model.targets.size(); ++i) {
        if ((model.targets[i].kind == TargetKind::kObjectLibrary) == object_libraries)
          add_units(model.targets[i], project.targets[i]);
      }
    }
    for (std::size_t i = 0; i < edges_.size(); ++i) connect(edges_[i], project.actions[i]);
    for (Target& target : project.targets) find_link_inputs(target);
  }

 private:
  std::optional<std::size_t> find_producer(const fs::path& file) const {
    const auto found = producers_.find(file);
    return found == producers_.end() ? std::nullopt : std::optional(found->second);
  }

  // The File API names a versioned file by its symbolic link, and another edge may make that.
  void add_target(const CodeModel::Target& described) {
    Target& target = project_.targets.emplace_back(Target{described.name, described.kind});
    if (described.kind == TargetKind::kObjectLibrary) return;
    const fs::path& artifact = described.artifacts.at(0);
    std::optional<std::size_t> edge = find_producer(artifact);
    target.output = artifact;
    for (const fs::path& input : edge ? edges_[*edge].inputs : std::vector<fs::path>{}) {
      if (!input.native().starts_with(artifact.native()) || !find_producer(input) ||
          !matches_glob("[-.][0-9]*", input.native().substr(artifact.native().size())))
        continue;
      target.output = input;
      edge = find_producer(input);
      break;
    }
    read_link(edge ? edges_[*edge].script : Script{}, project_.tree, target);
    if (!edge) return;
    Action& action = project_.actions[*edge];
    action.kind = target.is_linked() ? Action::Kind::kLink : Action::Kind::kArchive;
    action.target = &target;
    target.action = &action;
    made_targets_[&action] = &target;
    // An import library is seldom declared.
    for (const Arguments& command : target.commands) {
      for (const LinkValue& library : find_link_side_outputs(command)) {
        if (!library.option.contains("implib")) continue;
        const fs::path file = resolve_path(target.directory, library.value);
        if (producers_.emplace(file, *edge).second) action.outputs.push_back(file);
      }
    }
    if (target.output == artifact) return;
    // The links lead to the same file.
    for (const fs::path& link : edges_[producers_[artifact]].outputs) producers_[link] = *edge;
  }

  void add_units(const CodeModel::Target& described, Target& target) {
    std::vector<fs::path> objects = described.artifacts;
    if (target.action != nullptr) objects = edges_[*find_producer(target.output)].inputs;
    for (const fs::path& object : objects) {
      const std::optional<std::size_t> edge = find_producer(object);
      if (!edge || project_.actions[*edge].kind != Action::Kind::kCustom) continue;
      for (const Command& command : list_commands(edges_[*edge].script)) {
        std::optional<TranslationUnit> unit = read_unit(command, project_.tree);
        if (!unit || unit->object != object) continue;
        const auto source = described.sources.find(unit->source.lexically_normal());
        if (source == described.sources.end()) continue;
        unit->target = target.name;
        unit->own_flags = source->second.own_flags;
        unit->provides_module = source->second.language == "CXX" && declares_module(*unit);
        if (unit->provides_module ||
            !std::ranges::contains(std::to_array<std::string_view>({"C", "CXX"}),
                                   source->second.language))
          unit->language.clear();
        Action& action = project_.actions[*edge];
        unit->action = &action;
        action.kind = Action::Kind::kCompile;
        action.unit = compiled_units_[&action] = &project_.units.emplace_back(std::move(*unit));
        if (target.action == nullptr) target.units.push_back(&project_.units.back());
        break;
      }
    }
  }

  std::vector<Command> get_edge_commands(const Edge& edge, const Action& action) const {
    // A scan for C++ modules names the object that will be made, and does not read it.
    if (action.kind == Action::Kind::kCustom && edge.outputs.at(0).extension() != ".ddi")
      return list_commands(edge.script);
    if (action.target == nullptr) return {};
    std::vector<Command> commands = list_commands(action.target->pre_link);
    for (const std::vector<std::string>& words : action.target->commands)
      commands.push_back({words, action.target->directory});
    return commands;
  }

  void connect(const Edge& edge, Action& action) {
    std::set<const void*> seen{&action};
    const auto add = [&](std::vector<const Action*>& list, const fs::path& file) {
      if (const std::optional<std::size_t> producer = find_producer(file))
        add_once<const Action>(list, seen, &project_.actions[*producer]);
    };
    const std::vector<Command> commands = get_edge_commands(edge, action);
    if (action.kind == Action::Kind::kCustom) action.script = edge.script;
    for (const Command& command : commands)
      add(action.runs, resolve_path(command.directory, command.arguments[0]));
    for (const Command& command : commands) {
      for (const fs::path& file : list_named_files(command)) {
        // A bare word may happen to be a target's name, for which Ninja has a group.
        const std::optional<std::size_t> producer = find_producer(file);
        if (producer && project_.actions[*producer].kind != Action::Kind::kGroup)
          add(action.reads, file);
      }
    }
    for (const fs::path& input : edge.inputs) {
      add(action.reads, input);
      if (action.kind == Action::Kind::kCustom && !find_producer(input) &&
          !is_within(input, project_.tree.build_dir / "CMakeFiles"))
        action.sources.push_back(input);
    }
    for (const fs::path& input : edge.order_only) add(action.waits_for, input);
  }

  void find_link_inputs(Target& target) {
    if (target.action == nullptr) return;
    for (const Action* input : target.action->reads) {
      if (input->unit != nullptr) target.units.push_back(compiled_units_.at(input));
      if (input->target != nullptr) target.libraries.push_back(made_targets_.at(input));
    }
  }

  Project& project_;
  const std::vector<Edge> edges_;  // In the order of the project's actions.
  std::map<fs::path, std::size_t> producers_;
  std::map<const Action*, TranslationUnit*> compiled_units_;
  std::map<const Action*, Target*> made_targets_;
};

}  // namespace

Project::Project(BuildTree build_tree) : tree(std::move(build_tree)) {
  CodeModel model = read_code_model(tree);
  const GraphReader reader(*this, model);
  installed_ = std::move(model.installed);
  for (const Target& target : targets) targets_by_name_[target.name] = &target;
}

const Target* Project::find_target(const std::string& name) const {
  const auto found = targets_by_name_.find(name);
  return found == targets_by_name_.end() ? nullptr : found->second;
}

const Target& Project::target(const std::string& name) const {
  if (const Target* found = find_target(name)) {
    if (found->obstacle.empty()) return *found;
    throw Error("cannot tune '{}': {}.", name, found->obstacle);
  }
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const Target& known : targets) names.push_back(known.name);
  std::ranges::sort(names);
  const std::string hint = suggest_name(name, names);
  names.resize(std::min<std::size_t>(names.size(), 20));
  throw Error("{} builds no executable or library named '{}'.{}", tree.build_dir.string(), name,
              hint.empty() ? " It has: " + join(names, ", ") + "." : hint);
}

std::vector<const TranslationUnit*> get_units(const Target& target) {
  std::vector<const TranslationUnit*> units;
  std::set<const void*> seen;
  for (const TranslationUnit* unit : target.units) add_once(units, seen, unit);
  for (const Target* library : target.libraries) {
    if (library->kind != TargetKind::kStaticLibrary) continue;
    for (const TranslationUnit* unit : library->units) add_once(units, seen, unit);
  }
  return units;
}

}  // namespace smartest
