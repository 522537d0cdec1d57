// Input sections that the programmer named: vector tables, headers, registration lists and the
// like. Hardware, a boot loader or a loop between two symbols of the script reads them, so no
// reference tells a compiler or linker that they are needed, or that their order is.

#include <algorithm>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

bool is_table(const InputSection& input) {
  return input.is_custom && !is_constructor_section(input.name);
}

Symbols get_section_symbols(const BinaryImage& image, const InputSection& input) {
  Symbols found;
  auto symbol = std::ranges::lower_bound(image.symbols, input.address, {}, &Symbol::address);
  for (; symbol != image.symbols.end() && symbol->input == &input; ++symbol) {
    found.push_back(&*symbol);
  }
  return found;
}

// A function may be inlined into callers that were placed just as it was.
bool is_inner_helper(const Symbol& symbol) {
  return symbol.function && !symbol.users.empty() &&
         std::ranges::all_of(symbol.users, [&](const Symbol* user) {
           return user != &symbol && user->function && user->input->is_custom &&
                  user->input->section == symbol.input->section;
         });
}

struct SectionContents {
  std::uint64_t bytes = 0;
  std::map<std::string, int> names;  // Static variables of several files may share one.
};

std::map<std::string, SectionContents> count_section_contents(const BinaryImage& image) {
  std::map<std::string, SectionContents> counts;
  for (const InputSection& input : image.inputs) {
    if (!is_table(input)) continue;
    counts[input.name].bytes += input.size;
    for (const Symbol* symbol : get_section_symbols(image, input)) {
      for (const std::string& name : symbol->names) ++counts[input.name].names[name];
    }
  }
  return counts;
}

std::map<std::string_view, Symbols> collect_table_rows(const BinaryImage& image) {
  std::map<std::string_view, Symbols> rows;
  for (const Symbol& symbol : image.symbols) {
    if (is_table(*symbol.input) && !symbol.function) {
      rows[image.get_output_section_name(*symbol.input)].push_back(&symbol);
    }
  }
  return rows;
}

// How far a row lies from what it is found by: the row before it, if only padding parts them, or
// the start of its output section. No value for a buffer that is not loaded, or that follows
// something else, since that is reached by name.
std::optional<std::uint64_t> get_row_offset(const BinaryImage& image, const Symbols& rows,
                                            std::size_t i) {
  const Symbol& row = *rows[i];
  const ElfFile::Section& output = image.elf.sections[row.input->section];
  if (!output.loaded) return std::nullopt;
  if (row.address == output.address) return 0;
  if (i == 0) return std::nullopt;
  const InputSection* const previous = rows[i - 1]->input;
  const bool same_table = previous->name == row.input->name || !image.is_in_ram(row.input->section);
  if (rows[i - 1] + 1 != &row || row.input - previous > 1 || !same_table) return std::nullopt;
  return row.address - rows[i - 1]->address;
}

struct Slot {
  const InputSection* input = nullptr;
  const Reference* reference = nullptr;
};

// By output section, in order. The references of compiled functions are no slots, but a vector
// table in assembly may well be a row of jumps.
std::map<std::string_view, std::vector<Slot>> collect_table_slots(const BinaryImage& image) {
  std::map<std::string_view, std::vector<Slot>> slots;
  for (const InputSection& input : image.inputs) {
    if (!is_table(input)) continue;
    for (const Reference& reference : image.get_references(input.address, input.size)) {
      const Symbol* const from = reference.from;
      if (from != nullptr && from->function && from->sized) continue;
      const bool to_function = reference.to != nullptr && reference.to->function;
      if (input.content == Content::code && (!to_function || reference.symbol.empty())) continue;
      slots[image.get_output_section_name(input)].push_back({&input, &reference});
    }
  }
  return slots;
}

bool have_same_target(const Reference& before, const Reference& after) {
  if (!before.symbol.empty() && before.symbol == after.symbol) return true;
  return before.to != nullptr && after.to != nullptr &&
         std::ranges::find_first_of(before.to->names, after.to->names) != before.to->names.end();
}

// Strings have no name to go by, and a constant may lose its own when it is merged with an equal.
bool has_identifiable_target(const Reference& reference, const BinaryImage& after) {
  if (reference.to == nullptr) return !reference.symbol.empty();
  return reference.to->function || !find_counterparts(after, *reference.to).empty();
}

// By the list's input section, whose name holds the priority.
std::map<std::string, Symbols> collect_constructors(const BinaryImage& image) {
  std::map<std::string, Symbols> lists;
  for (const InputSection& input : image.inputs) {
    if (!is_constructor_section(input.name)) continue;
    for (const Reference& reference : image.get_references(input.address, input.size)) {
      if (reference.to != nullptr) lists[input.name].push_back(reference.to);
    }
  }
  return lists;
}

// Including <iostream> gives a file a constructor that does nothing but set up the streams.
bool only_sets_up_streams(const BinaryImage& image, const Symbol& constructor) {
  bool sets_up_streams = false;
  for (const Reference& reference : image.get_references(constructor.address, constructor.size)) {
    const std::string& name = reference.to != nullptr ? reference.to->name() : reference.symbol;
    sets_up_streams |= name.contains("ios_base4Init");
    if (!name.empty() && !name.contains("ios_base4Init") && !name.contains("__ioinit") &&
        !name.contains("_atexit") && name != "__dso_handle") {
      return false;
    }
  }
  return sets_up_streams;
}

bool is_merged_constructor(const Symbol* function) {
  return function->name().starts_with("_sub_") || function->name().starts_with("_GLOBAL__I_") ||
         function->name().starts_with("_GLOBAL__D_");
}

}  // namespace

void check_custom_sections(const Comparison& comparison) {
  std::map<std::string, SectionContents> remaining = count_section_contents(comparison.after);
  for (const InputSection& input : comparison.before.inputs) {
    if (!is_table(input)) continue;
    SectionContents& contents = remaining[input.name];
    const Symbols section_symbols = get_section_symbols(comparison.before, input);
    Symbols lost;
    for (const Symbol* symbol : section_symbols) {
      const bool is_removable =
          is_inner_helper(*symbol) ||
          std::ranges::any_of(comparison.definition_index.find_definitions(symbol->name()),
                              &DefinitionIndex::Definition::is_comdat);
      int& count = contents.names[symbol->name()];
      if (count == 0 && !is_removable) lost.push_back(symbol);
      if (count > 0 && !symbol->function) --count;
    }
    if (!lost.empty()) {
      comparison.add_loss_violation(
          Violation::Kind::lost_section,
          std::format("{} is lost from section {}", demangle(lost.front()->name()), input.name),
          lost);
    } else if (section_symbols.empty() &&
               contents.bytes < (input.content == Content::code ? 1 : input.size)) {
      comparison.add_section_violation(Violation::Kind::lost_section,
                                       std::format("section {} of {} is lost", input.name,
                                                   fs::path(input.file).filename().string()),
                                       input);
    } else if (section_symbols.empty() && input.content != Content::code) {
      contents.bytes -= input.size;
    }
  }
}

void check_table_layout(const Comparison& comparison) {
  auto rows_after = collect_table_rows(comparison.after);
  for (const auto& [output, before] : collect_table_rows(comparison.before)) {
    const Symbols& after = rows_after[output];
    if (after.size() != before.size()) continue;  // A loss is reported as such.
    for (std::size_t i = 0; i < before.size(); ++i) {
      const bool in_order = std::ranges::contains(after[i]->names, before[i]->name());
      const auto offset = get_row_offset(comparison.before, before, i);
      const bool has_same_offset = !offset || offset == get_row_offset(comparison.after, after, i);
      if (in_order && has_same_offset && (!before[i]->sized || before[i]->size == after[i]->size))
        continue;
      Symbols table = {before[i], after[i]};
      std::ranges::copy_if(before, std::back_inserter(table), [&, row = before[i]](auto* other) {
        return other->input->name == row->input->name;
      });
      comparison.add_violation(
          Violation::Kind::changed_table,
          std::format("the entries of section {} changed their {} at {}", before[i]->input->name,
                      in_order ? "spacing" : "order", demangle(before[i]->name())),
          table);
      break;
    }
  }
}

void check_table_targets(const Comparison& comparison) {
  auto slots_after = collect_table_slots(comparison.after);
  for (const auto& [output, before] : collect_table_slots(comparison.before)) {
    const std::vector<Slot>& after = slots_after[output];
    auto next = after.begin();
    for (const Slot& slot : before) {
      const Reference& expected = *slot.reference;
      if (!has_identifiable_target(expected, comparison.after)) continue;
      if (expected.from != nullptr && find_counterparts(comparison.after, *expected.from).empty())
        continue;
      next = std::find_if(next, after.end(), [&](const Slot& other) {
        return have_same_target(expected, *other.reference);
      });
      if (next != after.end()) {
        ++next;
        continue;
      }
      const std::string& target = expected.to != nullptr ? expected.to->name() : expected.symbol;
      comparison.add_loss_violation(Violation::Kind::changed_table,
                                    std::format("an entry of section {} no longer points to {}",
                                                slot.input->name, demangle(target)),
                                    expected.to != nullptr ? Symbols{expected.to} : Symbols{});
      if (!slot.input->object.empty()) {
        comparison.violations.back().objects.push_back(slot.input->object);
      }
      break;
    }
  }
}

// GCC's LTO merges the constructors of one priority into one function, and not in the order in
// which the baseline runs them. So it may merge only where there is no order to lose.
void check_constructors(const Comparison& comparison) {
  auto lists_after = collect_constructors(comparison.after);
  for (auto [list, before] : collect_constructors(comparison.before)) {
    std::erase_if(before, [&](const Symbol* function) {
      return !comparison.is_project_symbol(*function) ||
             only_sets_up_streams(comparison.before, *function);
    });
    const Symbols& after = lists_after[list];
    if (before.size() == 1 && std::ranges::any_of(after, is_merged_constructor)) continue;
    auto next = after.begin();
    for (const Symbol* function : before) {
      next = std::find_if(next, after.end(), [&](const Symbol* other) {
        return std::ranges::contains(other->names, function->name());
      });
      if (next != after.end()) {
        ++next;
        continue;
      }
      comparison.add_violation(Violation::Kind::changed_constructors,
                               std::format("{} no longer runs from {} in the original order",
                                           demangle(function->name()), list),
                               before);
      break;
    }
  }
}

}  // namespace smartest
