// What a batch of candidates is lowered to. Lowering only appends, and execution only reads.
#pragma once

#include <optional>

#include "build/action_result.h"
#include "build/input_digests.h"

namespace smartest {

using ActionId = std::size_t;  // An index in the graph.

struct ContentKey {
  Digest digest;
  Digest family;  // See Cache::remove_family().

  // The files that `digest` covers, sorted by address. Must outlive the graph.
  const std::vector<const InputDigests::File*>* inputs;
};

struct BuildAction {
  enum class Kind {
    kCompile,
    kArchive,
    kLink,
    kCustom,
    kSum,  // Runs nothing, and adds up the compiles that it depends on.
  };

  Kind kind;
  Job job;          // Its dependencies are the ids of earlier actions.
  fs::path output;  // The file to measure, if any.

  // The result, where lowering knows it already. The job is then not run.
  std::optional<ActionResult> constant_result;

  std::optional<ContentKey> key;  // An action without one always runs.
  fs::path dependency_file;       // Where the job lists what it read, including undeclared inputs.
  bool keeps_output = true;       // Otherwise only the metrics are needed, and cached.
  bool caches_failure = true;
  std::vector<fs::path> output_copies;

  bool reports_overflow = false;  // The job runs through smartest-relink.
  double estimated_seconds = 0;   // Only for an action without dependencies.
  std::string failure_prefix;
};

// In topological order.
using ActionGraph = std::vector<BuildAction>;

}  // namespace smartest
