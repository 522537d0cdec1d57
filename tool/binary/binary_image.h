#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "binary/definition_index.h"
#include "binary/elf_file.h"
#include "binary/function_summary.h"
#include "binary/instructions.h"
#include "binary/link_map.h"
#include "binary/measure.h"
#include "binary/sections.h"

namespace smartest {

// An input section, where the linker put it.
struct InputSection {
  std::string name;
  std::string file;    // As the map has it.
  std::string object;  // The link name, if that is one of the project's objects.
  std::uint32_t section = 0;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  Content content = Content::other;
  bool is_custom = false;     // Named in the source, so its address or presence matters.
  bool from_library = false;  // From an archive that the project did not build.
  bool orphan = false;
  bool from_lto = false;
  bool linker_generated = false;  // Stubs, tables for the dynamic loader, lld's merged strings.
  // At most `size`: for strings that were merged away, GNU ld's map gives their original size.
  std::uint64_t occupied_size = 0;

  bool is_prebuilt() const { return object.empty() && !from_lto && !linker_generated; }
};

// A function or variable. Aliases are one symbol; each clone is another, under the same name.
struct Symbol {
  std::vector<std::string> names;  // Clones folded.
  std::string_view linked_name;
  const InputSection* input = nullptr;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool function = false;
  bool sized = false;  // Otherwise it is a label in assembly, taken to reach to the next symbol.
  bool global = false;
  bool address_taken = false;  // Something other than a call or jump refers to its start.
  FunctionSummary code;        // Of a function.
  std::set<const Symbol*> uses;
  std::set<const Symbol*> users;

  const std::string& name() const { return names.front(); }
};

struct Reference {
  std::uint64_t source_address = 0;
  const Symbol* from = nullptr;
  const Symbol* to = nullptr;
  std::string symbol;            // If the reference is by name, with clones folded and no version.
  std::uint32_t section = 0;     // Of the target; 0 if that is undefined or absolute.
  std::uint64_t address = 0;     // Of the target.
  bool is_unnamed_jump = false;  // To a function's start, without a symbol: it may be a loop.
};

using Symbols = std::vector<const Symbol*>;

// The input sections, symbols and references of one image, for validation and the report. An object
// is modelled as an image in which every input section is an output section.
class BinaryImage {
 public:
  BinaryImage(const fs::path& image, const fs::path& map, const DefinitionIndex& definition_index);
  BinaryImage(const LinkArtifacts::Object& object, const DefinitionIndex& definition_index);
  // For an image that Smartest did not link. Only `elf` and `inputs` are filled in, the latter from
  // a link map beside the image (app.elf.map or app.map) that is consistent with it.
  explicit BinaryImage(const fs::path& image);

  const Symbols& find_by_name(std::string_view name) const;
  const Symbol* find_symbol(std::uint64_t address) const;
  const InputSection* find_input_section(std::uint64_t address) const;
  // Tells overlays apart, and excludes the bytes beyond InputSection::occupied_size.
  const InputSection* find_input_section(std::uint32_t section, std::uint64_t address) const;
  // The references of the unwind tables to personality routines, which `references` omits.
  std::vector<Reference> find_personality_references() const;
  Sizes get_sizes(const InputSection& input) const;
  std::vector<Instruction> decode_instructions(const Symbol& function) const;
  std::span<const Reference> get_references(std::uint64_t address, std::uint64_t size) const;
  std::string_view get_output_section_name(const InputSection& input) const {
    return elf.sections[input.section].name;
  }
  bool is_in_ram(std::uint32_t section) const { return placements_[section].ram; }
  bool has_loader() const { return !elf.dynamic_symbols.empty(); }
  bool is_library() const;  // An object or a shared library: its link leaves symbols open.
  const Symbol* get_entry_symbol() const;

  ElfFile elf;
  Disassembler disassembler{elf};
  std::vector<MapRegion> regions;
  // Each in the order of its addresses.
  std::vector<InputSection> inputs;
  std::vector<Symbol> symbols;
  std::vector<Reference> references;
  std::map<Content, std::string_view> main_output_sections;  // The largest for each kind.
  Names linked_objects;  // The project's objects that the map shows to have been linked.
  bool used_lto = false;

 private:
  void add_inputs(const std::vector<MapEntry>& entries, const DefinitionIndex& definition_index);
  bool are_inputs_consistent() const;
  void analyse(const DefinitionIndex& definition_index);
  void find_symbols(const DefinitionIndex& definition_index);
  void find_main_output_sections();
  void add_relocations(const ElfFile::Section& section);
  void decode_functions();
  std::uint64_t get_address(const ElfFile::Symbol& symbol) const;

  std::vector<MemoryPlacement> placements_;
  std::map<std::string, Symbols, std::less<>> index_by_name_;
};

// The symbols one or more steps away from `start`, along Symbol::uses or Symbol::users. The search
// continues only from symbols for which `should_traverse` is true.
std::set<const Symbol*> find_reachable_symbols(
    const Symbols& start, std::set<const Symbol*> Symbol::* edges,
    const std::function<bool(const Symbol&)>& should_traverse);

}  // namespace smartest
