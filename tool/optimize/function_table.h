#pragma once

#include <string_view>

#include "binary/measure.h"
#include "optimize/inline_attribution.h"

namespace smartest {

// Maps the names in sources and images to FunctionId, for the functions that can reach the image.
//
// An LTO image does not say which unit a static function came from. So a static function that
// shares its name with another gets an alias, under which its reduced source is compiled.
class FunctionTable {
 public:
  struct UnitFunctions {
    const TranslationUnit* unit = nullptr;
    std::set<std::string> emitted;  // The live functions of its object, built without LTO.
    std::set<std::string> statics;  // Emitted or not.
  };
  using References = std::map<std::string, std::set<std::string>>;  // By name, caller to callees.

  FunctionTable(const std::vector<UnitFunctions>& units, const References& references);

  // A function that cannot be told from another of its name gets no unit.
  FunctionSizes get_sizes(const Measurement& image, bool uses_aliases) const;

  const FunctionSet& get_statics() const { return statics_; }
  const std::map<FunctionId, std::string>& get_aliases() const { return aliases_; }
  const InlineAttribution& get_attribution() const { return attribution_; }

 private:
  FunctionId identify_symbol(const SymbolSize& symbol, bool uses_aliases) const;

  std::multimap<std::string, FunctionId> functions_by_name_;  // By alias too.
  FunctionSet statics_;
  std::map<FunctionId, std::string> aliases_;
  InlineAttribution attribution_;
};

// Replaces whole identifiers in preprocessed C, outside string and character literals.
std::string rename_identifiers(std::string_view text,
                               const std::map<std::string, std::string, std::less<>>& new_names);

}  // namespace smartest
