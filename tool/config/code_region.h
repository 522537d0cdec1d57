#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "project/tuning_target.h"

namespace smartest {

// A function with its compiler-made clones. Static functions of one name differ in `unit`.
struct FunctionId {
  const TranslationUnit* unit = nullptr;  // Null if no tuned unit is known to define it.
  std::string symbol;

  // Independent of the units' addresses, so that iteration order is reproducible.
  std::strong_ordering operator<=>(const FunctionId& other) const;
  bool operator==(const FunctionId&) const = default;
};

using FunctionSizes = std::map<FunctionId, std::int64_t>;

// The code that an option applies to: the whole image, translation units, or one function in each
// of `units`. A function has several units if a header defines it.
struct CodeRegion {
  TranslationUnits units;  // Empty for the image.
  std::string symbol;      // Empty unless the region is a function.

  static CodeRegion from_unit(const TranslationUnit& unit) { return {{&unit}}; }
  static CodeRegion from_function(const FunctionId& function) {
    return {{function.unit}, function.symbol};
  }

  bool is_image() const { return units.empty(); }
  bool is_function() const { return !symbol.empty(); }
  const TranslationUnit* get_first_unit() const { return is_image() ? nullptr : units[0]; }

  // "", "src/a.c" or "src/a.c:parse": the same in every checkout, so it can seed a search.
  std::string get_name(const TuningTarget& target) const;

  bool operator==(const CodeRegion&) const = default;
};

}  // namespace smartest
