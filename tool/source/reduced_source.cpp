#include "source/reduced_source.h"

#include <algorithm>
#include <format>

#include "source/source_analysis.h"
#include "source/source_reducer.h"

namespace smartest {
namespace {

using Names = SourceReducer::Names;

// From the cheapest to compile to the most accurate.
enum class ReductionLevel { kLiveOnly, kOutOfLine, kFirstDeadCaller, kAllCallers, kUnreduced };

// A function that the link drops, and the live static functions that it alone adds calls to.
struct DeadCaller {
  std::string name;
  Names callees;
};

// The smallest first.
std::vector<DeadCaller> find_dead_callers(const SourceReducer& reducer, const LiveUnit& unit,
                                          const Names& live, const Names& kept) {
  std::vector<SymbolSize> dead = unit.object.symbols;
  std::erase_if(
      dead, [&](const SymbolSize& symbol) { return unit.is_live(symbol) || !symbol.is_function; });
  std::ranges::stable_sort(dead, {}, [](const SymbolSize& symbol) { return symbol.sizes.flash; });
  std::vector<DeadCaller> callers;
  for (const SymbolSize& symbol : dead) {
    DeadCaller caller{symbol.name};
    for (const std::string& added : reducer.find_reachable_functions({symbol.name})) {
      for (const std::string& callee :
           kept.contains(added) ? Names{} : reducer.get_references().at(added)) {
        if (live.contains(callee) && reducer.is_static(callee)) caller.callees.insert(callee);
      }
    }
    if (!caller.callees.empty()) callers.push_back(std::move(caller));
  }
  return callers;
}

std::string reduce_text(const SourceReducer& reducer, const LiveUnit& unit, ReductionLevel level) {
  Names live;
  for (const SymbolSize& symbol : unit.object.symbols) {
    if (unit.is_live(symbol)) live.insert(symbol.name);
  }
  Names roots = live;
  Names shared;
  for (const DeadCaller& caller :
       level == ReductionLevel::kLiveOnly
           ? std::vector<DeadCaller>{}
           : find_dead_callers(reducer, unit, live, reducer.find_reachable_functions(live))) {
    const bool is_first = !std::ranges::includes(shared, caller.callees);
    if (level == ReductionLevel::kAllCallers ||
        (level == ReductionLevel::kFirstDeadCaller && is_first))
      roots.insert(caller.name);
    shared.insert(caller.callees.begin(), caller.callees.end());
  }
  std::string text = reducer.keep_functions(reducer.find_reachable_functions(roots));
  // The attribute does what the missing callers did.
  for (const std::string& function : level == ReductionLevel::kOutOfLine ? shared : Names{})
    text += std::format("extern __typeof__({0}) {0} __attribute__((__noinline__));\n", function);
  return text;
}

// Empty for C++, and where libclang fails.
std::vector<std::vector<Declaration>> load_outlines(Executor& executor,
                                                    const std::vector<LiveUnit>& units) {
  TranslationUnits c_units;
  for (const LiveUnit& unit : units) {
    if (unit.compile.unit->language == "c") c_units.push_back(unit.compile.unit);
  }
  const std::vector<std::optional<std::string>> outputs =
      analyze_sources(executor, c_units, "--outline");
  std::vector<std::vector<Declaration>> outlines;
  outlines.reserve(units.size());
  for (auto output = outputs.begin(); const LiveUnit& unit : units)
    outlines.push_back(
        read_outline(unit.compile.unit->language == "c" ? output++->value_or("") : ""));
  return outlines;
}

std::map<std::string, std::int64_t> get_live_function_sizes(const LiveUnit& unit,
                                                            const Measurement& object) {
  std::map<std::string, std::int64_t> sizes;
  for (const SymbolSize& symbol : object.symbols) {
    if (symbol.is_function && unit.is_live(symbol)) sizes[symbol.name] = symbol.sizes.flash;
  }
  return sizes;
}

// The bytes by which the live functions differ from those of the original object.
std::int64_t compute_size_error(const LiveUnit& unit, const Measurement& reduced) {
  std::map<std::string, std::int64_t> differences = get_live_function_sizes(unit, reduced);
  for (const auto& [name, size] : get_live_function_sizes(unit, unit.object))
    differences[name] -= size;
  std::int64_t error = 0;
  for (const auto& [name, difference] : differences) error += std::abs(difference);
  return error;
}

// A precompiled header or a module has been parsed already, and is no part of the text.
bool is_reducible(const Executor& executor, const TranslationUnit& unit) {
  return !uses_precompiled_header(unit) && !executor.scanner.get_scan(unit).imports_modules;
}

std::string read_preprocessed_text(const Executor& executor, const LiveUnit& unit) {
  return read_file(executor.scanner.get_scan(*unit.compile.unit).text);
}

}  // namespace

bool LiveUnit::is_live(const SymbolSize& symbol) const {
  return !std::ranges::binary_search(discarded, symbol.name);
}

std::int64_t LiveUnit::get_live_code_size() const {
  std::int64_t bytes = 0;
  for (const auto& [name, size] : get_live_function_sizes(*this, object)) bytes += size;
  return bytes;
}

std::vector<const TranslationUnit*> create_verified_reduced_sources(
    Executor& executor, const std::vector<LiveUnit>& units) {
  const std::vector<std::vector<Declaration>> outlines = load_outlines(executor, units);
  std::vector<const TranslationUnit*> selected;
  selected.reserve(units.size());
  for (const LiveUnit& unit : units) selected.push_back(unit.compile.unit);
  std::vector<std::set<Digest>> tried_texts(units.size());
  for (const ReductionLevel level :
       {ReductionLevel::kLiveOnly, ReductionLevel::kOutOfLine, ReductionLevel::kFirstDeadCaller,
        ReductionLevel::kAllCallers, ReductionLevel::kUnreduced}) {
    std::vector<Compile> trials;
    std::vector<std::size_t> unit_indexes;
    for (std::size_t i = 0; i < units.size(); ++i) {
      const TranslationUnit& original = *units[i].compile.unit;
      if (selected[i] != &original || !is_reducible(executor, original)) continue;
      std::string text = read_preprocessed_text(executor, units[i]);
      if (level != ReductionLevel::kUnreduced)
        text = reduce_text({std::move(text), outlines[i]}, units[i], level);
      if (!tried_texts[i].insert(compute_digest(text)).second) continue;
      trials.push_back(
          {&executor.scanner.add_preprocessed(original, text), units[i].compile.flags});
      unit_indexes.push_back(i);
    }
    const std::vector<ActionResult> results = executor.compile(trials);
    for (std::size_t k = 0; k < trials.size(); ++k) {
      const LiveUnit& unit = units[unit_indexes[k]];
      if (results[k] &&
          compute_size_error(unit, results[k]->measured) * 100 <= unit.get_live_code_size())
        selected[unit_indexes[k]] = trials[k].unit;
    }
  }
  return selected;
}

std::vector<const TranslationUnit*> create_minimal_reduced_sources(
    Executor& executor, const std::vector<LiveUnit>& units) {
  const std::vector<std::vector<Declaration>> outlines = load_outlines(executor, units);
  std::vector<const TranslationUnit*> selected;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const TranslationUnit& original = *units[i].compile.unit;
    if (!is_reducible(executor, original)) {
      selected.push_back(&original);
      continue;
    }
    selected.push_back(&executor.scanner.add_preprocessed(
        original, reduce_text({read_preprocessed_text(executor, units[i]), outlines[i]}, units[i],
                              ReductionLevel::kLiveOnly)));
  }
  return selected;
}

std::vector<std::vector<std::string>> find_static_functions(Executor& executor,
                                                            const std::vector<LiveUnit>& units) {
  std::vector<std::vector<std::string>> names;
  for (const std::vector<Declaration>& outline : load_outlines(executor, units)) {
    std::vector<std::string>& unit_names = names.emplace_back();
    for (const Declaration& declaration : outline) {
      if (declaration.kind == Declaration::Kind::kStaticFunction)
        unit_names.push_back(declaration.names.at(0));
    }
  }
  return names;
}

std::map<std::string, std::set<std::string>> find_referenced_functions(
    Executor& executor, const std::vector<LiveUnit>& units) {
  const std::vector<std::vector<Declaration>> outlines = load_outlines(executor, units);
  std::map<std::string, std::set<std::string>> references;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const SourceReducer reducer(read_preprocessed_text(executor, units[i]), outlines[i]);
    for (const auto& [function, names] : reducer.get_references())
      references[function].insert(names.begin(), names.end());
  }
  for (auto& [function, names] : references)
    std::erase_if(names, [&](const std::string& name) { return !references.contains(name); });
  return references;
}

}  // namespace smartest
