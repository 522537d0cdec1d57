#include "optimize/function_index.h"

#include <algorithm>

namespace smartest {

FunctionIndex::FunctionIndex(const Measurement& base, std::vector<std::string> discarded,
                             bool counts_ram, const std::set<std::string>& duplicated)
    : discarded_(std::move(discarded)), counts_ram_(counts_ram) {
  // Bounds the memory of a search, which keeps every score.
  constexpr std::size_t kMaxFunctions = 256;
  std::ranges::sort(discarded_);
  std::set<std::pair<std::int64_t, std::string>> largest_first;
  for (const SymbolSize& symbol : base.symbols) {
    if (duplicated.contains(symbol.name)) duplicated_.emplace(symbol.name, symbol);
    if (symbol.is_function && !std::ranges::binary_search(discarded_, symbol.name))
      largest_first.emplace(-symbol.sizes.flash, symbol.name);
  }
  std::set<std::string> names;
  for (const auto& [negated_size, name] : largest_first) {
    if (names.size() < kMaxFunctions) names.insert(name);
  }
  functions_.assign_range(names);
}

std::vector<const SymbolSize*> FunctionIndex::find_live_symbols(const Measurement& measured) const {
  std::vector<const SymbolSize*> live;
  std::map<std::string_view, const SymbolSize*> dead;
  std::set<std::string_view> present_duplicates;
  for (const SymbolSize& symbol : measured.symbols) {
    const bool is_duplicated = duplicated_.contains(symbol.name);
    if (is_duplicated) present_duplicates.insert(symbol.name);
    if (!std::ranges::binary_search(discarded_, symbol.name))
      live.push_back(&symbol);
    else if (!is_duplicated)
      dead.emplace(symbol.name, &symbol);
  }
  for (const auto& [name, symbol] : duplicated_) {
    if (!present_duplicates.contains(name) && !std::ranges::binary_search(discarded_, name))
      live.push_back(&symbol);
  }
  for (std::size_t i = 0; i < live.size(); ++i) {
    for (const std::string& name : live[i]->uses) {
      if (const auto referenced = dead.extract(name)) live.push_back(referenced.mapped());
    }
  }
  return live;
}

Score FunctionIndex::score(const Measurement& measured) const {
  Score score{0, 0, measured.fingerprint.low, std::vector<float>(functions_.size() + 1)};
  for (const SymbolSize* symbol : find_live_symbols(measured)) {
    const std::int64_t cost = counts_ram_ ? symbol->sizes.ram : symbol->sizes.flash;
    score.cost += static_cast<double>(cost);
    score.tie_break += static_cast<double>(symbol->sizes.flash + symbol->sizes.ram - cost);
    auto entry = std::ranges::lower_bound(functions_, symbol->name);
    if (entry != functions_.end() && *entry != symbol->name) entry = functions_.end();
    score.cost_by_function[entry - functions_.begin()] += static_cast<float>(cost);
  }
  return score;
}

}  // namespace smartest
