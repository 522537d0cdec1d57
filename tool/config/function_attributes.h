// Which functions cmake/launch.sh may give GCC's optimize attribute or an inlining attribute.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build/executor.h"

namespace smartest {

struct AttributeSupport {
  std::vector<std::string> functions;  // Those that may be given an optimize or inlining attribute.
  std::string unsupported_reason;      // Why `functions` is empty, as a phrase for the report.
};

// Whether `unit` is C compiled by GCC.
bool supports_function_attributes(Executor& executor, const TranslationUnit& unit);

// One result for each of `compiles`, whose units must have been scanned. A function is listed if a
// redeclaration keeps its linkage, it has no optimization options of its own, and an attribute that
// changes no option leaves its machine code as it is, apart from inlining.
std::vector<AttributeSupport> probe_function_attributes(Executor& executor,
                                                        const std::vector<Compile>& compiles);

// A lock file's flags for one unit, with the directive format made explicit where an earlier
// release omitted it. Executor would otherwise add the current format.
Arguments pin_directive_format(Arguments stored_flags);

// The inverse of pin_directive_format(): the flags as the project's build has them.
Arguments unpin_directive_format(Arguments flags);

// Why the launcher that was committed with `stored_flags` miscompiles `unit`, if it does.
std::optional<std::string> find_unsound_directive(const TranslationUnit& unit,
                                                  const Arguments& stored_flags);

}  // namespace smartest
