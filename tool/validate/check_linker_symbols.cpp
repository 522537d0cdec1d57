// Linker-defined symbols name an address, not a function or variable: those of the linker script,
// labels at the end of a section, and the run-time library's. Their values are often correct only
// because of the section order and padding of the baseline.

#include <algorithm>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

// An address can be the end of one thing and the start of the next, and only the name tells which.
bool is_end_symbol_name(const std::string& linker_symbol) {
  static const std::vector<std::string> globs = {"*end*", "*stop*", "*limit*", "*top*",
                                                 "e*",    "_e*",    "__e*"};
  const std::string name = to_lower(linker_symbol);
  return matches_any_glob(globs, name) && !name.contains("start") && !name.contains("begin");
}

struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  const InputSection* first = nullptr;
};

// Of the input sections that the programmer named, by output section and name.
std::map<std::pair<std::string_view, std::string_view>, Extent> get_custom_section_extents(
    const BinaryImage& image) {
  std::map<std::pair<std::string_view, std::string_view>, Extent> extents;
  for (const InputSection& input : image.inputs) {
    if (!input.is_custom) continue;
    const Extent initial{input.address, 0, &input};
    extents.try_emplace({image.get_output_section_name(input), input.name}, initial)
        .first->second.end = input.address + input.size;
  }
  return extents;
}

// Whether a symbol is on the same side of a section, and still adjacent to it if that is a table.
bool is_boundary_preserved(const std::string& name, std::uint64_t baseline, const Extent& before,
                           std::uint64_t candidate, const Extent& after) {
  if (baseline <= before.begin && candidate > after.begin) return false;
  if (baseline >= before.end && candidate < after.end) return false;
  if (before.first->content == Content::code) return true;
  return is_end_symbol_name(name) ? baseline != before.end || candidate == after.end
                                  : baseline != before.begin || candidate == after.begin;
}

// Sections that the linker joins in the order of the command line, and that the run-time library's
// first and last objects open and close.
bool is_delimited_by_runtime(std::string_view output) {
  return is_in_section_family(output, {".eh_frame", ".init", ".fini", ".ctors", ".dtors"});
}

// For each symbol of those objects in such a section: whether other objects' contents lie before
// it, and whether any lie after it.
std::map<std::string, std::pair<bool, bool>> collect_runtime_symbols(
    const BinaryImage& image, const DefinitionIndex& definition_index) {
  std::map<std::string, std::pair<bool, bool>> linker_symbols;
  for (const ElfFile::Symbol& symbol : image.elf.symbols) {
    if (!symbol.is_source_symbol() || definition_index.definitions.contains(symbol.name) ||
        !is_delimited_by_runtime(image.elf.sections[symbol.section].name)) {
      continue;
    }
    auto& [before, after] = linker_symbols[std::string(symbol.name)];
    for (const InputSection& input : image.inputs) {
      const bool is_content = input.from_library || input.from_lto || !input.object.empty();
      if (input.section != symbol.section || !is_content) continue;
      (input.address < symbol.address ? before : after) = true;
    }
  }
  return linker_symbols;
}

}  // namespace

LinkerSymbols collect_linker_symbols(const BinaryImage& image) {
  LinkerSymbols linker_symbols;
  for (const Reference& reference : image.references) {
    if (reference.to == nullptr && !reference.symbol.empty() && reference.address != 0 &&
        reference.symbol != "__global_pointer$") {
      linker_symbols[reference.symbol] = reference.address;
    }
  }
  return linker_symbols;
}

// Start-up code copies from a symbol, which many scripts simply put at the end of the code.
void check_load_addresses(const Comparison& comparison) {
  const LinkerSymbols before = collect_linker_symbols(comparison.before);
  const LinkerSymbols after = collect_linker_symbols(comparison.after);
  for (const ElfFile::Section& baseline : comparison.before.elf.sections) {
    if (!baseline.loaded || baseline.load_address == baseline.address) continue;
    const auto candidate =
        std::ranges::find(comparison.after.elf.sections, baseline.name, &ElfFile::Section::name);
    if (candidate == comparison.after.elf.sections.end() || !candidate->loaded) continue;
    std::vector<std::string> sources;
    for (const auto& [name, address] : before) {
      if (address == baseline.load_address && after.contains(name)) sources.push_back(name);
    }
    // The end of what is loaded before it may have had the same address by chance.
    if (!std::ranges::all_of(sources, is_end_symbol_name))
      std::erase_if(sources, is_end_symbol_name);
    const std::uint64_t word = std::clamp<std::uint64_t>(baseline.alignment, 1, 4);
    const bool stays_aligned =
        baseline.load_address % word != 0 || candidate->load_address % word == 0;
    for (const std::string& name : sources) {
      if (after.at(name) == candidate->load_address && stays_aligned) continue;
      comparison.add_violation(Violation::Kind::moved_linker_symbol,
                               std::format("{} is no longer the {}load address of {}", name,
                                           stays_aligned ? "" : "aligned ", baseline.name),
                               {});
    }
  }
}

// Start-up code that copies or clears whole words never meets an end that lies between two.
void check_linker_symbol_alignment(const Comparison& comparison) {
  constexpr std::uint64_t kWord = 4;
  const BinaryImage& before = comparison.before;
  if (before.elf.machine == EM_AVR || is_hosted(before.elf)) return;
  const LinkerSymbols candidate_symbols = collect_linker_symbols(comparison.after);
  for (const auto& [name, address] : collect_linker_symbols(before)) {
    const auto moved = candidate_symbols.find(name);
    if (moved == candidate_symbols.end() || address % kWord != 0 || moved->second % kWord == 0)
      continue;
    for (std::uint32_t i = 0; i < before.elf.sections.size(); ++i) {
      const ElfFile::Section& output = before.elf.sections[i];
      if (!before.is_in_ram(i) || output.size == 0 || output.alignment < kWord ||
          (address != output.address && address != output.address + output.size))
        continue;
      comparison.add_violation(
          Violation::Kind::misaligned_linker_symbol,
          std::format("boundary symbol {} of section {} is no longer word-aligned", name,
                      output.name),
          {});
      break;
    }
  }
}

void check_section_boundary_symbols(const Comparison& comparison) {
  const LinkerSymbols candidate_symbols = collect_linker_symbols(comparison.after);
  std::multimap<std::uint64_t, std::string> linker_symbols;
  for (const auto& [name, address] : collect_linker_symbols(comparison.before)) {
    if (candidate_symbols.contains(name)) linker_symbols.emplace(address, name);
  }
  const auto extents = get_custom_section_extents(comparison.after);
  for (const auto& [key, before] : get_custom_section_extents(comparison.before)) {
    const auto after = extents.find(key);
    if (after == extents.end()) continue;
    // The nearest symbols on both sides, within the output section.
    const ElfFile::Section& output = comparison.before.elf.sections[before.first->section];
    auto first = linker_symbols.upper_bound(before.begin);
    if (first != linker_symbols.begin())
      first = linker_symbols.lower_bound(std::prev(first)->first);
    auto last = linker_symbols.lower_bound(before.end);
    if (last != linker_symbols.end()) last = linker_symbols.upper_bound(last->first);
    for (; first != last; ++first) {
      const auto& [address, name] = *first;
      if (address < output.address || address > output.address + output.size ||
          is_boundary_preserved(name, address, before, candidate_symbols.at(name), after->second)) {
        continue;
      }
      comparison.add_section_violation(
          Violation::Kind::moved_linker_symbol,
          std::format("{} is no longer at a boundary of section {}", name, key.second),
          *before.first);
      break;
    }
  }
}

// A static program finds its unwind tables from __EH_FRAME_BEGIN__ on, and _init is one function
// made of the .init sections of several objects.
void check_runtime_symbols(const Comparison& comparison) {
  const auto candidate_symbols =
      collect_runtime_symbols(comparison.after, comparison.definition_index);
  for (const auto& [name, baseline] :
       collect_runtime_symbols(comparison.before, comparison.definition_index)) {
    const auto candidate = candidate_symbols.find(name);
    if (candidate == candidate_symbols.end()) continue;
    const bool is_start = baseline.second && !baseline.first;
    const bool is_end = baseline.first && !baseline.second;
    if ((is_start && candidate->second.first) || (is_end && candidate->second.second)) {
      comparison.add_violation(
          Violation::Kind::moved_linker_symbol,
          std::format("{} is no longer at the {} of its section", name, is_start ? "start" : "end"),
          {});
    }
  }
  const auto get_fragment_order = [](const BinaryImage& image) {
    std::vector<std::string> order;
    for (const InputSection& input : image.inputs) {
      if (input.name != ".init" && input.name != ".fini") continue;
      if (input.object.empty() && !input.from_lto)
        order.push_back(input.name + fs::path(input.file).filename().string());
    }
    return order;
  };
  const std::vector<std::string> before = get_fragment_order(comparison.before);
  const std::vector<std::string> after = get_fragment_order(comparison.after);
  if (before != after && std::ranges::is_permutation(before, after)) {
    comparison.add_violation(Violation::Kind::moved_linker_symbol,
                             "the fragments of _init or _fini changed their order", {});
  }
}

}  // namespace smartest
