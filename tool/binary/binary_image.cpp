#include "binary/binary_image.h"

#include <algorithm>

#include "binary/input_relocations.h"
#include "support/error.h"

namespace smartest {
namespace {

// The element of a list in address order that covers `address`, or null.
template <typename List>
auto* find_covering_element(List& list, std::uint64_t address) {
  const auto after = std::ranges::upper_bound(list, address, {}, &List::value_type::address);
  const bool found = after != list.begin() && address - after[-1].address < after[-1].size;
  return found ? &after[-1] : nullptr;
}

bool is_lto_output(std::string_view file) {
  return file.contains(".ltrans") || file.contains(".lto.") || file.contains("lto.tmp") ||
         file.contains("lto-llvm");
}

// lld's map shows no patterns, but an orphan gives its name to its output section.
bool is_orphan(const MapEntry& entry) {
  const bool extended = entry.name.rfind('.') != 0 && entry.name != ".data.rel.ro";
  return entry.unmatched || (entry.name == entry.output && extended);
}

// GNU ld's map lists the tables that it generates under the first object of the link.
bool is_linker_generated(const MapEntry& entry) {
  return entry.file.starts_with('<') || entry.file == "linker stubs" ||
         is_in_section_family(
             entry.name,
             {".interp", ".dynamic", ".dynsym", ".dynstr", ".dynbss", ".hash", ".gnu.hash",
              ".gnu.version", ".gnu.version_r", ".gnu.version_d", ".got", ".plt", ".iplt", ".igot",
              ".rel", ".rela", ".relr", ".eh_frame_hdr", ".note.gnu.build-id"});
}

// A prebuilt object can hold a vector table or a header just as well.
bool is_custom_section_of_prebuilt_object(const InputSection& input) {
  return input.object.empty() && !input.from_library && !input.file.starts_with('<') &&
         classify_section(input.name) == Content::other && !is_toolchain_section(input.name) &&
         !is_in_section_family(input.name, {".init", ".fini"}) &&
         !is_constructor_section(input.name);
}

// On the machines whose assemblers leave a relocation even for a branch within one function.
bool is_unconditional_branch(const ElfFile& file, const ElfFile::Relocation& relocation) {
  constexpr std::uint32_t kAvrRelativeCall = 3, kAvrCall = 18;
  const std::uint32_t type = relocation.type;
  if (file.machine == EM_AVR) return type == kAvrCall || type == kAvrRelativeCall;
  if (file.machine == EM_AARCH64) return type == R_AARCH64_JUMP26;
  return file.machine == EM_RISCV && (type == R_RISCV_JAL || type == R_RISCV_RVC_JUMP);
}

// How far behind a nameless symbol a relocation points; no value where only the section is known.
std::optional<std::uint64_t> get_target_offset(const ElfFile::Symbol& symbol, const ElfFile& file,
                                               const ElfFile::Section& section,
                                               const ElfFile::Relocation& relocation) {
  if (relocation.addend) {
    const bool from_next_instruction =
        file.machine == EM_X86_64 && section.executable() &&
        (relocation.type == R_X86_64_PC32 || relocation.type == R_X86_64_PLT32);
    return *relocation.addend + (from_next_instruction ? 4 : 0);
  }
  const bool is_pointer = file.machine == EM_ARM
                              ? relocation.type == R_ARM_ABS32 || relocation.type == R_ARM_TARGET1
                              : relocation.type == R_386_32;
  if (!is_pointer) return std::nullopt;
  const std::uint64_t pointer = file.read_number(section, relocation.offset, 4);
  return file.relocatable ? pointer : pointer - symbol.address;
}

}  // namespace

BinaryImage::BinaryImage(const fs::path& image, const fs::path& map,
                         const DefinitionIndex& definition_index)
    : elf(image) {
  const std::string text = read_file(map);
  for (const std::string& member : read_extracted_members(text)) {
    linked_objects.insert(definition_index.find_object_name(member));
  }
  const std::vector<MapEntry> entries = read_link_map(text);
  if (entries.empty()) {
    throw Error("Cannot read the link map {}. Link with GNU ld, gold or lld.", map.string());
  }
  regions = read_memory_regions(text);
  const auto has_relocations = [](const auto& section) { return !section.relocations.empty(); };
  if (is_gold_map(text) && std::ranges::none_of(elf.sections, has_relocations)) {
    import_relocations(elf, entries, map.parent_path());
  }
  add_inputs(entries, definition_index);
  analyse(definition_index);
}

BinaryImage::BinaryImage(const fs::path& image)
    : elf(image), placements_(get_memory_placements(elf)) {
  const DefinitionIndex no_definitions({});
  for (const fs::path& map :
       {fs::path(image) += ".map", fs::path(image).replace_extension(".map")}) {
    if (!fs::is_regular_file(map)) continue;
    add_inputs(read_link_map(read_file(map)), no_definitions);
    if (are_inputs_consistent()) return;
    inputs.clear();
  }
}

// In the map of another build, some function would cross the end of its input section.
bool BinaryImage::are_inputs_consistent() const {
  return std::ranges::all_of(elf.symbols, [&](const ElfFile::Symbol& symbol) {
    if (!symbol.function() || symbol.section == 0 || symbol.size == 0) return true;
    const InputSection* const input = find_input_section(symbol.address);
    return input != nullptr && input == find_input_section(symbol.address + symbol.size - 1);
  });
}

void BinaryImage::add_inputs(const std::vector<MapEntry>& entries,
                             const DefinitionIndex& definition_index) {
  std::multimap<std::string_view, std::uint32_t> outputs;
  for (std::uint32_t i = 0; i < elf.sections.size(); ++i) {
    const ElfFile::Section& section = elf.sections[i];
    const bool is_tls_zero_fill = section.type == SHT_NOBITS && (section.flags & SHF_TLS) != 0;
    if (section.allocated() && !is_tls_zero_fill) outputs.emplace(section.name, i);
  }
  for (const MapEntry& entry : entries) {
    const std::string object = definition_index.find_object_name(entry.file);
    linked_objects.insert(object);
    used_lto |= object.empty() && is_lto_output(entry.file);
    const auto [first, last] = outputs.equal_range(entry.output);
    const auto output = std::find_if(first, last, [&](const auto& named_section) {
      return elf.sections[named_section.second].contains(entry.address);
    });
    if (entry.size == 0 || output == last) continue;
    InputSection input{.name = entry.name,
                       .file = entry.file,
                       .object = object,
                       .section = output->second,
                       .address = entry.address,
                       .size = entry.size,
                       .from_library = definition_index.is_outside_library(entry.file),
                       .orphan = is_orphan(entry),
                       .from_lto = object.empty() && is_lto_output(entry.file),
                       .linker_generated = is_linker_generated(entry)};
    input.is_custom = !has_loader() && !definition_index.custom_sections.contains(input.name) &&
                      is_custom_section_of_prebuilt_object(input);
    if (input.is_custom && elf.sections[input.section].executable()) input.content = Content::code;
    inputs.push_back(std::move(input));
  }
  std::ranges::stable_sort(inputs, {}, &InputSection::address);
  for (auto input = inputs.begin(); input != inputs.end(); ++input) {
    const ElfFile::Section& output = elf.sections[input->section];
    const bool is_last = input + 1 == inputs.end() || input[1].section != input->section;
    const std::uint64_t end = is_last ? output.address + output.size : input[1].address;
    input->occupied_size = std::min(input->size, end - input->address);
  }
}

BinaryImage::BinaryImage(const LinkArtifacts::Object& object,
                         const DefinitionIndex& definition_index)
    : elf(object.file) {
  constexpr std::uint64_t kPage = 0x1000;
  std::uint64_t address = kPage;
  for (std::uint32_t i = 0; i < elf.sections.size(); ++i) {
    ElfFile::Section& section = elf.sections[i];
    if (!section.allocated() || section.size == 0) continue;
    section.address = address;
    inputs.push_back(
        {std::string(section.name), object.link_name, object.link_name, i, address, section.size});
    inputs.back().occupied_size = section.size;
    address += (section.size / kPage + 2) * kPage;
  }
  analyse(definition_index);
}

void BinaryImage::analyse(const DefinitionIndex& definition_index) {
  placements_ = get_memory_placements(elf);
  for (InputSection& input : inputs) {
    input.is_custom |= !input.from_library && definition_index.custom_sections.contains(input.name);
    if (definition_index.custom_code_sections.contains(input.name)) input.content = Content::code;
    if (input.content != Content::code) input.content = classify_section(input.name);
  }
  find_symbols(definition_index);
  find_main_output_sections();
  for (const ElfFile::Section& section : elf.sections) {
    if (section.allocated() && !is_toolchain_section(section.name)) add_relocations(section);
  }
  std::ranges::stable_sort(references, {}, &Reference::source_address);
  decode_functions();
  for (const Reference& reference : references) {
    if (reference.from == nullptr || reference.to == nullptr) continue;
    if (reference.from == reference.to && reference.is_unnamed_jump) continue;
    symbols[reference.from - symbols.data()].uses.insert(reference.to);
    symbols[reference.to - symbols.data()].users.insert(reference.from);
  }
}

void BinaryImage::find_main_output_sections() {
  std::map<Content, std::map<std::string_view, std::uint64_t>> bytes;
  for (const InputSection& input : inputs) {
    if (!input.is_custom) bytes[input.content][get_output_section_name(input)] += input.size;
  }
  for (const auto& [content, outputs] : bytes) {
    const auto size = [](const auto& output) { return output.second; };
    main_output_sections[content] = std::ranges::max_element(outputs, {}, size)->first;
  }
  for (const Symbol* main : find_by_name("main"))
    main_output_sections[Content::code] = get_output_section_name(*main->input);
}

std::uint64_t BinaryImage::get_address(const ElfFile::Symbol& symbol) const {
  return symbol.address + (elf.relocatable ? elf.sections[symbol.section].address : 0);
}

void BinaryImage::find_symbols(const DefinitionIndex& definition_index) {
  std::map<std::uint64_t, Symbol> found;
  for (const ElfFile::Symbol& raw : elf.symbols) {
    if (raw.section == 0 || raw.type == STT_TLS || !raw.is_source_symbol()) continue;
    const std::string name = fold_clones(raw.name);
    const bool is_label = raw.type == STT_NOTYPE;
    const auto& definitions = definition_index.find_definitions(name);
    if (is_label && (raw.local() || definitions.empty())) continue;
    // A label at the end of its section has the address of whatever the link put next.
    if (!definitions.empty() &&
        std::ranges::all_of(definitions, &DefinitionIndex::Definition::at_end))
      continue;
    InputSection* const input = find_covering_element(inputs, get_address(raw));
    if (input == nullptr || input->section != raw.section) continue;
    if (raw.function()) input->content = Content::code;

    Symbol& symbol = found[get_address(raw)];
    symbol.names.insert(raw.weak() ? symbol.names.end() : symbol.names.begin(), name);
    if (symbol.linked_name.empty() || raw.name == name) symbol.linked_name = raw.name;
    symbol.global |= !raw.local();
    symbol.input = input;
    symbol.address = get_address(raw);
    symbol.size = std::max(symbol.size, raw.size);
    symbol.function |= raw.function() || (is_label && input->content == Content::code);
  }
  for (auto& [address, symbol] : found) {
    symbol.sized = symbol.size != 0;
    const auto next = found.upper_bound(address);
    const std::uint64_t available_size = symbol.input->address + symbol.input->size - address;
    symbol.size = symbol.sized ? std::min(symbol.size, available_size) : available_size;
    if (!symbol.sized && next != found.end())
      symbol.size = std::min(available_size, next->first - address);
    symbols.push_back(std::move(symbol));
  }
  for (const Symbol& symbol : symbols) {
    for (const std::string& name : symbol.names) index_by_name_[name].push_back(&symbol);
  }
}

void BinaryImage::add_relocations(const ElfFile::Section& section) {
  for (const ElfFile::Relocation& relocation : section.relocations) {
    if (relocation.type == 0 || relocation.symbol == 0) continue;
    const ElfFile::Symbol& symbol = elf.symbols[relocation.symbol];
    const std::uint64_t source_address = section.address + relocation.offset;
    Reference reference{.source_address = source_address,
                        .from = find_symbol(source_address),
                        .section = symbol.section,
                        .address = get_address(symbol)};
    if (symbol.is_source_symbol()) {
      reference.symbol = fold_clones(symbol.name.substr(0, symbol.name.find('@')));
      const Symbol* const target = symbol.section == 0 ? nullptr : find_symbol(reference.address);
      if (target != nullptr && std::ranges::contains(target->names, reference.symbol))
        reference.to = target;
    } else if (const auto distance = get_target_offset(symbol, elf, section, relocation)) {
      reference.address += *distance;
      reference.to = find_symbol(reference.address);
      // A loop may keep an array's address less a constant, which points elsewhere by chance.
      if (reference.to != nullptr && reference.to->input->section != reference.section)
        reference.to = nullptr;
      if (reference.to != nullptr && reference.to == reference.from) {
        reference.is_unnamed_jump =
            reference.address == reference.to->address && is_unconditional_branch(elf, relocation);
        if (!reference.is_unnamed_jump) continue;
      }
    }
    references.push_back(std::move(reference));
  }
}

// An assembler leaves no relocation within one section, so the instructions add references too.
void BinaryImage::decode_functions() {
  std::vector<bool> is_branch(references.size());
  std::vector<Reference> unrelocated;
  for (Symbol& function : symbols) {
    if (!function.function) continue;
    const std::vector<Instruction> instructions = decode_instructions(function);
    function.code = summarise_function(*this, function, instructions);
    for (const Instruction& instruction : instructions) {
      const auto address = instruction.is_branch() ? instruction.target : instruction.takes_address;
      if (instruction.relocated && !instruction.takes_address) {
        for (const Reference& reference : get_references(instruction.address, instruction.size)) {
          is_branch[&reference - references.data()] = true;
        }
      }
      const Symbol* const target = address ? find_symbol(*address) : nullptr;
      if (instruction.relocated || target == nullptr || target->address != address) continue;
      unrelocated.push_back({instruction.address, &function, target, "", target->input->section,
                             target->address, instruction.flow == Instruction::Flow::jump});
      if (!instruction.is_branch()) symbols[target - symbols.data()].address_taken = true;
    }
  }
  for (std::size_t i = 0; i < references.size(); ++i) {
    const Symbol* const target = references[i].to;
    if (target != nullptr && !is_branch[i] &&
        elf.clear_mode_bit(references[i].address) == target->address) {
      symbols[target - symbols.data()].address_taken = true;
    }
  }
  references.insert(references.end(), unrelocated.begin(), unrelocated.end());
  std::ranges::stable_sort(references, {}, &Reference::source_address);
}

std::vector<Instruction> BinaryImage::decode_instructions(const Symbol& function) const {
  return disassembler.decode(function.input->section, function.address,
                             function.address + function.size);
}

const InputSection* BinaryImage::find_input_section(std::uint64_t address) const {
  return find_covering_element(inputs, address);
}

const InputSection* BinaryImage::find_input_section(std::uint32_t section,
                                                    std::uint64_t address) const {
  const ElfFile::Section& output = elf.sections[section];
  if (!output.allocated() || !output.contains(address)) return nullptr;
  auto input = std::ranges::upper_bound(inputs, address, {}, &InputSection::address);
  while (input != inputs.begin() && std::prev(input)->address >= output.address) {
    --input;
    if (input->section == section)
      return address - input->address < input->occupied_size ? &*input : nullptr;
  }
  return nullptr;
}

std::vector<Reference> BinaryImage::find_personality_references() const {
  std::vector<Reference> found;
  for (const ElfFile::Section& section : elf.sections) {
    if (!is_toolchain_section(section.name)) continue;
    for (const ElfFile::Relocation& relocation : section.relocations) {
      const ElfFile::Symbol& symbol = elf.symbols[relocation.symbol];
      if (!is_personality_routine(symbol.name)) continue;
      found.push_back({.source_address = section.address + relocation.offset,
                       .symbol = std::string(symbol.name),
                       .section = symbol.section,
                       .address = symbol.address});
    }
  }
  return found;
}

Sizes BinaryImage::get_sizes(const InputSection& input) const {
  const auto bytes = static_cast<std::int64_t>(input.occupied_size);
  const auto [is_in_flash, is_in_ram] = placements_[input.section];
  return {is_in_flash ? bytes : 0, is_in_ram ? bytes : 0};
}

const Symbols& BinaryImage::find_by_name(std::string_view name) const {
  static const Symbols none;
  const auto found = index_by_name_.find(name);
  return found == index_by_name_.end() ? none : found->second;
}

const Symbol* BinaryImage::find_symbol(std::uint64_t address) const {
  return find_covering_element(symbols, address);
}

bool BinaryImage::is_library() const {
  const auto is_interpreter_section = [](const auto& section) { return section.name == ".interp"; };
  return elf.relocatable ||
         (has_loader() && std::ranges::none_of(elf.sections, is_interpreter_section));
}

const Symbol* BinaryImage::get_entry_symbol() const {
  return elf.relocatable ? nullptr : find_symbol(elf.clear_mode_bit(elf.entry));
}

std::span<const Reference> BinaryImage::get_references(std::uint64_t address,
                                                       std::uint64_t size) const {
  return {std::ranges::lower_bound(references, address, {}, &Reference::source_address),
          std::ranges::lower_bound(references, address + size, {}, &Reference::source_address)};
}

std::set<const Symbol*> find_reachable_symbols(
    const Symbols& start, std::set<const Symbol*> Symbol::* edges,
    const std::function<bool(const Symbol&)>& should_traverse) {
  std::set<const Symbol*> reached;
  for (Symbols pending = start; !pending.empty();) {
    const Symbol* const symbol = pending.back();
    pending.pop_back();
    for (const Symbol* next : symbol->*edges) {
      if (reached.insert(next).second && should_traverse(*next)) pending.push_back(next);
    }
  }
  return reached;
}

}  // namespace smartest
