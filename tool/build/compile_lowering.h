#pragma once

#include "build/action_graph.h"
#include "build/unit_scanner.h"

namespace smartest {

// Appends compiles to a graph, each distinct one once.
class CompileLowering {
 public:
  // Objects are written to UnitScanner::get_object_path() in `directory`.
  CompileLowering(ActionGraph& graph, UnitScanner& scanner, fs::path directory, bool keeps_objects)
      : graph_(graph),
        scanner_(scanner),
        directory_(std::move(directory)),
        keeps_objects_(keeps_objects) {}

  ActionId add_compile(const Compile& compile);

  // A unit's first successful compile determines the limits of its later ones.
  void record_usage(const std::vector<ActionResult>& results) const;

 private:
  BuildAction create_action(const Compile& compile, const Digest& key) const;

  ActionGraph& graph_;
  UnitScanner& scanner_;
  fs::path directory_;
  bool keeps_objects_;
  std::map<Digest, ActionId> ids_by_key_;
  std::vector<std::pair<const TranslationUnit*, ActionId>> ids_by_unit_;
};

}  // namespace smartest
