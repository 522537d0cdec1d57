// Lowers a batch of candidates to one action graph. Each gets a sandbox, and they share compiles.
#pragma once

#include "build/baseline_profile.h"
#include "build/compile_lowering.h"

namespace smartest {

class CandidateLowering {
 public:
  struct Candidate {
    std::unique_ptr<Sandbox> sandbox;
    std::map<const TranslationUnit*, ActionId> objects;
    std::map<const Target*, ActionId> images;
  };

  CandidateLowering(const TargetGraph& target_graph, const BaselineProfile& profile,
                    UnitScanner& scanner, const fs::path& scratch_directory, LinkRewrite rewrite);

  // With an `image_key`, the metrics of the target's image are cached, and its file is not kept.
  Candidate add_candidate(const FlagOverlay& overlay,
                          const std::optional<ContentKey>& image_key = {});

  const ActionGraph& get_graph() const { return graph_; }
  const CompileLowering& get_compiles() const { return compiles_; }

  // Combines a candidate's files with the results of the graph's execution.
  Build create_build(Candidate candidate, const std::vector<ActionResult>& results) const;

 private:
  std::unique_ptr<Sandbox> create_sandbox() const;
  bool is_exposed_to_script(const TranslationUnit& unit) const;
  ActionId add_action(BuildAction action);
  ActionId add_object(const Sandbox& sandbox, const TranslationUnit& unit,
                      const FlagOverlay& overlay);
  BuildAction create_step_action(const Sandbox& sandbox, const Action& step,
                                 const FlagOverlay& overlay) const;
  BuildAction create_link_action(const Sandbox& sandbox, const Target& target,
                                 const FlagOverlay& overlay) const;
  void add_steps(Candidate& candidate, const FlagOverlay& overlay);
  void add_library_sum(Candidate& candidate);

  const TargetGraph& target_graph_;
  const BaselineProfile& profile_;
  UnitScanner& scanner_;
  fs::path scratch_directory_;
  LinkRewrite rewrite_;
  const TargetGraph::Subgraph& subgraph_;
  std::shared_ptr<const TemporaryDirectory> object_directory_;
  ActionGraph graph_;
  CompileLowering compiles_;
};

}  // namespace smartest
