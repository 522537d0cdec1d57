// Where code and data lie. Flags rename input sections and LTO renames objects, so a script's
// patterns can stop matching, and the linker says nothing of it.

#include <algorithm>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

bool needs_initialising(const BinaryImage& image, const InputSection& input) {
  const ElfFile::Section& output = image.elf.sections[input.section];
  if (input.is_custom || input.content == Content::other || input.content == Content::code)
    return false;
  if ((output.flags & SHF_TLS) != 0 || !image.is_in_ram(input.section)) return false;
  return !output.loaded || output.load_address != output.address;
}

// The nearest linker-defined symbols around the baseline's data in one output section.
struct InitialisedRange {
  bool copied = false;  // Otherwise cleared.
  std::vector<std::string> lower;
  std::vector<std::string> upper;

  bool contains(const InputSection& input, const LinkerSymbols& linker_symbols) const {
    return std::ranges::all_of(linker_symbols, [&](const auto& linker_symbol) {
      return (!std::ranges::contains(lower, linker_symbol.first) ||
              linker_symbol.second <= input.address) &&
             (!std::ranges::contains(upper, linker_symbol.first) ||
              linker_symbol.second >= input.address + input.size);
    });
  }
};

InitialisedRange find_enclosing_range(std::uint64_t begin, std::uint64_t end,
                                      const LinkerSymbols& linker_symbols) {
  std::map<std::uint64_t, std::vector<std::string>> by_address;
  for (const auto& [name, address] : linker_symbols) by_address[address].push_back(name);
  InitialisedRange range;
  const auto above_begin = by_address.upper_bound(begin);
  if (above_begin != by_address.begin()) range.lower = std::prev(above_begin)->second;
  const auto from_end = by_address.lower_bound(end);
  if (from_end != by_address.end()) range.upper = from_end->second;
  return range;
}

std::vector<InitialisedRange> find_initialised_ranges(const BinaryImage& image) {
  std::map<std::uint32_t, std::pair<std::uint64_t, std::uint64_t>> extents;
  for (const InputSection& input : image.inputs) {
    if (!needs_initialising(image, input) || input.from_library || input.orphan) continue;
    extents.try_emplace(input.section, input.address, 0).first->second.second =
        input.address + input.size;
  }
  const LinkerSymbols linker_symbols = collect_linker_symbols(image);
  std::vector<InitialisedRange> all;
  for (const auto& [section, extent] : extents) {
    all.push_back(find_enclosing_range(extent.first, extent.second, linker_symbols));
    all.back().copied = image.elf.sections[section].loaded;
  }
  return all;
}

// For data of a kind that the baseline has none of: start-up code may not deal with it at all.
bool is_delimited_by_symbols(const InputSection& input, const ElfFile::Section& output,
                             const LinkerSymbols& linker_symbols) {
  const auto any_between = [&](std::uint64_t low, std::uint64_t high) {
    return std::ranges::any_of(linker_symbols, [&](const auto& linker_symbol) {
      return low <= linker_symbol.second && linker_symbol.second <= high;
    });
  };
  return any_between(output.address, input.address) &&
         any_between(input.address + input.size, output.address + output.size);
}

void add_input_violation(const Comparison& comparison, const InputSection& input,
                         Violation::Kind kind, std::string_view description) {
  const Symbol* const symbol = comparison.after.find_symbol(input.address);
  const std::string subject = symbol != nullptr ? demangle(symbol->name()) : input.name;
  const std::string message = std::format("{} {}", subject, description);
  symbol != nullptr ? comparison.add_violation(kind, message, {symbol})
                    : comparison.add_section_violation(kind, message, input);
}

}  // namespace

// A chip starts from the first bytes of its flash, whatever the ELF header says.
void check_image_start(const Comparison& comparison) {
  const auto& [definition_index, before, after, violations] = comparison;
  if (before.has_loader() || before.get_entry_symbol() == nullptr) return;
  const ElfFile::Section* first = nullptr;
  for (const ElfFile::Section& section : before.elf.sections) {
    if (section.loaded && (first == nullptr || section.load_address < first->load_address)) {
      first = &section;
    }
  }
  const Symbol* const start = first != nullptr ? before.find_symbol(first->address) : nullptr;
  if (start == nullptr) return;
  const auto is_function = [](const Symbol* symbol) { return symbol->function; };
  const bool is_vector_table = !start->function && std::ranges::any_of(start->uses, is_function);
  if (start != before.get_entry_symbol() && !is_vector_table) return;
  const Symbol* const successor = after.find_symbol(start->address);
  if (successor != nullptr && successor->address == start->address &&
      std::ranges::contains(successor->names, start->name())) {
    return;
  }
  comparison.add_loss_violation(
      Violation::Kind::image_start,
      std::format("the image no longer starts with {}", demangle(start->name())), {start});
}

// LTO rightly moves a variable that is never written among the constants, and flags move zeros
// between .data and .bss. What the script singled out must stay, and nothing else may join it.
void check_regions(const Comparison& comparison) {
  const BinaryImage& before = comparison.before;
  const BinaryImage& after = comparison.after;
  for (const Symbol& symbol : after.symbols) {
    Symbols originals = find_counterparts(before, symbol);
    std::erase_if(originals,
                  [&](const Symbol* other) { return !comparison.is_project_symbol(*other); });
    if (originals.empty() || symbol.input->from_library) continue;
    const auto is_equivalent_placement = [&](const Symbol* original) {
      if (before.get_output_section_name(*original->input) ==
          after.get_output_section_name(*symbol.input))
        return true;
      if (symbol.function &&
          before.is_in_ram(original->input->section) != after.is_in_ram(symbol.input->section)) {
        return false;
      }
      return !comparison.has_custom_placement(*original->input) &&
             comparison.is_in_default_output_section(after, *symbol.input);
    };
    if (std::ranges::any_of(originals, is_equivalent_placement)) continue;
    const InputSection& input_section = *originals.front()->input;
    const bool left_ram =
        before.is_in_ram(input_section.section) && !after.is_in_ram(symbol.input->section);
    comparison.add_violation(
        Violation::Kind::moved,
        std::format("{} moved from {}{} to {}{}", demangle(symbol.name()),
                    before.get_output_section_name(input_section), left_ram ? " in RAM" : "",
                    after.get_output_section_name(*symbol.input), left_ram ? " in flash" : ""),
        originals);
  }
}

void check_orphans(const Comparison& comparison) {
  if (comparison.before.has_loader()) return;
  Names known;
  for (const InputSection& input : comparison.before.inputs) {
    known.emplace(comparison.before.get_output_section_name(input));
  }
  for (const InputSection& input : comparison.after.inputs) {
    const std::string_view output = comparison.after.get_output_section_name(input);
    if (!input.orphan || input.content == Content::other || known.contains(output)) continue;
    add_input_violation(
        comparison, input, Violation::Kind::orphan_section,
        std::format("is in orphan section {}, which the linker script does not match", output));
  }
}

void check_initialised_ranges(const Comparison& comparison) {
  const BinaryImage& after = comparison.after;
  if (comparison.before.has_loader()) return;
  const std::vector<InitialisedRange> ranges = find_initialised_ranges(comparison.before);
  const LinkerSymbols linker_symbols = collect_linker_symbols(after);
  for (const InputSection& input : after.inputs) {
    // Orphans have a check of their own.
    if (!needs_initialising(after, input) || input.from_library || input.orphan) continue;
    const ElfFile::Section& output = after.elf.sections[input.section];
    bool has_baseline_range = false;
    bool enclosed = false;
    for (const InitialisedRange& range : ranges) {
      if (range.copied != output.loaded) continue;
      has_baseline_range = true;
      enclosed |= range.contains(input, linker_symbols);
    }
    if (has_baseline_range ? enclosed : is_delimited_by_symbols(input, output, linker_symbols))
      continue;
    add_input_violation(comparison, input, Violation::Kind::uninitialised,
                        std::format("lies outside the range that start-up code {}",
                                    output.loaded ? "copies" : "clears"));
  }
}

// What the loader is asked to enforce.
void check_loader_protections(const Comparison& comparison) {
  const ElfFile& before = comparison.before.elf;
  const ElfFile& after = comparison.after.elf;
  if (!is_hosted(before)) return;
  const auto require = [&](std::string_view subject, bool (*has_protection)(const ElfFile&)) {
    if (!has_protection(before) || has_protection(after)) return;
    comparison.add_violation(Violation::Kind::lost_protection,
                             std::format("the image has lost {}", subject), {});
  };
  require("its read-only relocations (RELRO)",
          [](const ElfFile& file) { return file.segment_flags.contains(PT_GNU_RELRO); });
  require("its non-executable stack", [](const ElfFile& file) {
    const auto stack = file.segment_flags.find(PT_GNU_STACK);
    return stack != file.segment_flags.end() && (stack->second & PF_X) == 0;
  });
}

}  // namespace smartest
