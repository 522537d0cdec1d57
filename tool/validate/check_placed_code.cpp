// Code that was placed by hand. It may run while the rest of the image cannot be read (during an
// erase, or from a boot section before the rest is there), and others may enter it by address.

#include <algorithm>
#include <bit>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

// The references that leave one function's output section and memory region.
class ExternalReferences {
 public:
  ExternalReferences(const BinaryImage& image, const Symbol& function)
      : image_(image), input_(*function.input) {}

  // In an object, any section of code that the programmer named may be meant for RAM.
  bool runs_from_ram() const { return image_.elf.relocatable || image_.is_in_ram(input_.section); }

  bool is_internal(const InputSection& input) const {
    if (image_.elf.relocatable) return input.is_custom || image_.is_in_ram(input.section);
    if (runs_from_ram()) return image_.is_in_ram(input.section);
    // Variables are named by the source, so no optimisation brings new ones.
    if (input.content == Content::data || input.content == Content::zeros) return true;
    if (input.content != Content::code && input.is_custom) return true;
    return contains_output_section(input.section);
  }

  void add_references(const Symbol& function) {
    for (const Reference& reference : image_.get_references(function.address, function.size)) {
      if (!is_external(reference)) continue;
      if (reference.to != nullptr) {
        named.insert(reference.to->names);
      } else if (!reference.symbol.empty()) {
        named.insert(std::vector<std::string>{reference.symbol});
      } else {
        unnamed.insert(reference.address);
      }
    }
  }

  // A name that this refers to and `other` does not, by any alias; else empty.
  std::string find_new_name(const ExternalReferences& other) const {
    Names known;
    for (const std::vector<std::string>& aliases : other.named)
      known.insert(aliases.begin(), aliases.end());
    const auto is_known = [&](const std::string& name) { return known.contains(name); };
    for (const std::vector<std::string>& aliases : named) {
      if (std::ranges::none_of(aliases, is_known)) return aliases.front();
    }
    return "";
  }

  std::set<std::vector<std::string>> named;
  std::set<std::uint64_t> unnamed;  // Strings and jump tables can only be counted.

 private:
  bool is_external(const Reference& reference) const {
    if (reference.section == 0) return image_.elf.relocatable;
    if (reference.to != nullptr) return !is_internal(*reference.to->input);
    const InputSection* const input = image_.find_input_section(reference.address);
    if (input != nullptr && input->section == reference.section) return !is_internal(*input);
    return !image_.is_in_ram(reference.section) && !contains_output_section(reference.section);
  }

  // The function's own output section is inside, and so are the others of its memory region.
  // However, a script that separates code from the main code within one region, as for an AVR
  // boot section, has only output sections to express that boundary.
  bool contains_output_section(std::uint32_t section) const {
    if (section == input_.section) return true;
    const auto& sections = image_.elf.sections;
    const MapRegion* const region = find_region(image_.regions, sections[input_.section].address);
    if (region == nullptr || region != find_region(image_.regions, sections[section].address)) {
      return false;
    }
    const auto main_code = image_.main_output_sections.find(Content::code);
    return main_code == image_.main_output_sections.end() ||
           main_code->second == image_.get_output_section_name(input_) ||
           std::ranges::none_of(sections, [&](const ElfFile::Section& other) {
             return other.name == main_code->second &&
                    find_region(image_.regions, other.address) == region;
           });
  }

  const BinaryImage& image_;
  const InputSection& input_;
};

// What the baseline's `function` used, with its neighbours that it may since have inlined. A
// function that is new was split off from any of them.
std::optional<ExternalReferences> collect_baseline_references(const Comparison& comparison,
                                                              const Symbol& function) {
  const BinaryImage& before = comparison.before;
  Symbols sources = find_counterparts(before, function);
  if (sources.empty()) {
    for (const Symbol& other : before.symbols) sources.push_back(&other);
  }
  std::erase_if(sources, [&](const Symbol* source) {
    return !source->function || before.get_output_section_name(*source->input) !=
                                    comparison.after.get_output_section_name(*function.input);
  });
  if (sources.empty()) return std::nullopt;
  ExternalReferences permitted(before, *sources.front());
  // Code in flash that has inlined an outside function needed all that it uses before, too.
  const auto is_still_called = [&](const Symbol& callee) {
    return std::ranges::any_of(function.uses,
                               [&](auto* used) { return used->name() == callee.name(); });
  };
  const auto may_be_inlined = [&](const Symbol& callee) {
    if (!callee.function) return false;
    return permitted.is_internal(*callee.input) ||
           (!permitted.runs_from_ram() && comparison.is_project_symbol(callee) &&
            !is_still_called(callee));
  };
  for (const Symbol* callee : find_reachable_symbols(sources, &Symbol::uses, may_be_inlined)) {
    if (may_be_inlined(*callee)) sources.push_back(callee);
  }
  for (const Symbol* source : sources) permitted.add_references(*source);
  return permitted;
}

using Spacing = std::vector<std::uint64_t>;

// The distances between the unconditional jumps of some code.
struct JumpLayout {
  Spacing distances;
  std::vector<bool> adjacent;  // Nothing but padding lies between the two.
  bool has_only_jumps = true;

  explicit JumpLayout(const std::vector<Instruction>& instructions) {
    const Instruction* last = nullptr;
    bool interrupted = false;
    for (const Instruction& instruction : instructions) {
      if (instruction.flow == Instruction::Flow::jump && !instruction.conditional) {
        if (last != nullptr) distances.push_back(instruction.address - last->address);
        if (last != nullptr) adjacent.push_back(!interrupted);
        last = &instruction;
        interrupted = false;
      } else if (!instruction.is_padding) {
        interrupted = true;
        has_only_jumps &= !instruction.falls_through();
      }
    }
  }

  // A table is a row of jumps, or of stubs of one size that each end in a jump.
  std::vector<Spacing> find_tables() const {
    std::vector<Spacing> found;
    bool in_table = false;
    for (std::size_t i = 0; i < distances.size(); ++i) {
      const bool is_row = adjacent[i] || (i > 0 && distances[i - 1] == distances[i]) ||
                          (i + 1 < distances.size() && distances[i + 1] == distances[i]);
      if (is_row && !in_table) found.emplace_back();
      if (is_row) found.back().push_back(distances[i]);
      in_table = is_row;
    }
    return found;
  }

  bool preserves_tables(const JumpLayout& before) const {
    return std::ranges::all_of(before.find_tables(), [&](const Spacing& table) {
      return std::search(distances.begin(), distances.end(), table.begin(), table.end()) !=
             distances.end();
    });
  }
};

JumpLayout get_jump_layout(const BinaryImage& image, const InputSection& input) {
  return JumpLayout(
      image.disassembler.decode(input.section, input.address, input.address + input.size));
}

std::uint64_t get_alignment(const BinaryImage& image, const Symbol& function) {
  std::uint64_t bits = function.address;
  if (image.elf.relocatable) {
    const ElfFile::Section& section = image.elf.sections[function.input->section];
    bits |= section.alignment;
    // An object holds the most padding that may be needed, and the link removes the excess.
    for (const ElfFile::Relocation& relocation : section.relocations) {
      const std::uint64_t padding = relocation.addend.value_or(0);
      if (relocation.type == R_RISCV_ALIGN &&
          section.address + relocation.offset + padding == function.address) {
        return std::bit_ceil(padding + 1);
      }
    }
  }
  return bits == 0 ? std::numeric_limits<std::uint64_t>::max() : bits & -bits;
}

// Whether code takes the function's address for the trap vector. A handler that only a table
// leads to is not meant.
bool is_trap_vector(const Symbol& function) {
  const auto installs = [](const Symbol* other) { return other->code.sets_trap_vector; };
  const auto is_handler = [](const Symbol* other) { return other->code.leaves_trap; };
  return function.address_taken && std::ranges::any_of(function.users, [&](const Symbol* user) {
           const bool near_vector = installs(user) || std::ranges::any_of(user->uses, installs);
           if (is_handler(&function)) return near_vector || (user->function && user->sized);
           return near_vector && std::ranges::none_of(user->uses, is_handler);
         });
}

}  // namespace

void check_outside_references(const Comparison& comparison) {
  const BinaryImage& after = comparison.after;
  for (const Symbol& function : after.symbols) {
    if (!function.function || function.input->from_library) continue;
    const bool in_ram = !after.elf.relocatable && after.is_in_ram(function.input->section);
    if (!in_ram && !function.input->is_custom &&
        comparison.is_in_default_output_section(after, *function.input)) {
      continue;
    }
    ExternalReferences used(after, function);
    used.add_references(function);
    if (used.named.empty() && used.unnamed.empty()) continue;
    const std::optional<ExternalReferences> permitted =
        collect_baseline_references(comparison, function);
    if (!permitted) continue;  // It has moved here, which is reported as such.
    const std::string new_name = used.find_new_name(*permitted);
    if (new_name.empty() && used.unnamed.size() <= permitted->unnamed.size()) continue;
    const std::string name = demangle(function.name());
    const std::string target = new_name.empty() ? "a constant" : demangle(new_name);
    const std::string_view input_section = function.input->is_custom
                                               ? function.input->name
                                               : after.get_output_section_name(*function.input);
    comparison.add_violation(
        Violation::Kind::outside_reference,
        in_ram ? std::format("{} runs from RAM and now references {} in flash", name, target)
               : std::format("{} in section {} now references {} outside its output section", name,
                             input_section, target),
        {&function});
  }
}

// Linker relaxation shortens the jumps of a table that others enter at fixed offsets.
void check_jump_tables(const Comparison& comparison) {
  const BinaryImage& before = comparison.before;
  const BinaryImage& after = comparison.after;
  std::map<std::pair<std::string, std::string>, const InputSection*> inputs;
  const auto get_key = [](const InputSection& input) {
    return std::pair(input.object.empty() ? fs::path(input.file).filename().string() : input.object,
                     input.name);
  };
  for (const InputSection& input : after.inputs) inputs[get_key(input)] = &input;
  for (const InputSection& input : before.inputs) {
    const bool is_assembly =
        input.object.empty() ? input.is_custom && !input.from_lto
                             : comparison.definition_index.assembly_objects.contains(input.object);
    const auto counterpart = inputs.find(get_key(input));
    if (!is_assembly || input.content != Content::code || counterpart == inputs.end() ||
        get_jump_layout(after, *counterpart->second)
            .preserves_tables(get_jump_layout(before, input))) {
      continue;
    }
    comparison.add_section_violation(
        Violation::Kind::changed_table,
        std::format("the jumps in section {} of {} changed their offsets", input.name,
                    fs::path(input.file).filename().string()),
        input);
  }
  // A naked function may hold such a table too.
  for (const Symbol& function : before.symbols) {
    if (function.code.calls.size() < 2 || !comparison.is_project_symbol(function)) continue;
    const JumpLayout jumps(before.decode_instructions(function));
    if (!jumps.has_only_jumps ||
        comparison.definition_index.assembly_objects.contains(function.input->object))
      continue;
    for (const Symbol* counterpart : find_counterparts(after, function)) {
      if (JumpLayout(after.decode_instructions(*counterpart)).preserves_tables(jumps)) continue;
      comparison.add_violation(
          Violation::Kind::changed_table,
          std::format("the jumps in {} changed their offsets", demangle(function.name())),
          {&function});
    }
  }
}

// RISC-V takes the low bits of a trap vector for a mode: two of them, or more on some cores. Yet
// compressed code is aligned to two bytes, and -Os overrides -falign-functions. On the other
// machines any instruction can start a handler.
void check_handler_alignment(const Comparison& comparison) {
  if (comparison.before.elf.machine != EM_RISCV) return;
  for (const Symbol& handler : comparison.before.symbols) {
    const bool may_be_installed =
        comparison.before.elf.relocatable && handler.global && handler.code.leaves_trap;
    if (!handler.function || !(may_be_installed || is_trap_vector(handler))) continue;
    std::uint64_t required_alignment = 4;
    for (const auto& definition : comparison.definition_index.find_definitions(handler.name())) {
      required_alignment = std::max(required_alignment, definition.alignment);
    }
    required_alignment = std::min(required_alignment, get_alignment(comparison.before, handler));
    for (const Symbol* counterpart : find_counterparts(comparison.after, handler)) {
      if (get_alignment(comparison.after, *counterpart) >= required_alignment) continue;
      comparison.add_violation(Violation::Kind::misaligned_handler,
                               std::format("the trap handler {} is no longer aligned to {} bytes",
                                           demangle(handler.name()), required_alignment),
                               {&handler});
    }
  }
}

}  // namespace smartest
