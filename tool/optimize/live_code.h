// The code of the tuned units that the link keeps, and the reduced sources that contain only that.
#pragma once

#include "build/executor.h"
#include "config/tuning_config.h"
#include "optimize/function_table.h"
#include "optimize/tuning_log.h"
#include "source/reduced_source.h"

namespace smartest {

// For each tuned unit that `build` links at all, the symbols that the link discards. `build` must
// have link artifacts.
UnitMap<std::vector<std::string>> find_discarded_symbols(const TuningTarget& target,
                                                         const Executor& executor,
                                                         const Build& build);

class LiveCode {
 public:
  // Of the image that `config` gives without LTO. Remarks in `log` on the units without live code.
  LiveCode(const TuningTarget& target, Executor& executor, const Build& baseline,
           const TuningConfig& config, TuningLog& log);

  const std::vector<LiveUnit>& get_units() const { return units_; }  // The largest first.
  const LiveUnit* find_unit(const TranslationUnit* unit) const;

  bool is_pinned(const std::string& function) const { return pinned_functions_.contains(function); }

  // Built on first use, since it parses every unit.
  const FunctionTable& get_function_table() const;

 private:
  Executor& executor_;
  const SymbolReasons& pinned_functions_;
  std::vector<LiveUnit> units_;
  UnitMap<std::size_t> index_by_unit_;
  mutable std::optional<FunctionTable> function_table_;
};

// What is compiled in place of each live unit's source.
struct ReducedSources {
  UnitMap<const TranslationUnit*> units;      // Empty for the real sources.
  std::map<FunctionId, std::string> aliases;  // The static functions that `units` rename.

  const TranslationUnit& get_compiled_unit(const TranslationUnit& unit) const;
  FlagOverlay lower(TuningConfig config) const;

  // These sources with the static functions of `table` renamed to their aliases.
  ReducedSources add_aliases(const FunctionTable& table, Executor& executor) const;
};

}  // namespace smartest
