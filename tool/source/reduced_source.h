// Reduced sources. A vendor's driver is compiled whole and the link keeps a small part of it, so
// a search compiles the preprocessed text without the bodies that cannot reach the image.
//
// Leaving out a caller can change what the compiler does with a static function that is then
// called only once. So there are several reduction levels, from the minimal to the whole text, and
// a file gets the first whose live functions are within 1% of their sizes in its original object.
#pragma once

#include "build/executor.h"
#include "source/features.h"

namespace smartest {

// A unit that reaches the image.
struct LiveUnit {
  Compile compile;
  Measurement object;                  // Of that compile.
  std::vector<std::string> discarded;  // The symbols that the link discards. Sorted.

  bool is_live(const SymbolSize& symbol) const;
  std::int64_t get_live_code_size() const;  // In bytes.
};

// For each unit its reduced source, or itself if no reduction level is accurate enough.
std::vector<const TranslationUnit*> create_verified_reduced_sources(
    Executor& executor, const std::vector<LiveUnit>& units);

// The minimal level, for LTO, which removes dead callers before it makes any inlining decision.
std::vector<const TranslationUnit*> create_minimal_reduced_sources(
    Executor& executor, const std::vector<LiveUnit>& units);

// For each C function that the units define, those of them that its body names.
std::map<std::string, std::set<std::string>> find_referenced_functions(
    Executor& executor, const std::vector<LiveUnit>& units);

// For each C file, the static functions that it or its headers define.
std::vector<std::vector<std::string>> find_static_functions(Executor& executor,
                                                            const std::vector<LiveUnit>& units);

}  // namespace smartest
