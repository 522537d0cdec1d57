#pragma once

#include <set>

#include "binary/measure.h"
#include "search/search.h"

namespace smartest {

// Converts measurements of one object or image to scores. The first measurement fixes the order of
// Score::cost_by_function.
class FunctionIndex {
 public:
  // Symbols in `discarded` cost nothing until live code refers to them, as when a function is no
  // longer inlined. Other units hold copies of those in `duplicated`, and the link keeps one: such
  // a symbol never costs if it was discarded, and is no saving if it was kept and disappears.
  FunctionIndex(const Measurement& base, std::vector<std::string> discarded, bool counts_ram,
                const std::set<std::string>& duplicated = {});

  Score score(const Measurement& measured) const;
  std::vector<const SymbolSize*> find_live_symbols(const Measurement& measured) const;
  const std::vector<std::string>& get_functions() const { return functions_; }

 private:
  std::vector<std::string> functions_;  // Sorted.
  std::vector<std::string> discarded_;  // Sorted.
  std::map<std::string, SymbolSize> duplicated_;
  bool counts_ram_;
};

}  // namespace smartest
