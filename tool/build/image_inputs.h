// What a target's image depends on, apart from a candidate's flags. An image's key covers the link
// commands, the keys of its objects and the bytes of every script and library that the baseline's
// link read.
#pragma once

#include "build/action_graph.h"
#include "build/baseline_profile.h"

namespace smartest {

class ImageInputs {
 public:
  // Links `baseline` again to trace the linker's inputs.
  ImageInputs(const TargetGraph& graph, const BaselineProfile& profile, const Build& baseline,
              UnitScanner& scanner, Runner& runner);

  ContentKey compute_key(const FlagOverlay& overlay) const;

  // Equal on any machine whose sources, commands, scripts and libraries give the same images.
  Digest compute_portable_digest() const;

  const std::vector<const InputDigests::File*>& get_link_inputs() const { return link_inputs_; }

  // Throws if a source, header, script or library was modified during this run.
  void require_unchanged() const;

  // Removes the results of this image and its objects.
  void remove_cache_entries(Cache& cache) const;

 private:
  void trace_link_inputs(const BaselineProfile& profile, const Sandbox& sandbox, Runner& runner);
  void hash_post_build_inputs(const Target& library, Hasher& hasher) const;

  const TargetGraph& graph_;
  UnitScanner& scanner_;
  Digest baseline_fingerprint_;
  std::vector<const InputDigests::File*> link_inputs_;  // In the order that the link names them.
  std::vector<const InputDigests::File*> sorted_link_inputs_;
  Digest family_;
};

}  // namespace smartest
