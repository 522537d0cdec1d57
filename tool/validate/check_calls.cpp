// Checks of calls and references, from the relocations that --emit-relocs keeps. A relocation names
// the final target, so a veneer or a PLT entry has no effect.

#include <algorithm>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

bool is_code(const Symbol& symbol) {
  return symbol.function;
}

bool have_common_name(const Symbol& first, const Symbol& second) {
  return std::ranges::find_first_of(first.names, second.names) != first.names.end();
}

// Whether the candidate's `caller` reaches `callee` itself, or through parts split off from it.
bool still_calls(const Comparison& comparison, const Symbol& caller, const Symbol& callee) {
  const auto is_split_off = [&](const Symbol& symbol) {
    return find_counterparts(comparison.before, symbol).empty();
  };
  return std::ranges::any_of(
      find_reachable_symbols(find_counterparts(comparison.after, caller), &Symbol::uses,
                             is_split_off),
      [&](const Symbol* reached) { return have_common_name(*reached, callee); });
}

// A compiler may choose any of its arithmetic helpers.
bool wraps_compiler_helper(const Comparison& comparison, const std::string& wrapped) {
  return wrapped.starts_with("__") && is_called_by_compilers(wrapped) &&
         comparison.definition_index.find_definitions(wrapped).empty();
}

bool is_compiled_with_custom_placement(const Comparison& comparison, const Symbol& function) {
  return comparison.has_custom_placement(*function.input) &&
         !comparison.definition_index.assembly_objects.contains(function.input->object);
}

// By section, since one base address may serve all its constants. A reader that is gone was
// inlined, so its callers are asked; and one may have handed the reading to a callee.
bool still_reads(const Comparison& comparison, const Symbol& reader, const std::string& section) {
  const auto is_removed = [&](const Symbol& function) {
    return function.function && find_counterparts(comparison.after, function).empty();
  };
  Symbols successors = find_counterparts(comparison.after, reader);
  if (successors.empty()) {
    for (const Symbol* caller : find_reachable_symbols({&reader}, &Symbol::users, is_removed)) {
      if (caller->function)
        std::ranges::copy(find_counterparts(comparison.after, *caller),
                          std::back_inserter(successors));
    }
  }
  const auto in_section = [&](const Symbol* target) { return target->input->name == section; };
  const auto is_new_reader = [&](const Symbol& callee) {
    return callee.function &&
           std::ranges::none_of(find_counterparts(comparison.before, callee), [&](auto* baseline) {
             return baseline->name() != reader.name() &&
                    std::ranges::any_of(baseline->uses, in_section);
           });
  };
  return successors.empty() ||
         std::ranges::any_of(find_reachable_symbols(successors, &Symbol::uses, is_new_reader),
                             in_section);
}

bool calls_itself(const BinaryImage& image, const Symbol& function) {
  // These must set up their result before they loop, so a jump to their start is a tail call.
  static const std::vector<std::string> never_loop_to_start = {"memset", "memcpy", "memmove",
                                                               "strlen"};
  const auto jumps_to_start = [&](const Reference& reference) { return reference.to == &function; };
  return find_reachable_symbols({&function}, &Symbol::uses, is_code).contains(&function) ||
         (std::ranges::contains(never_loop_to_start, function.name()) &&
          std::ranges::any_of(image.get_references(function.address, function.size),
                              jumps_to_start));
}

// The functions that have an unwind entry. One of Arm's reaches up to the next.
std::set<const Symbol*> find_unwindable_functions(const BinaryImage& image) {
  std::map<std::uint64_t, bool> entries;
  for (const UnwindEntry& entry : read_unwind_entries(image.elf)) {
    entries[entry.address] = entry.can_unwind;
  }
  std::set<const Symbol*> functions;
  for (const Symbol& symbol : image.symbols) {
    const auto next = entries.upper_bound(symbol.address);
    if (!symbol.function || next == entries.begin()) continue;
    const auto [start, can_unwind] = *std::prev(next);
    if (can_unwind && (start == symbol.address || image.elf.machine == EM_ARM)) {
      functions.insert(&symbol);
    }
  }
  return functions;
}

Symbols find_referring_functions(const BinaryImage& image, const std::vector<std::string>& globs) {
  Symbols functions;
  for (const Reference& reference : image.references) {
    if (reference.from != nullptr && matches_any_glob(globs, reference.symbol)) {
      functions.push_back(reference.from);
    }
  }
  return functions;
}

bool has_pointer_call(const Symbol& function) {
  return std::ranges::any_of(function.code.calls,
                             [](const CallSite& site) { return site.name.empty(); });
}

// In an image that catches exceptions, the functions in C that one may pass through.
Symbols find_unwound_c_functions(const Comparison& comparison) {
  const BinaryImage& image = comparison.before;
  const auto accept_all = [](const Symbol&) { return true; };
  Symbols catchers = find_referring_functions(image, {"__cxa_begin_catch"});
  std::erase_if(catchers,
                [&](const Symbol* symbol) { return !comparison.is_project_symbol(*symbol); });
  if (catchers.empty()) return {};

  Symbols throwers = find_referring_functions(image, {"__cxa_*throw*", "_Z*"});
  for (const Symbol& symbol : image.symbols) {
    if (has_pointer_call(symbol)) throwers.push_back(&symbol);
  }
  std::set<const Symbol*> may_throw = find_reachable_symbols(throwers, &Symbol::users, accept_all);
  may_throw.insert(throwers.begin(), throwers.end());

  const std::set<const Symbol*> unwindable = find_unwindable_functions(image);
  Symbols frames;
  for (const Symbol* symbol : may_throw) {
    const auto& definitions = comparison.definition_index.find_definitions(symbol->name());
    if (unwindable.contains(symbol) && symbol->name() != "main" &&
        symbol != image.get_entry_symbol() &&
        std::ranges::any_of(definitions, &DefinitionIndex::Definition::written_in_c)) {
      frames.push_back(symbol);
    }
  }
  return frames;
}

}  // namespace

// A function with custom placement, or a --wrap wrapper, must still be called: an inlined copy
// bypasses it.
void check_bypassed_functions(const Comparison& comparison) {
  const auto is_removed = [&](const Symbol& symbol) {
    return find_counterparts(comparison.after, symbol).empty();
  };
  for (const Symbol& callee : comparison.before.symbols) {
    if (!callee.function || !comparison.is_project_symbol(callee)) continue;
    constexpr std::string_view kWrap = "__wrap_";
    const bool is_wrapper = callee.name().starts_with(kWrap);
    if (is_wrapper ? wraps_compiler_helper(comparison, callee.name().substr(kWrap.size()))
                   : !is_compiled_with_custom_placement(comparison, callee))
      continue;
    const auto is_outside = [&](const Symbol& symbol) {
      if (is_wrapper || !comparison.has_custom_placement(*symbol.input)) return true;
      return symbol.input->section != callee.input->section;
    };
    const auto was_inlined = [&](const Symbol& symbol) {
      return symbol.function && is_outside(symbol) && is_removed(symbol);
    };
    for (const Symbol* caller : find_reachable_symbols({&callee}, &Symbol::users, was_inlined)) {
      if (!caller->function || !is_outside(*caller) || is_removed(*caller) ||
          still_calls(comparison, *caller, callee)) {
        continue;
      }
      Symbols involved = {&callee};
      if (is_wrapper) {
        std::ranges::copy(comparison.before.find_by_name(callee.name().substr(kWrap.size())),
                          std::back_inserter(involved));
      }
      const std::string location_suffix =
          is_wrapper
              ? ""
              : std::format(" in {}", comparison.before.get_output_section_name(*callee.input));
      comparison.add_violation(
          is_wrapper ? Violation::Kind::bypassed_wrapper : Violation::Kind::inlined,
          std::format("{} no longer calls {}{}", demangle(caller->name()), demangle(callee.name()),
                      location_suffix),
          involved);
      break;
    }
  }
}

// A later step may patch a constant in a named section, such as a serial number or a checksum.
// LTO sees its value from other files, and may fold one field while it still reads another.
void check_patchable_constants(const Comparison& comparison) {
  const BinaryImage& before = comparison.before;
  for (const Symbol& constant : before.symbols) {
    const InputSection& input_section = *constant.input;
    const ElfFile::Section& output = before.elf.sections[input_section.section];
    if (constant.function || !input_section.is_custom || !output.loaded ||
        is_constructor_section(input_section.name) ||
        (output.writable() && before.is_in_ram(input_section.section) && !before.elf.relocatable)) {
      continue;
    }
    const Symbols candidates = find_counterparts(comparison.after, constant);
    const bool joined_lto =
        !input_section.from_lto &&
        std::ranges::any_of(candidates, [](auto* one) { return one->input->from_lto; }) &&
        std::ranges::none_of(constant.uses, [](auto* target) { return target->function; });
    for (const Symbol* reader : constant.users) {
      if (!reader->function || !comparison.is_project_symbol(*reader)) continue;
      const bool is_foldable = joined_lto && reader->input->object != input_section.object;
      if (!is_foldable && still_reads(comparison, *reader, input_section.name)) continue;
      comparison.add_violation(Violation::Kind::folded_constant,
                               std::format("{} {} {} from section {}", demangle(reader->name()),
                                           is_foldable ? "may no longer read" : "no longer reads",
                                           demangle(constant.name()), input_section.name),
                               is_foldable ? Symbols{&constant} : Symbols{&constant, reader});
      break;
    }
  }
}

// A library links with any symbol missing. So nothing else notices a call to a C99 inline function
// that has no definition, or to one that the source uses only in code which must be optimised away.
void check_imports(const Comparison& comparison) {
  if (!comparison.before.is_library()) return;
  Names known = comparison.definition_index.needed;
  for (const ElfFile::Symbol& symbol : comparison.before.elf.dynamic_symbols)
    known.emplace(symbol.name);
  for (const Reference& reference : comparison.after.references) {
    const std::string& name = reference.symbol;
    if (reference.section != 0 || reference.from == nullptr || name.empty() ||
        !known.insert(name).second ||
        std::ranges::any_of(comparison.definition_index.find_definitions(name),
                            &DefinitionIndex::Definition::global) ||
        is_runtime_function(name)) {
      continue;
    }
    comparison.add_violation(Violation::Kind::new_import,
                             std::format("{} now imports {}, which may have no definition",
                                         demangle(reference.from->name()), demangle(name)),
                             {reference.from});
  }
}

void check_self_calls(const Comparison& comparison) {
  for (const Symbol& function : comparison.after.symbols) {
    if (!function.function || !comparison.is_project_symbol(function) ||
        std::ranges::none_of(function.names, is_called_by_compilers) ||
        !calls_itself(comparison.after, function)) {
      continue;
    }
    const auto calls_itself_in_baseline = [&](const Symbol* original) {
      return calls_itself(comparison.before, *original);
    };
    if (std::ranges::any_of(find_counterparts(comparison.before, function),
                            calls_itself_in_baseline))
      continue;
    Symbols involved = {&function};
    for (const Symbol* helper : function.uses) {
      if (helper->uses.contains(&function)) involved.push_back(helper);
    }
    comparison.add_violation(Violation::Kind::self_call,
                             std::format("{} now calls itself", function.name()), involved);
  }
}

// An exception gets through a C function only by its unwind entry. LTO also learns from a C file
// that its functions never throw, and then removes the handlers around calls to them.
void check_exception_paths(const Comparison& comparison) {
  const Symbols frames = find_unwound_c_functions(comparison);
  if (frames.empty()) return;
  const std::set<const Symbol*> unwindable = find_unwindable_functions(comparison.after);
  Names non_lto_objects;
  for (const InputSection& input : comparison.after.inputs) non_lto_objects.insert(input.object);
  for (const Symbol* frame : frames) {
    const auto is_unwindable = [&](const Symbol* symbol) { return unwindable.contains(symbol); };
    const bool joined_lto = comparison.after.used_lto && !frame->input->object.empty() &&
                            !non_lto_objects.contains(frame->input->object);
    if (!joined_lto &&
        std::ranges::all_of(find_counterparts(comparison.after, *frame), is_unwindable)) {
      continue;
    }
    comparison.add_violation(
        Violation::Kind::lost_unwinding,
        std::format("a C++ exception may no longer unwind through the C function {}",
                    frame->name()),
        {frame});
  }
}

}  // namespace smartest
