// The part of the project's graph that each candidate of one target builds again.
#pragma once

#include "build/flag_overlay.h"
#include "build/unit_scanner.h"
#include "project/slice.h"

namespace smartest {

struct TargetScope {
  const BuildTree* tree;
  const Target* target;
  std::vector<const TranslationUnit*> tuned_units;
  std::vector<const Target*> dependents;  // Linked targets that also contain a tuned unit.
  std::map<const TranslationUnit*, Arguments> fixed_flags;  // Of libraries with other owners.
};

class TargetGraph {
 public:
  // A slice, with the actions that run in a sandbox: its steps and its regenerated compiles.
  struct Subgraph {
    Slice slice;
    std::vector<const Action*> steps;  // In topological order.
    std::map<const Action*, std::set<const Action*>> preceding_steps;
  };

  explicit TargetGraph(TargetScope scope);

  // Has the user's build tool make the inputs that do not depend on tuned flags.
  void build_prerequisites() const;

  // Completes the graph, since only a scan shows which units include a regenerated header.
  void scan_units(UnitScanner& scanner);

  void remove_dependent(const Target& dependent);

  const TargetScope& get_scope() const { return scope_; }
  const Target& get_target() const { return *scope_.target; }
  const Slice& get_slice() const { return target_subgraph_.slice; }
  const Subgraph& get_subgraph(bool with_dependents) const {
    return with_dependents ? full_subgraph_ : target_subgraph_;
  }
  const std::set<const TranslationUnit*>& get_image_units() const { return image_units_; }
  const std::string& get_compiler_family() const { return compiler_family_; }

  // Its source or a header is generated from tuned code, so it is compiled for each image.
  bool is_regenerated(const TranslationUnit& unit) const {
    return regenerated_units_.contains(&unit);
  }

  // Compiled through the cache. The other objects are regenerated or taken from the user's tree.
  bool is_scanned(const TranslationUnit& unit) const { return scanned_units_.contains(&unit); }

  // A static library's POST_BUILD step may edit the archive that goes into the image. That of the
  // tuned target never runs.
  bool runs_post_build(const Target& target) const;

  // Links of the same program that the target's link depends on. A table that is generated from one
  // contains its addresses, so they also get a candidate's link flags.
  const std::vector<const Target*>& get_earlier_passes() const { return earlier_passes_; }

  Compile get_compile(const FlagOverlay& overlay, const TranslationUnit& unit) const;
  bool contains_bitcode(const Target& target, const FlagOverlay& overlay) const;

 private:
  void compute_full_slice();
  void order_steps(Subgraph& subgraph) const;
  void find_earlier_passes();

  TargetScope scope_;
  Subgraph target_subgraph_;
  Subgraph full_subgraph_;
  std::set<const TranslationUnit*> image_units_;
  std::set<const TranslationUnit*> scanned_units_;
  std::set<const TranslationUnit*> regenerated_units_;
  std::vector<const Target*> earlier_passes_;
  std::string compiler_family_;
};

}  // namespace smartest
