// The results of actions by content key.
#pragma once

#include "build/action_graph.h"
#include "build/cache.h"

namespace smartest {

class ActionCache {
 public:
  ActionCache(Cache& cache, InputDigests& input_digests)
      : cache_(cache), input_digests_(input_digests) {}

  // With an `output_file`, restores the output there, and misses if only metrics were stored.
  std::optional<ActionResult> find_result(const Digest& key, const fs::path& output_file = {});

  // Skips a failure that may not recur, such as a crash or a timeout. Throws if an input was
  // modified after its digest was computed.
  void store_result(const BuildAction& action, const ActionResult& result);

 private:
  Digest extend_key(const Digest& key, const std::string& undeclared_inputs);
  std::string list_undeclared_inputs(const BuildAction& action);

  Cache& cache_;
  InputDigests& input_digests_;
};

}  // namespace smartest
