#include "optimize/function_table.h"

#include <algorithm>
#include <cctype>
#include <format>
#include <ranges>

namespace smartest {

FunctionTable::FunctionTable(const std::vector<UnitFunctions>& units,
                             const References& references) {
  UnitMap<const UnitFunctions*> functions_by_unit;
  std::map<std::string, const TranslationUnit*> global_definers;
  std::vector<FunctionId> pending;
  for (const UnitFunctions& functions : units) {
    functions_by_unit[functions.unit] = &functions;
    for (const std::string& name : functions.emitted) {
      pending.push_back({functions.unit, name});
      if (!functions.statics.contains(name)) global_definers.emplace(name, functions.unit);
    }
  }
  std::map<FunctionId, FunctionSet> callees;
  while (!pending.empty()) {
    const auto [entry, is_new] = callees.try_emplace(pending.back());
    pending.pop_back();
    const FunctionId& caller = entry->first;
    if (!is_new || !references.contains(caller.symbol)) continue;
    for (const std::string& name : references.at(caller.symbol)) {
      // A global function that no unit emits was inlined within the caller's unit.
      const bool is_local = functions_by_unit.at(caller.unit)->statics.contains(name) ||
                            !global_definers.contains(name);
      const FunctionId callee{is_local ? caller.unit : global_definers.at(name), name};
      entry->second.insert(callee);
      pending.push_back(callee);
    }
  }
  for (const FunctionId& function : callees | std::views::keys) {
    functions_by_name_.emplace(function.symbol, function);
    if (functions_by_unit.at(function.unit)->statics.contains(function.symbol))
      statics_.insert(function);
  }
  std::map<std::string, int> copy_counts;
  for (const FunctionId& function : statics_) {
    if (functions_by_name_.count(function.symbol) == 1) continue;
    aliases_[function] = std::format("{}__copy{}", function.symbol, ++copy_counts[function.symbol]);
    functions_by_name_.emplace(aliases_[function], function);
  }
  attribution_ = InlineAttribution(callees);
}

FunctionId FunctionTable::identify_symbol(const SymbolSize& symbol, bool uses_aliases) const {
  std::vector<FunctionId> matches;
  for (auto [entry, end] = functions_by_name_.equal_range(symbol.name); entry != end; ++entry) {
    const bool is_renamed =
        uses_aliases && entry->second.symbol == symbol.name && aliases_.contains(entry->second);
    if (!is_renamed) matches.push_back(entry->second);
  }
  if (matches.size() > 1) {
    // Without LTO, a local symbol has its source's name and a global one has none.
    std::erase_if(matches, [&](const FunctionId& function) {
      return symbol.file.empty() ? statics_.contains(function)
                                 : function.unit->source.filename() != symbol.file;
    });
  }
  return matches.size() == 1 ? matches[0] : FunctionId{nullptr, symbol.name};
}

FunctionSizes FunctionTable::get_sizes(const Measurement& image, bool uses_aliases) const {
  FunctionSizes sizes;
  for (const SymbolSize& symbol : image.symbols) {
    if (symbol.is_function) sizes[identify_symbol(symbol, uses_aliases)] += symbol.sizes.flash;
  }
  return sizes;
}

std::string rename_identifiers(std::string_view text,
                               const std::map<std::string, std::string, std::less<>>& new_names) {
  const auto is_identifier_character = [&](std::size_t index) {
    return index < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[index])) != 0 || text[index] == '_');
  };
  std::string result;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = start + 1;
    if (const char quote = text[start]; quote == '"' || quote == '\'') {
      while (end < text.size() && text[end] != quote && text[end] != '\n')
        end += text[end] == '\\' ? 2 : 1;
      end = std::min(end + 1, text.size());
    } else if (is_identifier_character(start)) {
      while (is_identifier_character(end)) ++end;
    }
    const std::string_view token = text.substr(start, end - start);
    const auto renamed = new_names.find(token);
    result += renamed == new_names.end() ? token : renamed->second;
  }
  return result;
}

}  // namespace smartest
