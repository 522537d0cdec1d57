// The strategies of the five papers. docs/strategies.md gives the sources and how each is read.
#pragma once

#include "search/search.h"

namespace smartest::papers {

// Jiang et al.: smartest.cpp.
Task<> smartest(Search& search);
Task<> ga(Search& search);
Task<> ga_mutation(Search& search);
Task<> memetic(Search& search);

// Cooper et al.: cooper.cpp.
Task<> cooper(Search& search);
Task<> random_probing(Search& search);

// Bonilla et al.: distributions.cpp.
Task<> eda(Search& search);
Task<> psd(Search& search);

// Andrews and Sasikala: elimination.cpp and block_ga.cpp.
Task<> batch_elimination(Search& search);
Task<> combined_elimination(Search& search);
Task<> advanced_elimination(Search& search);
Task<> push_pop(Search& search);
Task<> branch_bound(Search& search);
Task<> block_ga(Search& search);

// MAGEEC: mageec.cpp.
Task<> tree(Search& search);
Task<> nearest(Search& search);

}  // namespace smartest::papers
