#pragma once

#include "build/executor.h"
#include "project/tuning_target.h"

namespace smartest {

// What one unit relies on that its machine code does not show.
struct SourceFacts {
  struct Fact {
    std::string symbol;
    std::string reason;  // A predicate: "writes the stack pointer".
    std::string callee;  // If not empty, the fact holds only where this function was inlined.
  };

  // Functions whose behaviour C does not define. Each follows the callees that it inherits from.
  std::vector<Fact> pinned_functions;
  // Functions that order or keep memory accesses only while their callers cannot see their bodies.
  std::vector<Fact> barrier_functions;
  std::vector<Fact> used_variables;  // Those with external linkage.
  bool is_parsed = false;            // If not, nothing is known.
};

// In the order of `units`, which must have been scanned. Results are cached by file.
std::vector<SourceFacts> load_source_facts(Executor& executor, const TranslationUnits& units);

}  // namespace smartest
