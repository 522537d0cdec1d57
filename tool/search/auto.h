#pragma once

#include <vector>

#include "search/model.h"
#include "search/search.h"

namespace smartest {

// The default strategy. auto.cpp explains it.
Task<> auto_search(Search& search);

// For training: the effect of each value that best explains these searches' scores. Where they
// say little about a value, its effect stays near the one in `known`.
std::map<std::string, Effect> fit_effects(const std::vector<const Search*>& searches,
                                          const Model& known);

// The best candidate, and up to two worse ones that each need fewer values than the one before.
std::vector<Solution> select_good_solutions(const Search& search);

}  // namespace smartest
