#pragma once

#include <string>
#include <vector>

#include "binary/binary_image.h"
#include "binary/definition_index.h"
#include "validate/static_checker.h"

namespace smartest {

// A candidate, the baseline, and the violations found so far.
struct Comparison {
  const DefinitionIndex& definition_index;
  const BinaryImage& before;
  const BinaryImage& after;
  std::vector<Violation>& violations;

  // Records a violation that concerns these symbols, of either image.
  Violation& add_violation(Violation::Kind kind, std::string message,
                           const Symbols& involved) const;
  Violation& add_section_violation(Violation::Kind kind, std::string message,
                                   const InputSection& input) const;
  // Likewise, where keeping their symbols through the link may fix it.
  void add_loss_violation(Violation::Kind kind, std::string message, const Symbols& lost) const;

  bool is_project_symbol(const Symbol& symbol) const;
  // Whether an input section of the baseline is in a section of its own, or the script singles it
  // out.
  bool has_custom_placement(const InputSection& input) const;
  // Whether an input section lies in the output section that takes all its kind.
  bool is_in_default_output_section(const BinaryImage& image, const InputSection& input) const;
};

// The symbols of `image` that share a name with `symbol`.
Symbols find_counterparts(const BinaryImage& image, const Symbol& symbol);

inline bool is_stack_protector_failure(const std::string& name) {
  return name.starts_with("__stack_chk_fail");
}

// The link names of the objects that define these symbols.
std::vector<std::string> find_defining_objects(const Symbols& symbols,
                                               const DefinitionIndex& definition_index);

// The linker-defined symbols that the image references, such as _sdata and _ebss.
using LinkerSymbols = std::map<std::string, std::uint64_t>;
LinkerSymbols collect_linker_symbols(const BinaryImage& image);

// check_symbols.cpp
void check_entry_point(const Comparison& comparison);
void check_exports(const Comparison& comparison);
void check_replaced_definitions(const Comparison& comparison);
void check_overriding_members(const Comparison& comparison);
void check_kept_symbols(const Comparison& comparison);

// check_constraints.cpp
void check_pinned_functions(const Comparison& comparison, const SymbolReasons& pinned);
void check_used_variables(const Comparison& comparison, const SymbolReasons& used);
void check_program_memory_range(const Comparison& comparison);

// check_tables.cpp
void check_custom_sections(const Comparison& comparison);
void check_table_layout(const Comparison& comparison);
void check_table_targets(const Comparison& comparison);
void check_constructors(const Comparison& comparison);

// check_layout.cpp
void check_image_start(const Comparison& comparison);
void check_regions(const Comparison& comparison);
void check_orphans(const Comparison& comparison);
void check_initialised_ranges(const Comparison& comparison);
void check_loader_protections(const Comparison& comparison);

// check_linker_symbols.cpp
void check_load_addresses(const Comparison& comparison);
void check_linker_symbol_alignment(const Comparison& comparison);
void check_section_boundary_symbols(const Comparison& comparison);
void check_runtime_symbols(const Comparison& comparison);

// check_placed_code.cpp
void check_outside_references(const Comparison& comparison);
void check_jump_tables(const Comparison& comparison);
void check_handler_alignment(const Comparison& comparison);

// check_calls.cpp
void check_bypassed_functions(const Comparison& comparison);
void check_patchable_constants(const Comparison& comparison);
void check_imports(const Comparison& comparison);
void check_self_calls(const Comparison& comparison);
void check_exception_paths(const Comparison& comparison);

}  // namespace smartest
