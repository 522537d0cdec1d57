#pragma once

#include <clang-c/Index.h>

namespace smartest::features {

// Prints what the program relies on and its machine code does not show. Each row has a kind, a
// symbol, a reason, and for a fact that is inherited from a callee, its symbol.
void print_facts(CXTranslationUnit unit);

}  // namespace smartest::features
