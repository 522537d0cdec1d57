#pragma once

#include <vector>

#include "count.h"

namespace smartest::features {

struct Definition {
  CXCursor cursor;
  Counts counts;
};

// The functions and static data that make up a file's object: what it exports, what the file
// itself defines, and what those use, from any header. Unused inline functions are left out.
std::vector<Definition> find_compiled_definitions(CXTranslationUnit unit);

}  // namespace smartest::features
