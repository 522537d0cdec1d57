#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "cursor.h"

namespace smartest::features {

// Models store features by position: after a change here, train them again.
// clang-format off
#define SMARTEST_FEATURES(X)                                                                      \
  X(functions) X(parameters) X(statements) X(locals) X(static_bytes)                              \
  X(loops) X(nested_loops) X(deepest_loop) X(statements_in_loops) X(deepest_nesting)              \
  X(ifs) X(elses) X(selects) X(switches) X(cases) X(gotos) X(breaks) X(returns)                   \
  X(calls) X(calls_in_loops) X(indirect_calls) X(external_calls) X(call_arguments)                \
  X(assignments) X(comparisons) X(logical_operations) X(additions) X(multiplications)             \
  X(divisions) X(shifts) X(bitwise_operations)                                                    \
  X(narrow_integer_operations) X(integer_operations) X(wide_integer_operations)                   \
  X(float_operations) X(double_operations) X(pointer_operations) X(casts)                         \
  X(array_accesses) X(array_accesses_in_loops) X(dereferences) X(member_accesses)                 \
  X(bit_field_accesses) X(global_accesses) X(volatile_accesses)                                   \
  X(small_aggregates) X(large_aggregates) X(aggregate_copies)                                     \
  X(integer_constants) X(float_constants) X(strings) X(assembly_blocks) X(exception_sites)
// clang-format on

#define SMARTEST_ENUMERATOR(name) name,
#define SMARTEST_NAME(name) std::string_view(#name),
enum class Feature { SMARTEST_FEATURES(SMARTEST_ENUMERATOR) };
constexpr std::array kFeatureNames = {SMARTEST_FEATURES(SMARTEST_NAME)};

struct Counts {
  long long& operator[](Feature feature) { return values[static_cast<std::size_t>(feature)]; }
  void merge(const Counts& part);  // Depths take the maximum, and the rest add up.

  std::array<long long, kFeatureNames.size()> values{};
};

struct DefinitionFeatures {
  Counts counts;
  std::vector<CXCursor> uses;  // Definitions of the functions and static data that it names.
};

// Of a function's or a variable's definition.
DefinitionFeatures count_features(CXCursor definition);

}  // namespace smartest::features
